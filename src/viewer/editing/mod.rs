//! The geometry of edits: strokes, stamps, and turned or moved selections.

mod operation;
mod placement;
mod stamp;
mod stroke;

pub use operation::Operation;
pub use placement::{Placement, composed};
pub use stamp::{Stamp, covering, outline};
pub use stroke::{MAX_BRUSH, brush_at};
