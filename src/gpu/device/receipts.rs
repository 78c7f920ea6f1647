//! Has the GPU count the passes and copies that it runs, so that dropped ones are noticed before any result is believed.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use wgpu::BufferUsages;

use super::Gpu;

pub const SHADER: &str = include_str!("../../../shaders/receipt.wgsl");

pub struct Receipts {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    /// `Receipts` in the shader.
    counter: wgpu::Buffer,
    one: wgpu::Buffer,
    /// Changed only by whoever has the turn to submit.
    expected: AtomicU32,
}

impl Receipts {
    pub fn new(gpu: &Gpu) -> Self {
        let pipeline = gpu.compute_pipeline("count_receipt", SHADER.into(), &[]);
        let counter = gpu.buffer_of(&[0_u32; 2], BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let bindings = gpu.bind(&pipeline.get_bind_group_layout(0), [(0, counter.as_entire_binding())]);
        let one = gpu.buffer_of(&[1_u32], BufferUsages::COPY_SRC);
        Self { pipeline, bindings, counter, one, expected: AtomicU32::new(0) }
    }

    /// Ends a pass with a receipt.
    pub fn record(&self, pass: &mut wgpu::ComputePass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }

    /// Ends some copies with a receipt, which the next pass adds to the count.
    pub fn record_among_copies(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.copy_buffer_to_buffer(&self.one, 0, &self.counter, 4, 4);
    }

    pub fn copy_count(&self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer, offset: u64) {
        encoder.copy_buffer_to_buffer(&self.counter, 0, buffer, offset, 4);
    }

    /// Returns what the count should be once so many more have run.
    pub fn expect(&self, more: u32) -> u32 {
        self.expected.fetch_add(more, Relaxed).wrapping_add(more)
    }
}
