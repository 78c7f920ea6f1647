//! What a universe may use.

use std::sync::Arc;

use crate::engine::EngineKind;
use crate::gpu::{AdapterChoice, Gpu};
use crate::life::EngineError;

/// The budget of the processor's engines when none is given.
const DEFAULT_CPU_MEMORY: u64 = 2 << 30;

/// How a [`Universe`](super::Universe) is run.
#[derive(Clone, Default)]
pub struct Options {
    pub(crate) engine: EngineKind,
    pub(crate) memory: Option<u64>,
    /// The part of the memory that other universes hold.
    pub(crate) reserved: u64,
    pub(crate) adapter: AdapterChoice,
    /// Opened when first needed, if it is not given.
    pub(crate) gpu: Option<Arc<Gpu>>,
}

impl Options {
    /// Runs on this engine, and is never swapped for another unless it is [`EngineKind::Auto`].
    #[must_use]
    pub fn with_engine(self, engine: EngineKind) -> Self {
        Self { engine, ..self }
    }

    /// Lets the engine hold at most this many bytes.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    pub(crate) fn open_gpu(&mut self) -> Result<Arc<Gpu>, EngineError> {
        let gpu = self.gpu.clone().map_or_else(|| Gpu::headless(&self.adapter), Ok)?;
        Ok(self.gpu.insert(gpu).clone())
    }

    pub(super) fn budget(&self, engine: EngineKind) -> u64 {
        let gpu = self.gpu.as_ref().filter(|_| engine == EngineKind::Gpu);
        self.memory
            .unwrap_or_else(|| gpu.map_or(DEFAULT_CPU_MEMORY, |gpu| gpu.default_memory()))
            .saturating_sub(self.reserved)
    }
}
