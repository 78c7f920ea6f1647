//! Keeps the queue short. Frames wait behind it, and Windows resets a GPU that is busy for 2 s.
//!
//! Work goes out in batches, of which at most two are queued. A batch is one submission, or several if counts
//! come in between.

use std::time::{Duration, Instant};

use lifescope_core::life::EngineError;

use crate::gpu::device::{Class, Gpu, Submission};

/// How long a batch should keep the GPU busy, with nobody watching.
const UNWATCHED: Duration = Duration::from_millis(12);

/// With a window, this many fit in a frame, which waits behind two before it is drawn.
const BATCHES_A_FRAME: u32 = 4;

/// Sleeping tiles count as work, and may wake. A batch then takes at most this many times as long as it should.
const MOST_OVERRUN: f64 = 16.0;

/// A batch with this share of its allowance is full.
const FULL: f64 = 0.8;

pub struct Throttle {
    /// Work that takes about as long as a batch should on the slowest adapter of this kind, with every tile awake.
    least: f64,
    most: f64,
    allowance: f64,
    /// The batch that is being submitted.
    open: Option<Batch>,
    /// The batch before that, and when it started at the earliest.
    running: Option<(Batch, Instant)>,
}

struct Batch {
    last: Submission,
    work: Work,
}

/// An amount of work, in generations of one tile of plain Life.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub all: f64,
    /// The part that was last seen to be awake.
    pub awake: f64,
}

fn target(gpu: &Gpu) -> Duration {
    gpu.frame_period().map_or(UNWATCHED, |period| period / BATCHES_A_FRAME)
}

/// Even with no time to spare, a kernel is waited for this long, so that the caller does not spin.
const LEAST_PATIENCE: Duration = Duration::from_millis(2);

/// How long to wait for a kernel, in a slice that `began` at some time.
pub fn patience(slice: Duration, began: Instant) -> Duration {
    slice.saturating_sub(began.elapsed()).max(LEAST_PATIENCE)
}

impl Throttle {
    pub fn new(gpu: &Gpu) -> Self {
        let (work_a_second, range) = match gpu.class() {
            Class::Card => (2.5e6, 512.0),
            Class::Mesa => (1.4e6, 16.0),
            Class::OtherSoftware => (1e5, 256.0),
        };
        let least = work_a_second * target(gpu).as_secs_f64();
        Self { least, most: least * range, allowance: least, open: None, running: None }
    }

    /// The work that a batch may hold.
    pub fn allowance(&self) -> f64 {
        self.allowance
    }

    /// The work that would fill the batch.
    pub fn room(&self) -> f64 {
        self.allowance - self.open.as_ref().map_or(0.0, |batch| batch.work.all)
    }

    pub fn set_allowance(&mut self, allowance: f64) {
        self.allowance = allowance;
    }

    /// Forgets what was learnt while tiles slept.
    pub fn reset_allowance(&mut self) {
        self.allowance = self.least;
    }

    /// If this submission fills its batch, waits for the batch before, so that the GPU has the next at hand and no more.
    pub fn follow(&mut self, gpu: &Gpu, submission: Submission, work: Work) -> Result<(), EngineError> {
        let so_far = self.open.take().map(|batch| batch.work).unwrap_or_default();
        let batch =
            Batch { last: submission, work: Work { all: so_far.all + work.all, awake: so_far.awake + work.awake } };
        if batch.work.all < self.allowance * FULL {
            self.open = Some(batch);
            return Ok(());
        }
        if let Some((earlier, started)) = self.running.take() {
            gpu.wait(&earlier.last)?;
            self.learn(earlier.work, target(gpu).div_duration_f64(started.elapsed().max(Duration::from_micros(1))));
        }
        self.running = Some((batch, Instant::now()));
        Ok(())
    }

    /// So many `times` this work would have taken as long as a batch should.
    fn learn(&mut self, work: Work, times: f64) {
        let safe = (work.awake * times).max(self.least) * MOST_OVERRUN;
        let wanted = (work.all * times).clamp(self.allowance / 2.0, self.allowance * 2.0);
        self.allowance = wanted.min(safe).clamp(self.least, self.most);
    }

    pub fn drain(&mut self, gpu: &Gpu) -> Result<(), EngineError> {
        let newest = self.open.take().or(self.running.take().map(|(batch, _)| batch));
        newest.map_or(Ok(()), |batch| gpu.wait(&batch.last))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_fast_card_opens_the_throttle_wide_and_sleeping_tiles_do_not() {
        let allowance = |card: f64, awake_share: f64| {
            let mut throttle = Throttle { least: 1.0, most: 512.0, allowance: 1.0, open: None, running: None };
            for _ in 0..40 {
                let work = Work { all: throttle.allowance, awake: throttle.allowance * awake_share };
                throttle.learn(work, card / work.awake);
            }
            throttle.allowance.round()
        };
        assert_eq!([allowance(200.0, 1.0), allowance(1.0, 1e-4), allowance(4.0, 1e-4)], [200.0, 16.0, 64.0]);
    }
}
