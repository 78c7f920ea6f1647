//! The base case: up to eight generations of 32×32 cells.
//!
//! Each generation spoils one more cell from every side, so the middle 16×16 come out exact.

use super::circuit_kernel::CircuitKernel;
use super::leaf;
use super::small_squares::{CellKernel, SmallSquares};
use super::store::{Full, Id, Store};
use super::tree_kernel::TreeKernel;
use crate::life::Logic;

pub enum Kernel {
    Circuits(CircuitKernel),
    Tree(TreeKernel, Box<SmallSquares>),
    /// The base case of the small squares.
    Cells(CellKernel),
}

impl Kernel {
    pub fn new(logic: &Logic) -> Self {
        match logic {
            Logic::Wide(_) => unreachable!("HashLife refuses a wide rule"),
            Logic::Circuits(circuits) => Self::Circuits(CircuitKernel::new(circuits)),
            Logic::Tree(tree) => Self::Tree(TreeKernel::new(tree), Box::new(SmallSquares::new(tree))),
        }
    }

    pub fn strobes(&self) -> bool {
        matches!(self, Self::Circuits(kernel) if kernel.stages.strobes)
    }

    /// Takes what it needs of a budget, and returns the rest.
    pub fn take_share(&mut self, budget: u64) -> u64 {
        let Self::Tree(_, small) = self else { return budget };
        small.set_budget(budget / 3);
        budget - budget / 3
    }

    pub fn bytes(&self) -> u64 {
        if let Self::Tree(_, small) = self { small.bytes() } else { 0 }
    }

    /// The leaf at the middle of four, `generations` later.
    #[inline(always)]
    pub fn step(&mut self, store: &mut Store, leaves: [Id; 4], generations: u32, is_odd: bool) -> Result<Id, Full> {
        if let Self::Tree(_, small) = self
            && generations == 8
            && let Some(result) = small.step(store, leaves)
        {
            return result;
        }
        let [nw, ne, sw, se] = leaves;
        let quadrants = [store.planes(nw), store.planes(ne), store.planes(sw), store.planes(se)];
        let mut planes = [leaf::BLANK; 8];
        let planes = &mut planes[..store.plane_count()];
        match self {
            Self::Circuits(kernel) => kernel.step(quadrants, generations, is_odd, planes),
            Self::Tree(kernel, _) => kernel.step(quadrants, generations as usize, planes),
            Self::Cells(kernel) => planes[0] = kernel.step(quadrants),
        }
        store.leaf(planes)
    }
}
