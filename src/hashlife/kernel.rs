//! The base case: up to eight generations of 32×32 cells.
//!
//! Each generation spoils one more cell from every side, so the middle 16×16 come out exact.

use super::circuit_kernel::CircuitKernel;
use super::leaf::{self, Plane};
use super::store::{Id, Store};
use super::tree_kernel::TreeKernel;
use crate::life::Logic;

pub enum Kernel {
    Circuits(CircuitKernel),
    Tree(TreeKernel),
}

impl Kernel {
    pub fn new(logic: &Logic) -> Self {
        match logic {
            Logic::Wide(_) => unreachable!("HashLife refuses a wide rule"),
            Logic::Circuits(circuits) => Self::Circuits(CircuitKernel::new(circuits)),
            Logic::Tree(tree) => Self::Tree(TreeKernel::new(tree)),
        }
    }

    /// Adds the planes of the leaf at the middle of four, `generations` later.
    #[inline(always)]
    pub fn step(&mut self, store: &Store, leaves: [Id; 4], generations: u32, is_odd: bool, planes: &mut Vec<Plane>) {
        // The four leaves' planes go after the result's, for the time being.
        let (start, count) = (planes.len(), store.plane_count());
        planes.resize(start + count, leaf::BLANK);
        leaves.into_iter().for_each(|leaf| planes.extend((0..count).map(|plane| store.plane(leaf, plane))));
        let (result, all) = planes[start..].split_at_mut(count);
        let quadrants = [&all[..count], &all[count..2 * count], &all[2 * count..3 * count], &all[3 * count..]];
        match self {
            Self::Circuits(kernel) => kernel.step(quadrants, generations, is_odd, result),
            Self::Tree(kernel) => kernel.step(quadrants, generations as usize, result),
        }
        planes.truncate(start + count);
    }
}
