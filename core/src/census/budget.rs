//! Counts the memory that a census holds beside the cells, on all its threads.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::life::EngineError;

pub struct Budget {
    bytes: u64,
    spent: AtomicU64,
}

impl Budget {
    pub fn new(bytes: u64) -> Self {
        Self { bytes, spent: AtomicU64::new(0) }
    }

    /// Nothing is ever given back, since a census is soon over.
    pub fn spend(&self, bytes: usize) -> Result<(), EngineError> {
        let spent = self.spent.fetch_add(bytes as u64, Relaxed) + bytes as u64;
        if spent <= self.bytes {
            return Ok(());
        }
        let budget = bytesize::ByteSize(self.bytes);
        Err(EngineError::TooLarge(format!(
            "the census needs more than its memory budget of {budget}, for so many places that have to be kept; let the \
             pattern settle, count a part of it, or raise the budget with --memory"
        )))
    }

    /// What one thread's memory of shapes may take.
    pub fn for_known_shapes(&self) -> usize {
        (self.bytes / 8 / crate::threads::budget() as u64).min(32 << 20) as usize
    }
}
