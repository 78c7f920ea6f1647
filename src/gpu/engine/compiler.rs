//! Turns a kernel's source into a pipeline, out of everybody's way.

use std::sync::Arc;
use std::time::Duration;

use lifescope_core::life::{EngineError, Logic, Rule};
use lifescope_core::tiles::Edges;

use super::atlas::Atlas;
use super::kernel::{Kernel, KernelSpec, flattened, table_words};
use super::passes::{Pass, Passes, Slice, bind_branches, step_layout};
use super::plan::Plan;
use crate::gpu::device::{Class, Compilation, Gpu, Shape, StepPipeline, Steps};

/// Builds the kernel that an adapter is likeliest to need first, which shows that it can.
pub fn build_a_kernel(gpu: &Gpu) -> Result<(), EngineError> {
    let spec =
        KernelSpec::new(&Rule::default(), Plan::for_rule(&Rule::default(), gpu.class(), gpu.tuning().small)?.single)?;
    let pipeline = spec.compile(gpu)?;
    gpu.kernels.get_or_make(&spec.key(), || Compilation::finished(Ok(pipeline)));
    Ok(())
}

impl Gpu {
    /// GL compiles with the context locked, and Mesa's software driver compiles in the queue, at the first dispatch.
    pub(super) fn compiling_holds_up_frames(&self) -> bool {
        self.frame_period().is_some() && (self.info.backend == wgpu::Backend::Gl || self.class() == Class::Mesa)
    }
}

impl KernelSpec {
    fn key(&self) -> (Arc<Logic>, Edges, Shape) {
        (self.logic.clone(), self.edges, self.shape)
    }

    pub(super) fn is_asked_for(&self, gpu: &Gpu) -> bool {
        gpu.kernels.get(&self.key()).is_some()
    }

    /// Starts compiling unless that has been done. None if the kernel is not ready within `patience`.
    pub(super) fn kernel(&self, gpu: &Arc<Gpu>, patience: Duration) -> Result<Option<Kernel>, EngineError> {
        let compilation = gpu.kernels.get_or_make(&self.key(), || {
            let (spec, gpu) = (self.clone(), gpu.clone());
            Compilation::start(move || {
                if gpu.compiling_holds_up_frames() {
                    // Failing only means that frames wait for the compiler.
                    spec.rehearse(&gpu).ok();
                }
                spec.compile(&gpu)
            })
        });
        Ok(compilation.wait(patience)?.map(|pipeline| self.with(pipeline)))
    }

    fn with(&self, (pipeline, branches): StepPipeline) -> Kernel {
        Kernel { pipeline, branches, shape: self.shape, wake_distance: self.wake_distance() }
    }

    fn compile(&self, gpu: &Gpu) -> Result<StepPipeline, EngineError> {
        gpu.compile(|| {
            let tree = match &*self.logic {
                Logic::Tree(tree) => Some(bind_branches(gpu, &flattened(tree).branches)),
                Logic::Table(matcher) => Some(bind_branches(gpu, &table_words(matcher))),
                _ => None,
            };
            let (layout, branches) = tree.unzip();
            let layouts: Vec<_> = [step_layout(gpu, self.shape.is_team())].into_iter().chain(layout).collect();
            (gpu.compute_pipeline("step", self.wgsl(gpu.dialect()), &layouts), branches)
        })
    }

    /// A first dispatch on a spare device leaves the compiled kernel in the driver's cache.
    fn rehearse(&self, gpu: &Gpu) -> Result<(), EngineError> {
        let spare = gpu.spare_device()?;
        let atlas = Atlas::new(&spare, self.logic.planes() as u32, 0)?;
        let kernel = self.with(self.compile(&spare)?);
        let pass = Pass { kernel, side: 0, odd: false, wake_all: false, is_unlisted: true, strip_rows: 256 };
        spare.wait(&Passes::new(&atlas)?.submit(&atlas, None, &[Slice { pass, slots: 0..1 }], Steps::default()))
    }
}
