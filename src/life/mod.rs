//! What a universe is made of: rules, topologies, coordinates and cells, and the naive step that defines them.

mod engine_error;
mod geometry;

pub use engine_error::EngineError;
pub use geometry::{COORDINATE_LIMIT, GENERATION_LIMIT, Point, Rect};
