//! The step kernel: built for one rule, one kind of edge and one shape.

mod source;

use std::sync::Arc;

use super::atlas::lattice;
use crate::gpu::device::{Dialect, Shape};
use crate::life::{Effort, EngineError, Logic, Rule};
use crate::tiles::Edges;

#[derive(Clone)]
pub struct KernelSpec {
    pub logic: Arc<Logic>,
    pub edges: Edges,
    pub shape: Shape,
}

#[derive(Clone)]
pub struct Kernel {
    pub pipeline: wgpu::ComputePipeline,
    pub shape: Shape,
    pub wake_distance: u32,
}

impl KernelSpec {
    pub fn new(rule: &Rule, shape: Shape) -> Result<Self, EngineError> {
        Ok(Self { logic: rule.logic(Effort::Thorough)?, edges: lattice(rule.topology()).edges(), shape })
    }

    /// Even a single step computes a whole period, since that is how it tells what may sleep.
    fn stages(&self) -> u32 {
        self.shape.depth.max(self.logic.sleep_period)
    }

    /// How far a change can matter: a band that is skipped must stay right for this pass and the next.
    pub fn wake_distance(&self) -> u32 {
        (2 * self.shape.depth - self.logic.sleep_period).max(2)
    }

    pub fn wgsl(&self, dialect: Dialect) -> String {
        dialect.prelude(self.logic.planes() as u32) + &source::wgsl(self)
    }
}
