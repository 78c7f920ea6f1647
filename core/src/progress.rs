//! A handle that long work reports to, and that another thread can watch or cancel.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

/// Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    fraction_bits: Arc<AtomicU32>,
    cancelled: Arc<AtomicBool>,
}

impl Progress {
    /// A handle for one part of the work. It is cancelled with the whole, and what it reports is not shown.
    pub fn part(&self) -> Self {
        Self { cancelled: self.cancelled.clone(), ..Self::default() }
    }

    pub fn report(&self, done: u64, total: u64) {
        let fraction = (done as f64 / total.max(1) as f64).min(1.0) as f32;
        self.fraction_bits.store(fraction.to_bits(), Relaxed);
    }

    /// The share that is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.fraction_bits.load(Relaxed))
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}
