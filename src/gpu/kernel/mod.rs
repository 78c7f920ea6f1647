//! The step kernel: built for one rule, one kind of edge and one shape.

mod logic;
mod source;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::logic::Logic;
use super::Gpu;
use super::atlas::{Atlas, Dialect};
use super::lattice::{Edges, Lattice};
use super::passes::{Pass, Passes, Slice, step_layout};
use crate::life::{EngineError, Rule};

/// How the work of a pass is cut up. Every shape gives the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shape {
    /// Cells across a strip: 128 or 256.
    pub width: u32,
    /// Generations a pass: 1, or an even number up to 16.
    pub depth: u32,
    /// Rows in one turn of the kernel's loop: 2, 4 or 8.
    pub turn_rows: u32,
}

impl Shape {
    pub const fn new(width: u32, depth: u32, turn_rows: u32) -> Self {
        Self { width, depth, turn_rows }
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}x{}x{}", self.width, self.depth, self.turn_rows)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KernelSpec {
    pub logic: Logic,
    pub edges: Edges,
    pub shape: Shape,
}

pub struct Kernel {
    pub pipeline: wgpu::ComputePipeline,
    pub shape: Shape,
    pub reach: u32,
}

impl KernelSpec {
    pub fn new(rule: &Rule, shape: Shape) -> Self {
        Self { logic: Logic::of(rule), edges: Lattice::new(rule.topology()).edges(), shape }
    }

    /// Even a single step computes a whole period, since that is how it tells what may sleep.
    fn stages(&self) -> u32 {
        self.shape.depth.max(self.logic.period())
    }

    /// How far a change can matter: a band that is skipped must stay right for this pass and the next.
    fn reach(&self) -> u32 {
        (2 * self.shape.depth - self.logic.period()).max(2)
    }

    pub fn wgsl(&self, dialect: Dialect) -> String {
        dialect.prelude(self.logic.planes()) + &source::wgsl(self)
    }

    pub fn build(&self, gpu: &Gpu) -> Arc<Kernel> {
        gpu.kernels.get_or_make(self, || {
            if gpu.has_window && gpu.is_software() && gpu.info.backend == wgpu::Backend::Vulkan {
                // Failing only means that frames wait for the compiler.
                self.rehearse(gpu).ok();
            }
            let pipeline = gpu.compute_pipeline("step", self.wgsl(gpu.dialect()), Some(&step_layout(gpu)));
            Arc::new(Kernel { pipeline, shape: self.shape, reach: self.reach() })
        })
    }

    /// Mesa's software driver compiles a kernel at its first dispatch, which holds up every frame behind it. A first
    /// dispatch on a spare device leaves the result in the driver's disk cache instead.
    fn rehearse(&self, gpu: &Gpu) -> Result<(), EngineError> {
        let spare = gpu.spare_device()?;
        let passes = Passes::new(&Atlas::new(&spare, self.logic.planes())?)?;
        let pass = Pass { kernel: self.build(&spare), side: 0, odd: false, wake_all: false, strip_rows: 256 };
        spare.wait(passes.submit(&spare, None, &[Slice { pass, slots: 0..1 }]))
    }
}
