//! The base case: up to eight generations of 32×32 cells.
//!
//! Each generation spoils one more cell from every side, so the middle 16×16 come out exact.

use super::circuit_kernel::CircuitKernel;
use super::leaf::Plane;
use super::tree_kernel::TreeKernel;
use crate::life::Logic;

pub enum Kernel {
    Circuits(CircuitKernel),
    Tree(TreeKernel),
}

impl Kernel {
    pub fn new(logic: &Logic) -> Self {
        match logic {
            Logic::Circuits(circuits) => Self::Circuits(CircuitKernel::new(circuits)),
            Logic::Tree(tree) => Self::Tree(TreeKernel::new(tree)),
        }
    }

    pub fn strobes(&self) -> bool {
        matches!(self, Self::Circuits(kernel) if kernel.stages.strobes)
    }

    /// Writes the planes of the leaf at the middle of `quadrants`, `generations` later.
    #[inline(always)]
    pub fn step(&mut self, quadrants: [&[Plane]; 4], generations: u32, is_odd: bool, result: &mut [Plane]) {
        match self {
            Self::Circuits(kernel) => kernel.step(quadrants, generations, is_odd, result),
            Self::Tree(kernel) => kernel.step(quadrants, generations as usize, result),
        }
    }
}
