//! Brings bytes back from the GPU, without waiting until they are needed.

use lifescope_core::life::EngineError;

use super::{Gpu, Steps, Submission};

pub struct Readback {
    /// The bytes, and then the count of the device's receipts.
    buffer: wgpu::Buffer,
    submission: Submission,
}

impl Readback {
    /// `copy` records the commands that fill the first `size` bytes of a buffer.
    pub fn start(
        gpu: &Gpu,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Self, EngineError> {
        let buffer = gpu.allocate(|| gpu.buffer(size + 4, wgpu::BufferUsages::MAP_READ))?;
        let commands = gpu.encode(|encoder| {
            copy(encoder, &buffer);
            gpu.receipts.iter().for_each(|receipts| receipts.copy_count(encoder, &buffer, size));
        });
        Ok(Self { buffer, submission: gpu.send([commands], 0, Steps::default()) })
    }

    /// Whether [`finish`](Self::finish) would not wait.
    pub fn has_arrived(&self, gpu: &Gpu) -> bool {
        gpu.has_finished(&self.submission)
    }

    pub fn finish<T>(self, gpu: &Gpu, read: impl FnOnce(&[u8]) -> T) -> Result<T, EngineError> {
        let (sender, mapped) = std::sync::mpsc::channel();
        self.buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        gpu.wait(&self.submission)?;
        // Another thread's poll may be the one that runs the callback.
        let view = mapped.recv().ok().and_then(Result::ok).and_then(|()| self.buffer.get_mapped_range(..).ok());
        let view = view.ok_or_else(|| gpu.give_up("its memory can no longer be read"))?;
        match view.split_last_chunk() {
            Some((bytes, &count)) if u32::from_ne_bytes(count) == self.submission.receipts => Ok(read(bytes)),
            _ => Err(gpu.give_up("it left some of its work undone")),
        }
    }
}
