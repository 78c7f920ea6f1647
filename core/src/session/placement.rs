//! Where turned and moved cells end up.

use crate::life::{COORDINATE_LIMIT, Cells, EngineError, Lattice, Point, Rect, Rule, Symmetry};

/// The symmetry that does `first` and then `second`.
pub fn composed(first: Symmetry, second: Symmetry) -> Symmetry {
    let probe = Point::new(1, 2);
    let image = second.apply(first.apply(probe));
    Symmetry::ALL.into_iter().find(|both| both.apply(probe) == image).unwrap_or(first)
}

/// Takes the rectangle `from`, turned, onto the rectangle `to`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub from: Rect,
    pub symmetry: Symmetry,
    pub to: Rect,
}

impl Placement {
    /// Turns about the middle, so that four quarter turns come back exactly, and then moves.
    ///
    /// `None` past the coordinate limit.
    pub fn new(from: Rect, symmetry: Symmetry, shift: [i64; 2]) -> Option<Self> {
        let (old, new) = (size(from), size(turned(from, symmetry)));
        let corner = [from.left, from.top];
        let corner =
            [0, 1].map(|axis| i128::from(corner[axis]) + (old[axis] - new[axis]) / 2 + i128::from(shift[axis]));
        Self::with_corner(from, symmetry, corner)
    }

    pub fn centred_on(from: Rect, symmetry: Symmetry, cell: Point) -> Option<Self> {
        let [width, height] = size(turned(from, symmetry));
        Self::with_corner(from, symmetry, [i128::from(cell.x) - width / 2, i128::from(cell.y) - height / 2])
    }

    fn with_corner(from: Rect, symmetry: Symmetry, [x, y]: [i128; 2]) -> Option<Self> {
        let [width, height] = size(turned(from, symmetry));
        let [left, top, right, bottom] = [x, y, x + width - 1, y + height - 1].map(|side| i64::try_from(side).ok());
        let to = Rect { left: left?, top: top?, right: right?, bottom: bottom? };
        Some(Self { from, symmetry, to }).filter(|placement| placement.lands_within(Rect::EVERYWHERE))
    }

    /// This, and then a further turn and move of where it lands.
    pub fn then(&self, symmetry: Symmetry, shift: [i64; 2]) -> Option<Self> {
        Some(Self {
            from: self.from,
            symmetry: composed(self.symmetry, symmetry),
            to: Self::new(self.to, symmetry, shift)?.to,
        })
    }

    pub fn at_rest(area: Rect) -> Self {
        Self { from: area, symmetry: Symmetry::Identity, to: area }
    }

    /// One that was stored. `None` if it is past the coordinate limit.
    pub fn onto(from: Rect, symmetry: Symmetry, corner: Point) -> Option<Self> {
        Self::with_corner(from, symmetry, [corner.x, corner.y].map(i128::from))
    }

    /// What must be added to its shift for a rule's blocks or triangles to stay as they were, in cells that land `delay`
    /// generations from their own. None if it turns triangles by a quarter, which no shift mends.
    pub fn misalignment(&self, rule: &Rule, delay: u64) -> Option<[i64; 2]> {
        let (properties, even) = (rule.properties(), Point::new(self.from.left & !1, self.from.top & !1));
        if properties.lattice == Lattice::Triangular {
            let (Point { x, y }, down) = (self.cell(even), self.symmetry.apply(Point::new(0, 1)));
            return (down.x == 0).then(|| properties.misalignment([x + i64::from(down.y < 0), y]));
        }
        let block = self.area(Rect::spanning(even, even.moved([1, 1])));
        Some(properties.misalignment([block.left, block.top].map(|side| side + (delay % 2) as i64)))
    }

    /// Moved by at most a cell each way, so that it has no [`misalignment`](Self::misalignment) if it can.
    pub fn aligned(self, rule: &Rule, delay: u64) -> Self {
        self.misalignment(rule, delay).and_then(|shift| self.then(Symmetry::Identity, shift)).unwrap_or(self)
    }

    pub fn lands_within(&self, area: Rect) -> bool {
        self.to.intersection(&area) == Some(self.to)
    }

    pub fn area(&self, area: Rect) -> Rect {
        Rect::spanning(self.cell(area.top_left()), self.cell(Point::new(area.right, area.bottom)))
    }

    /// Where a cell goes, short of the coordinate limit.
    pub fn cell(&self, cell: Point) -> Point {
        let (cell, corner) = (self.symmetry.apply(cell), turned(self.from, self.symmetry).top_left());
        let limit = i128::from(COORDINATE_LIMIT);
        let along = |at: i64, from: i64, to: i64| {
            (i128::from(at) - i128::from(from) + i128::from(to)).clamp(-limit, limit) as i64
        };
        Point::new(along(cell.x, corner.x, self.to.left), along(cell.y, corner.y, self.to.top))
    }

    pub fn cells(&self, cells: &Cells, rule: &Rule) -> Result<Cells, EngineError> {
        let corner = turned(self.from, self.symmetry).top_left();
        let shift = |to: i64, from: i64| to.checked_sub(from).ok_or(EngineError::CoordinateLimit);
        let cells = if self.symmetry == Symmetry::Identity { cells.clone() } else { cells.transformed(self.symmetry) };
        let cells = cells.map_states(|state| rule.automaton().turned_state(state, self.symmetry));
        cells.translated(shift(self.to.left, corner.x)?, shift(self.to.top, corner.y)?)
    }
}

fn turned(area: Rect, symmetry: Symmetry) -> Rect {
    Rect::spanning(symmetry.apply(area.top_left()), symmetry.apply(Point::new(area.right, area.bottom)))
}

fn size(area: Rect) -> [i128; 2] {
    [area.width(), area.height()].map(i128::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_quarter_turns_bring_any_rectangle_and_its_cells_back() {
        for (width, height) in [(1, 1), (2, 5), (7, 4), (3, 9)] {
            let start = Rect::centred(width, height);
            let cells: Cells = [(start.top_left(), 2)].into_iter().collect();
            let (mut area, mut turned) = (start, cells.clone());
            for _ in 0..4 {
                let placement = Placement::new(area, Symmetry::Clockwise, [0, 0]).unwrap();
                let expected = placement.cell(turned.bounds().unwrap().top_left());
                (area, turned) = (placement.to, placement.cells(&turned, &Rule::default()).unwrap());
                assert_eq!(turned.get(expected), 2);
            }
            assert_eq!((area, turned), (start, cells));
        }
    }

    #[test]
    fn nothing_is_placed_past_the_coordinate_limit() {
        assert_eq!(Placement::new(Rect::EVERYWHERE, Symmetry::Clockwise, [0, 0]).unwrap().to, Rect::EVERYWHERE);
        assert_eq!(Placement::new(Rect::EVERYWHERE, Symmetry::Identity, [i64::MAX, 1]), None);
    }
}
