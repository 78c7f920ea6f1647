//! HashLife below the leaves, for a rule that is a decision tree.
//!
//! Lookups are so slow that it pays to remember the results of 16×16 and 8×8 squares too. They live in a store of their
//! own, whose leaves are 4×4 cells with one cell in each lane. The recursion takes them for squares four times as large.

use std::array;

use super::jump::Jump;
use super::kernel::Kernel;
use super::leaf::{self, LEAF_LEVEL, Plane};
use super::store::{EMPTY, Full, Id, Store, UNKNOWN, leaf_number};
use crate::life::{DecisionTree, FlatTree};

/// What the recursion takes a 16×16 square's level for.
const LEVEL: u32 = LEAF_LEVEL + 2;

pub struct SmallSquares {
    store: Store,
    kernel: Box<Kernel>,
    /// The square here of each leaf of the main store, and the other way round.
    squares: Vec<Id>,
    leaves: Vec<Id>,
    /// Of the main store, whose ids hold until the next.
    collections: u64,
    budget: u64,
}

impl SmallSquares {
    pub fn new(tree: &DecisionTree) -> Self {
        let kernel = Box::new(Kernel::Cells(CellKernel::new(tree)));
        Self { store: Store::new(1, 0), kernel, squares: Vec::new(), leaves: Vec::new(), collections: 0, budget: 0 }
    }

    pub fn bytes(&self) -> u64 {
        self.store.bytes() + ((self.squares.capacity() + self.leaves.capacity()) * size_of::<Id>()) as u64
    }

    pub fn set_budget(&mut self, bytes: u64) {
        self.budget = bytes;
        if self.bytes() > bytes {
            self.forget();
        }
    }

    fn forget(&mut self) {
        (self.store, self.squares, self.leaves) = (Store::new(1, 0), Vec::new(), Vec::new());
    }

    /// The middle leaf, eight generations later. None if there was no room here, and then all is forgotten.
    pub fn step(&mut self, main: &mut Store, leaves: [Id; 4]) -> Option<Result<Id, Full>> {
        if std::mem::replace(&mut self.collections, main.collections) != main.collections {
            (self.squares, self.leaves) = Default::default();
        }
        // Half of the budget is left for the two lists.
        self.store.limit = main.limit.min(self.budget / 2);
        let Some(square) = self.result(main, leaves) else {
            self.forget();
            return None;
        };
        Some(self.leaf_of(main, square))
    }

    fn result(&mut self, main: &Store, leaves: [Id; 4]) -> Option<Id> {
        let mut squares = [EMPTY; 4];
        for (square, leaf) in squares.iter_mut().zip(leaves) {
            *square = self.square_of(main, leaf).ok()?;
        }
        let (store, kernel, pending) = (&mut self.store, &mut *self.kernel, &mut Vec::new());
        let mut jump = Jump { store, kernel, pending, tags: Vec::new(), is_odd: false, deadline: None, results: 0 };
        jump.step_nodes(squares, LEVEL, 1 << (LEVEL - 1)).ok()
    }

    fn square_of(&mut self, main: &Store, leaf: Id) -> Result<Id, Full> {
        if *entry(&mut self.squares, leaf_number(leaf)) == UNKNOWN {
            let mut quadrants = [[EMPTY; 4]; 4];
            for (quadrant, part, across, down) in parts() {
                let row = |plane: &Plane, row: usize| plane[row][down] >> (4 * across);
                let state =
                    |y, x| main.planes(leaf).iter().rev().fold(0, |state, plane| state << 1 | row(plane, y) >> x & 1);
                quadrants[quadrant][part] = self.store.leaf(&[array::from_fn(|y| array::from_fn(|x| state(y, x)))])?;
            }
            let children = self.store.join_all(quadrants)?;
            self.squares[leaf_number(leaf)] = self.store.join(children)?;
        }
        Ok(self.squares[leaf_number(leaf)])
    }

    fn leaf_of(&mut self, main: &mut Store, square: Id) -> Result<Id, Full> {
        if *entry(&mut self.leaves, square as usize) == UNKNOWN {
            let mut planes = [leaf::BLANK; 8];
            let planes = &mut planes[..main.plane_count()];
            for (quadrant, part, across, down) in parts() {
                let cells = self.store.planes(self.store.children(self.store.children(square)[quadrant])[part])[0];
                for (bit, plane) in planes.iter_mut().enumerate() {
                    for (row, states) in bytemuck::cast::<_, [u64; 4]>(cells).into_iter().enumerate() {
                        // The product gathers one bit of each lane in the top lane.
                        let bits = (states >> bit & 0x0001_0001_0001_0001).wrapping_mul(0x0001_0002_0004_0008) >> 48;
                        plane[row][down] |= (bits as u16) << (4 * across);
                    }
                }
            }
            let leaf = main.leaf(planes)?;
            (self.leaves[square as usize], *entry(&mut self.squares, leaf_number(leaf))) = (leaf, square);
        }
        Ok(self.leaves[square as usize])
    }
}

/// Each 4×4 part of a leaf: its quadrant, its place in that, and its column and row among all sixteen.
fn parts() -> impl Iterator<Item = (usize, usize, usize, usize)> {
    (0..16)
        .map(|index| (index / 4, index % 4))
        .map(|(quadrant, part)| (quadrant, part, quadrant % 2 * 2 + part % 2, quadrant / 2 * 2 + part / 2))
}

fn entry(ids: &mut Vec<Id>, index: usize) -> &mut Id {
    if index >= ids.len() {
        ids.resize(index + 64, UNKNOWN);
    }
    &mut ids[index]
}

/// Two generations of 8×8 cells.
pub struct CellKernel {
    tree: FlatTree,
    /// Of each level's cell, from the north-western neighbour.
    offsets: Vec<usize>,
}

impl CellKernel {
    fn new(tree: &DecisionTree) -> Self {
        Self { tree: tree.flattened(0), offsets: tree.places().iter().map(|place| place / 3 * 8 + place % 3).collect() }
    }

    pub fn step(&self, quadrants: [&[Plane]; 4]) -> Plane {
        let mut cells = [0; 64];
        for (row, cells) in cells.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            *cells = quadrants[row / 8 * 2 + row % 2][0][row / 2 % 4];
        }
        let last = self.middle::<4>(&self.middle::<6>(&cells));
        array::from_fn(|y| array::from_fn(|x| last[y * 8 + x]))
    }

    /// The next states of the cells that have all their neighbours, moved to the top left.
    fn middle<const SIDE: usize>(&self, cells: &[u16; 64]) -> [u16; 64] {
        let mut nodes = [[0_u32; SIDE]; SIDE];
        for &offset in &self.offsets {
            for (y, nodes) in nodes.iter_mut().enumerate() {
                for (x, node) in nodes.iter_mut().enumerate() {
                    *node = self.tree.branches[*node as usize + usize::from(cells[(offset + y * 8 + x) % 64])];
                }
            }
        }
        let mut next = [0; 64];
        for (y, states) in nodes.into_iter().enumerate() {
            next[y * 8..][..SIDE].copy_from_slice(&states.map(|state| state as u16));
        }
        next
    }
}
