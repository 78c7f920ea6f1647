//! Conway's Game of Life and its relatives, on the GPU.

mod atomic_file;

mod bench;
mod cli;

mod formats;

mod life;

mod progress;

mod text;

mod view;

mod export;
mod gpu;
mod hashlife;
mod identify;
mod library;
mod universe;
mod viewer;

mod ui;
mod window;

pub use life::{EngineError, Pattern, Point, Rect, Rule, RuleError};
pub use universe::{Engine, Options, Universe};

#[doc(hidden)]
pub use cli::main as command_line;
pub use formats::{ReadError, WriteError};
pub use num_bigint::BigUint;
