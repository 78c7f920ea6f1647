//! Has any adapter pose as a discrete card, so that what the host does for a card can be measured and tested anywhere.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Steps;

/// The card to pose as.
#[derive(Clone, Copy, Debug)]
pub struct Pretence {
    /// The time from the end of a submission until the host can learn of it.
    pub latency: Duration,
    /// How long one generation keeps the card busy.
    pub generation_time: Duration,
    /// Passes, pictures and frames are recorded, but never run. The cells stay as they are.
    pub is_hollow: bool,
}

/// What the host has done with a pretend card so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub steps: Steps,
    /// Waits with no pass queued behind the awaited work, in which a card would stand idle.
    pub blocking_waits: u64,
    /// Waits of a host that has run ahead, while the card has passes to go on with.
    pub waits_ahead: u64,
}

pub struct PretendCard {
    pub pretence: Pretence,
    state: Mutex<State>,
}

struct State {
    busy_until: Instant,
    /// When the latest passes are due.
    last_steps: Instant,
    tally: Tally,
}

impl PretendCard {
    pub fn new(pretence: Pretence) -> Self {
        let now = Instant::now();
        Self { pretence, state: Mutex::new(State { busy_until: now, last_steps: now, tally: Tally::default() }) }
    }

    /// Queues a submission, and returns when it is due.
    pub fn accept(&self, steps: Steps) -> Instant {
        let mut state = self.state.lock();
        let work = self.pretence.generation_time.mul_f64(steps.generations as f64);
        state.busy_until = state.busy_until.max(Instant::now()) + work;
        let due = state.busy_until + self.pretence.latency;
        if steps.passes > 0 {
            state.last_steps = due;
        }
        state.tally.steps.passes += steps.passes;
        state.tally.steps.generations += steps.generations;
        due
    }

    /// Waits for the submission that is due then.
    pub fn wait_until(&self, due: Instant) {
        let mut state = self.state.lock();
        if state.last_steps > due {
            state.tally.waits_ahead += 1;
        } else {
            state.tally.blocking_waits += 1;
        }
        drop(state);
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }

    pub fn tally(&self) -> Tally {
        self.state.lock().tally
    }
}
