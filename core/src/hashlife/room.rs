//! What the engine does when a store is full: grow it, collect it, drop its results, or give up the jump.

use std::time::Instant;

use super::HashLife;
use super::store::{EMPTY, Full};
use super::upkeep::{self, Upkeep};

/// Garbage is first collected at this size, however large the budget: most runs gain nothing from more.
pub const FIRST_LIMIT: u64 = 320 << 20;
/// With less, small squares would be forgotten before they were of use.
const LEAST_SMALL_SQUARES: u64 = 1 << 20;

/// Upkeep that is under way, and what it is for.
pub enum Maintenance {
    Growth(Upkeep),
    SmallSquaresGrowth(Upkeep),
    /// For a jump of this many generations, whose last attempt may have `progressed`.
    Collection {
        upkeep: Upkeep,
        generations: u64,
        progressed: bool,
    },
}

impl HashLife {
    /// Small squares get a third, of which a part is left for their list of leaves.
    pub(super) fn divide_budget(&mut self, bytes: u64) {
        let small = if self.small.is_some() && bytes / 3 >= LEAST_SMALL_SQUARES { bytes / 3 } else { 0 };
        (self.budget, self.store_budget) = (bytes, bytes - small);
        self.store.limit = self.store.limit.max(FIRST_LIMIT).min(self.store_budget);
        if let Some(squares) = &mut self.small {
            squares.store.limit = self.store.limit.min(small / 4 * 3);
        }
    }

    pub(super) fn come_within_budget(&mut self) {
        if self.small.as_ref().is_some_and(|small| small.store.limit > 0 && small.store.bytes() > small.store.limit) {
            self.forget_small_squares();
        }
        if self.store.bytes() > self.store_budget {
            self.compact();
        }
    }

    pub(super) fn make_room(&mut self, table: Full, generations: u64, progressed: bool) {
        if self.store.grow(table) {
            self.maintenance = Some(Maintenance::Growth(Upkeep::after_growth(&self.store, table)));
        } else {
            self.jump_length.count_collection();
            let upkeep = Upkeep::collection(&mut self.store, self.pending.iter().copied().chain([self.tree.root]));
            self.workers.drop_cursors(0);
            self.maintenance = Some(Maintenance::Collection { upkeep, generations, progressed });
        }
    }

    pub(super) fn make_room_for_small_squares(&mut self, table: Full) {
        match self.small.as_mut().map(|small| (small.store.grow(table), small)) {
            Some((true, small)) => {
                self.maintenance = Some(Maintenance::SmallSquaresGrowth(Upkeep::after_growth(&small.store, table)))
            }
            _ => self.forget_small_squares(),
        }
    }

    fn forget_small_squares(&mut self) {
        self.maintenance.take_if(|maintenance| matches!(maintenance, Maintenance::SmallSquaresGrowth(_)));
        self.small.iter_mut().for_each(|small| small.forget());
        self.workers.drop_cursors(1);
    }

    /// Goes on with the maintenance. Returns the length of a jump that has turned out not to fit.
    pub(super) fn do_maintenance(&mut self, deadline: Option<Instant>) -> Option<u64> {
        let is_done = match (self.maintenance.as_mut()?, &self.small) {
            (Maintenance::SmallSquaresGrowth(upkeep), Some(small)) => {
                upkeep.proceed(&small.store, self.threads, deadline)
            }
            (Maintenance::SmallSquaresGrowth(_), None) => true,
            (Maintenance::Growth(upkeep) | Maintenance::Collection { upkeep, .. }, _) => {
                upkeep.proceed(&self.store, self.threads, deadline)
            }
        };
        let Maintenance::Collection { upkeep, generations, progressed } = self.maintenance.take_if(|_| is_done)? else {
            return None;
        };
        let (crowding, collections) = (upkeep.crowding(&self.store), self.jump_length.collections());
        // A jump that fills the store again and again is probably working out what it has just forgotten.
        if (crowding > 0.5 || collections.is_multiple_of(2)) && self.raise_limit() {
            return None;
        }
        if self.store.limit == self.store_budget {
            self.pressure.note_collection(self.jump_length.collections());
        }
        if self.store.limit == self.store_budget && self.jump_length.is_thrashing(generations) {
            return Some(generations);
        }
        // One table may have the room that the other needs.
        let is_cramped = crowding > 0.8 || !progressed;
        let has_room = !is_cramped || (self.compact() && self.store.bytes_in_use() <= self.store.limit / 4 * 3);
        (!has_room || (!progressed && collections >= 3)).then_some(generations)
    }

    /// Finishes any collection or growth, so that nodes can be added at once.
    pub(super) fn finish_maintenance(&mut self) {
        match self.maintenance.take() {
            Some(Maintenance::Growth(mut upkeep) | Maintenance::Collection { mut upkeep, .. }) => {
                _ = upkeep.proceed(&self.store, self.threads, None)
            }
            other => self.maintenance = other,
        }
    }

    /// Whether the budget had any more to give.
    pub(super) fn raise_limit(&mut self) -> bool {
        let old = self.store.limit;
        self.store.limit = old.saturating_mul(2);
        self.divide_budget(self.budget);
        self.store.limit > old
    }

    /// Keeps only the cells and what is pending. Says whether they fitted the limit.
    pub(super) fn compact(&mut self) -> bool {
        self.finish_maintenance();
        self.pending.push(self.tree.root);
        let compacted = upkeep::compacted(&self.store, &mut self.pending);
        self.tree.root = self.pending.pop().unwrap_or(EMPTY);
        self.workers.drop_cursors(0);
        compacted.map(|store| self.store = store).is_some()
    }
}
