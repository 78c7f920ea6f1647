//! The step kernel: built for one rule, one kind of edge and one shape.

mod circuit_source;
mod tree_source;

use std::sync::Arc;

pub use self::tree_source::flattened;
use super::atlas::lattice;
use super::wide::Program;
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
    /// For a rule that is a decision tree.
    pub branches: Option<wgpu::BindGroup>,
    pub shape: Shape,
    pub wake_distance: u32,
}

impl KernelSpec {
    pub fn new(rule: &Rule, shape: Shape) -> Result<Self, EngineError> {
        Ok(Self { logic: rule.logic(Effort::Thorough)?, edges: lattice(rule).edges(), shape })
    }

    fn sleep_period(&self) -> u32 {
        if let Logic::Circuits(circuits) = &*self.logic { circuits.sleep_period } else { 1 }
    }

    /// Even a single step computes a whole period, since that is how it tells what may sleep.
    fn stages(&self) -> u32 {
        self.shape.depth.max(self.sleep_period())
    }

    /// How far a change can matter: a band that is skipped must stay right for this pass and the next.
    pub fn wake_distance(&self) -> u32 {
        (2 * self.shape.depth - self.sleep_period()).max(2)
    }

    pub fn wgsl(&self, dialect: Dialect) -> String {
        dialect.prelude(self.logic.planes() as u32)
            + &match &*self.logic {
                Logic::Circuits(circuits) => circuit_source::wgsl(self, circuits),
                Logic::Tree(tree) => tree_source::wgsl(self, tree),
                Logic::Wide(rule) => Program::new(rule, dialect.workgroup_size != Dialect::CARD.workgroup_size).source,
            }
    }
}

fn each(count: usize, item: impl Fn(usize) -> String, separator: &str) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

fn function(signature: &str, statements: &[String]) -> String {
    format!("fn {signature} {{\n{}\n}}\n", each(statements.len(), |index| format!("    {}", statements[index]), "\n"))
}
