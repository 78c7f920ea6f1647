//! When the tiles are counted, and how the counts come back: at once if they must, and otherwise while the run goes on.

use std::hash::BuildHasher;

use lifescope_core::life::EngineError;

use super::GpuEngine;
use super::stats::{PendingStats, Stats};

/// Generations between counts of a complete grid, which is counted only to learn what is awake.
const COMPLETE_INTERVAL: u64 = 2048;

impl GpuEngine {
    /// Counts the present generation, unless that is done already. No other count is then on its way.
    pub fn stats(&mut self) -> Result<&Stats, EngineError> {
        if !(self.stats_hold && self.stats.generation == self.generation) {
            if self.pending.back().is_none_or(|newest| newest.generation != self.generation) {
                self.start_count()?;
            }
            self.finish_counts(self.pending.len())?;
        }
        self.pending.clear();
        Ok(&self.stats)
    }

    /// Whether the latest count is of use to a caller who would rather not wait. On a software driver the waiting
    /// thread's core goes to the kernels, so there is nothing to gain.
    pub(super) fn has_recent_stats(&mut self) -> Result<bool, EngineError> {
        self.take_arrived_counts()?;
        Ok(self.stats_hold && !self.gpu().is_software())
    }

    pub(super) fn count_is_due(&self) -> bool {
        // A software driver loses nothing by a wait, so its tiles are counted only when they have no room left.
        let is_rare = self.complete || self.gpu().is_software();
        let interval = if is_rare { COMPLETE_INTERVAL } else { self.lookahead.count_interval() };
        // Counts at uneven times soon meet the same phase of a long period twice.
        let unevenness = rustc_hash::FxBuildHasher.hash_one(self.stepper.last_count) % (interval / 4);
        self.generation - self.stepper.last_count >= interval - unevenness / 32 * 32
    }

    pub(super) fn start_count(&mut self) -> Result<(), EngineError> {
        self.stepper.last_count = self.generation;
        self.stepper.traffic.readbacks += 1;
        self.pending.push_back(PendingStats::start(&self.atlas, &self.slots, self.generation, self.stats_hold)?);
        Ok(())
    }

    /// Never waits.
    pub(super) fn take_arrived_counts(&mut self) -> Result<(), EngineError> {
        self.finish_counts(self.pending.iter().take_while(|count| count.has_arrived(self.gpu())).count())
    }

    /// Waits for so many of the oldest counts, and keeps the last of them.
    pub(super) fn finish_counts(&mut self, counts: usize) -> Result<(), EngineError> {
        let Some(last) = self.pending.drain(..counts).next_back() else { return Ok(()) };
        self.stats = last.finish(&self.atlas, &self.slots)?;
        if self.gpu().is_hollow() {
            // Its cells stay as they are, which must not pass for a universe that repeats.
            self.stats.fingerprint ^= self.stats.generation;
        }
        self.stats_hold = true;
        self.stepper.observe(&self.stats, self.slots.count());
        Ok(())
    }
}
