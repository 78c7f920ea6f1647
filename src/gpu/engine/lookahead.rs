//! How many rings of empty tiles to keep around the cells, so that a fast card never waits for a count to come back.

use std::time::{Duration, Instant};

use super::atlas::TILE;

/// The rings should last this long at the run's speed: several times what a count takes to come back.
const LEAD: Duration = Duration::from_millis(8);

/// They last for 4,094 generations, and a lone object then costs 1,089 tiles.
const MOST_RINGS: u32 = 16;

/// Generations between counts, for each ring. Under half of what it lasts, so that the run goes on while one is read.
const INTERVAL_A_RING: u64 = 112;

/// Rings are given up only after a run has been slow for this long, since a checkpoint or a late frame holds up any run.
const LULL: Duration = Duration::from_millis(500);

pub struct Lookahead {
    /// The rings that the run's speed calls for.
    wanted: u32,
    /// The rings that there are, and the generation of the count that they were laid out for.
    rings: u32,
    laid_at: u64,
    /// The generation and the time from which the speed is being measured.
    mark: (u64, Instant),
    /// When the run was last fast enough to need a good part of the rings.
    needed_at: Instant,
}

impl Lookahead {
    pub fn new(generation: u64) -> Self {
        Self { wanted: 1, rings: 1, laid_at: generation, mark: (generation, Instant::now()), needed_at: Instant::now() }
    }

    /// Doubles or halves the rings that are wanted, by the speed at which the run has come to this generation.
    pub fn rings_wanted(&mut self, generation: u64, now: Instant) -> u32 {
        let elapsed = now - self.mark.1;
        if elapsed >= LEAD / 2 {
            let needed = (generation - self.mark.0) as f64 * LEAD.div_duration_f64(elapsed) / TILE as f64;
            if needed > f64::from(self.wanted) {
                self.wanted = (self.wanted * 2).min(MOST_RINGS);
            }
            if needed >= f64::from(self.wanted) / 4.0 {
                self.needed_at = now;
            } else if now - self.needed_at > LULL {
                self.wanted = (self.wanted / 2).max(1);
            }
            self.mark = (generation, now);
        }
        self.wanted
    }

    /// Wants so many rings, whatever the speed.
    #[cfg(test)]
    pub fn hold_at(&mut self, rings: u32) {
        (self.wanted, self.mark.1) = (rings, Instant::now() + Duration::from_secs(3600));
    }

    /// Notes the rings that have been laid around the cells of a generation.
    pub fn laid(&mut self, rings: u32, generation: u64) {
        (self.rings, self.laid_at) = (rings, generation);
    }

    pub fn has_outer_rings(&self) -> bool {
        self.rings > 1
    }

    /// Whether a count of this generation is new enough to lay the rings out again.
    pub fn is_outdated_by(&self, generation: u64) -> bool {
        generation >= self.laid_at.saturating_add(self.count_interval() / 2)
    }

    pub fn count_interval(&self) -> u64 {
        u64::from(self.rings) * INTERVAL_A_RING
    }

    /// Generations that took no time say nothing of the speed.
    pub fn skip(&mut self, generations: u64) {
        self.mark.0 += generations;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rings_follow_the_speed_up_and_down() {
        let mut lookahead = Lookahead::new(0);
        let (mut generation, mut now) = lookahead.mark;
        let mut after_running_at = |generations_a_second: u64| {
            for _ in 0..100 {
                (generation, now) = (generation + generations_a_second / 100, now + Duration::from_millis(10));
                lookahead.rings_wanted(generation, now);
            }
            lookahead.wanted
        };
        assert_eq!([20_000, 100_000, 600_000, 300_000, 1000].map(&mut after_running_at), [1, 4, 16, 16, 1]);
    }
}
