//! Keeps submissions short and few. Frames queue behind them, and Windows resets a GPU that is busy for 2 s.

use std::time::{Duration, Instant};

use crate::gpu::device::Gpu;
use crate::life::EngineError;

/// How long a submission should keep the GPU busy, with nobody watching.
const UNWATCHED: Duration = Duration::from_millis(12);

/// With a window. A frame waits behind two submissions before it is drawn.
const WATCHED: Duration = Duration::from_millis(4);

pub struct Throttle {
    target: Duration,
    /// Work that takes about `target` on the slowest adapter of this kind, with every tile awake.
    least: f64,
    most: f64,
    allowance: f64,
    /// The submission that is running, its work, and when it started at the earliest.
    running: Option<(wgpu::SubmissionIndex, f64, Instant)>,
}

impl Throttle {
    /// Work is counted in generations of one tile of plain Life.
    pub fn new(gpu: &Gpu) -> Self {
        let target = if gpu.has_window { WATCHED } else { UNWATCHED };
        let (work_a_second, range) = if gpu.is_software() { (1.4e6, 16.0) } else { (2.5e6, 512.0) };
        let least = work_a_second * target.as_secs_f64();
        Self { target, least, most: least * range, allowance: least, running: None }
    }

    /// The work that the next submission may hold.
    pub fn allowance(&self) -> f64 {
        self.allowance
    }

    /// Forgets what was learnt while tiles slept.
    pub fn reset_allowance(&mut self) {
        self.allowance = self.least;
    }

    /// Waits for the submission before this one, so that the GPU always has the next at hand and no more.
    pub fn follow(&mut self, gpu: &Gpu, submission: wgpu::SubmissionIndex, work: f64) -> Result<(), EngineError> {
        if let Some((earlier, work, started)) = self.running.take() {
            gpu.wait(earlier)?;
            let fitting = work * self.target.as_secs_f64() / started.elapsed().as_secs_f64().max(1e-6);
            self.allowance = fitting.clamp(self.allowance / 2.0, self.allowance * 2.0).clamp(self.least, self.most);
        }
        self.running = Some((submission, work, Instant::now()));
        Ok(())
    }

    pub fn drain(&mut self, gpu: &Gpu) -> Result<(), EngineError> {
        self.running.take().map_or(Ok(()), |(submission, ..)| gpu.wait(submission))
    }
}
