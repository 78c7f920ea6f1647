//! Notices when a universe comes back to cells that it had before, whatever the period.

use std::collections::VecDeque;

use super::stats::Stats;

/// counts are uneven in time, so a repeat shows only if its period is short beside this many.
const REMEMBERED: usize = 256;

#[derive(Default)]
pub struct Recurrence {
    /// Fingerprints and their generations.
    seen: VecDeque<(u64, u64)>,
    pub is_found: bool,
}

impl Recurrence {
    pub fn note(&mut self, stats: &Stats) {
        // A strobing rule steps the same cells differently at odd and even generations.
        let is_repeat = |&(fingerprint, generation): &(u64, u64)| {
            fingerprint == stats.fingerprint && generation != stats.generation && generation % 2 == stats.generation % 2
        };
        self.is_found |= self.seen.iter().any(is_repeat);
        self.seen.truncate(REMEMBERED - 1);
        self.seen.push_front((stats.fingerprint, stats.generation));
    }
}
