//! Keeps submissions short and few. Frames queue behind them, and Windows resets a GPU that is busy for 2 s.

use std::time::{Duration, Instant};

use lifescope_core::life::EngineError;

use crate::gpu::device::{Class, Gpu};

/// How long a submission should keep the GPU busy, with nobody watching.
const UNWATCHED: Duration = Duration::from_millis(12);

/// With a window, this many fit in a frame, which waits behind two before it is drawn.
const SUBMISSIONS_A_FRAME: u32 = 4;

/// Sleeping tiles count as work, and may wake. A submission then takes at most this many times as long as it should.
const MOST_OVERRUN: f64 = 16.0;

pub struct Throttle {
    /// Work that takes about as long as a submission should on the slowest adapter of this kind, with every tile awake.
    least: f64,
    most: f64,
    allowance: f64,
    /// The submission that is running, and when it started at the earliest.
    running: Option<(wgpu::SubmissionIndex, Work, Instant)>,
}

/// An amount of work, in generations of one tile of plain Life.
#[derive(Clone, Copy)]
pub struct Work {
    pub all: f64,
    /// The part that was last seen to be awake.
    pub awake: f64,
}

fn target(gpu: &Gpu) -> Duration {
    gpu.frame_period().map_or(UNWATCHED, |period| period / SUBMISSIONS_A_FRAME)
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
        Self { least, most: least * range, allowance: least, running: None }
    }

    /// The work that the next submission may hold.
    pub fn allowance(&self) -> f64 {
        self.allowance
    }

    pub fn set_allowance(&mut self, allowance: f64) {
        self.allowance = allowance;
    }

    /// Forgets what was learnt while tiles slept.
    pub fn reset_allowance(&mut self) {
        self.allowance = self.least;
    }

    /// Waits for the submission before this one, so that the GPU always has the next at hand and no more.
    pub fn follow(&mut self, gpu: &Gpu, submission: wgpu::SubmissionIndex, work: Work) -> Result<(), EngineError> {
        if let Some((earlier, work, started)) = self.running.take() {
            gpu.wait(earlier)?;
            self.learn(work, target(gpu).div_duration_f64(started.elapsed().max(Duration::from_micros(1))));
        }
        self.running = Some((submission, work, Instant::now()));
        Ok(())
    }

    /// So many `times` this work would have taken as long as a submission should.
    fn learn(&mut self, work: Work, times: f64) {
        let safe = (work.awake * times).max(self.least) * MOST_OVERRUN;
        let wanted = (work.all * times).clamp(self.allowance / 2.0, self.allowance * 2.0);
        self.allowance = wanted.min(safe).clamp(self.least, self.most);
    }

    pub fn drain(&mut self, gpu: &Gpu) -> Result<(), EngineError> {
        self.running.take().map_or(Ok(()), |(submission, ..)| gpu.wait(submission))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_fast_card_opens_the_throttle_wide_and_sleeping_tiles_do_not() {
        let allowance = |card: f64, awake_share: f64| {
            let mut throttle = Throttle { least: 1.0, most: 512.0, allowance: 1.0, running: None };
            for _ in 0..40 {
                let work = Work { all: throttle.allowance, awake: throttle.allowance * awake_share };
                throttle.learn(work, card / work.awake);
            }
            throttle.allowance.round()
        };
        assert_eq!([allowance(200.0, 1.0), allowance(1.0, 1e-4), allowance(4.0, 1e-4)], [200.0, 16.0, 64.0]);
    }
}
