//! The step kernel: built for one rule, one kind of edge and one shape.

mod logic;
mod source;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::logic::Logic;
use super::Gpu;
use super::lattice::Edges;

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

    /// Even a single step computes two generations, since that is how it tells what may sleep.
    fn stages(self) -> u32 {
        self.depth.max(2)
    }

    /// How far a change can matter: a skipped band must stay right for this pass and the next.
    pub fn reach(self) -> u32 {
        (2 * self.depth - 2).max(2)
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}x{}x{}", self.width, self.depth, self.turn_rows)
    }
}

/// The shapes that an adapter uses for plain Life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shapes {
    /// For grids too small to fill the adapter.
    pub small: Shape,
    pub huge: Shape,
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
}

impl KernelSpec {
    pub fn wgsl(&self, gpu: &Gpu) -> String {
        gpu.tile_prelude(self.logic.planes()) + &source::wgsl(self)
    }

    pub fn kernel(&self, gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Arc<Kernel> {
        gpu.kernels.get_or_make(self, || {
            Arc::new(Kernel { pipeline: gpu.compute_pipeline("step", self.wgsl(gpu), Some(layout)), shape: self.shape })
        })
    }
}
