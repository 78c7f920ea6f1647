//! The twelve turns and reflections of a hexagonal lattice, which is stored as squares without their north-eastern
//! and south-western neighbours.

use super::geometry::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HexSymmetry {
    /// Whether x and y are swapped first.
    pub is_mirrored: bool,
    /// How many sixths of a turn follow, clockwise.
    pub sixths: u8,
}

impl HexSymmetry {
    pub fn all() -> impl Iterator<Item = Self> {
        [false, true].into_iter().flat_map(|is_mirrored| (0..6).map(move |sixths| Self { is_mirrored, sixths }))
    }

    /// The cell must be well within the coordinate limit.
    pub fn apply(self, cell: Point) -> Point {
        let start = if self.is_mirrored { Point::new(cell.y, cell.x) } else { cell };
        (0..self.sixths).fold(start, |Point { x, y }, _| Point::new(x - y, x))
    }
}
