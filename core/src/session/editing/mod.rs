//! What can be done to a universe's cells and rule, and the geometry of it.

mod flood_fill;
mod operation;
mod stamping;
mod stroke;
mod wrapping;

pub use operation::Operation;
pub use stamping::{StampMode, Stamping, advanced, stamp_generation};
pub use stroke::{Figure, MAX_BRUSH, brush_at};
