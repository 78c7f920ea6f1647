//! The geometry of edits: strokes, stamps, and turned or moved selections.

mod flood_fill;
mod operation;
mod stamp;
mod stroke;
mod wrapping;

pub use operation::{Operation, StampMode};
pub use stamp::{Ghost, Outline, Phase, Stamp, advanced};
pub use stroke::{Figure, MAX_BRUSH, brush_at};
