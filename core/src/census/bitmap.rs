//! A dense rectangle of cells that are empty, alive or dying.

use crate::life::{Block, Cells, CellsBuilder, Point, Rect};

/// Rows of whole words, in which bit i is column i. Bits past the last column are 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bitmap {
    pub area: Rect,
    /// The cells that are not empty.
    pub bits: Vec<u64>,
    /// The binary digits of each cell's state less one, laid out as `bits`. Only a Generations rule needs any.
    pub ages: Vec<Vec<u64>>,
}

impl Bitmap {
    pub fn empty(area: Rect) -> Self {
        Self { area, bits: vec![0; (area.width().div_ceil(64) * area.height()) as usize], ages: Vec::new() }
    }

    /// None if there are no cells.
    pub fn of(cells: &[Point]) -> Option<Self> {
        let mut bitmap = Self::empty(cells.iter().map(|&cell| Rect::spanning(cell, cell)).reduce(|a, b| a.union(&b))?);
        cells.iter().for_each(|cell| bitmap.add_word(cell.x, cell.y, 1));
        Some(bitmap)
    }

    /// None if there are no cells. They must be few enough to list.
    pub fn of_states(cells: &Cells) -> Option<Self> {
        let mut bitmap = Self::empty(cells.bounds()?);
        let layer = |has: &dyn Fn(u8) -> bool| {
            let mut layer = Self::empty(bitmap.area);
            cells.iter().filter(|&(_, state)| has(state)).for_each(|(cell, _)| layer.add_word(cell.x, cell.y, 1));
            layer.bits
        };
        let digits = 0..u8::BITS - (cells.max_state() - 1).leading_zeros();
        (bitmap.bits, bitmap.ages) =
            (layer(&|_| true), digits.map(|digit| layer(&|state| (state - 1) >> digit & 1 == 1)).collect());
        Some(bitmap)
    }

    /// `read` gives the 64×64 cells from a corner.
    pub fn from_blocks(area: Rect, mut read: impl FnMut(Point) -> Block) -> Self {
        let mut bitmap = Self::empty(area);
        let words = bitmap.words();
        for (top, rows) in (area.top..).step_by(64).zip(bitmap.bits.chunks_mut(64 * words)) {
            for (word, left) in (0..words).zip((area.left..).step_by(64)) {
                let (block, inside) = (read(Point::new(left, top)), first_bits(area.right - left + 1));
                rows.chunks_mut(words).zip(block).for_each(|(row, bits)| row[word] = bits & inside);
            }
        }
        bitmap
    }

