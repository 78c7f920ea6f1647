//! Adds tiles ahead of live cells and frees them behind.

use std::ops::RangeInclusive;
use std::time::Instant;

use lifescope_core::life::{EngineError, Rect};
use lifescope_core::tiles::TileId;
use rustc_hash::FxHashSet;

use super::GpuEngine;
use super::stats::Occupied;

/// A bounded grid of up to this many tiles gets them all at once, which spares it all further planning.
const SMALL_GRID: usize = 64;

/// No more rings are added beyond the first once they hold about this many tiles, or 150 MiB of Life.
const SPARE_TILES: usize = 8192;

/// The cells that are kept around live ones, when a whole tile on every side does not fit.
const MARGINS: [i64; 2] = [66, 18];

impl GpuEngine {
    pub(super) fn no_room(&self) -> EngineError {
        let limit = |budget| self.gpu().slot_limit(self.atlas.planes, budget);
        if limit(self.budget) < limit(u64::MAX) {
            EngineError::over_budget(self.budget)
        } else {
            EngineError::TooLarge(format!("the universe needs more memory than {} can address", self.gpu().name()))
        }
    }

    /// Prepares for new cells within `bounds`, in these tiles. Returns them with their slots, in order.
    pub(super) fn make_room(&mut self, tiles: Vec<TileId>, bounds: Rect) -> Result<Vec<(u32, TileId)>, EngineError> {
        if !self.complete {
            self.stepper.abandon_pass();
            self.pending.clear();
            let mut missing = self.tiles_needed(&tiles);
            missing.retain(|&tile| self.slots.of(tile).is_none());
            let mut horizon = self.slots.tiling.horizon(bounds);
            if self.is_cramped(self.slots.count() + missing.len()) {
                (missing, horizon) = (tiles.iter().copied().filter(|&tile| self.slots.of(tile).is_none()).collect(), 0);
            }
            self.add_tiles(missing)?;
            self.safe_until = self.safe_until.min(self.generation.saturating_add(horizon));
        }
        let mut tiles: Vec<_> = tiles.into_iter().filter_map(|tile| Some((self.slots.of(tile)?, tile))).collect();
        tiles.sort_unstable();
        Ok(tiles)
    }

    pub(super) fn tiles_needed(&self, occupied: &[TileId]) -> FxHashSet<TileId> {
        let (tiling, mut needed) = (&self.slots.tiling, FxHashSet::default());
        let everything = tiling.tiles_over(tiling.topology.area(), SMALL_GRID.min(self.slot_limit() / 9));
        tiling.tiles_needed(everything.unwrap_or_else(|| occupied.to_vec()), |tile| _ = needed.insert(tile));
        needed
    }

    pub(super) fn slot_limit(&self) -> usize {
        let budget = self.budget.saturating_sub(self.stepper.wide.as_ref().map_or(0, |wide| wide.bytes_reserved()));
        let (slots, height) = (self.gpu().slot_limit(self.atlas.planes, budget), self.atlas.column_height);
        let widest = self.gpu().slot_limit(self.atlas.planes, u64::MAX).div_ceil(1 << self.gpu().dialect().slot_bits);
        (if slots > height { (slots / height).min(widest) * height } else { slots }) as usize
    }

    /// Keeps exactly the tiles that the cells of the latest count can grow into, for as far ahead as the run needs.
    pub(super) fn follow_stats(&mut self) -> Result<(), EngineError> {
        if self.complete {
            return Ok(());
        }
        // The cells have run on since they were counted, and the rings must hold all that they may have reached.
        let least = self.slots.tiling.rings_for(self.generation - self.stats.generation);
        // Empty tiles cost a software driver time, and those at a glued edge cost any adapter a new table of copies.
        let is_hurried = !self.gpu().is_software() && !self.slots.tiling.is_glued();
        let wanted = if is_hurried { self.lookahead.rings_wanted(self.generation, Instant::now()) } else { 1 };
        match self.lay_rings(least..=wanted.max(least)) {
            Err(_) if wanted > least => self.lay_rings(least..=least),
            laid => laid,
        }
    }

