//! What a universe may use.

use std::sync::Arc;

use crate::engine::{DEFAULT_CPU_MEMORY, EngineKind, GpuDevice, GpuOpener};
use crate::life::EngineError;

/// How a [`Universe`](super::Universe) is run. By default it has no GPU.
#[derive(Clone, Default)]
pub struct Options {
    pub engine: EngineKind,
    /// The most bytes that the engines may hold.
    pub memory: Option<u64>,
    /// The part of the memory that other universes hold.
    pub reserved: u64,
    /// The device, once it is open.
    pub gpu: Option<Arc<dyn GpuDevice>>,
    /// Opens the device when it is first needed, unless one is given.
    pub gpu_opener: Option<Arc<dyn GpuOpener>>,
}

impl Options {
    #[must_use]
    pub fn with_engine(self, engine: EngineKind) -> Self {
        Self { engine, ..self }
    }

    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    pub fn open_gpu(&mut self) -> Result<Arc<dyn GpuDevice>, EngineError> {
        let gpu = match (&self.gpu, &self.gpu_opener) {
            (Some(gpu), _) => gpu.clone(),
            (None, Some(opener)) => opener.open()?,
            (None, None) => return Err(EngineError::NoAdapter("this universe was made without a GPU".into())),
        };
        Ok(self.gpu.insert(gpu).clone())
    }

    /// The bytes that a census may hold.
    pub fn census_memory(&self) -> u64 {
        self.memory.unwrap_or(DEFAULT_CPU_MEMORY)
    }

    pub(super) fn budget(&self, engine: EngineKind) -> u64 {
        let default = match &self.gpu {
            Some(gpu) if engine == EngineKind::Gpu => gpu.default_memory(),
            _ => DEFAULT_CPU_MEMORY,
        };
        self.memory.unwrap_or(default).saturating_sub(self.reserved)
    }
}
