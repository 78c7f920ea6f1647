//! The geometry of edits: strokes, stamps, and turned or moved selections.

mod operation;
mod placement;
mod stamp;
mod stroke;

pub use operation::{Operation, StampMode};
pub use placement::{Placement, Turn, composed};
pub use stamp::{Ghost, Stamp};
pub use stroke::{MAX_BRUSH, brush_at};
