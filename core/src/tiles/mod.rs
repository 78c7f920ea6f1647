//! A grid cut into square tiles: which exist, which touch, and which must be added. It holds no cells.

mod patches;
mod seams;
mod slots;
mod tiling;

pub use self::patches::Stretch;
pub use self::slots::{EMPTY_SLOT, Slots};
pub use self::tiling::{Edges, TileId, Tiling};
