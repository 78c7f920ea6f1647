//! How a GPU engine is plugged in, so that this package need know no graphics library.

use std::any::Any;
use std::sync::Arc;

use super::Engine;
use crate::life::{EngineError, Rule};

/// A graphics device that is open.
pub trait GpuDevice: Any + Send + Sync {
    /// An engine with no cells, which may hold `budget` bytes.
    fn new_engine(self: Arc<Self>, rule: &Rule, budget: u64) -> Result<Box<dyn Engine>, EngineError>;

    /// Whether it only emulates a card, on the processor's cores.
    fn is_software(&self) -> bool;

    /// The memory budget of its engine, when the user gives none.
    fn default_memory(&self) -> u64;

    /// A lost device stays lost; any other fault is reported once.
    fn health(&self) -> Result<(), EngineError>;

    /// What the user has yet to be told, such as why a better adapter was passed over.
    fn take_warnings(&self) -> Vec<String>;
}

/// Opens a device when one is first needed, which can take a second.
pub trait GpuOpener: Send + Sync {
    fn open(&self) -> Result<Arc<dyn GpuDevice>, EngineError>;

    /// Whether the user asked for an adapter or a backend by name.
    fn is_named(&self) -> bool;
}
