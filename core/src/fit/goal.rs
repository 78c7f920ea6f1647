//! What a stamp can be asked to do.

use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// It survives, and the spaceships that hit it do not.
    #[default]
    Eats,
    /// It survives, and spaceships leave it on another course.
    Turns,
    /// Nothing is left of it, or of what it hits.
    Vanishes,
    /// What is left has settled, and holds the object of this name or apgcode.
    Leaves(String),
}

impl Goal {
    pub(super) fn needs_survival(&self) -> bool {
        matches!(self, Self::Eats | Self::Turns)
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Eats => write!(out, "Eat the stream"),
            Self::Turns => write!(out, "Turn the stream"),
            Self::Vanishes => write!(out, "Leave nothing"),
            Self::Leaves(object) => write!(out, "Leave: {object}"),
        }
    }
}