    fn lay_rings(&mut self, rings: RangeInclusive<u32>) -> Result<(), EngineError> {
        let most_tiles = (SPARE_TILES + 2 * self.stats.tiles.len()).min(self.slot_limit() / 2);
        let occupied = self.stats.tiles.iter().map(|tile| (tile.slot, tile.tile));
        let (missing, rings) = self.slots.prune(occupied, rings, most_tiles);
        let horizon = self.stats.bounds.map_or(u64::MAX, |bounds| self.slots.tiling.horizon_of_rings(bounds, rings));
        let safe_until = self.stats.generation.saturating_add(horizon);
        self.safe_until = self.safe_until.min(safe_until);
        self.lookahead.laid(rings, self.stats.generation);
        self.add_tiles(missing)?;
        self.safe_until = safe_until;
        Ok(())
    }

    /// Whether this many tiles do not fit, on a grid where [`follow_closely`](Self::follow_closely) may do with fewer.
    pub(super) fn is_cramped(&self, tiles: usize) -> bool {
        tiles >= self.slot_limit() && !self.slots.tiling.is_glued()
    }

    /// Keeps only the tiles within a margin of the cells, which lets a long thin pattern run in a third of the memory.
    /// The latest count must be of the present generation.
    pub(super) fn follow_closely(&mut self) -> Option<()> {
        let tiling = &self.slots.tiling;
        let within = |margin: i64| {
            let near = |tile: &Occupied| {
                tile.bounds.into_iter().flat_map(move |bounds| tiling.areas_near(bounds, [margin; 2]))
            };
            let tiles = self.stats.tiles.iter().flat_map(near).filter_map(|area| tiling.tiles_over(area, 9)).flatten();
            let needed: FxHashSet<_> = tiles.chain(self.stats.tiles.iter().map(|tile| tile.tile)).collect();
            (needed.len() < self.slot_limit() && !tiling.is_glued()).then_some((needed, margin as u64))
        };
        let (needed, margin) = MARGINS.into_iter().find_map(within)?;
        let horizon = tiling.horizon(self.stats.bounds?).min(tiling.generations_within(margin));
        let missing = self.slots.keep_only(needed);
        self.safe_until = self.generation;
        self.add_tiles(missing).ok()?;
        self.safe_until += horizon;
        (horizon > 0).then_some(())
    }

    pub(super) fn add_tiles(&mut self, tiles: FxHashSet<TileId>) -> Result<(), EngineError> {
        let added = self.try_add_tiles(tiles);
        self.atlas.write_records(&mut self.slots);
        added
    }

    /// Makes the atlas large enough for this many tiles.
    pub(super) fn reserve(&mut self, tiles: usize) -> Result<(), EngineError> {
        let (wanted, limit) = (tiles + 1, self.slot_limit());
        if wanted > limit {
            return Err(self.no_room());
        }
        if wanted as u32 > self.atlas.capacity || !self.atlas.can_step() {
            // Each growth wakes every tile, so it comes in large steps.
            let roomy = (self.atlas.capacity * 3 / 2).max(64).max(wanted as u32).min(limit as u32);
            self.stepper.release_atlas();
            match self.atlas.grow(roomy) {
                // The driver's budget may be less than ours.
                Err(EngineError::TooLarge(_)) if roomy as usize > wanted + wanted / 16 => {
                    self.atlas.grow(self.atlas.capacity.max((wanted + wanted / 16) as u32))?;
                }
                grown => grown?,
            }
        }
        Ok(())
    }

    fn try_add_tiles(&mut self, tiles: FxHashSet<TileId>) -> Result<(), EngineError> {
        self.reserve(self.slots.count() + tiles.len())?;
        // Neighbours get slots side by side, and so are stepped together.
        let mut tiles: Vec<_> = tiles.into_iter().collect();
        tiles.sort_unstable();
        let unused = self.slots.end();
        let mut reused: Vec<_> = tiles.iter().map(|&tile| (self.slots.add(tile), tile)).collect();
        reused.retain(|&(slot, _)| slot < unused);
        let all = self.slots.tiling.size().map(|[across, down]| across * down);
        self.complete = !tiles.is_empty() && all.is_some_and(|all| all == self.slots.stepped().count() as i64);
        self.atlas.wipe(&reused)
    }
}
