//! Everything that a user can ask of the viewer. Keys, buttons, drops and pastes all become an [`Action`].

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Setting, Speed};
use crate::formats::ReadOptions;
use crate::life::{Point, Rule};
use crate::universe::{Engine, Start};
use crate::view::Position;

/// Physical pixels from the view's top left corner.
pub type Pixel = [f64; 2];

/// What the viewer opens on.
#[derive(Clone, Default)]
pub enum Source {
    /// A soup that the adapter runs smoothly.
    #[default]
    DefaultSoup,
    /// A file, or a folder to flip through.
    Path(PathBuf, ReadOptions),
    Start(Start),
}

/// Where a pattern comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// A built-in pattern, by name.
    BuiltIn(&'static str),
    File(PathBuf),
    /// The text of a pattern in any format, as from the clipboard.
    Text(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    // Time
    ToggleRun,
    /// Pauses, and goes on one generation.
    Step,
    /// Pauses, and goes back one generation.
    StepBack,
    /// Pauses at the start of the run, without the changes made since.
    Reset,
    /// Pauses at this generation, earlier or later. A newer one replaces one that is under way.
    GoToGeneration(u64),
    Faster,
    Slower,
    SetSpeed(Speed),
    Undo,
    Redo,

    // The universe
    NewSoup(SoupRecipe),
    /// An empty universe with the present rule and edges.
    NewEmpty,
    /// The rule with its edges. `Rule::parse_on` and `Rule::with_topology` change one and keep the other.
    SetRule(Rule),
    ReverseRule,
    PinEngine(Engine),

    // Files
    Open(Item),
    /// More than one file, or a folder, makes a playlist.
    OpenPaths(Vec<PathBuf>),
    /// The same, but it leaves the window paused or running whatever the file's hints say.
    Drop(Vec<PathBuf>),
    NextFile,
    PreviousFile,
    /// By its place in the playlist.
    GoToFile(usize),
    Save(PathBuf),
    SaveSelection(PathBuf),
    ExportPopulation(PathBuf),
    /// What the view shows, in a picture of this size.
    ExportPng {
        path: PathBuf,
        size: [u32; 2],
    },
    /// Starts from what the view shows, and leaves the universe where it is.
    ExportGif {
        path: PathBuf,
        size: [u32; 2],
        frames: u32,
        every: u64,
        frames_per_second: f64,
    },

    // The camera
    /// The view's size in physical pixels, with a side of 0 while it is hidden or minimised, and pixels a point.
    Resize {
        size: [u32; 2],
        scale: f64,
    },
    /// Moves the picture at once, as a drag does.
    Pan(Pixel),
    /// Eases the view a tenth of its size in this direction: `[1, 0]` looks further right.
    Nudge([i8; 2]),
    /// Multiplies the zoom, eased, about the pointer if it is in the view and about the middle if not.
    ZoomBy(f64),
    /// As `ZoomBy`, but at once.
    Pinch(f64),
    /// Pixels a cell.
    SetZoom(f64),
    Fit,
    FitSelection,
    ToggleKeepFitting,
    GoTo(Point),
    /// Centres the view at once, as on a drag in the minimap.
    LookAt(Position),
    GoToBusiest,
    /// Follows the selected spaceship, or else the one nearest the pointer; or stops following.
    ToggleFollow,

    // The pointer
    /// Send it for every move over the view, and for moves anywhere during a drag.
    PointerMoved(Pixel),
    /// The pointer has left the view or is over a panel.
    PointerLeft,
    Press(Pixel, Button),
    Release(Pixel),
    SetTool(Tool),
    /// The brush's side in cells, up to `MAX_BRUSH`.
    SetBrush(u32),
    SetDrawState(u8),

    // The selection and the stamp
    SelectAll,
    Deselect,
    /// Copies the selection, or everything if there is none. The text comes back as `Request::SetClipboard`.
    Copy,
    Cut,
    ClearSelection,
    CropToSelection,
    /// Fills the selection at random, at this density.
    FillSelection(f64),
    /// Moves the selected cells.
    MoveSelection([i64; 2]),
    /// Turns the stamp if there is one, and otherwise the selected cells.
    Turn(Turn),
    /// Identifies the selection, or everything if there is none.
    Identify,
    /// Picks up a pattern as a stamp; a paste is `Stamp(Item::Text(..))`.
    Stamp(Item),
    SetStampMode(StampMode),
    /// Lands the stamp where its ghost is, as a click does.
    LandStamp,
    /// Takes up `Offer::StampIntoPrevious`.
    StampIntoPrevious,

    // The library
    /// Lists the library's folders. Send it when the library opens.
    ScanLibrary,
    AddLibraryFolder(PathBuf),
    RemoveLibraryFolder(PathBuf),
    /// The items that are on screen and have no thumbnail yet. It replaces the last such list; repeats cost nothing.
    WantThumbnails(Vec<Item>),

    // Everything else
    Set(Setting),
    /// Drops the first that there is of: a question, a drag, the stamp, the newest task, the selection, following.
    Escape,
    CancelTask(u64),
    DismissNotice(u64),
    /// Shows an error from outside the viewer, such as the clipboard's.
    ShowError(String),
    Answer(Answer),
    /// Leads to `Request::Close`, once saves have finished and any question about unsaved edits is answered.
    Close,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SoupRecipe {
    pub size: [u32; 2],
    pub density: f64,
    /// `None` picks one at random.
    pub seed: Option<u64>,
    /// With its edges.
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// Uses the tool, or lands the stamp.
    Primary,
    /// Erases with the drawing tools, drops the stamp, and otherwise pans.
    Secondary,
    /// Pans.
    Middle,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Pan,
    Draw,
    Erase,
    /// Drags out a selection, or moves the selected cells.
    Select,
    /// Zooms to a dragged rectangle.
    Zoom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Clockwise,
    Anticlockwise,
    FlipLeftRight,
    FlipTopBottom,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StampMode {
    /// Adds the live cells.
    #[default]
    Or,
    /// Replaces the whole rectangle.
    Copy,
    Xor,
}

/// A reply to the open [`Question`](super::Question).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// To `ChooseEntry`: a place in its list.
    Entry(usize),
    /// To `Recover`.
    Recover,
    /// To `Unsaved`: save here, then close.
    Save(PathBuf),
    /// To `Recover`: delete the autosave. To `Unsaved`: close anyway.
    Discard,
    /// To any. An autosave is offered again next time.
    Cancel,
}
