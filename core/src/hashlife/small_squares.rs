//! HashLife below the leaves, for a rule that is a decision tree or a table.
//!
//! Lookups are so slow that it pays to remember the results of 16×16 and 8×8 squares too. They live in a store of their
//! own, whose leaves are 4×4 cells with one cell in each lane. The recursion takes them for squares four times as large.

use std::array;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::leaf::{self, LEAF_LEVEL, Plane};
use super::store::{EMPTY, Full, LEAF, NO_RESULT, NodeId, NodeStore, Span};
use super::workers::Worker;
use crate::engine::memory::Zeroed;
use crate::life::{FlatTree, Logic, TableMatcher};

/// What the recursion takes a 16×16 square's level for.
pub const LEVEL: u32 = LEAF_LEVEL + 2;

pub struct SmallSquares {
    pub store: NodeStore,
    pub cells: CellKernel,
    /// The square here of each leaf of the main store, or 0. The way back is in the place of a square's partial result.
    squares: Option<Zeroed<AtomicU32>>,
    /// How often the main store has been collected. Its ids hold until the next time.
    collections: u64,
}

impl SmallSquares {
    /// None for logic that is too quick to be worth remembering.
    pub fn new(logic: &Logic) -> Option<Self> {
        Some(Self { store: NodeStore::new(1, 0), cells: CellKernel::new(logic)?, squares: None, collections: 0 })
    }

    pub fn bytes(&self) -> u64 {
        self.store.bytes() + self.squares.as_ref().map_or(0, |squares| size_of_val(&**squares) as u64)
    }

    /// The workers' cursors must be dropped too.
    pub fn forget(&mut self) {
        (self.store, self.squares) = (NodeStore::new(1, self.store.limit), None);
    }

    /// Catches up with the main store, and says whether it could.
    pub fn prepare(&mut self, main: &NodeStore) -> bool {
        let leaves = main.tables[Full::Leaves as usize].capacity();
        if self.collections != main.collections || self.squares.as_ref().is_none_or(|squares| squares.len() != leaves) {
            let old = self.squares.take().filter(|_| self.collections == main.collections);
            (self.squares, self.collections) = (Zeroed::new(leaves), main.collections);
            let pairs = old.iter().flat_map(|old| old.iter()).zip(self.squares.iter().flat_map(|new| new.iter()));
            pairs.for_each(|(old, new)| new.store(old.load(Acquire), Release));
        }
        self.squares.is_some()
    }

    fn square_of(&self, leaf: NodeId) -> &AtomicU32 {
        &self.squares.as_deref().unwrap_or_default()[(leaf & !LEAF) as usize]
    }

    fn way_back(&self) -> Span {
        Span::Partial(self.collections as u32 | 1 << 31)
    }

    /// Fills `squares` with the square here of each leaf of the main store.
    pub fn squares_of(
        &self,
        main: &NodeStore,
        worker: &mut Worker,
        leaves: &[NodeId],
        squares: &mut Vec<NodeId>,
    ) -> Result<(), Full> {
        squares.extend(leaves.iter().map(|&leaf| self.square_of(leaf).load(Acquire)));
        for (square, &leaf) in squares.iter_mut().zip(leaves) {
            if *square == EMPTY && leaf != EMPTY {
                *square = self.take_in(main, worker, leaf)?;
            }
        }
        Ok(())
    }

    /// Fills `leaves` with the main store's leaf for each square here.
    pub fn leaves_of(
        &self,
        main: &NodeStore,
        worker: &mut Worker,
        squares: &[NodeId],
        leaves: &mut Vec<NodeId>,
    ) -> Result<(), Full> {
        leaves.extend(squares.iter().map(|&square| self.store.node(square).result(self.way_back())));
        for (leaf, &square) in leaves.iter_mut().zip(squares).filter(|(leaf, _)| **leaf >= NO_RESULT) {
            *leaf = self.give_out(main, worker, square)?;
        }
        Ok(())
    }

