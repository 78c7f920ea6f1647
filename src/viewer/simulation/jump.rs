//! What the user has been shown of a jump that is under way.

use std::time::{Duration, Instant};

use lifescope_core::progress::Progress;
use lifescope_core::session::Session;

use super::pacer::STEP_HELD;

/// A jump shows nothing on its way for this long, so that a quick one does not flicker.
const QUIET_JUMP: Duration = Duration::from_millis(250);
pub const QUIET_REPLAY: Duration = Duration::from_millis(1500);

pub struct Jump {
    pub began: Instant,
    pub from: u64,
    pub to: u64,
    /// The window has shown it under way.
    pub is_watched: bool,
    /// The user has been told that a command waits for it.
    pub has_told: bool,
    pub progress: Progress,
}

impl Jump {
    pub fn note_seen(&mut self, target: Option<u64>) {
        self.is_watched |= target == Some(self.to);
    }

    /// When the generations on its way begin to be shown.
    pub fn quiet_until(&self, session: &Session, is_tracing: bool) -> Instant {
        let quiet = if session.is_replaying() { QUIET_REPLAY } else { QUIET_JUMP };
        self.began + if is_tracing { STEP_HELD } else { quiet }
    }
}
