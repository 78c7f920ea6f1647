//! The base case: up to eight generations of 32×32 cells.
//!
//! Each generation spoils one more cell from every side, so the middle 16×16 come out exact. Where a rule reaches
//! two cells, the recursion counts each of its generations as two.

use std::sync::Arc;

use super::circuit_kernel::CircuitKernel;
use super::leaf::{self, Plane};
use super::store::{NodeId, NodeStore};
use super::tree_kernel::TreeKernel;
use crate::engine::stages::Stages;
use crate::engine::walker::Walker;
use crate::life::Logic;

/// Makes a kernel for each worker. They share the rule, and each has scratch space of its own.
pub type KernelFactory = Box<dyn Fn() -> Kernel + Send + Sync>;

pub enum Kernel {
    Circuits(CircuitKernel),
    Tree(TreeKernel),
}

impl Kernel {
    /// None if HashLife has no kernel for such logic.
    pub fn factory(logic: &Logic) -> Option<KernelFactory> {
        match logic {
            Logic::Circuits(circuits) => Some(Self::running(Stages::of_each_phase(circuits), 1)),
            Logic::Formulas(formulas) => Some(Self::running(Stages::of_formulas(formulas), formulas.reach)),
            Logic::Tree(tree) => Some(Self::walking(Walker::of_tree(tree))),
            Logic::Table(matcher) => Some(Self::walking(Walker::of_table(matcher))),
            Logic::Wide(_) => None,
        }
    }

    fn running(phases: Vec<Stages>, reach: u32) -> KernelFactory {
        let phases: Arc<[Stages]> = phases.into();
        Box::new(move || Self::Circuits(CircuitKernel::new(phases.clone(), reach)))
    }

    fn walking(walker: Walker) -> KernelFactory {
        let walker = Arc::new(walker);
        Box::new(move || Self::Tree(TreeKernel::new(walker.clone())))
    }

    /// Adds the planes of the leaf at the middle of four, `generations` later.
    #[inline(always)]
    pub fn step(
        &mut self,
        store: &NodeStore,
        leaves: [NodeId; 4],
        generations: u32,
        phase: usize,
        planes: &mut Vec<Plane>,
    ) {
        // The four leaves' planes go after the result's, for the time being.
        let (start, count) = (planes.len(), store.plane_count());
        planes.resize(start + count, leaf::BLANK);
        leaves.into_iter().for_each(|leaf| planes.extend((0..count).map(|plane| store.plane(leaf, plane))));
        let (result, all) = planes[start..].split_at_mut(count);
        let quadrants = [&all[..count], &all[count..2 * count], &all[2 * count..3 * count], &all[3 * count..]];
        match self {
            Self::Circuits(kernel) => kernel.step(quadrants, generations, phase, result),
            Self::Tree(kernel) => kernel.step(quadrants, generations as usize, result),
        }
        planes.truncate(start + count);
    }
}
