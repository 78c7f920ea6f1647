//! The cells of two generations, in tiles of 64×64 that come and go.

use crate::engine::memory;
use crate::life::{BLOCK_LEVEL, Block, EngineError, Point, Rule, Start};
use crate::tiles::{Slots, TileId, Tiling};

/// A tile is stepped, and sleeps, in bands of 16 rows.
pub const BANDS: usize = 4;

/// What a slot takes besides its cells, here and in the engine's lists.
const BOOKKEEPING_BYTES: u64 = 256;

/// One bit plane of a band, as four vectors. Row r is lane r / 4 of vector r % 4, so the rows above and below a whole
/// vector are mostly in the vectors beside it.
pub type Band = [[u64; 4]; 4];

/// One bit plane of a tile.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub struct Plane(pub [Band; BANDS]);

impl Plane {
    pub const EMPTY: Self = Self([[[0; 4]; 4]; BANDS]);

    #[inline(always)]
    pub fn row(&self, row: usize) -> u64 {
        self.0[row / 16 % BANDS][row % 4][row / 4 % 4]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut u64 {
        &mut self.0[row / 16 % BANDS][row % 4][row / 4 % 4]
    }
}

/// Where cells have changed.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    /// A bit for every four rows.
    pub rows: u16,
    pub columns: u64,
}

impl Changes {
    pub const EVERYWHERE: Self = Self { rows: !0, columns: !0 };
}

/// How many columns and rows of a tile, from its top left, are in the grid. Beyond them lie copies from across an edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Inside {
    columns: u8,
    rows: u8,
}

impl Inside {
    pub const WHOLE: Self = Self { columns: 64, rows: 64 };
    const NOTHING: Self = Self { columns: 0, rows: 0 };

    /// The cells of a row that are inside.
    #[inline(always)]
    pub fn row(self, row: usize) -> u64 {
        if row < self.rows.into() { u64::MAX >> (64 - self.columns) } else { 0 }
    }

    /// A bit for each band.
    pub fn bands(self) -> u8 {
        (1 << self.rows.div_ceil(16)) - 1
    }
}

/// On the plane, the tiles are laid so that a small pattern lies in as few bands as it can.
pub fn tiling_for(start: &Start) -> Tiling {
    const SMALL: u64 = 256;
    // Room for changes at the pattern's edge to wake nothing beyond.
    const MARGIN: u64 = 8;
    let mut tiling = Tiling::new(start.rule(), BLOCK_LEVEL, 0);
    let bounds = match start {
        Start::Pattern(pattern) => pattern.cells.bounds(),
        Start::Soup { soup, .. } => Some(soup.area),
    };
    if let Some(bounds) = bounds.filter(|bounds| bounds.width().max(bounds.height()) <= SMALL)
        && tiling.topology.is_unbounded()
    {
        let period = start.rule().properties().space_period;
        let edge = |first: i64, cells: u64, unit: u64| {
            (first - ((cells + MARGIN).next_multiple_of(unit) - cells) as i64 / 2).rem_euclid(64) / period * period
        };
        tiling.anchor = Point::new(edge(bounds.left, bounds.width(), 64), edge(bounds.top, bounds.height(), 16));
    }
    tiling
}

pub struct Tiles {
    pub slots: Slots,
    /// Planes a tile.
    pub stride: usize,
    /// A slot that is not in use holds no cell on either side.
    pub sides: [Vec<Plane>; 2],
    /// Which side holds the present generation. The other holds the one before.
    pub now: usize,
    pub inside: Vec<Inside>,
    pub budget: u64,
    /// The part of the budget that the kernel needs, whatever the tiles do.
    reserved: u64,
}

impl Tiles {
    pub fn new(rule: &Rule, stride: usize, budget: u64, reserved: u64) -> Self {
        let (slots, side) = (Slots::new(Tiling::new(rule, BLOCK_LEVEL, 0)), vec![Plane::EMPTY; stride]);
        Self { slots, stride, sides: [side.clone(), side], now: 0, inside: vec![Inside::NOTHING], budget, reserved }
    }

