//! The time that a simulation goes by. A test can put it forward, instead of waiting.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// Clones tell the same time.
#[derive(Clone, Default)]
pub struct Clock {
    skipped: Arc<Mutex<Duration>>,
}

impl Clock {
    pub fn now(&self) -> Instant {
        Instant::now() + *self.skipped.lock()
    }

    #[cfg(test)]
    pub fn skip(&self, time: Duration) {
        *self.skipped.lock() += time;
    }
}
