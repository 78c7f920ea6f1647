//! Cutting cells to rectangles, and laying one set of cells on another.

use std::array;

use rustc_hash::FxHashMap;

use super::Cells;
use super::block::{self, BLOCK_LEVEL, Block, EMPTY_BLOCK};
use super::tree::{self, Extent, Link, Square};
use crate::life::{Edit, Rect};

impl Cells {
    pub fn filled(area: Rect, state: u8) -> Self {
        let Some(area) = area.intersection(&Rect::EVERYWHERE) else { return Self::default() };
        let square = Square { x: area.left.into(), y: area.top.into(), level: BLOCK_LEVEL }.aligned_around(area);
        let leaf = tree::leaf((0..8).map(|bit| if state >> bit & 1 == 1 { [!0; 64] } else { EMPTY_BLOCK }).collect());
        let solid = (BLOCK_LEVEL + 1..=square.level)
            .fold(leaf, |node, level| tree::inner(level, array::from_fn(|_| node.clone())));
        Self::from_tree(Cutter::new(area, true).cut(&solid, square), square)
    }

    /// The cells inside `area`.
    pub fn clipped(&self, area: Rect) -> Self {
        Self::from_tree(Cutter::new(area, true).cut(&self.root, self.square), self.square)
    }

    /// The result shares whatever the edit does not touch.
    pub fn edited(&self, edit: &Edit) -> Self {
        match edit {
            Edit::Clear(area) => Self::from_tree(Cutter::new(*area, false).cut(&self.root, self.square), self.square),
            Edit::Crop(area) => self.clipped(*area),
            Edit::Over(upper) => self.layered(upper, Blend::Over),
            Edit::Erase(upper) => self.layered(upper, Blend::Erase),
            Edit::Xor(upper) => self.layered(upper, Blend::Xor),
        }
    }

    fn layered(&self, upper: &Self, blend: Blend) -> Self {
        match (self.bounds(), upper.bounds()) {
            (Some(ours), Some(theirs)) => {
                let square = self.square.aligned_around(ours.union(&theirs));
                let (lower, upper) = (self.window(square), upper.window(square));
                Self::from_tree(blend.apply(&lower, &upper, square.level, &mut FxHashMap::default()), square)
            }
            (None, _) if blend != Blend::Erase => upper.clone(),
            _ => self.clone(),
        }
    }
}

struct Cutter {
    area: Rect,
    keep_inside: bool,
    done: FxHashMap<(usize, Extent), Link>,
}

impl Cutter {
    fn new(area: Rect, keep_inside: bool) -> Self {
        Self { area, keep_inside, done: FxHashMap::default() }
    }

    fn cut(&mut self, link: &Link, square: Square) -> Link {
        let extent = link.as_ref()?.extent;
        let Some(overlap) = square.overlap(self.area) else { return link.clone().filter(|_| !self.keep_inside) };
        let [left, top, right, bottom] = overlap;
        if left <= extent[0] && top <= extent[1] && right >= extent[2] && bottom >= extent[3] {
            return link.clone().filter(|_| self.keep_inside);
        }
        let key = (tree::identity(link), overlap);
        if let Some(done) = self.done.get(&key) {
            return done.clone();
        }
        let cut = if square.level == BLOCK_LEVEL {
            let inside =
                |row: usize| if (top..=bottom).contains(&(row as u64)) { block::bit_range(left, right) } else { 0 };
            let kept = |row| if self.keep_inside { inside(row) } else { !inside(row) };
            tree::leaf(tree::planes(link).iter().map(|plane| array::from_fn(|row| plane[row] & kept(row))).collect())
        } else {
            let children = array::from_fn(|quadrant| self.cut(&tree::children(link)[quadrant], square.child(quadrant)));
            tree::inner(square.level, children)
        };
        self.done.insert(key, cut.clone());
        cut
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Blend {
    Over,
    Erase,
    Xor,
}

impl Blend {
    fn apply(self, lower: &Link, upper: &Link, level: u32, done: &mut FxHashMap<[usize; 2], Link>) -> Link {
        if upper.is_none() {
            return lower.clone();
        }
        if lower.is_none() {
            return upper.clone().filter(|_| self != Self::Erase);
        }
        let key = [lower, upper].map(tree::identity);
        if let Some(blended) = done.get(&key) {
            return blended.clone();
        }
        let blended = if level == BLOCK_LEVEL {
            tree::leaf(self.apply_to_planes(tree::planes(lower), tree::planes(upper)))
        } else {
            let (lower, upper) = (tree::children(lower), tree::children(upper));
            tree::inner(level, array::from_fn(|child| self.apply(&lower[child], &upper[child], level - 1, done)))
        };
        done.insert(key, blended.clone());
        blended
    }

    fn apply_to_planes(self, lower: &[Block], upper: &[Block]) -> Vec<Block> {
        let covered = block::occupied(upper);
        let refused = match self {
            Self::Over => EMPTY_BLOCK,
            Self::Erase => covered,
            Self::Xor => block::occupied(lower),
        };
        let blend = |plane| {
            let [lower, upper] = [lower, upper].map(|planes| planes.get(plane).unwrap_or(&EMPTY_BLOCK));
            array::from_fn(|row| lower[row] & !covered[row] | upper[row] & !refused[row])
        };
        (0..lower.len().max(upper.len())).map(blend).collect()
    }
}