    pub fn slot_bytes(stride: usize) -> u64 {
        (2 * stride * size_of::<Plane>()) as u64 + BOOKKEEPING_BYTES
    }

    pub fn bytes(&self) -> u64 {
        (self.sides[0].capacity() / self.stride) as u64 * Self::slot_bytes(self.stride)
    }

    /// What the tiles leave of the budget.
    pub fn spare_bytes(&self) -> u64 {
        self.budget.saturating_sub(self.bytes())
    }

    /// The most tiles that fit the budget.
    pub fn limit(&self) -> usize {
        (self.budget.saturating_sub(self.reserved) / Self::slot_bytes(self.stride))
            .min(u32::MAX.into())
            .saturating_sub(1) as usize
    }

    pub fn no_room(&self) -> EngineError {
        EngineError::MemoryBudget { budget: self.budget }
    }

    /// Makes room for this many tiles in all.
    pub fn reserve(&mut self, tiles: usize) -> Result<(), EngineError> {
        let capacity = self.sides[1].capacity() / self.stride;
        if tiles < capacity {
            return Ok(());
        }
        let (roomy, full) = ((capacity * 3 / 2).max(tiles).max(16).min(self.limit()), self.no_room());
        let mut grow = |side: &mut Vec<Plane>| {
            let mut grown = Vec::new();
            grown.try_reserve_exact((roomy + 1) * self.stride).is_ok() && {
                memory::ask_for_huge_pages(&grown);
                grown.append(side);
                *side = grown;
                true
            }
        };
        if tiles <= roomy && self.sides.iter_mut().all(&mut grow) { Ok(()) } else { Err(full) }
    }

    /// The tile's slot. It is added, empty, if it has none.
    pub fn slot_for(&mut self, tile: TileId) -> Result<u32, EngineError> {
        if let Some(slot) = self.slots.of(tile) {
            return Ok(slot);
        }
        self.reserve(self.slots.count() + 1)?;
        let (slot, end) = (self.slots.add(tile), self.slots.end() as usize);
        self.sides.iter_mut().for_each(|side| side.resize(end * self.stride, Plane::EMPTY));
        self.inside.resize(end, Inside::NOTHING);
        let [columns, rows] = self.slots.tiling.spans(tile).map(|[_, end]| end.min(64) as u8);
        self.inside[slot as usize] =
            if self.slots.tiling.holds(tile) { Inside { columns, rows } } else { Inside::NOTHING };
        Ok(slot)
    }

    pub fn planes(&self, side: usize, slot: u32) -> &[Plane] {
        &self.sides[side][slot as usize * self.stride..][..self.stride]
    }

    /// Whether the first `planes` are empty on both sides.
    pub fn is_blank(&self, slot: u32, planes: usize) -> bool {
        (0..2).all(|side| self.planes(side, slot)[..planes].iter().all(|plane| *plane == Plane::EMPTY))
    }

    /// The first planes of the present generation, without the copies from across an edge.
    #[inline(always)]
    pub fn read(&self, slot: u32, blocks: &mut [Block]) {
        let inside = self.inside[slot as usize];
        for (block, plane) in blocks.iter_mut().zip(self.planes(self.now, slot)) {
            (0..64).for_each(|row| block[row] = plane.row(row));
            if inside != Inside::WHOLE {
                block.iter_mut().enumerate().for_each(|(row, cells)| *cells &= inside.row(row));
            }
        }
    }

    /// Removes every tile, and keeps the memory.
    pub fn clear(&mut self, tiling: Tiling) {
        self.slots = Slots::new(tiling);
        self.sides.iter_mut().for_each(|side| side.truncate(self.stride));
        self.inside.truncate(1);
    }
}
