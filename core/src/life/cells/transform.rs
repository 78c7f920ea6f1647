//! Rotating, reflecting and recolouring cells.

use std::array;

use rustc_hash::FxHashMap;

use super::Cells;
use super::block::{self, BLOCK_LEVEL, Block};
use super::tree::{self, Link, Square};
use crate::life::Point;

/// A rotation or reflection that keeps cell (0, 0) in place. Turns are as seen on screen, with y downwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    Identity,
    Clockwise,
    HalfTurn,
    Anticlockwise,
    /// Swaps left and right.
    FlipX,
    /// Swaps top and bottom.
    FlipY,
    /// Swaps x and y.
    Transpose,
    AntiTranspose,
}

impl Symmetry {
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::Clockwise,
        Self::HalfTurn,
        Self::Anticlockwise,
        Self::FlipX,
        Self::FlipY,
        Self::Transpose,
        Self::AntiTranspose,
    ];

    pub fn apply(self, cell: Point) -> Point {
        let [x, y] = self.move_with([cell.x, cell.y], i64::wrapping_neg);
        Point::new(x, y)
    }

    /// Where one of nine cells goes, when they are counted row by row.
    pub fn moved_place(self, place: usize) -> usize {
        let Point { x, y } = self.apply(Point::new(place as i64 % 3 - 1, place as i64 / 3 - 1));
        ((y + 1) * 3 + x + 1) as usize
    }

    /// Whether to swap the axes, then whether to reverse x, and y.
    fn parts(self) -> [bool; 3] {
        match self {
            Self::Identity => [false, false, false],
            Self::Clockwise => [true, true, false],
            Self::HalfTurn => [false, true, true],
            Self::Anticlockwise => [true, false, true],
            Self::FlipX => [false, true, false],
            Self::FlipY => [false, false, true],
            Self::Transpose => [true, false, false],
            Self::AntiTranspose => [true, true, true],
        }
    }

    fn move_with<T>(self, [x, y]: [T; 2], reverse: impl Fn(T) -> T) -> [T; 2] {
        let [swap, reverse_x, reverse_y] = self.parts();
        let (x, y) = if swap { (y, x) } else { (x, y) };
        [if reverse_x { reverse(x) } else { x }, if reverse_y { reverse(y) } else { y }]
    }

    fn move_block(self, mut block: Block) -> Block {
        let [swap, reverse_x, reverse_y] = self.parts();
        if swap {
            block::transpose(&mut block);
        }
        if reverse_x {
            block = block.map(u64::reverse_bits);
        }
        if reverse_y {
            block.reverse();
        }
        block
    }
}

impl Cells {
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let mut sources = [0; 4];
        for quadrant in 0..4 {
            let [column, row] = symmetry.move_with([quadrant % 2, quadrant / 2], |half| 1 - half);
            sources[column + 2 * row] = quadrant;
        }
        let [x, y] = symmetry.move_with([self.square.x, self.square.y], |corner| 1 - corner - self.square.side());
        let root = self.rebuilt(sources, |planes| planes.iter().map(|&plane| symmetry.move_block(plane)).collect());
        Self::from_tree(root, Square { x, y, ..self.square })
    }

    /// State 0 stays 0.
    pub fn map_states(&self, new_state: impl Fn(u8) -> u8) -> Self {
        let changes: Vec<(u8, u8)> =
            (1..=self.max_state()).map(|state| (state, new_state(state))).filter(|(old, new)| old != new).collect();
        if changes.is_empty() {
            return self.clone();
        }
        let root = self.rebuilt([0, 1, 2, 3], |planes| {
            let mut mapped = planes.to_vec();
            for &(old, new) in changes.iter().take_while(|(old, _)| usize::from(*old) >> planes.len() == 0) {
                for row in 0..64 {
                    block::paint(&mut mapped, row, block::row_in_state(planes, row, old), new);
                }
            }
            mapped
        });
        Self::from_tree(root, self.square)
    }

    /// The tree with new leaves, and each node's quadrants taken from `sources`.
    fn rebuilt(&self, sources: [usize; 4], new_leaf: impl Fn(&[Block]) -> Vec<Block>) -> Link {
        Rebuilder { sources, new_leaf, done: FxHashMap::default() }.rebuild(&self.root, self.square.level)
    }
}

struct Rebuilder<F> {
    sources: [usize; 4],
    new_leaf: F,
    done: FxHashMap<usize, Link>,
}

impl<F: Fn(&[Block]) -> Vec<Block>> Rebuilder<F> {
    fn rebuild(&mut self, link: &Link, level: u32) -> Link {
        link.as_ref()?;
        if let Some(done) = self.done.get(&tree::identity(link)) {
            return done.clone();
        }
        let rebuilt = if level == BLOCK_LEVEL {
            tree::leaf((self.new_leaf)(tree::planes(link)))
        } else {
            let children = tree::children(link);
            tree::inner(level, array::from_fn(|quadrant| self.rebuild(&children[self.sources[quadrant]], level - 1)))
        };
        self.done.insert(tree::identity(link), rebuilt.clone());
        rebuilt
    }
}
