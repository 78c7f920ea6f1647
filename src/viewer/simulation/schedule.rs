//! When to stop and report. A report paints, and makes the window draw a frame, so it takes time from the engine.

use std::time::{Duration, Instant};

/// Until the window has said otherwise.
const USUAL_PERIOD: Duration = Duration::from_micros(16_667);
/// An engine with work to do gets this many times as long as a report costs.
const ENGINE_SHARE: u32 = 3;
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// With nothing to paint, only the title needs reports.
const HIDDEN_WAIT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    None,
    /// The universe has moved on.
    Progress,
    /// The user has done something, and is waiting to see it.
    Answer,
}

pub struct Schedule {
    pub need: Need,
    began: Instant,
    /// What recent reports have cost.
    cost: Duration,
    /// What a frame costs the window, if the engine shares its processors.
    pub frame_cost: Duration,
    /// The time between the monitor's frames.
    pub period: Duration,
}

impl Schedule {
    pub fn new(now: Instant) -> Self {
        Self { need: Need::None, began: now, cost: Duration::ZERO, frame_cost: Duration::ZERO, period: USUAL_PERIOD }
    }

    pub fn ask(&mut self, need: Need) {
        self.need = self.need.max(need);
    }

    pub fn cost(&self) -> Duration {
        self.cost
    }

    /// `busy` says that the engine has work waiting.
    pub fn due(&self, busy: bool, hidden: bool) -> Option<Instant> {
        let wait = match self.need {
            Need::None => return None,
            Need::Answer if busy => (self.period / 2).max(self.cost * 2),
            Need::Answer => self.period / 2,
            Need::Progress if hidden => HIDDEN_WAIT,
            Need::Progress if busy => self.busy_wait(),
            Need::Progress => self.frame(),
        };
        Some(self.began + wait)
    }

    /// A little under the period, so that a step that is a little late is still shown.
    fn frame(&self) -> Duration {
        self.period * 3 / 4
    }

    /// Half a frame is enough, since a card has up to half a frame of work queued that the report waits for.
    fn busy_wait(&self) -> Duration {
        (self.period / 2).max(self.cost + ((self.cost + self.frame_cost) * ENGINE_SHARE).min(LONGEST_WAIT))
    }

    /// How long the engine may work without making the next picture late.
    pub fn slice(&self, now: Instant) -> Duration {
        (self.began + self.busy_wait()).saturating_duration_since(now).max(self.period / 8)
    }

    pub fn reported(&mut self, began: Instant, cost: Duration) {
        // One slow report, as when a shader is compiled, must not hold the next ones back.
        let cost = cost.min(self.cost * 3 + USUAL_PERIOD * 3);
        (self.need, self.began, self.cost) = (Need::None, began, (self.cost + cost) / 2);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_slow_reports(need: Need) -> (Instant, Schedule) {
        let now = Instant::now();
        let mut schedule = Schedule::new(now);
        schedule.frame_cost = Duration::from_millis(30);
        (0..20).for_each(|_| schedule.reported(now, Duration::from_millis(40)));
        schedule.ask(need);
        (now, schedule)
    }

    #[test]
    fn a_busy_engine_keeps_seven_tenths_of_the_time() {
        let (now, schedule) = after_slow_reports(Need::Progress);
        let period = schedule.due(true, false).unwrap() - now;
        assert!(Duration::from_millis(40 + 30).div_duration_f64(period) < 0.3);
        assert_eq!(schedule.due(false, false), Some(now + schedule.frame()));
    }

    #[test]
    fn a_fast_card_that_runs_flat_out_has_a_picture_for_every_frame() {
        for hertz in [60, 144] {
            let (start, cost) = (Instant::now(), Duration::from_micros(800));
            let mut schedule = Schedule { period: Duration::from_secs(1) / hertz, ..Schedule::new(start) };
            let (mut now, mut pictures, submission) = (start, 0, schedule.period / 4);
            while now < start + Duration::from_secs(1) {
                now += submission * schedule.slice(now).div_duration_f64(submission).ceil() as u32;
                schedule.ask(Need::Progress);
                if schedule.due(true, false).is_some_and(|due| due <= now) {
                    // One more submission is in the queue.
                    schedule.reported(now + submission, cost);
                    (now, pictures) = (now + submission + cost, pictures + 1);
                }
            }
            assert!(pictures * 10 >= hertz * 9, "{pictures} pictures at {hertz} Hz");
        }
    }

    #[test]
    fn input_is_answered_promptly_and_nothing_is_reported_without_cause() {
        let (now, schedule) = after_slow_reports(Need::Answer);
        assert!(schedule.due(true, false).unwrap() <= now + Duration::from_millis(80));
        assert_eq!(after_slow_reports(Need::None).1.due(false, false), None);
    }
}
