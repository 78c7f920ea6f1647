//! The part of lifescope that needs no window and no GPU: rules, cells, file formats, the CPU engines and the census.
//!
//! ```
//! let bi_block = lifescope_core::Pattern::from_bytes("x = 5, y = 2\n2ob2o$2ob2o!")?;
//! let census = lifescope_core::census(&bi_block)?;
//! assert_eq!(census.objects()[0].name(), Some("block"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The items that are documented here keep working in every later release. The hidden ones serve the `lifescope`
//! package, and may change. To run a pattern, use that package: its `Universe` adds the GPU engine.

// The module map. Each module uses only those in the groups above it.

/// Saving that never leaves half a file.
#[doc(hidden)]
pub mod atomic_file;
/// Where the user's files are kept, and Golly's.
#[doc(hidden)]
pub mod folders;
/// Watching and cancelling long work.
#[doc(hidden)]
pub mod progress;
/// Making text from files safe to show.
#[doc(hidden)]
pub mod text;
/// The owner of all threads.
#[doc(hidden)]
pub mod threads;

/// Rules, topologies, coordinates, cells, and the naive reference step.
#[doc(hidden)]
pub mod life;

/// The mapping between cells and pixels.
#[doc(hidden)]
pub mod camera;
/// When each place of a universe last changed.
#[doc(hidden)]
pub mod changes;
/// What every engine does.
#[doc(hidden)]
pub mod engine;
/// Reading and writing pattern files.
#[doc(hidden)]
pub mod formats;
/// Which tiles of a grid exist, and which touch.
#[doc(hidden)]
pub mod tiles;

/// The native engine, on tiles.
#[doc(hidden)]
pub mod cpu;
/// The engine for long jumps.
#[doc(hidden)]
pub mod hashlife;
/// The built-in patterns.
#[doc(hidden)]
pub mod library;

/// The objects in a universe, and the copies of a pattern.
#[doc(hidden)]
pub mod census;

/// What a pattern is, from a still life to a rake.
#[doc(hidden)]
pub mod identify;

/// One face over the engines, and the choice between them.
#[doc(hidden)]
pub mod universe;

/// Counting what millions of small soups leave.
#[doc(hidden)]
pub mod search;

/// What becomes of one soup under each of many rules.
#[doc(hidden)]
pub mod survey;

/// The places where most is going on.
#[doc(hidden)]
pub mod busy;
/// Finding a spaceship, and moving a camera along with it.
#[doc(hidden)]
pub mod follow;

/// LifeViewer's scripts: notes, tours and pastes.
#[doc(hidden)]
pub mod tour;

/// A universe with its history, selection and view, which takes requests.
#[doc(hidden)]
pub mod session;

/// Where a stamp must go to do what is wanted.
#[doc(hidden)]
pub mod fit;

#[doc(inline)]
pub use census::{Census, ObjectCount, census};
#[doc(inline)]
pub use engine::EngineKind as Engine;
#[doc(inline)]
pub use formats::{ReadError, WriteError};
#[doc(inline)]
pub use life::{EngineError, Pattern, Point, Rect, Rule, RuleError};
/// Populations can pass 64 bits.
pub use num_bigint::BigUint;
