//! What belongs to the app, and not to one universe.

use std::path::PathBuf;
use std::sync::Arc;

use super::editing::{Outline, Phase, Stamp};
use super::follow::Found;
use super::history::{Id, UnsavedWork, Version};
use super::library_index::{Listings, Thumbnail};
use super::notices::Notices;
use super::source::{Item, Opening, Playlist};
use super::store::{Orphan, Store};
use super::tab::Marks;
use super::tab::findings::Counted;
use super::tasks::{Kind, Tasks};
use crate::formats::{Loaded, ReadOptions};
use crate::life::{About, Finder, Pattern, Rect, Rule};

pub struct Shared {
    pub tasks: Tasks<Outcome>,
    pub store: Store,
    pub notices: Notices,
    pub finder: Finder,
}

impl Shared {
    pub fn read_options(&self) -> ReadOptions {
        ReadOptions { finder: self.finder.clone(), ..ReadOptions::default() }
    }
}

/// What a task comes back with.
pub enum Outcome {
    /// The first of the files that were chosen or dropped, and all of them if they make a list.
    Listed(Opening, Option<Playlist>),
    Loaded(Opening, Box<Loaded>),
    /// The archive holds these entries.
    NeedsEntry(Opening, Vec<String>),
    /// A rule that was dropped or pasted, and what has become of it.
    RuleInstalled(Rule, String),
    RuleFound(Rule),
    Picked(u8),
    /// With what is wrong with any other autosaves.
    FoundOrphans(Vec<Orphan>, Vec<String>),
    Recovered(Box<(UnsavedWork, Orphan)>),
    /// A pattern file, its warnings, and the version and description that it holds if that is the whole universe.
    Saved(PathBuf, Vec<String>, Option<(Version, About)>),
    Exported(PathBuf),
    Copied(String, Kind),
    Identified(String),
    Counted(Arc<Counted>),
    /// In this timeline.
    Marked(Id, Box<Marks>),
    SymmetricSoup(Box<Pattern>),
    /// With any warnings, and whether its rule was named.
    PickedUp(Option<Box<Stamp>>, Vec<String>, bool),
    /// The cells of a selection that floats.
    Lifted(Rect, Option<Box<Stamp>>),
    /// What a stamp or a floating selection has become.
    Advanced(Phase, Box<Outline>),
    Previewed(Option<Box<Outline>>),
    /// A selection, and the bounds of its cells.
    Shrunk(Rect, Option<Rect>),
    Period(u64),
    TabClosed,
    /// In this timeline.
    Spaceship(Option<Id>, Option<Found>),
    /// With the scan's number.
    Scanned(u64, Listings),
    Thumbnail(Item, Thumbnail),
}
