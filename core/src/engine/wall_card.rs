//! What a survey asks of a graphics card: to step many small tori at once, each under a rule of its own.

use crate::life::{EngineError, RuleData};

/// The cells along a tile.
pub const TILE_SIDE: usize = 128;

/// One bit of each cell of a tile, row by row. Column i is bit i.
pub type TilePlane = [u128; TILE_SIDE];

/// A tile, as a card is given it.
pub struct TileOrder<'a> {
    /// With none, the card only holds the cells that it is given.
    pub data: Option<&'a RuleData>,
    pub states: u16,
}

/// It starts at generation 0 with no cells. A tile's cells are the planes of their states, from the lowest.
pub trait WallCard {
    fn write(&mut self, tile: usize, planes: &[TilePlane]);

    /// Returns once it is done.
    fn step(&mut self, generations: u64) -> Result<(), EngineError>;

    /// The cells of every tile.
    fn read(&mut self) -> Result<Vec<Vec<TilePlane>>, EngineError>;
}
