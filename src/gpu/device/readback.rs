//! Brings bytes back from the GPU, without waiting until they are needed.

use super::Gpu;
use crate::life::EngineError;

pub struct Readback {
    buffer: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
}

impl Readback {
    /// `copy` records the commands that fill a buffer of `size` bytes.
    pub fn start(
        gpu: &Gpu,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Self, EngineError> {
        let buffer = gpu.allocate(|| gpu.buffer(size, wgpu::BufferUsages::MAP_READ))?;
        let submission = gpu.record(|encoder| copy(encoder, &buffer));
        Ok(Self { buffer, submission })
    }

    pub fn finish<T>(self, gpu: &Gpu, read: impl FnOnce(&[u8]) -> T) -> Result<T, EngineError> {
        let (sender, mapped) = std::sync::mpsc::channel();
        self.buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        gpu.wait(self.submission)?;
        // Another thread's poll may be the one that runs the callback.
        let view = mapped.recv().ok().and_then(Result::ok).and_then(|()| self.buffer.get_mapped_range(..).ok());
        let failure = || EngineError::DeviceLost("its memory can no longer be read".into());
        Ok(read(&view.ok_or_else(failure)?))
    }
}
