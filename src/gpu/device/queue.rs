//! Hands work to the device, and finds out when it is done.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use lifescope_core::life::EngineError;

use super::Gpu;

/// Work that has been handed over.
pub struct Submission {
    index: wgpu::SubmissionIndex,
    /// When a pretend card will admit to having done it.
    due: Option<Instant>,
    /// What the device's count of receipts should be once it is done.
    pub(super) receipts: u32,
}

/// How far a submission advances a universe.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steps {
    pub passes: u64,
    pub generations: u64,
}

impl Gpu {
    /// Submits commands that were recorded elsewhere, such as a frame's.
    pub fn submit(&self, commands: Vec<wgpu::CommandBuffer>) {
        self.send(commands.into_iter().filter(|_| !self.is_hollow()), 0, Steps::default());
    }

    /// Holds back other threads' submissions. Configuring a surface fails unless the queue stays idle.
    pub fn exclusively<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = self.submitting.lock();
        work()
    }

    /// Holds back every engine's passes, but not frames or pictures.
    pub(in crate::gpu) fn without_steps<T>(&self, work: impl FnOnce() -> T) -> T {
        let _closed = self.step_gate.lock();
        work()
    }

    /// False if passes are still held back after `patience`.
    pub(in crate::gpu) fn may_step(&self, patience: Duration) -> bool {
        self.step_gate.try_lock_for(patience).is_some()
    }

    /// Submits the writes that the queue has gathered.
    pub(in crate::gpu) fn flush(&self) -> Submission {
        self.send(None, 0, Steps::default())
    }

    /// Submits one compute pass.
    pub(in crate::gpu) fn compute(&self, commands: impl FnOnce(&mut wgpu::ComputePass)) -> Submission {
        self.send(Some(self.compute_pass(None, commands)), 1, Steps::default())
    }

    /// Submits one compute pass of a run. The stopwatch times it, and a hollow card leaves it out.
    pub(in crate::gpu) fn step(&self, steps: Steps, commands: impl FnOnce(&mut wgpu::ComputePass)) -> Submission {
        let commands = self.compute_pass(self.stopwatch.lock().as_mut().and_then(|watch| watch.next_lap()), commands);
        if self.is_hollow() { self.send(None, 0, steps) } else { self.send(Some(commands), 1, steps) }
    }

    /// Submits copies between the buffers or textures that hold a universe.
    pub(in crate::gpu) fn copy(&self, commands: impl FnOnce(&mut wgpu::CommandEncoder)) -> Submission {
        let copies = self.encode(|encoder| {
            commands(encoder);
            self.receipts.iter().for_each(|receipts| receipts.record_among_copies(encoder));
        });
        let collection = self.receipts.as_ref().map(|_| self.compute_pass(None, |_| ()));
        self.send([copies].into_iter().chain(collection), 2, Steps::default())
    }

    /// Submits render passes. A hollow card leaves them out.
    pub(in crate::gpu) fn draw(&self, commands: impl FnOnce(&mut wgpu::CommandEncoder)) -> Submission {
        self.send(Some(self.encode(commands)).filter(|_| !self.is_hollow()), 0, Steps::default())
    }

    pub(super) fn encode(&self, commands: impl FnOnce(&mut wgpu::CommandEncoder)) -> wgpu::CommandBuffer {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        commands(&mut encoder);
        encoder.finish()
    }

    /// wgpu gives each pass a command buffer of its own, and Metal drops those one by one. So the receipt goes in the
    /// pass that it vouches for.
    fn compute_pass(
        &self,
        timestamp_writes: Option<wgpu::ComputePassTimestampWrites>,
        commands: impl FnOnce(&mut wgpu::ComputePass),
    ) -> wgpu::CommandBuffer {
        self.encode(|encoder| {
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
            commands(&mut pass);
            self.receipts.iter().for_each(|receipts| receipts.record(&mut pass));
        })
    }

    /// The commands hold so many `receipts`, on a device that keeps any.
    pub(super) fn send(
        &self,
        commands: impl IntoIterator<Item = wgpu::CommandBuffer>,
        receipts: u32,
        steps: Steps,
    ) -> Submission {
        self.exclusively(|| Submission {
            index: self.queue.submit(commands),
            due: self.pretend_card.as_ref().map(|card| card.accept(steps)),
            receipts: self.receipts.as_ref().map_or(0, |counter| counter.expect(receipts)),
        })
    }

    /// Does what Metal does with a pass that fails.
    #[cfg(test)]
    pub(in crate::gpu) fn drop_a_pass(&self) {
        self.send(None, 1, Steps::default());
    }

    /// Does what Metal does with copies that fail, while the pass after them runs.
    #[cfg(test)]
    pub(in crate::gpu) fn drop_some_copies(&self) {
        self.send(Some(self.compute_pass(None, |_| ())), 2, Steps::default());
    }

    /// Never waits. On a lost device, everything is over.
    pub(in crate::gpu) fn has_finished(&self, submission: &Submission) -> bool {
        submission.due.is_none_or(|due| due <= Instant::now()) && self.poll(Some(submission), Some(Duration::ZERO))
    }

    pub(in crate::gpu) fn wait(&self, submission: &Submission) -> Result<(), EngineError> {
        if let Some((card, due)) = self.pretend_card.as_ref().zip(submission.due)
            && !self.has_finished(submission)
        {
            card.wait_until(due);
        }
        self.poll(Some(submission), None);
        self.health()
    }

    /// Waits for a submission, or for all. False if the time ran out first.
    pub(super) fn poll(&self, submission: Option<&Submission>, timeout: Option<Duration>) -> bool {
        if self.is_lost() {
            return true;
        }
        let submission_index = submission.map(|submission| submission.index.clone());
        // wgpu panics if the driver reports a loss while it waits. Other failures reach the two handlers.
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(wgpu::PollType::Wait { submission_index, timeout }))) {
            Ok(result) => !matches!(result, Err(wgpu::PollError::Timeout)),
            Err(_) => {
                self.give_up("the driver stopped answering");
                true
            }
        }
    }
}
