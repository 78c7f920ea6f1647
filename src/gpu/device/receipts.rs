//! Has the GPU count our submissions, so that one that it dropped is noticed before any result is believed.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use wgpu::BufferUsages;

use super::Gpu;

pub const SHADER: &str = include_str!("../../../shaders/receipt.wgsl");

pub struct Receipts {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    pub counter: wgpu::Buffer,
    /// Changed only by whoever has the turn to submit.
    submitted: AtomicU32,
}

impl Receipts {
    pub fn new(gpu: &Gpu) -> Self {
        let pipeline = gpu.compute_pipeline("count_submission", SHADER.into(), &[]);
        let counter = gpu.buffer(4, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let bindings = gpu.bind(&pipeline.get_bind_group_layout(0), [(0, counter.as_entire_binding())]);
        Self { pipeline, bindings, counter, submitted: AtomicU32::new(0) }
    }

    pub fn record(&self, encoder: &mut wgpu::CommandEncoder) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }

    /// Returns what the counter should hold once this submission has run.
    pub fn note_submission(&self) -> u32 {
        self.submitted.fetch_add(1, Relaxed).wrapping_add(1)
    }
}
