//! A pattern that follows the pointer until it is put down.

use super::placement::Placement;
use crate::life::{Cells, Family, Pattern, Point, Rect, Region, Symmetry};
use crate::view::{Camera, Position};
use crate::viewer::{Ghost, Pixel};

/// A ghost is drawn square by square on every frame.
const MOST_SQUARES: usize = 20_000;
const COARSE_SIDE: u32 = 140;

#[derive(Clone)]
pub struct Stamp {
    pub cells: Cells,
    pub family: Family,
    pub area: Rect,
    /// Applied only on landing, so that turning a huge stamp costs nothing.
    pub symmetry: Symmetry,
    /// A cell in the middle of each square of the ghost.
    squares: Vec<Point>,
    square_side: f64,
}

impl Stamp {
    /// `None` if the pattern is empty. It may take a while.
    pub fn new(pattern: Pattern) -> Option<Self> {
        let Pattern { cells, rule, .. } = pattern;
        let area = cells.bounds()?;
        let (squares, square_side) = if cells.population() <= MOST_SQUARES.into() {
            (cells.iter().map(|(cell, _)| cell).collect(), 1.0)
        } else {
            let region = covering(&cells, area, COARSE_SIDE);
            let middle = |anchor: i64, square: i64, low: i64, high: i64| {
                let cell = i128::from(anchor) + ((2 * i128::from(square) + 1) << region.level >> 1);
                cell.clamp(low.into(), high.into()) as i64
            };
            let values = cells.samples(&region).values;
            let squares = (0_i64..).zip(values).filter(|(_, value)| *value > 0.0).map(|(index, _)| {
                let (column, row) = (index % i64::from(region.width), index / i64::from(region.width));
                Point::new(
                    middle(region.anchor.x, region.left + column, area.left, area.right),
                    middle(region.anchor.y, region.top + row, area.top, area.bottom),
                )
            });
            (squares.collect(), f64::from(region.level).exp2())
        };
        Some(Self { cells, family: rule.family(), area, symmetry: Symmetry::Identity, squares, square_side })
    }

    pub fn ghost(&self, placement: &Placement, camera: &Camera) -> Ghost {
        let side = (self.square_side * camera.zoom).max(1.0);
        let shows =
            |pixel: &Pixel| (0..2).all(|axis| (-side..f64::from(camera.size[axis]) + side).contains(&pixel[axis]));
        let middles = self.squares.iter().map(|&cell| Position { cell: placement.cell(cell), fraction: [0.5; 2] });
        let squares = middles.map(|middle| camera.pixel_of(middle)).filter(shows).collect();
        Ghost { outline: outline(placement.to, camera), squares, side }
    }
}

/// The finest samples of `area` that have at most `side` squares each way. `side` is at least 4.
pub fn covering(cells: &Cells, area: Rect, side: u32) -> Region {
    let anchor = cells.anchor();
    let at_level = |level: u32| {
        let square = |cell: i64, anchor: i64| (i128::from(cell) - i128::from(anchor)) >> level;
        let (left, top) = (square(area.left, anchor.x), square(area.top, anchor.y));
        let count = |first: i128, last: i128| u32::try_from(last - first + 1).ok().filter(|&count| count <= side);
        let (width, height) = (count(left, square(area.right, anchor.x))?, count(top, square(area.bottom, anchor.y))?);
        Some(Region { anchor, level, left: left.try_into().ok()?, top: top.try_into().ok()?, width, height })
    };
    (0..64).find_map(at_level).unwrap_or(Region { anchor, level: 0, left: 0, top: 0, width: 1, height: 1 })
}

/// The corners of `area` in view pixels, clockwise. Sides far beyond the view are pulled in to just beyond it.
pub fn outline(area: Rect, camera: &Camera) -> [Pixel; 4] {
    let near = Camera { size: camera.size.map(|side| side.saturating_add(64)), ..*camera }.visible();
    let [left, right] = [area.left, area.right + 1].map(|x| x.clamp(near.left, near.right + 1));
    let [top, bottom] = [area.top, area.bottom + 1].map(|y| y.clamp(near.top, near.bottom + 1));
    [(left, top), (right, top), (right, bottom), (left, bottom)].map(|(x, y)| camera.pixel_of(Point::new(x, y).into()))
}
