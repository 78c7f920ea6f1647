//! When to stop and report. A report paints, and makes the window draw a frame, so it takes time from the engine.

use std::time::{Duration, Instant};

/// A little under a frame at 60 Hz, so that a step that is a little late is still shown.
const FRAME: Duration = Duration::from_millis(12);
/// Input is answered at up to about 120 Hz.
const PROMPT: Duration = Duration::from_millis(8);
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
}

impl Schedule {
    pub fn new(now: Instant) -> Self {
        Self { need: Need::None, began: now, cost: Duration::ZERO, frame_cost: Duration::ZERO }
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
            Need::Answer if busy => PROMPT.max(self.cost * 2),
            Need::Answer => PROMPT,
            Need::Progress if hidden => HIDDEN_WAIT,
            Need::Progress if busy => {
                FRAME.max(self.cost + ((self.cost + self.frame_cost) * ENGINE_SHARE).min(LONGEST_WAIT))
            }
            Need::Progress => FRAME,
        };
        Some(self.began + wait)
    }

    pub fn reported(&mut self, began: Instant, cost: Duration) {
        // One slow report, as when a shader is compiled, must not hold the next ones back.
        let cost = cost.min(self.cost * 3 + FRAME * 4);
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
        assert_eq!(schedule.due(false, false), Some(now + FRAME));
    }

    #[test]
    fn input_is_answered_promptly_and_nothing_is_reported_without_cause() {
        let (now, schedule) = after_slow_reports(Need::Answer);
        assert!(schedule.due(true, false).unwrap() <= now + Duration::from_millis(80));
        assert_eq!(after_slow_reports(Need::None).1.due(false, false), None);
    }
}
