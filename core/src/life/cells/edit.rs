//! The changes that can be made to a universe's cells.

use super::Cells;
use crate::life::Rect;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Empties the inside of the rectangle.
    Clear(Rect),
    /// Empties the outside of the rectangle.
    Crop(Rect),
    /// These cells replace what is under them.
    Over(Cells),
    /// Empties what is under these cells.
    Erase(Cells),
    /// These cells empty an occupied cell and fill an empty one.
    Xor(Cells),
}

impl Edit {
    /// A rectangle outside which nothing changes, or `None` if nothing changes at all.
    pub fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Clear(area) => area.intersection(&Rect::EVERYWHERE),
            Self::Crop(_) => Some(Rect::EVERYWHERE),
            Self::Over(cells) | Self::Erase(cells) | Self::Xor(cells) => cells.bounds(),
        }
    }

    /// The memory held.
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Clear(_) | Self::Crop(_) => 0,
            Self::Over(cells) | Self::Erase(cells) | Self::Xor(cells) => cells.bytes(),
        }
    }
}
