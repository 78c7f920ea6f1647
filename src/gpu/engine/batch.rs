//! What the soup search and the wall of rules share: many small universes, all stepped by one dispatch.

use std::sync::Arc;

use lifescope_core::life::EngineError;

use crate::gpu::device::{Gpu, Image, Readback, Submission};

pub struct Batch {
    pub gpu: Arc<Gpu>,
    /// The dispatches of one round, in order.
    kernels: Vec<(wgpu::ComputePipeline, wgpu::BindGroup)>,
    /// The storage textures that they take turns to read and to write.
    images: Vec<Image>,
    /// The invocations of a dispatch. Those across fill whole workgroups.
    invocations: [u32; 2],
}

impl Batch {
    pub fn new(gpu: Arc<Gpu>, invocations: [u32; 2], images: Vec<Image>) -> Self {
        Self { gpu, kernels: Vec::new(), images, invocations }
    }

    /// Adds a dispatch to the round. The resources are bound from 0 upwards.
    pub fn add<'a>(
        &mut self,
        pipeline: wgpu::ComputePipeline,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) {
        let bindings = self.gpu.bind(&pipeline.get_bind_group_layout(0), (0..).zip(resources));
        self.kernels.push((pipeline, bindings));
    }

    /// Submits so many dispatches as one pass, going round and round from the `first`.
    pub fn run(&self, first: usize, dispatches: usize) -> Submission {
        let workgroups = self.invocations[0] / self.gpu.dialect().workgroup_size;
        self.gpu.compute(|pass| {
            for (pipeline, bindings) in self.kernels.iter().cycle().skip(first).take(dispatches) {
                self.gpu.barrier(pass, self.images.iter());
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, bindings, &[]);
                pass.dispatch_workgroups(workgroups, self.invocations[1], 1);
            }
        })
    }

    /// Waits for what has been submitted, and reads the `size` bytes that `copy` brings back.
    pub fn read<T>(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, EngineError> {
        Readback::start(&self.gpu, size, copy)?.finish(&self.gpu, read)
    }
}