    fn take_in(&self, main: &NodeStore, worker: &mut Worker, leaf: NodeId) -> Result<NodeId, Full> {
        let (planes, mut ids, mut children) = (main.planes(leaf), worker.list(), worker.list());
        worker.planes.clear();
        worker.planes.extend(parts().map(|(_, _, across, down)| -> Plane {
            let row = |plane: &Plane, row: usize| plane[row][down] >> (4 * across);
            let state = |y, x| planes.iter().rev().fold(0, |state, plane| state << 1 | row(plane, y) >> x & 1);
            array::from_fn(|y| array::from_fn(|x| state(y, x)))
        }));
        self.store.leaves(&mut worker.cursors[1], &worker.planes, &mut ids)?;
        self.store.join_all(&mut worker.cursors[1], &ids, &mut children)?;
        self.store.join_all(&mut worker.cursors[1], &children, &mut ids)?;
        let square = ids.pop().unwrap_or(EMPTY);
        self.square_of(leaf).store(square, Release);
        [ids, children].into_iter().for_each(|list| worker.recycle(list));
        Ok(square)
    }

    fn give_out(&self, main: &NodeStore, worker: &mut Worker, square: NodeId) -> Result<NodeId, Full> {
        let (mut planes, mut ids) = ([leaf::BLANK; 8], worker.list());
        let planes = &mut planes[..main.plane_count()];
        for (quadrant, part, across, down) in parts() {
            let cells = self.store.plane(self.store.children(self.store.children(square)[quadrant])[part], 0);
            for (bit, plane) in planes.iter_mut().enumerate() {
                for (row, states) in bytemuck::cast::<_, [u64; 4]>(cells).into_iter().enumerate() {
                    // The product gathers one bit of each lane in the top lane.
                    let bits = (states >> bit & 0x0001_0001_0001_0001).wrapping_mul(0x0001_0002_0004_0008) >> 48;
                    plane[row][down] |= (bits as u16) << (4 * across);
                }
            }
        }
        main.leaves(&mut worker.cursors[0], planes, &mut ids)?;
        let leaf = ids.pop().unwrap_or(EMPTY);
        self.store.node(square).set_result(self.way_back(), leaf);
        self.square_of(leaf).store(square, Release);
        worker.recycle(ids);
        Ok(leaf)
    }
}

/// Each 4×4 part of a leaf: its quadrant, its place in that, and its column and row among all sixteen.
fn parts() -> impl Iterator<Item = (usize, usize, usize, usize)> {
    (0..16)
        .map(|index| (index / 4, index % 4))
        .map(|(quadrant, part)| (quadrant, part, quadrant % 2 * 2 + part % 2, quadrant / 2 * 2 + part / 2))
}

/// Two generations of 8×8 cells.
pub enum CellKernel {
    /// With where each level's cell lies, counted from the north-western neighbour.
    Tree(FlatTree, Vec<usize>),
    Table(Arc<TableMatcher>),
}

fn offset(place: usize) -> usize {
    place / 3 * 8 + place % 3
}

impl CellKernel {
    fn new(logic: &Logic) -> Option<Self> {
        match logic {
            Logic::Tree(tree) => {
                Some(Self::Tree(tree.flattened(0), tree.places().iter().copied().map(offset).collect()))
            }
            Logic::Table(matcher) => Some(Self::Table(matcher.clone())),
            Logic::Circuits(_) | Logic::Formulas(_) | Logic::Wide(_) => None,
        }
    }

    pub fn step(&self, store: &NodeStore, leaves: [NodeId; 4]) -> Plane {
        let (quadrants, mut cells) = (leaves.map(|leaf| store.plane(leaf, 0)), [0; 64]);
        for (row, cells) in cells.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            *cells = quadrants[row / 8 * 2 + row % 2][row / 2 % 4];
        }
        let last = self.middle::<4>(&self.middle::<6>(&cells));
        array::from_fn(|y| array::from_fn(|x| last[y * 8 + x]))
    }

    /// The next states of the cells that have all their neighbours, moved to the top left.
    fn middle<const SIDE: usize>(&self, cells: &[u16; 64]) -> [u16; 64] {
        let mut nodes = [[0_u32; SIDE]; SIDE];
        match self {
            Self::Tree(tree, offsets) => {
                for &offset in offsets {
                    for (y, nodes) in nodes.iter_mut().enumerate() {
                        for (x, node) in nodes.iter_mut().enumerate() {
                            *node = tree.branches[*node as usize + usize::from(cells[(offset + y * 8 + x) % 64])];
                        }
                    }
                }
            }
            Self::Table(matcher) => {
                for (y, x) in (0..SIDE * SIDE).map(|cell| (cell / SIDE, cell % SIDE)) {
                    nodes[y][x] = matcher.next(array::from_fn(|place| cells[offset(place) + y * 8 + x] as u8)).into();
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
