//! When to open a new device after one is lost, and when to give up.

use std::sync::Weak;
use std::time::{Duration, Instant};

use crate::gpu::{AdapterChoice, Gpu};

/// How long other threads get to let go of the old device. Direct3D 12 opens no new one until they have.
const RELEASE_WAIT: Duration = Duration::from_secs(2);
/// A driver takes seconds to restart, and meanwhile only a slower adapter may be on offer.
const SAME_ADAPTER: Duration = Duration::from_secs(8);
const GIVE_UP: Duration = Duration::from_secs(30);
const BETWEEN_TRIES: Duration = Duration::from_millis(500);

pub struct Recovery {
    old: Weak<Gpu>,
    name: String,
    lost_at: Instant,
    next_try: Instant,
}

impl Recovery {
    pub fn new(old: Weak<Gpu>, name: String, now: Instant) -> Self {
        Self { old, name, lost_at: now, next_try: now }
    }

    /// The adapter to try, if it is time to.
    pub fn attempt(&mut self, chosen: &AdapterChoice, now: Instant) -> Option<AdapterChoice> {
        let waited = now - self.lost_at;
        if now < self.next_try || (self.old.strong_count() > 0 && waited < RELEASE_WAIT) {
            return None;
        }
        self.next_try = now + BETWEEN_TRIES;
        let same = (waited < SAME_ADAPTER).then(|| self.name.clone());
        Some(AdapterChoice { adapter: chosen.adapter.clone().or(same), ..chosen.clone() })
    }

    pub fn is_hopeless(&self, now: Instant) -> bool {
        now - self.lost_at > GIVE_UP
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn it_waits_for_the_old_device_then_tries_the_same_adapter_then_any() {
        let (start, any) = (Instant::now(), AdapterChoice::default());
        let at = |milliseconds| start + Duration::from_millis(milliseconds);
        let mut held = Recovery::new(Arc::downgrade(&Gpu::for_tests()), "card".into(), start);
        let tries = [0, 1900, 2100, 2200, 9000].map(|time| held.attempt(&any, at(time)).map(|choice| choice.adapter));
        assert_eq!(tries, [None, None, Some(Some("card".into())), None, Some(None)]);
        assert!(!held.is_hopeless(at(9000)) && held.is_hopeless(at(31_000)));
        assert!(Recovery::new(Weak::new(), "card".into(), start).attempt(&any, start).is_some());
    }
}
