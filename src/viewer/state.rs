//! The plain data that the viewer shows to the window.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use num_bigint::BigUint;

use super::{Item, Pixel};
use crate::gpu::Picture;
use crate::life::{About, Rect, Rule};
use crate::progress::Progress;
use crate::universe::Engine;
use crate::view::Camera;

/// What the universe was opened from. Its text is as the file had it.
#[derive(Clone, Default)]
pub struct Document {
    /// Never empty, and safe to print.
    pub name: String,
    pub about: About,
    pub path: Option<PathBuf>,
}

/// The simulation's last report. It is exact while paused.
#[derive(Clone, Default)]
pub struct Status {
    pub document: Arc<Document>,
    pub rule: Rule,
    pub generation: u64,
    pub population: BigUint,
    pub bounds: Option<Rect>,
    /// Running, or on the way to a generation.
    pub moving: bool,
    /// Known to repeat with period 1 or 2.
    pub settled: bool,
    /// Generations a second, as achieved; 0 while paused.
    pub rate: f64,
    /// About how many generations pass between pictures, if more than one: oscillators may then look frozen.
    pub skipping: Option<u64>,
    /// The engine at work; `None` until the first universe has loaded.
    pub engine: Option<Engine>,
    /// The user's choice.
    pub pinned: Engine,
    /// What the engine holds.
    pub bytes: u64,
    /// The first generation that history reaches, and the furthest that this run has been.
    pub timeline: [u64; 2],
    /// The generations of the run's edits and rule changes, thinned to a few hundred.
    pub marks: Vec<u64>,
    /// What Undo would take back, such as "drawing".
    pub undo: Option<&'static str>,
    pub redo: Option<&'static str>,
    /// This universe has edits that are not saved.
    pub edited: bool,
}

/// A picture, with the camera to present it under.
#[derive(Clone)]
pub struct Inset {
    pub camera: Camera,
    pub picture: Picture,
}

/// A pattern that floats over the view, in view pixels.
pub struct Ghost {
    pub outline: [Pixel; 4],
    /// The centres of squares that hold cells.
    pub squares: Vec<Pixel>,
    /// At least one pixel.
    pub side: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Info,
    Warning,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    /// A button for `Action::StampIntoPrevious`.
    StampIntoPrevious,
}

/// A message that goes when it is dismissed or, unless it is an error, after a while.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub id: u64,
    pub severity: Severity,
    /// Safe to print.
    pub text: String,
    pub offer: Option<Offer>,
}

/// Long work, which `Action::CancelTask` stops.
#[derive(Clone, Debug)]
pub struct Task {
    pub id: u64,
    pub label: String,
    pub progress: Progress,
}

/// Something that waits on `Action::Answer`. Its text is safe to print.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// An archive holds several patterns.
    ChooseEntry { archive: String, entries: Vec<String> },
    /// An earlier run ended without saving these edits.
    Recover { name: String, generation: u64, saved: SystemTime },
    /// Closing would lose the edits to this universe, which is now the one in view.
    Unsaved { name: String },
}

/// What only the window can do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    SetClipboard(String),
    Close,
    /// The device is lost. Open a new one and pass it to `Viewer::replace_gpu`.
    NewGpu,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Playlist {
    pub files: Vec<PathBuf>,
    pub current: usize,
}

/// A row of the library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    pub item: Item,
    pub name: String,
    /// A built-in category, or a folder's path from its library folder, such as "Golly/Life/Guns".
    pub category: String,
    /// Empty for files.
    pub description: String,
}

/// A small picture of a pattern, to tint with the theme. A pattern that cannot be read has a blank one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thumbnail {
    /// `Thumbnail::SIDE` rows of as many bytes, from 0 for empty to 255.
    pub coverage: Vec<u8>,
}

impl Thumbnail {
    pub const SIDE: usize = 64;
}
