//! Which tile is in which slot of an engine's memory, and the slots of its neighbours.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tiling::{Edges, TileId, Tiling};

/// Always empty; it stands in for every tile that does not exist.
pub const EMPTY_SLOT: u32 = 0;

pub struct Slots {
    pub tiling: Tiling,
    by_tile: FxHashMap<TileId, u32>,
    tiles: Vec<Option<TileId>>,
    around: Vec<[u32; 9]>,
    /// The lowest is reused first, so that the slots in use stay together.
    free: BTreeSet<u32>,
    changed: Option<(u32, u32)>,
    glue_changed: bool,
    /// Only the first so many are used, of every so many.
    columns: [u32; 2],
}

impl Slots {
    pub fn new(tiling: Tiling) -> Self {
        let (by_tile, free, changed, glue_changed) = Default::default();
        Self {
            tiling,
            by_tile,
            tiles: vec![None],
            around: vec![[EMPTY_SLOT; 9]],
            free,
            changed,
            glue_changed,
            columns: [1, 1],
        }
    }

    /// These slots, using only the first `used` of every `period`.
    pub fn in_columns(self, used: u32, period: u32) -> Self {
        Self { columns: [used, period], ..self }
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

    pub fn tile(&self, slot: u32) -> Option<TileId> {
        self.tiles[slot as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, TileId)> + '_ {
        (0..).zip(&self.tiles).filter_map(|(slot, tile)| Some((slot, (*tile)?)))
    }

    /// The tiles that are part of the grid, in the order of their slots.
    pub fn stepped(&self) -> impl Iterator<Item = (u32, TileId)> + '_ {
        self.iter().filter(|&(_, tile)| self.tiling.holds(tile))
    }

    /// The nine slots around one, row by row from the north-west. The middle one is `slot` itself.
    #[inline]
    pub fn around(&self, slot: u32) -> [u32; 9] {
        self.around[slot as usize]
    }

    pub fn add(&mut self, tile: TileId) -> u32 {
        let slot = self.free.pop_first().unwrap_or_else(|| {
            let [used, period] = self.columns;
            let slot = if self.end() % period < used { self.end() } else { self.end().next_multiple_of(period) };
            self.tiles.resize(slot as usize + 1, None);
            self.around.resize(slot as usize + 1, [EMPTY_SLOT; 9]);
            slot
        });
        self.by_tile.insert(tile, slot);
        self.tiles[slot as usize] = Some(tile);
        self.around[slot as usize] =
            std::array::from_fn(|place| self.of(self.tiling.neighbour(tile, place)).unwrap_or(EMPTY_SLOT));
        self.tell_neighbours(tile, self.around(slot), slot);
        slot
    }

    pub fn remove(&mut self, tile: TileId) {
        let Some(slot) = self.by_tile.remove(&tile) else { return };
        self.tell_neighbours(tile, self.around(slot), EMPTY_SLOT);
        (self.tiles[slot as usize], self.around[slot as usize]) = (None, [EMPTY_SLOT; 9]);
        self.free.insert(slot);
    }

    fn tell_neighbours(&mut self, tile: TileId, around: [u32; 9], slot: u32) {
        for (place, other) in around.into_iter().enumerate().filter(|&(_, other)| other != EMPTY_SLOT) {
            self.around[other as usize][8 - place] = slot;
            self.changed = Some(self.changed.map_or((other, other), |(low, high)| (low.min(other), high.max(other))));
        }
        self.glue_changed |= self.tiling.is_near_glue(tile, self.tiling.aprons().into_iter().max().unwrap_or(0));
    }

    /// Removes the tiles beyond some rings around those that are `occupied`. Returns the tiles that are missing within
    /// them, and how many rings it chose: the most in that range that come to no more than about `most_tiles`.
    pub fn prune(
        &mut self,
        occupied: impl Iterator<Item = (u32, TileId)>,
        rings: RangeInclusive<u32>,
        most_tiles: usize,
    ) -> (FxHashSet<TileId>, u32) {
        let (mut needed, mut missing) = (vec![false; self.tiles.len()], FxHashSet::default());
        let mut frontier: Vec<_> = occupied.collect();
        let (mut laid, mut tiles) = (0, frontier.len());
        frontier.iter().for_each(|&(slot, _)| needed[slot as usize] = true);
        // The next ring is about as long as the last.
        while laid < *rings.start() || (laid < *rings.end() && tiles + frontier.len() <= most_tiles) {
            frontier = self.next_ring(&frontier, &mut needed, &mut missing);
            (laid, tiles) = (laid + 1, tiles + frontier.len());
        }
        let unneeded: Vec<_> = self.iter().filter(|&(slot, _)| !needed[slot as usize]).collect();
        unneeded.into_iter().for_each(|(_, tile)| self.remove(tile));
        (missing, laid)
    }

    /// Marks the tiles beside `frontier` as needed or missing, and returns those that had no mark. A missing tile comes
    /// with the empty slot.
    fn next_ring(
        &self,
        frontier: &[(u32, TileId)],
        needed: &mut [bool],
        missing: &mut FxHashSet<TileId>,
    ) -> Vec<(u32, TileId)> {
        let (tiling, mut ring, mut others) = (&self.tiling, Vec::with_capacity(frontier.len() + 8), Vec::new());
        let mut is_new = |slot: u32| !std::mem::replace(&mut needed[slot as usize], true);
        let is_trimmed = tiling.edges() == Edges::Trimmed;
        for &(slot, tile) in frontier {
            let around = &self.around[slot as usize];
            // A tile with all eight neighbours, away from glued edges, needs just those.
            if around.contains(&EMPTY_SLOT) || (is_trimmed && tiling.is_near_glue(tile, 2 * tiling.side())) {
                others.push(tile);
                continue;
            }
            for &other in around {
                if is_new(other) {
                    ring.extend(self.tile(other).map(|tile| (other, tile)));
                }
            }
        }
        tiling.tiles_needed(others, |tile| match self.of(tile) {
            Some(slot) => ring.extend(is_new(slot).then_some((slot, tile))),
            None => ring.extend(missing.insert(tile).then_some((EMPTY_SLOT, tile))),
        });
        ring
    }

    /// Removes every other tile, and returns those that are missing.
    pub fn keep_only(&mut self, mut needed: FxHashSet<TileId>) -> FxHashSet<TileId> {
        let unneeded: Vec<_> = self.iter().map(|(_, tile)| tile).filter(|tile| !needed.remove(tile)).collect();
        unneeded.into_iter().for_each(|tile| self.remove(tile));
        needed
    }

    /// The slots whose tile or neighbours have changed since this was last asked.
    pub fn take_changes(&mut self) -> Option<RangeInclusive<u32>> {
        self.changed.take().map(|(low, high)| low..=high)
    }

    /// Whether a tile beside a glued edge has come or gone since this was last asked.
    pub fn take_glue_change(&mut self) -> bool {
        std::mem::take(&mut self.glue_changed)
    }
}
