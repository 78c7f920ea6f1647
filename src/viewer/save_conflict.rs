//! A save to a universe's own file that would lose what the file holds, and so waits on the user's word.

use lifescope_core::session::requests::Reading;

use super::write_order::Ticket;

/// What the user is told.
#[derive(Clone, Debug, PartialEq)]
pub struct SaveDoubts {
    /// The file's name, safe to print.
    pub name: String,
    pub has_changed_on_disk: bool,
    pub file_generation: u64,
    /// The generation that is being saved.
    pub generation: u64,
    /// Whether history still reaches the file's generation.
    pub can_save_start: bool,
}

pub struct SaveConflict {
    pub doubts: SaveDoubts,
    /// What was to be saved. The universe may have run on since.
    pub reading: Reading,
    pub ticket: Ticket,
}
