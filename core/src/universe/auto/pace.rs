//! How fast an engine has been going lately.

/// A shorter measurement is mostly noise, and one under `RELIABLE_SECONDS` may be spoilt by one stall.
const LEAST_SECONDS: f64 = 0.001;
const RELIABLE_SECONDS: f64 = 0.015;

#[derive(Clone, Copy, Default)]
struct Tally {
    seconds: f64,
    generations: f64,
}

/// Averages over the latter half or so of its time, since HashLife speeds up as it learns a pattern.
#[derive(Default)]
pub struct Pace {
    total: Tally,
    /// Two earlier totals, the second taken at twice the time of the first or more.
    earlier: Option<[Tally; 2]>,
}

impl Pace {
    pub fn record(&mut self, generations: u64, seconds: f64) {
        self.total.seconds += seconds;
        self.total.generations += generations as f64;
        // The first call may have compiled a kernel, so it is never part of the average.
        let [older, newer] = self.earlier.get_or_insert([self.total; 2]);
        if self.total.seconds >= 2.0 * newer.seconds {
            (*older, *newer) = (*newer, self.total);
        }
    }

    pub fn is_reliable(&self) -> bool {
        self.earlier.is_some_and(|[since, _]| self.total.seconds - since.seconds >= RELIABLE_SECONDS)
    }

    /// Generations a second, counting `in_hand` more as done. `None` until there is enough to go by.
    pub fn rate(&self, in_hand: u64) -> Option<f64> {
        let [since, _] = self.earlier?;
        let seconds = self.total.seconds - since.seconds;
        (seconds >= LEAST_SECONDS).then(|| (self.total.generations - since.generations + in_hand as f64) / seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_first_call_and_a_slow_past_are_left_out() {
        let mut pace = Pace::default();
        pace.record(1, 0.5);
        assert_eq!(pace.rate(0), None);
        pace.record(100, 0.25);
        assert_eq!((pace.rate(0), pace.rate(100)), (Some(400.0), Some(800.0)));
        (0..8).for_each(|_| pace.record(1000, 0.25));
        assert_eq!(pace.rate(0), Some(4000.0));
    }
}
