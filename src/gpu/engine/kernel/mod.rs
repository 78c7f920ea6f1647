//! The step kernel: built for one rule, one kind of edge and one shape.

mod circuit_source;
mod formula_source;
mod stage_source;
mod strip_source;
mod table_source;
mod team_source;
mod tree_source;

use std::sync::Arc;

use lifescope_core::life::{EngineError, Logic, Optimisation, Rule};
use lifescope_core::tiles::Edges;

pub use self::circuit_source::circuit;
pub use self::table_source::table_words;
pub use self::tree_source::flattened;
use super::atlas::tiling;
use super::wide_program::Program;
use crate::gpu::device::{Dialect, Gpu, Shape};

const PING_PONG: &str = include_str!("../../../../shaders/ping_pong.wgsl");
const STRIPS: &str =
    concat!(include_str!("../../../../shaders/dispatch.wgsl"), "\n", include_str!("../../../../shaders/strip.wgsl"));

#[derive(Clone)]
pub struct KernelSpec {
    pub logic: Arc<Logic>,
    pub edges: Edges,
    pub shape: Shape,
}

#[derive(Clone)]
pub struct Kernel {
    pub pipeline: wgpu::ComputePipeline,
    /// The buffer of branches or of cases, if the rule is a decision tree or a table.
    pub branches: Option<wgpu::BindGroup>,
    pub shape: Shape,
    pub wake_distance: u32,
}

/// The rule as a pass that starts at an even generation sees it.
fn logic_of(rule: &Rule) -> Result<Arc<Logic>, EngineError> {
    Ok(rule.logic(Optimisation::Thorough)?.seen_from(rule.topology().anchor(), 0))
}

/// Fails if this adapter cannot run the rule.
pub fn logic_on(gpu: &Gpu, rule: &Rule) -> Result<Arc<Logic>, EngineError> {
    let logic = logic_of(rule)?;
    if let Logic::Table(matcher) = &*logic {
        table_source::check(matcher, gpu)?;
    }
    Ok(logic)
}

impl KernelSpec {
    pub fn new(rule: &Rule, shape: Shape) -> Result<Self, EngineError> {
        Ok(Self { logic: logic_of(rule)?, edges: tiling(rule).edges(), shape })
    }

    fn sleep_period(&self) -> u32 {
        match &*self.logic {
            Logic::Circuits(circuits) => circuits.sleep_period,
            // A second stage of many planes would spill a card's registers, and what decays seldom has period 2.
            Logic::Formulas(formulas) if formulas.classify.is_some() => formulas.phases.len() as u32,
            Logic::Formulas(_) => 2,
            _ => 1,
        }
    }

    /// Even a single step computes a whole period, since that is how it tells what may sleep.
    fn stages(&self) -> u32 {
        self.shape.depth.max(self.sleep_period())
    }

    /// How far a change can matter. Where it was seen in a pass's first generations, that is as far as it can get by the
    /// end of the next pass.
    pub fn wake_distance(&self) -> u32 {
        let (depth, reach) =
            (self.shape.depth, if let Logic::Formulas(formulas) = &*self.logic { formulas.reach } else { 1 });
        reach * if self.shape.compares_output() { depth } else { (2 * depth - self.sleep_period()).max(2) }
    }

    pub fn wgsl(&self, dialect: Dialect) -> String {
        dialect.prelude(self.logic.planes() as u32)
            + &match &*self.logic {
                Logic::Circuits(circuits) if self.shape.is_team() => team_source::wgsl(self, circuits),
                Logic::Circuits(circuits) => stage_source::wgsl(self, circuits, dialect),
                Logic::Formulas(formulas) => formula_source::wgsl(self, formulas),
                Logic::Tree(tree) => tree_source::wgsl(self, tree),
                Logic::Table(matcher) => table_source::wgsl(self, matcher),
                Logic::Wide(rule) => Program::new(rule, dialect.is_for_software()).source,
            }
    }
}

fn each(count: usize, item: impl Fn(usize) -> String, separator: &str) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

fn function(signature: &str, statements: &[String]) -> String {
    format!("fn {signature} {{\n{}\n}}\n", each(statements.len(), |index| format!("    {}", statements[index]), "\n"))
}
