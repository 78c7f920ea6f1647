//! The geometry of edits: strokes, stamps, and turned or moved selections.

mod operation;
mod stamp;
mod stroke;
mod wrapping;

pub use operation::{Operation, StampMode};
pub use stamp::{Ghost, Stamp};
pub use stroke::{MAX_BRUSH, brush_at};
