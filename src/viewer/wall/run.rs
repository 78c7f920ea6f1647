//! The thread that steps one wall, and what it shows of it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifescope_core::engine::wall_card::{TileOrder, WallCard};
use lifescope_core::life::EngineError;
use lifescope_core::survey::{Findings, Survey, Trial};
use lifescope_core::threads;
use parking_lot::{Condvar, Mutex};

use crate::gpu::{Gpu, WallKernel, WallPicture};
use crate::theme::Theme;
use crate::viewer::channel::{Wake, surviving};

const FRAME: Duration = Duration::from_micros(16_667);
/// A wall that has fallen further behind than this does not try to catch up.
const MOST_LAG: Duration = Duration::from_millis(100);

/// A wall as it is at one moment. It is empty until the wall has been laid out.
#[derive(Clone, Default)]
pub struct Sight {
    pub trials: Arc<[Trial]>,
    /// One for each trial.
    pub findings: Arc<[Findings]>,
    pub generation: u64,
    pub picture: Option<WallPicture>,
    /// Why it has stopped.
    pub problem: Option<String>,
}

#[derive(Default)]
struct Shared {
    sight: Mutex<Sight>,
    /// Generations a second, which is 0 while it is paused. None tells the thread to end.
    rate: Mutex<Option<f64>>,
    rate_changed: Condvar,
}

/// Dropping it ends the thread.
pub struct Run(Arc<Shared>);

pub struct Setup {
    pub gpu: Arc<Gpu>,
    pub theme: Arc<Theme>,
    pub seed: u64,
    pub wake: Wake,
}

impl Run {
    /// Even listing the rules is left to the thread.
    pub fn start(
        setup: Setup,
        rate: f64,
        trials: impl FnOnce() -> Result<Vec<Trial>, String> + Send + 'static,
    ) -> Self {
        let shared = Arc::new(Shared { rate: Some(rate).into(), ..Shared::default() });
        let own = shared.clone();
        let work = move || {
            let outcome =
                surviving(|| run(&own, &setup, trials()?).map_err(|error| format!("The wall has stopped: {error}.")));
            own.sight.lock().problem = outcome.flatten().err();
            (setup.wake)();
        };
        if let Err(error) = threads::spawn_background("wall", work) {
            shared.sight.lock().problem = Some(format!("Cannot start a thread: {error}."));
        }
        Self(shared)
    }

    pub fn sight(&self) -> Sight {
        self.0.sight.lock().clone()
    }

    pub fn set_rate(&self, rate: f64) {
        self.tell(Some(rate));
    }

    fn tell(&self, rate: Option<f64>) {
        *self.0.rate.lock() = rate;
        self.0.rate_changed.notify_one();
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.tell(None);
    }
}

fn run(shared: &Shared, Setup { gpu, theme, seed, wake }: &Setup, trials: Vec<Trial>) -> Result<(), EngineError> {
    let mut cells = None;
    let open_card = |orders: &[TileOrder]| {
        let kernel = WallKernel::new(gpu, orders)?;
        cells = Some(kernel.cells());
        Ok(Some(Box::new(kernel) as Box<dyn WallCard>))
    };
    let mut survey = Survey::new(trials.clone(), *seed, open_card)?;
    let picture =
        cells.map(|cells| WallPicture::new(cells, trials.iter().map(|trial| &trial.rule), theme)).transpose()?;
    let mut sight = Sight { trials: trials.into(), picture, ..Sight::default() };
    let mut paid_until = Instant::now();
    loop {
        if !survey.findings().eq(sight.findings.iter()) {
            sight.findings = survey.findings().cloned().collect();
        }
        sight.generation = survey.generation();
        *shared.sight.lock() = sight.clone();
        wake();
        let Some(generations) = wait_for_turn(shared, &mut paid_until) else { return Ok(()) };
        survey.advance(generations)?;
    }
}

/// The generations that are due since `paid_until`, which is moved on by them. None if the thread is to end.
fn wait_for_turn(shared: &Shared, paid_until: &mut Instant) -> Option<u64> {
    let mut wanted = shared.rate.lock();
    loop {
        let (rate, now) = ((*wanted)?, Instant::now());
        if rate == 0.0 {
            shared.rate_changed.wait(&mut wanted);
            *paid_until = Instant::now();
            continue;
        }
        let interval = FRAME.max(Duration::from_secs_f64(1.0 / rate));
        let owed = now.saturating_duration_since(*paid_until).min(MOST_LAG.max(interval));
        if owed >= interval {
            let generations = (owed.as_secs_f64() * rate).floor().max(1.0);
            *paid_until = now - owed + Duration::from_secs_f64(generations / rate);
            return Some(generations as u64);
        }
        shared.rate_changed.wait_for(&mut wanted, interval - owed);
    }
}
