//! Steps single cells, and rows of them, through a rule's decision tree or table on a processor.
//!
//! Engines keep bit planes. The rows that are needed are unpacked to a byte a cell, and the results packed again.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, mask8x32, u8x32};

use crate::life::{DecisionTree, FlatTree, TableMatcher};

/// The most branches that one lookup of a dense row chooses from. More would not stay in the nearer caches.
const GROUP_BRANCHES: usize = 1 << 15;

/// Bytes from one row of a [`Sheet`] to the next.
const STRIDE: usize = 96;

/// Up to 64×64 cells and a border around them, a byte each. Rows count from the upper border.
#[repr(align(64))]
pub struct Sheet([u8; 67 * STRIDE]);

impl Sheet {
    pub fn new() -> Box<Self> {
        Box::new(Self([0; _]))
    }

    /// Where a row's first cell is. Its western neighbour comes just before.
    #[inline(always)]
    const fn start(row: usize) -> usize {
        row * STRIDE + 32
    }

    #[inline(always)]
    pub fn set_borders(&mut self, row: usize, [west, east]: [u8; 2]) {
        (self.0[Self::start(row) - 1], self.0[Self::start(row) + 64]) = (west, east);
    }

    /// One half of a row.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, row: usize, half: usize) -> u8x32<S> {
        u8x32::from_slice(simd, &self.0[Self::start(row) + 32 * half..][..32])
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, row: usize, half: usize, cells: u8x32<S>) {
        self.0[Self::start(row) + 32 * half..][..32].copy_from_slice(&cells.to_array());
    }
}

/// Adds a plane's bits to 32 states, as their new lowest bit.
#[inline(always)]
pub fn push_plane<S: Simd>(cells: u8x32<S>, bits: u32) -> u8x32<S> {
    cells + cells - mask8x32::from_bitmask(cells.simd, bits.into()).to_vector().cast_unsigned()
}

#[inline(always)]
pub fn plane_of<S: Simd>(cells: u8x32<S>, plane: usize) -> u32 {
    (cells & (1 << plane)).simd_eq(1 << plane).to_bitmask() as u32
}

pub struct Walker {
    pub level: Level,
    pub planes: usize,
    /// Whether any diagonal neighbour matters.
    pub has_corners: bool,
    method: Method,
}

enum Method {
    Tree(TreeWalk),
    Table(Arc<TableMatcher>),
}

struct TreeWalk {
    single: FlatTree,
    grouped: FlatTree,
    states: u16,
    /// Where each level's cell lies, counted from the north-western neighbour.
    offsets: [usize; 9],
    /// From this many cells of 32, it is faster to step them all.
    dense_from: u32,
}

fn offset(place: usize) -> usize {
    place / 3 * STRIDE + place % 3
}

impl Walker {
    pub fn of_tree(tree: &DecisionTree) -> Self {
        let (places, grouped) = (tree.places(), tree.flattened(GROUP_BRANCHES));
        let walk = TreeWalk {
            single: tree.flattened(0),
            dense_from: (4 + 20 * grouped.groups.len() / places.len()) as u32,
            grouped,
            states: tree.states() as u16,
            offsets: std::array::from_fn(|level| places.get(level).map_or(0, |&place| offset(place))),
        };
        Self::new(tree.planes(), places, Method::Tree(walk))
    }

    pub fn of_table(matcher: &Arc<TableMatcher>) -> Self {
        Self::new(matcher.planes(), matcher.places, Method::Table(matcher.clone()))
    }

    fn new(planes: usize, places: &[usize], method: Method) -> Self {
        let has_corners = places.iter().any(|place| [0, 2, 6, 8].contains(place));
        Self { level: Level::new(), planes, has_corners, method }
    }

    /// Writes the next state of at least the `wanted` cells of half a row, whose neighbours must all be in `from`.
    #[inline(always)]
    pub fn step(&self, from: &Sheet, to: &mut Sheet, row: usize, half: usize, wanted: u32) {
        let first = Sheet::start(row) + 32 * half;
        let (around, results) = (&from.0[first - STRIDE - 1..], &mut to.0[first..]);
        let (Some(around), Some(results)) = (around.first_chunk(), results.first_chunk_mut()) else { return };
        match &self.method {
            Method::Tree(walk) => walk.step(around, results, wanted),
            Method::Table(matcher) => match_each(matcher, around, results, wanted),
        }
    }
}

/// It is kept out of line, so that it does not crowd the loops of the trees.
#[inline(never)]
fn match_each(matcher: &TableMatcher, around: &Around, results: &mut [u8; 32], wanted: u32) {
    for column in (0..32).filter(|column| wanted >> column & 1 == 1) {
        results[column] = matcher.next(std::array::from_fn(|place| around[offset(place) + column]));
    }
}

impl TreeWalk {
    #[inline(always)]
    fn step(&self, around: &Around, results: &mut [u8; 32], wanted: u32) {
        match self.single.groups.len() {
            _ if wanted.count_ones() >= self.dense_from => self.step_all(around, results),
            3 => self.step_each::<3>(around, results, wanted),
            5 => self.step_each::<5>(around, results, wanted),
            7 => self.step_each::<7>(around, results, wanted),
            9 => self.step_each::<9>(around, results, wanted),
            // Only a huge tree asks about the centre twice.
            _ => self.step_all(around, results),
        }
    }

    #[inline(always)]
    fn step_each<const LEVELS: usize>(&self, around: &Around, results: &mut [u8; 32], mut wanted: u32) {
        let rows: [&[u8; 32]; LEVELS] = std::array::from_fn(|level| run_at(around, self.offsets[level]));
        while wanted != 0 {
            let column = wanted.trailing_zeros() as usize;
            let branch = |node: u32, row: &&[u8; 32]| self.single.branches[node as usize + usize::from(row[column])];
            results[column] = rows.iter().fold(0, branch) as u8;
            wanted &= wanted - 1;
        }
    }

    #[inline(always)]
    fn step_all(&self, around: &Around, results: &mut [u8; 32]) {
        // Plain loops, since a closure that is not inlined loses the vector instructions.
        let (mut nodes, branches, states) = ([0_u32; 32], &self.grouped.branches[..], self.states);
        for places in &self.grouped.groups {
            let mut numbers = [0_u16; 32];
            for &place in places {
                let row = run_at(around, offset(place));
                for column in 0..32 {
                    numbers[column] = numbers[column] * states + u16::from(row[column]);
                }
            }
            for column in 0..32 {
                nodes[column] = branches[nodes[column] as usize + usize::from(numbers[column])];
            }
        }
        for column in 0..32 {
            results[column] = nodes[column] as u8;
        }
    }
}

/// The neighbours of 32 cells, from the first one's north-western.
type Around = [u8; 2 * STRIDE + 34];

#[inline(always)]
fn run_at(around: &Around, offset: usize) -> &[u8; 32] {
    around[offset.min(2 * STRIDE + 2)..].first_chunk().expect("the last offset leaves 32 cells")
}
