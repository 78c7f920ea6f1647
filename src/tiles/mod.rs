//! A grid cut into square tiles: which exist, which touch, and which must be added. It holds no cells.

mod lattice;
mod patches;
mod seams;
mod slots;

pub use self::lattice::{Edges, Lattice, TileId};
pub use self::patches::Stretch;
pub use self::slots::{EMPTY_SLOT, Slots};
