//! What every kernel is given: a generation to read, and the tiles to step.

use std::ops::Range;

use super::tiles::{Changes, Inside, Plane};

/// The part of a tile that is awake.
#[derive(Clone)]
pub struct Job {
    /// The slots of the nine tiles, row by row.
    pub around: [u32; 9],
    pub bands: Range<u8>,
    pub inside: Inside,
    /// What differs from two generations before, if that was asked for.
    pub changes: Changes,
    /// The cells that were looked up in a tree.
    pub lookups: u16,
}

/// One generation.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub from: &'a [Plane],
    /// The generation of `from`, which gives the phase of the rule.
    pub generation: u64,
    pub finds_changes: bool,
    /// One of the last two generations was edited, so no cell of an awake band is sure to repeat.
    pub follows_edit: bool,
}

impl Job {
    /// The slot of the tile itself.
    pub fn slot(&self) -> u32 {
        self.around[4]
    }
}
