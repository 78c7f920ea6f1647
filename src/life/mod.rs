//! What a universe is made of: rules, topologies, coordinates and cells, and the naive step that defines them.

mod cells;
mod edit;
mod engine_error;
mod geometry;
mod samples;

pub use cells::{Block, Cells, CellsBuilder, MacroNode, Run, Symmetry, tree};
pub use edit::Edit;
pub use engine_error::EngineError;
pub use geometry::{COORDINATE_LIMIT, GENERATION_LIMIT, Point, Rect};
pub use samples::{Region, Sampler, Samples};
