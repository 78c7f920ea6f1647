//! A handle that long work reports to, and that another thread can watch or cancel.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    fraction_bits: AtomicU32,
    cancelled: AtomicBool,
}

impl Progress {
    pub fn report(&self, done: u64, total: u64) {
        let fraction = (done as f64 / total.max(1) as f64).min(1.0) as f32;
        self.0.fraction_bits.store(fraction.to_bits(), Relaxed);
    }

    /// From 0 to 1.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.0.fraction_bits.load(Relaxed))
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }
}
