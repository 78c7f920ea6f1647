//! Conway's Game of Life and its relatives, on the GPU: the library behind the `lifescope` program.
//!
//! Load a [`Pattern`], run it in a [`Universe`], and take a snapshot to inspect or save.
//!
//! ```
//! use lifescope::{Options, Pattern, Universe};
//!
//! let r_pentomino = Pattern::from_bytes("x = 3, y = 3\nb2o$2o$bo!")?;
//! let mut universe = Universe::new(&r_pentomino, &Options::default())?;
//! universe.advance(1103)?;
//! assert_eq!(universe.snapshot()?.population(), 116_u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The items here keep working in every later release. Everything else is private.

#![warn(missing_docs)]

// The module map. Each module uses only those above it; the blank lines keep them in this order.

/// Saving that never leaves half a file.
mod atomic_file;
/// The number of threads.
mod cores;
/// Where the user's files are kept, and Golly's.
mod folders;
/// Watching and cancelling long work.
mod progress;
/// Making text from files safe to show.
mod text;

/// Rules, topologies, coordinates, cells, and the naive reference step.
mod life;

/// Reading and writing pattern files.
mod formats;

/// What every engine does.
mod engine;
/// Which tiles of a grid exist, and which touch.
mod tiles;

/// The native engine, on tiles.
mod cpu;
/// The engine for long jumps.
mod hashlife;
/// The built-in patterns.
mod library;

/// The objects in a universe, and the copies of a pattern.
mod census;

/// Still life, oscillator or spaceship.
mod identify;

/// The mapping between cells and pixels.
mod camera;
/// Colours.
mod theme;

/// The GPU engine, and drawing.
mod gpu;

/// One face over the engines, and the choice between them.
mod universe;

/// PNG and GIF.
mod export;

/// All that the window does, with no window: actions, the simulation thread, history and storage.
mod viewer;

/// The egui controls and the command table.
mod ui;

/// winit, the surface, drops, dialogs and the clipboard.
mod window;

/// The standard workloads.
mod bench;

/// The subcommands.
mod cli;

pub use census::{Census, ObjectCount, census};
#[doc(hidden)]
pub use cli::main as command_line;
pub use engine::EngineKind as Engine;
pub use formats::{ReadError, WriteError};
pub use life::{EngineError, Pattern, Point, Rect, Rule, RuleError};
/// Populations can pass 64 bits.
pub use num_bigint::BigUint;
pub use universe::{Options, Universe};