    /// How many words each row has.
    pub fn words(&self) -> usize {
        (self.area.right - self.area.left) as usize / 64 + 1
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.bits) * (1 + self.ages.len())
    }

    pub fn population(&self) -> u64 {
        self.bits.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    pub fn get(&self, cell: Point) -> bool {
        self.word_at(cell.x, cell.y) & 1 == 1
    }

    pub fn state(&self, Point { x, y }: Point) -> u8 {
        let digit = |plane: &[u64]| (self.word_of(plane, x, y) & 1) as u8;
        digit(&self.bits) + self.ages.iter().rfold(0, |age, plane| 2 * age + digit(plane))
    }

    /// The 64 cells from any cell rightwards.
    #[inline]
    pub fn word_at(&self, x: i64, y: i64) -> u64 {
        self.word_of(&self.bits, x, y)
    }

    #[inline]
    fn word_of(&self, plane: &[u64], x: i64, y: i64) -> u64 {
        if !(self.area.top..=self.area.bottom).contains(&y) {
            return 0;
        }
        let (words, column) = (self.words(), x.wrapping_sub(self.area.left));
        let row = &plane[(y - self.area.top) as usize * words..][..words];
        let word = |index: i64| row.get(index as usize).copied().unwrap_or(0);
        word(column >> 6) >> (column & 63) | word((column >> 6) + 1) << 1 << (63 - (column & 63))
    }

    /// The cells must lie inside the area, though `x` need not.
    pub fn add_word(&mut self, x: i64, y: i64, bits: u64) {
        let (words, column) = (self.words(), x - self.area.left);
        let row = &mut self.bits[(y - self.area.top) as usize * words..][..words];
        let halves = [bits << (column & 63), bits >> 1 >> (63 - (column & 63))];
        for (index, half) in (column >> 6..).zip(halves).filter(|(_, half)| *half != 0) {
            row[index as usize] |= half;
        }
    }

    /// Each word that is not empty, with the place of its first bit, row by row.
    pub fn occupied_words(&self) -> impl Iterator<Item = (Point, u64)> {
        let rows = (self.area.top..).zip(self.bits.chunks(self.words()));
        rows.flat_map(|(y, row)| {
            let words = (self.area.left..).step_by(64).zip(row).filter(|(_, bits)| **bits != 0);
            words.map(move |(x, &bits)| (Point::new(x, y), bits))
        })
    }

    /// The live cells, row by row.
    pub fn iter(&self) -> impl Iterator<Item = Point> {
        self.occupied_words().flat_map(|(at, bits)| set_bits(bits).map(move |column| at.moved([column, 0])))
    }

    /// The cells that are not empty, with their states, row by row.
    pub fn states(&self) -> impl Iterator<Item = (Point, u8)> {
        self.iter().map(|cell| (cell, if self.ages.is_empty() { 1 } else { self.state(cell) }))
    }

    /// The other's cells must lie inside the area. Their ages are left out.
    pub fn add(&mut self, other: &Self) {
        other.occupied_words().for_each(|(at, bits)| self.add_word(at.x, at.y, bits));
    }

    /// In the same rectangle, the cells that `combine` makes of these and the other's. It must make none of none.
    pub fn combined(mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let (area, words) = (self.area, self.words());
        for (y, row) in (area.top..).zip(self.bits.chunks_mut(words)) {
            for (x, word) in (area.left..).step_by(64).zip(row) {
                *word = combine(*word, other.word_at(x, y)) & first_bits(area.right - x + 1);
            }
        }
        self
    }

    /// Every cell that is at most `reach` from one of these.
    pub fn spread(&self, reach: i64) -> Self {
        let mut spread = Self::empty(self.area.grown(reach as u64));
        for (at, bits) in self.occupied_words() {
            for dy in -reach..=reach {
                (-reach..=reach).for_each(|dx| spread.add_word(at.x + dx, at.y + dy, bits));
            }
        }
        spread
    }

    /// Whether any of these cells, when they are moved by `shift`, lies on one of the other's.
    pub fn meets(&self, [dx, dy]: [i64; 2], other: &Self) -> bool {
        let is_near = self.area.moved_to(self.area.top_left().moved([dx, dy])).intersection(&other.area).is_some();
        is_near && self.occupied_words().any(|(at, bits)| other.word_at(at.x + dx, at.y + dy) & bits != 0)
    }

    /// Gives each cell the age that it has in another bitmap.
    pub fn with_ages_of(mut self, other: &Self) -> Self {
        let own_part = |plane: &Vec<u64>| {
            let plane = other.plane_in(plane, self.area);
            Vec::from_iter(plane.iter().zip(&self.bits).map(|(digits, cells)| digits & cells))
        };
        self.ages = other.ages.iter().map(own_part).collect();
        self
    }

    fn plane_in(&self, plane: &[u64], area: Rect) -> Vec<u64> {
        let words = area.width().div_ceil(64) as usize;
        let mut framed = vec![0; words * area.height() as usize];
        for (y, row) in (area.top..).zip(framed.chunks_mut(words)) {
            for (x, word) in (area.left..).step_by(64).zip(row) {
                *word = self.word_of(plane, x, y) & first_bits(area.right - x + 1);
            }
        }
        framed
    }

    /// The cells that lie in another rectangle.
    pub fn framed(&self, area: Rect) -> Self {
        let ages = self.ages.iter().map(|plane| self.plane_in(plane, area)).collect();
        Self { area, bits: self.plane_in(&self.bits, area), ages }
    }

    /// Empties what lies outside `kept`.
    pub fn crop(&mut self, kept: Rect) {
        match kept.intersection(&self.area) {
            Some(inside) if inside == self.area => {}
            Some(inside) => *self = self.framed(inside).framed(self.area),
            None => self.ages.iter_mut().chain([&mut self.bits]).for_each(|plane| plane.fill(0)),
        }
    }

    /// In the smallest rectangle that holds the cells, if there are any.
    pub fn trimmed(&self) -> Option<Self> {
        Some(self.framed(bounds_of(self.occupied_words())?))
    }

    pub fn moved_to(mut self, corner: Point) -> Self {
        self.area = self.area.moved_to(corner);
        self
    }

    /// Whether the two are alike, wherever they lie.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        self.area.width() == other.area.width() && self.bits == other.bits && self.ages == other.ages
    }

    pub fn cells(&self) -> Cells {
        if !self.ages.is_empty() {
            return self.states().collect();
        }
        let mut builder = CellsBuilder::new(self.area.top_left());
        self.occupied_words().for_each(|(at, bits)| builder.add_bits(at.x, at.y, bits));
        builder.finish()
    }
}

/// The bounds of the cells in some words, none of which may be empty.
pub fn bounds_of(words: impl Iterator<Item = (Point, u64)>) -> Option<Rect> {
    let span = |(Point { x, y }, bits): (Point, u64)| Rect {
        left: x + i64::from(bits.trailing_zeros()),
        top: y,
        right: x + 63 - i64::from(bits.leading_zeros()),
        bottom: y,
    };
    words.map(span).reduce(|a, b| a.union(&b))
}

/// The lowest `count` bits.
pub fn first_bits(count: i64) -> u64 {
    !u64::MAX.unbounded_shl(count.clamp(0, 64) as u32)
}

pub fn set_bits(mut bits: u64) -> impl Iterator<Item = i64> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros().into());
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
