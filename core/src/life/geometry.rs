//! Cell coordinates. As in Golly, x grows rightwards and y downwards.

/// No live cell is further than this from the origin along either axis.
pub const COORDINATE_LIMIT: i64 = 1 << 62;

/// No universe runs past this generation.
pub const GENERATION_LIMIT: u64 = 1 << 63;

/// A cell's position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    /// The column; grows rightwards.
    pub x: i64,
    /// The row; grows downwards.
    pub y: i64,
}

impl Point {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    #[doc(hidden)]
    pub fn moved(self, [dx, dy]: [i64; 2]) -> Self {
        Self::new(self.x + dx, self.y + dy)
    }
}

/// A rectangle of at least one cell. All four sides are inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The first column.
    pub left: i64,
    /// The first row.
    pub top: i64,
    /// The last column.
    pub right: i64,
    /// The last row.
    pub bottom: i64,
}

impl Rect {
    /// Every cell that may be alive.
    #[doc(hidden)]
    pub const EVERYWHERE: Self =
        Self { left: -COORDINATE_LIMIT, top: -COORDINATE_LIMIT, right: COORDINATE_LIMIT, bottom: COORDINATE_LIMIT };

    /// The smallest rectangle that holds both cells.
    #[doc(hidden)]
    pub fn spanning(a: Point, b: Point) -> Self {
        Self { left: a.x.min(b.x), top: a.y.min(b.y), right: a.x.max(b.x), bottom: a.y.max(b.y) }
    }

    /// Where Golly puts a grid of this size, which is also where a soup goes.
    #[doc(hidden)]
    pub fn centred(width: u32, height: u32) -> Self {
        let (left, top) = (-i64::from(width / 2), -i64::from(height / 2));
        Self { left, top, right: left + i64::from(width) - 1, bottom: top + i64::from(height) - 1 }
    }

    #[doc(hidden)]
    pub fn top_left(&self) -> Point {
        Point::new(self.left, self.top)
    }

    #[doc(hidden)]
    pub fn width(&self) -> u64 {
        self.right.abs_diff(self.left).saturating_add(1)
    }

    #[doc(hidden)]
    pub fn height(&self) -> u64 {
        self.bottom.abs_diff(self.top).saturating_add(1)
    }

    #[doc(hidden)]
    pub fn longer_side(&self) -> u64 {
        self.width().max(self.height())
    }

    /// This rectangle, with so many more cells on every side.
    #[doc(hidden)]
    pub fn grown(&self, cells: u64) -> Self {
        let [left, top] = [self.left, self.top].map(|side| side.saturating_sub_unsigned(cells));
        let [right, bottom] = [self.right, self.bottom].map(|side| side.saturating_add_unsigned(cells));
        Self { left, top, right, bottom }
    }

    #[doc(hidden)]
    pub fn moved_to(&self, corner: Point) -> Self {
        Self::spanning(corner, corner.moved([self.right - self.left, self.bottom - self.top]))
    }

    #[doc(hidden)]
    pub fn encloses(&self, other: &Self) -> bool {
        self.union(other) == *self
    }

    #[doc(hidden)]
    pub fn contains(&self, cell: Point) -> bool {
        (self.left..=self.right).contains(&cell.x) && (self.top..=self.bottom).contains(&cell.y)
    }

    #[doc(hidden)]
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let (left, right) = (self.left.max(other.left), self.right.min(other.right));
        let (top, bottom) = (self.top.max(other.top), self.bottom.min(other.bottom));
        (left <= right && top <= bottom).then_some(Self { left, top, right, bottom })
    }

    #[doc(hidden)]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}
