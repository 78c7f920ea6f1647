//! Reading cells on a lattice other than their own.

use std::array;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Cells;
use super::block::{self, BLOCK_LEVEL, Block};
use super::tree::{self, Link, Square};
use crate::life::Point;

impl Cells {
    /// The cells in any square of level 6 to 64, as a tree.
    pub fn window(&self, square: Square) -> Link {
        let (x, y, level) = (square.x - self.square.x, square.y - self.square.y, square.level);
        let quadrants =
            [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| self.node(level, (x >> level) + dx, (y >> level) + dy));
        Shifter { x: x as u64, y: y as u64, done: FxHashMap::default() }.shift(quadrants.each_ref(), level)
    }

    /// Fills `planes` with the 64×64 cells that start at `top_left`.
    pub fn read_block(&self, top_left: Point, planes: &mut [Block]) {
        let (x, y) = (i128::from(top_left.x) - self.square.x, i128::from(top_left.y) - self.square.y);
        let quadrants = [(0, 0), (63, 0), (0, 63), (63, 63)].map(|(dx, dy)| {
            tree::planes(self.descendant(BLOCK_LEVEL, (x + dx) >> BLOCK_LEVEL, (y + dy) >> BLOCK_LEVEL))
        });
        for (index, plane) in planes.iter_mut().enumerate() {
            *plane = block::shifted(quadrants, index, (x & 63) as usize, (y & 63) as usize);
        }
    }

    /// The column and row of each square that holds a cell, row by row, on the lattice with a corner at `anchor`.
    /// Gives up past `limit` squares.
    pub fn occupied_squares(&self, anchor: Point, side_log2: u32, limit: usize) -> Option<Vec<Point>> {
        let population = self.root.as_ref().map_or(0, |root| root.population);
        if population.unbounded_shr(2 * side_log2) > limit as u128 {
            return None;
        }
        let (x, y) = (self.square.x - i128::from(anchor.x), self.square.y - i128::from(anchor.y));
        let mut survey = Survey { side_log2, limit, found: FxHashSet::default() };
        survey.visit(&self.root, Square { x, y, ..self.square })?;
        let mut squares = Vec::from_iter(survey.found);
        squares.sort_unstable_by_key(|square| (square.y, square.x));
        Some(squares)
    }

    /// Like [`descendant`](Self::descendant), at any level.
    fn node(&self, level: u32, column: i128, row: i128) -> Link {
        if level <= self.square.level {
            self.descendant(level, column, row).clone()
        } else if (column, row) == (0, 0) {
            tree::inner(level, [self.node(level - 1, 0, 0), None, None, None])
        } else {
            None
        }
    }
}

/// Cuts nodes out of squares of four, at an offset that is taken modulo the nodes' side.
struct Shifter {
    x: u64,
    y: u64,
    done: FxHashMap<[usize; 4], Link>,
}

impl Shifter {
    fn shift(&mut self, quadrants: [&Link; 4], level: u32) -> Link {
        let key = quadrants.map(tree::identity);
        if key == [0; 4] || (self.x | self.y) << (64 - level) == 0 {
            return quadrants[0].clone();
        }
        if let Some(done) = self.done.get(&key) {
            return done.clone();
        }
        let shifted = if level == BLOCK_LEVEL {
            let planes = quadrants.map(tree::planes);
            let count = planes.iter().map(|planes| planes.len()).max().unwrap_or(0);
            let (dx, dy) = (self.x as usize % 64, self.y as usize % 64);
            tree::leaf((0..count).map(|plane| block::shifted(planes, plane, dx, dy)).collect())
        } else {
            let (left, top) = ((self.x >> (level - 1) & 1) as usize, (self.y >> (level - 1) & 1) as usize);
            let grandchild = |x: usize, y: usize| &tree::children(quadrants[x / 2 + y / 2 * 2])[x % 2 + y % 2 * 2];
            let children = array::from_fn(|child| {
                let (x, y) = (left + child % 2, top + child / 2);
                self.shift(array::from_fn(|part| grandchild(x + part % 2, y + part / 2)), level - 1)
            });
            tree::inner(level, children)
        };
        self.done.insert(key, shifted.clone());
        shifted
    }
}

/// Finds the occupied squares of a lattice with a corner at (0, 0).
struct Survey {
    side_log2: u32,
    limit: usize,
    found: FxHashSet<Point>,
}

impl Survey {
    fn visit(&mut self, link: &Link, square: Square) -> Option<()> {
        let Some(node) = link else { return Some(()) };
        let [left, top, right, bottom] = node.extent;
        let (first, last) = (self.holding(square, left, top), self.holding(square, right, bottom));
        if first == last {
            self.found.insert(first);
        } else if square.level == BLOCK_LEVEL {
            self.visit_rows(&block::occupied(tree::planes(link)), square);
        } else if !self.has_all(first, last) {
            for (quadrant, child) in tree::children(link).iter().enumerate() {
                self.visit(child, square.child(quadrant))?;
            }
        }
        (self.found.len() <= self.limit).then_some(())
    }

    fn visit_rows(&mut self, rows: &Block, square: Square) {
        let side = 1i128 << self.side_log2;
        let mut columns = 0;
        for (y, row) in (0u64..).zip(rows) {
            columns |= row;
            let ends_a_square = y == 63 || (square.y + i128::from(y) + 1) & (side - 1) == 0;
            while ends_a_square && columns != 0 {
                let x = u64::from(columns.trailing_zeros());
                self.found.insert(self.holding(square, x, y));
                let last = ((square.x + i128::from(x)) | (side - 1)) - square.x;
                columns &= !block::bit_range(0, last.min(63) as u64);
            }
        }
    }

    fn has_all(&self, first: Point, last: Point) -> bool {
        let corners = [first, last, Point::new(first.x, last.y), Point::new(last.x, first.y)];
        last.x.abs_diff(first.x) < 2 && last.y.abs_diff(first.y) < 2 && corners.iter().all(|at| self.found.contains(at))
    }

    fn holding(&self, square: Square, x: u64, y: u64) -> Point {
        let index = |corner: i128, offset: u64| ((corner + i128::from(offset)) >> self.side_log2) as i64;
        Point::new(index(square.x, x), index(square.y, y))
    }
}
