//! Why an engine cannot load, change or advance a universe.

use bytesize::ByteSize;

/// Why a universe cannot be loaded, changed or advanced.
///
/// After any of these but [`DeviceLost`](Self::DeviceLost), the universe is intact at an exact generation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// The universe needs more memory than the engine may hold.
    #[error("the universe needs more than its memory budget of {}; raise it with --memory", ByteSize(*budget))]
    #[non_exhaustive]
    MemoryBudget {
        /// The budget, in bytes.
        budget: u64,
    },
    /// The request is beyond what the adapter or the engine can hold. The text says what would fit.
    #[error("{0}")]
    TooLarge(String),
    /// A live cell would pass ±2^62.
    #[error("the pattern has reached the coordinate limit of ±2^62")]
    CoordinateLimit,
    /// The run would pass generation 2^63.
    #[error("a universe cannot run past generation 2^63")]
    GenerationLimit,
    /// The chosen engine does not run this rule or grid. The text says which.
    #[error("{0}")]
    Unsupported(String),
    /// There is no usable graphics adapter. The text says what to install or choose.
    #[error("{0}")]
    NoAdapter(String),
    /// The graphics driver refused a request.
    #[error("the graphics driver failed: {0}")]
    Driver(String),
    /// The graphics device is gone, and with it the cells that it held.
    #[error("the graphics device was lost: {0}")]
    DeviceLost(String),
    /// A cell is outside the grid, or has a state that the rule lacks. The text says which.
    #[error("{0}")]
    InvalidCell(String),
    /// The caller asked the work to stop.
    #[error("cancelled")]
    Cancelled,
}

impl EngineError {
    /// Makes [`MemoryBudget`](Self::MemoryBudget) for the GPU engine, which is in another package.
    #[doc(hidden)]
    pub fn over_budget(budget: u64) -> Self {
        Self::MemoryBudget { budget }
    }
}
