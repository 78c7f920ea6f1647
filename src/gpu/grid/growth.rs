//! Adds tiles ahead of live cells and frees them behind.

use rustc_hash::FxHashSet;

use super::Grid;
use crate::gpu::lattice::{Edges, TileId};
use crate::gpu::slots::EMPTY_SLOT;
use crate::life::{EngineError, Point, Rect};

/// A bounded grid of up to this many tiles gets them all at once, which spares it all further planning.
const SMALL_GRID: i64 = 64;

impl Grid {
    pub(super) fn no_room(&self) -> EngineError {
        let limit = |budget| self.gpu().slot_limit(self.atlas.planes, budget);
        if limit(self.budget) < limit(u64::MAX) {
            EngineError::MemoryBudget { budget: self.budget }
        } else {
            EngineError::TooLarge(format!("the universe needs more memory than {} can address", self.gpu().name()))
        }
    }

    /// Prepares for new cells within `bounds`, in these tiles. Returns them with their slots, in order.
    pub(super) fn make_room(&mut self, tiles: Vec<TileId>, bounds: Rect) -> Result<Vec<(u32, TileId)>, EngineError> {
        if !self.complete {
            self.stepper.abandon_pass();
            self.pending = None;
            let limit = self.gpu().slot_limit(self.atlas.planes, self.budget);
            let small = self
                .slots
                .lattice
                .size()
                .filter(|[across, down]| across * down <= SMALL_GRID.min(i64::from(limit) / 9));
            let everything =
                small.map(|[across, down]| (0..across * down).map(|n| Point::new(n % across, n / across)).collect());
            let mut missing = FxHashSet::default();
            self.slots.lattice.reach(everything.unwrap_or_else(|| tiles.clone()), |tile| {
                missing.extend(self.slots.of(tile).is_none().then_some(tile));
            });
            self.add_tiles(missing)?;
            self.safe_until = self.safe_until.min(self.generation.saturating_add(self.slots.lattice.horizon(bounds)));
        }
        let mut tiles: Vec<_> = tiles.into_iter().filter_map(|tile| Some((self.slots.of(tile)?, tile))).collect();
        tiles.sort_unstable();
        Ok(tiles)
    }

    /// Keeps exactly the tiles that the cells of the latest census can reach.
    pub(super) fn follow_census(&mut self) -> Result<(), EngineError> {
        if self.complete {
            return Ok(());
        }
        let (slots, lattice) = (&self.slots, &self.slots.lattice);
        let (mut needed, mut missing) = (vec![false; slots.end() as usize], FxHashSet::default());
        // A tile with all eight neighbours, away from glued edges, needs just those.
        let is_surrounded = |slot: u32, tile: TileId| {
            !slots.around(slot).contains(&EMPTY_SLOT)
                && (lattice.edges() != Edges::Trimmed || !lattice.is_near_glue(tile, 512))
        };
        let (surrounded, others): (Vec<_>, Vec<_>) = self
            .census
            .tiles
            .iter()
            .map(|tile| (tile.slot, tile.tile))
            .partition(|&(slot, tile)| is_surrounded(slot, tile));
        surrounded.into_iter().flat_map(|(slot, _)| slots.around(slot)).for_each(|slot| needed[slot as usize] = true);
        lattice.reach(others.into_iter().map(|(_, tile)| tile), |tile| match slots.of(tile) {
            Some(slot) => needed[slot as usize] = true,
            None => drop(missing.insert(tile)),
        });
        let unneeded: Vec<_> = slots.iter().filter(|&(slot, _)| !needed[slot as usize]).collect();
        let horizon = self.census.bounds.map_or(u64::MAX, |bounds| lattice.horizon(bounds));

        unneeded.into_iter().for_each(|(_, tile)| self.slots.remove(tile));
        self.add_tiles(missing)?;
        self.safe_until = self.census.generation.saturating_add(horizon);
        Ok(())
    }

    fn add_tiles(&mut self, tiles: FxHashSet<TileId>) -> Result<(), EngineError> {
        let added = self.try_add_tiles(tiles);
        if let Some((first, records)) = self.slots.take_changes() {
            self.atlas.write_records(first, records);
        }
        added
    }

    fn try_add_tiles(&mut self, tiles: FxHashSet<TileId>) -> Result<(), EngineError> {
        let wanted = self.slots.count() + tiles.len() + 1;
        let limit = self.gpu().slot_limit(self.atlas.planes, self.budget);
        if wanted > limit as usize {
            return Err(self.no_room());
        }
        if wanted as u32 > self.atlas.capacity || !self.atlas.can_step() {
            // Each growth wakes every tile, so it comes in large steps.
            let roomy = (self.atlas.capacity * 3 / 2).max(64).max(wanted as u32).min(limit);
            self.stepper.wake_all();
            self.atlas.grow(roomy)?;
        }
        // Neighbours get slots side by side, and so are stepped together.
        let mut tiles: Vec<_> = tiles.into_iter().collect();
        tiles.sort_unstable_by_key(|tile| (tile.y, tile.x));
        let unused = self.slots.end();
        let mut reused: Vec<_> = tiles.iter().map(|&tile| (self.slots.add(tile), tile)).collect();
        reused.retain(|&(slot, _)| slot < unused);
        let all = self.slots.lattice.size().map(|[across, down]| across * down);
        self.complete = !tiles.is_empty() && all.is_some_and(|all| all == self.slots.stepped().count() as i64);
        self.atlas.wipe(&reused)
    }
}
