//! Which tile is in which slot of the atlas, and the table of neighbours that the shaders read.

use std::collections::BTreeSet;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use super::lattice::{Lattice, TileId};

/// Always empty; it stands in for every tile that does not exist.
pub const EMPTY_SLOT: u32 = 0;

/// `Tile` in tiles.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct TileRecord {
    /// The fourth of each row is padding.
    pub around: [[u32; 4]; 3],
    pub columns: [i16; 2],
    pub rows: [i16; 2],
    pub stepped: u32,
    padding: u32,
}

pub struct Slots {
    pub lattice: Lattice,
    by_tile: FxHashMap<TileId, u32>,
    tiles: Vec<Option<TileId>>,
    records: Vec<TileRecord>,
    /// The lowest is reused first, so that passes cover few empty slots.
    free: BTreeSet<u32>,
    changed: Option<(u32, u32)>,
    glue_changed: bool,
}

impl Slots {
    pub fn new(lattice: Lattice) -> Self {
        Self {
            lattice,
            by_tile: FxHashMap::default(),
            tiles: vec![None],
            records: vec![TileRecord::zeroed()],
            free: BTreeSet::new(),
            changed: None,
            glue_changed: false,
        }
    }

    /// How many tiles there are.
    pub fn count(&self) -> usize {
        self.by_tile.len()
    }

    /// One past the highest slot ever used.
    pub fn end(&self) -> u32 {
        self.tiles.len() as u32
    }

    pub fn of(&self, tile: TileId) -> Option<u32> {
        self.by_tile.get(&tile).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, TileId)> + '_ {
        (0..).zip(&self.tiles).filter_map(|(slot, tile)| Some((slot, (*tile)?)))
    }

    /// The tiles that are part of the grid, in the order of their slots.
    pub fn stepped(&self) -> impl Iterator<Item = (u32, TileId)> + '_ {
        self.iter().filter(|&(slot, _)| self.records[slot as usize].stepped != 0)
    }

    pub fn around(&self, slot: u32) -> [u32; 9] {
        let rows = &self.records[slot as usize].around;
        std::array::from_fn(|place| rows[place / 3][place % 3])
    }

    pub fn add(&mut self, tile: TileId) -> u32 {
        let slot = self.free.pop_first().unwrap_or_else(|| {
            self.tiles.push(None);
            self.records.push(TileRecord::zeroed());
            self.end() - 1
        });
        self.by_tile.insert(tile, slot);
        self.tiles[slot as usize] = Some(tile);
        let [columns, rows] = self.lattice.spans(tile);
        let around: [u32; 9] = std::array::from_fn(|place| {
            let (dx, dy) = (place as i64 % 3 - 1, place as i64 / 3 - 1);
            self.of(self.lattice.neighbour(tile, dx, dy)).unwrap_or(EMPTY_SLOT)
        });
        self.records[slot as usize] = TileRecord {
            around: [0, 3, 6].map(|first| [around[first], around[first + 1], around[first + 2], 0]),
            columns,
            rows,
            stepped: self.lattice.holds(tile).into(),
            padding: 0,
        };
        self.tell_neighbours(tile, around, slot);
        slot
    }

    pub fn remove(&mut self, tile: TileId) {
        let Some(slot) = self.by_tile.remove(&tile) else { return };
        self.tell_neighbours(tile, self.around(slot), EMPTY_SLOT);
        self.tiles[slot as usize] = None;
        self.records[slot as usize] = TileRecord::zeroed();
        self.free.insert(slot);
    }

    fn tell_neighbours(&mut self, tile: TileId, around: [u32; 9], slot: u32) {
        for (place, other) in around.into_iter().enumerate().filter(|&(_, other)| other != EMPTY_SLOT) {
            self.records[other as usize].around[2 - place / 3][2 - place % 3] = slot;
            self.changed = Some(self.changed.map_or((other, other), |(low, high)| (low.min(other), high.max(other))));
        }
        self.glue_changed |= self.lattice.is_near_glue(tile, self.lattice.aprons().into_iter().max().unwrap_or(0));
    }

    /// The first slot and the records from there on that the GPU has not been given yet.
    pub fn take_changes(&mut self) -> Option<(u32, &[TileRecord])> {
        self.changed.take().map(|(low, high)| (low, &self.records[low as usize..=high as usize]))
    }

    /// Whether a tile beside a glued edge has come or gone since this was last asked.
    pub fn take_glue_change(&mut self) -> bool {
        std::mem::take(&mut self.glue_changed)
    }
}
