//! The quadtree under [`Cells`](super::Cells). Nodes are immutable and may be shared, within a tree and between trees.
//!
//! A walk that remembers nodes by [`identity`] costs what the shared form costs, whatever area it describes.

use std::sync::Arc;

use super::block::{self, BLOCK_LEVEL, Block, EMPTY_BLOCK};
use crate::life::{Point, Rect};

/// A square of cells; `None` if it is empty.
pub type Link = Option<Arc<Node>>;

/// Left, top, right and bottom, inclusive, measured from a square's top-left cell.
pub type Extent = [u64; 4];

pub struct Node {
    pub population: u128,
    pub extent: Extent,
    pub max_state: u8,
    pub body: Body,
}

pub enum Body {
    /// The last plane is not empty.
    Leaf(Box<[Block]>),
    /// North-west, north-east, south-west, south-east.
    Inner([Link; 4]),
}

pub fn leaf(mut planes: Vec<Block>) -> Link {
    planes.truncate(planes.iter().take(8).rposition(|plane| *plane != EMPTY_BLOCK)? + 1);
    let rows = block::occupied(&planes);
    let columns = rows.iter().fold(0, |any, row| any | row);
    let (top, bottom) = (rows.iter().position(|&row| row != 0)?, rows.iter().rposition(|&row| row != 0)?);
    Some(Arc::new(Node {
        population: rows.iter().map(|row| row.count_ones()).sum::<u32>().into(),
        extent: [columns.trailing_zeros().into(), top as u64, columns.ilog2().into(), bottom as u64],
        max_state: if planes.len() == 1 { 1 } else { block::max_state(&planes) },
        body: Body::Leaf(planes.into()),
    }))
}

/// `level` is that of the new node, and at most 64.
pub fn inner(level: u32, children: [Link; 4]) -> Link {
    let (mut population, mut max_state) = (0u128, 0);
    let mut extent = [u64::MAX, u64::MAX, 0, 0];
    for (quadrant, child) in (0u64..).zip(&children) {
        let Some(child) = child else { continue };
        let (dx, dy) = ((quadrant & 1) << (level - 1), (quadrant >> 1) << (level - 1));
        let [left, top, right, bottom] = child.extent;
        extent =
            [extent[0].min(left + dx), extent[1].min(top + dy), extent[2].max(right + dx), extent[3].max(bottom + dy)];
        population = population.saturating_add(child.population);
        max_state = max_state.max(child.max_state);
    }
    (population > 0).then(|| Arc::new(Node { population, extent, max_state, body: Body::Inner(children) }))
}

pub fn children(link: &Link) -> &[Link; 4] {
    const NONE: &[Link; 4] = &[None, None, None, None];
    match link.as_deref() {
        Some(Node { body: Body::Inner(children), .. }) => children,
        _ => NONE,
    }
}

pub fn planes(link: &Link) -> &[Block] {
    match link.as_deref() {
        Some(Node { body: Body::Leaf(planes), .. }) => planes,
        _ => &[],
    }
}

/// Tells nodes apart for as long as they live.
pub fn identity(link: &Link) -> usize {
    link.as_ref().map_or(0, |node| Arc::as_ptr(node).addr())
}

/// Where a node lies. Its corner may be well past the coordinate limit, hence the wide integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub x: i128,
    pub y: i128,
    pub level: u32,
}

impl Default for Square {
    fn default() -> Self {
        Self { x: 0, y: 0, level: BLOCK_LEVEL }
    }
}

impl Square {
    pub fn side(self) -> i128 {
        1 << self.level
    }

    pub fn child(self, quadrant: usize) -> Self {
        let level = self.level - 1;
        let (column, row) = ((quadrant & 1) as i128, (quadrant >> 1) as i128);
        Self { x: self.x + (column << level), y: self.y + (row << level), level }
    }

    /// The smallest square that holds `area` and whose quadrants are on the lattice of this square's corner.
    pub fn aligned_around(self, area: Rect) -> Self {
        let [left, top, right, bottom] = self.relative(area);
        let fits = |level: &u32| (right >> level) - (left >> level) < 2 && (bottom >> level) - (top >> level) < 2;
        let level = (BLOCK_LEVEL..63).find(fits).unwrap_or(63);
        Self { x: self.x + (left >> level << level), y: self.y + (top >> level << level), level: level + 1 }
    }

    /// The part of `area` that lies in this square, whose level is at most 64.
    pub fn overlap(self, area: Rect) -> Option<Extent> {
        let [left, top, right, bottom] = self.relative(area);
        let last = self.side() - 1;
        (left <= last && top <= last && right >= 0 && bottom >= 0)
            .then(|| [left, top, right, bottom].map(|side| side.clamp(0, last) as u64))
    }

    /// Where an extent of this square lies, if that is within the coordinate limit.
    pub fn locate(self, [left, top, right, bottom]: Extent) -> Option<Rect> {
        let cell = |x: u64, y: u64| {
            let (x, y) = (self.x + i128::from(x), self.y + i128::from(y));
            Some(Point::new(x.try_into().ok()?, y.try_into().ok()?)).filter(|&cell| Rect::EVERYWHERE.contains(cell))
        };
        Some(Rect::spanning(cell(left, top)?, cell(right, bottom)?))
    }

    /// A corner of this square's lattice near the origin, good for squares of up to 2^62 cells a side.
    pub fn anchor(self) -> Point {
        let nearest = |coordinate: i128| (coordinate << 66 >> 66) as i64;
        Point::new(nearest(self.x), nearest(self.y))
    }

    fn relative(self, area: Rect) -> [i128; 4] {
        let (x, y) = (|x| i128::from(x) - self.x, |y| i128::from(y) - self.y);
        [x(area.left), y(area.top), x(area.right), y(area.bottom)]
    }
}
