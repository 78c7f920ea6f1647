//! When the next generations are due, and how fast they have really been coming.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::viewer::speed::Speed;

/// The generations within an exact step are shown only if it takes this long.
pub const STEP_HELD: Duration = Duration::from_secs(8);
/// The same, while the user waits for an answer.
pub const ANSWER_HELD: Duration = Duration::from_millis(400);

/// Lost time up to this is made up, as after a slow picture. More would end in a visible rush.
const MOST_LAG: Duration = Duration::from_millis(250);
const RATE_WINDOW: Duration = Duration::from_millis(1500);

pub struct Pacer {
    speed: Speed,
    due: Instant,
    /// What is left of the step under way.
    owed: u64,
    began: Instant,
}

impl Pacer {
    pub fn new(speed: Speed, now: Instant) -> Self {
        Self { speed, due: now, owed: 0, began: now }
    }

    pub fn speed(&self) -> Speed {
        self.speed
    }

    /// When there is next work to do.
    pub fn due(&self, now: Instant) -> Instant {
        if self.owed > 0 { now } else { self.due }
    }

    /// The generations to work on now.
    pub fn owed(&mut self, now: Instant, stride: u64, is_on_card: bool) -> u64 {
        if self.owed == 0 && self.due <= now {
            let (count, interval) = self.speed.step(stride);
            let factor = if is_on_card { self.speed.factor_on_a_card() } else { 1 };
            (self.owed, self.began) = (count * factor, now);
            self.due = self.due.max(now.checked_sub(MOST_LAG).unwrap_or(now)) + interval;
        }
        self.owed
    }

    /// What is left of an exact step that is under way, and when it began.
    pub fn unfinished(&self) -> Option<(u64, Instant)> {
        self.speed.exact_step().filter(|&step| (1..step).contains(&self.owed)).map(|_| (self.owed, self.began))
    }

    pub fn paid(&mut self, generations: u64) {
        self.owed = self.owed.saturating_sub(generations);
    }
}

/// The generations of recent reports.
#[derive(Default)]
pub struct Speedometer(VecDeque<(Instant, u64)>);

impl Speedometer {
    pub fn note(&mut self, now: Instant, generation: u64) {
        match self.0.front().zip(self.0.back()) {
            Some((_, &(_, last))) if last == generation => return,
            Some((&(_, first), &(_, last))) if first != last && (first < last) != (last < generation) => self.0.clear(),
            _ => {}
        }
        self.0.push_back((now, generation));
        while self.0.len() > 2 && self.0.get(1).is_some_and(|&(time, _)| now - time > RATE_WINDOW) {
            self.0.pop_front();
        }
    }

    fn span(&self) -> Option<(Duration, u64)> {
        let (first, last) = (self.0.front()?, self.0.back()?);
        (last.0 > first.0).then(|| (last.0 - first.0, last.1.abs_diff(first.1)))
    }

    /// Generations a second.
    pub fn rate(&self) -> f64 {
        self.span().map_or(0.0, |(time, generations)| generations as f64 / time.as_secs_f64())
    }

    /// Generations a report, if more than one.
    pub fn skipping(&self) -> Option<u64> {
        let (reports, (_, generations)) = (self.0.len().saturating_sub(1) as u64, self.span()?);
        Some((generations + reports / 2) / reports).filter(|&gap| gap > 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The generations done in ten seconds of pretend time, when the thread looks up only every `look` milliseconds.
    fn done_in_ten_seconds(speed: Speed, look: usize) -> u64 {
        let start = Instant::now();
        let (mut pacer, mut done) = (Pacer::new(speed, start), 0);
        for now in (0..10_000).step_by(look).map(|time| start + Duration::from_millis(time)) {
            while pacer.due(now) <= now {
                let owed = pacer.owed(now, 6, false);
                pacer.paid(owed);
                done += owed;
            }
        }
        done
    }

    #[test]
    fn the_rate_holds_through_slow_pictures_but_a_stall_is_not_made_up() {
        assert_eq!(done_in_ten_seconds(Speed::nearest(1.0), 1), 10);
        assert_eq!(done_in_ten_seconds(Speed::nearest(60.0), 1), 600);
        assert!((9500..9600).contains(&done_in_ten_seconds(Speed::nearest(960.0), 80)));
        assert!(done_in_ten_seconds(Speed::nearest(60.0), 5000) < 20);
    }

    #[test]
    fn skipped_generations_are_noticed() {
        for (gap, skipping) in [(1, None), (8, Some(8))] {
            let (start, mut meter) = (Instant::now(), Speedometer::default());
            (0..100).for_each(|frame| meter.note(start + Duration::from_millis(frame * 20), frame * gap));
            assert_eq!((meter.rate().round(), meter.skipping()), (50.0 * gap as f64, skipping));
        }
    }
}
