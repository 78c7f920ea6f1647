//! Reading cells row by row.
//!
//! Each row of blocks is first reduced to a binary tree that knows which rows of each part are empty or uniform,
//! so that a run of any length, and a gap of any width, takes a few steps.

use std::array;

use rustc_hash::FxHashMap;

use super::Cells;
use super::block::{self, BLOCK_LEVEL, Block};
use super::tree::{self, Link};

/// Neighbouring cells of one row that are in the same state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub x: i64,
    pub y: i64,
    pub length: u64,
    pub state: u8,
}

impl Cells {
    /// The longest runs of cells that are not in state 0, row by row.
    pub fn runs(&self) -> impl Iterator<Item = Run> + '_ {
        let mut pieces = Pieces::new(self).peekable();
        std::iter::from_fn(move || {
            let mut run = pieces.next()?;
            while let Some(rest) = pieces.next_if(|next| {
                next.x == run.x.wrapping_add_unsigned(run.length) && next.y == run.y && next.state == run.state
            }) {
                run.length += rest.length;
            }
            Some(run)
        })
    }
}

/// The 64 rows of one node that lie in the current row of blocks. Each mask has a bit for each row.
#[derive(Clone, Copy, Default)]
struct Slice<'a> {
    occupied: u64,
    uniform: u64,
    /// The bit planes of the first column.
    first_column: [u64; 8],
    halves: [usize; 2],
    planes: &'a [Block],
}

impl<'a> Slice<'a> {
    const EMPTY: Self = Self { occupied: 0, uniform: !0, first_column: [0; 8], halves: [0; 2], planes: &[] };

    fn of_leaf(planes: &'a [Block]) -> Self {
        let mut slice = Self { planes, ..Self::EMPTY };
        for (plane, first_column) in planes.iter().zip(&mut slice.first_column) {
            for (row, &cells) in plane.iter().enumerate() {
                slice.occupied |= u64::from(cells != 0) << row;
                slice.uniform &= !(u64::from(cells != 0 && cells != !0) << row);
                *first_column |= (cells & 1) << row;
            }
        }
        slice
    }

    fn of_halves(halves: [usize; 2], slices: &[Self]) -> Self {
        let [west, east] = halves.map(|half| &slices[half]);
        let differing = (0..8).fold(0, |any, plane| any | west.first_column[plane] ^ east.first_column[plane]);
        let uniform = west.uniform & east.uniform & !differing;
        Self { occupied: west.occupied | east.occupied, uniform, halves, planes: &[], ..*west }
    }
}

/// Runs that may still be cut at node borders. Positions are measured from the root's corner.
struct Pieces<'a> {
    cells: &'a Cells,
    /// The first row of the next blocks.
    next_blocks: Option<u64>,
    /// Starts with the empty slice and ends with the root's.
    slices: Vec<Slice<'a>>,
    rows_left: u64,
    y: u64,
    /// The rest of this row, rightmost first: slice, first column and level.
    stack: Vec<(usize, u64, u32)>,
    leaf: &'a [Block],
    leaf_x: u64,
    leaf_cells_left: u64,
}

impl<'a> Pieces<'a> {
    fn new(cells: &'a Cells) -> Self {
        let (slices, stack) = (Vec::new(), Vec::new());
        Self {
            cells,
            next_blocks: Some(0),
            slices,
            rows_left: 0,
            y: 0,
            stack,
            leaf: &[],
            leaf_x: 0,
            leaf_cells_left: 0,
        }
    }

    fn start_row(&mut self) -> Option<()> {
        let (root, level) = (&self.cells.root, self.cells.square.level);
        if self.rows_left == 0 {
            self.y = first_row(root, level, self.next_blocks?, &mut FxHashMap::default())?;
            self.next_blocks = (self.y | 63).checked_add(1).filter(|&y| i128::from(y) < self.cells.square.side());
            self.slices.clear();
            self.slices.push(Slice::EMPTY);
            let whole = self.slice(root, level, &mut FxHashMap::default());
            self.rows_left = self.slices[whole].occupied;
        }
        self.y = self.y & !63 | u64::from(self.rows_left.trailing_zeros());
        self.rows_left &= self.rows_left - 1;
        self.stack.push((self.slices.len() - 1, 0, level));
        Some(())
    }

    fn slice(&mut self, link: &'a Link, level: u32, done: &mut FxHashMap<usize, usize>) -> usize {
        if link.is_none() {
            return 0;
        }
        if let Some(&index) = done.get(&tree::identity(link)) {
            return index;
        }
        let slice = if level == BLOCK_LEVEL {
            Slice::of_leaf(tree::planes(link))
        } else {
            let west = (self.y >> (level - 1) & 1) as usize * 2;
            let halves = array::from_fn(|half| self.slice(&tree::children(link)[west + half], level - 1, done));
            Slice::of_halves(halves, &self.slices)
        };
        done.insert(tree::identity(link), self.slices.len());
        self.slices.push(slice);
        self.slices.len() - 1
    }

    fn run(&self, x: u64, length: u64, state: u8) -> Run {
        let place = |corner: i128, offset| (corner as i64).wrapping_add_unsigned(offset);
        Run { x: place(self.cells.square.x, x), y: place(self.cells.square.y, self.y), length, state }
    }
}

impl Iterator for Pieces<'_> {
    type Item = Run;

    fn next(&mut self) -> Option<Run> {
        while self.leaf_cells_left == 0 {
            let Some((index, x, level)) = self.stack.pop() else {
                self.start_row()?;
                continue;
            };
            let (slice, row) = (&self.slices[index], self.y % 64);
            if slice.occupied >> row & 1 == 0 {
                continue;
            }
            if slice.uniform >> row & 1 == 1 {
                let state =
                    slice.first_column.iter().rev().fold(0, |state, plane| state << 1 | (plane >> row & 1) as u8);
                return Some(self.run(x, 1 << level, state));
            }
            if level == BLOCK_LEVEL {
                (self.leaf, self.leaf_x) = (slice.planes, x);
                self.leaf_cells_left = block::occupied_row(slice.planes, row as usize);
            } else {
                self.stack.push((slice.halves[1], x + (1 << (level - 1)), level - 1));
                self.stack.push((slice.halves[0], x, level - 1));
            }
        }
        let (column, row) = (u64::from(self.leaf_cells_left.trailing_zeros()), self.y as usize % 64);
        let state = block::state_at(self.leaf, column as usize, row);
        let length = u64::from((block::row_in_state(self.leaf, row, state) >> column).trailing_ones());
        self.leaf_cells_left &= !block::bit_range(column, column + length - 1);
        Some(self.run(self.leaf_x + column, length, state))
    }
}

/// The node's first occupied row from `start` on, which is the first row of a block.
fn first_row(link: &Link, level: u32, start: u64, done: &mut FxHashMap<usize, Option<u64>>) -> Option<u64> {
    let [_, top, _, bottom] = link.as_ref()?.extent;
    if start <= top || start > bottom {
        return (start <= top).then_some(top);
    }
    if let Some(&row) = done.get(&tree::identity(link)) {
        return row;
    }
    let in_child = |(quadrant, child)| {
        let offset = (quadrant / 2) << (level - 1);
        Some(offset + first_row(child, level - 1, start.saturating_sub(offset), done)?)
    };
    let row = (0u64..).zip(tree::children(link)).filter_map(in_child).min();
    done.insert(tree::identity(link), row);
    row
}
