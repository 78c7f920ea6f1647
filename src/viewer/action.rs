//! Everything that a user can ask of the viewer. Keys, buttons, drops and pastes all become an [`Action`].

use std::path::PathBuf;

use super::Gesture;
use super::editing::StampMode;
use super::placement::Turn;
use super::questions::Answer;
use super::scenes::Scene;
use super::source::{Item, SoupRecipe};
use super::speed::Speed;
use super::store::Setting;
use super::tab::{Button, Tool};
use crate::camera::{Pixel, Position};
use crate::engine::EngineKind;
use crate::life::{About, Point, Rule};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    // Time
    ToggleRun,
    /// Pauses, and goes on one generation.
    Step,
    /// Pauses, and goes back one generation.
    StepBack,
    /// Pauses, and goes on by the speed's exact step.
    LongStep,
    /// Pauses at the start of the run, without the changes made since, and with the view that it opened on.
    Reset,
    /// Pauses at this generation, earlier or later. A newer one replaces one that is under way.
    GoToGeneration(u64),
    /// As that, along the timeline. Those in a row undo as one.
    Scrub(u64),
    Faster,
    Slower,
    SetSpeed(Speed),
    /// Makes the step the period of the selection, or of everything.
    StepByPeriod,
    Undo,
    Redo,

    // Tabs
    NewTab,
    /// By its place. It asks first about unsaved edits.
    CloseTab(usize),
    GoToTab(usize),
    /// Round and round, by this many places.
    CycleTabs(i8),

    // The universe
    NewSoup(SoupRecipe),
    /// An empty universe with the present rule and edges.
    NewEmpty,
    /// The rule with its edges. `Rule::parse_on` and `Rule::with_topology` change one and keep the other.
    SetRule(Rule),
    /// As a slider moves. All with the same gesture undo as one.
    TuneRule(Rule, Gesture),
    /// Finds a rule file by its name, and keeps the edges.
    FindRule(String),
    ReverseRule,
    /// Empties the trails of a History or Super rule, in the selection or else everywhere.
    ClearHistory,
    PinEngine(EngineKind),
    Describe(About),
    OpenScene(Scene),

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
    Pan([f64; 2]),
    /// Eases the view a tenth of its size in this direction: `[1, 0]` looks further right. A stamp or a floating
    /// selection is moved by a cell instead.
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
    /// Or to the next busiest, if it has been there lately.
    GoToBusiest,
    /// Follows the selected spaceship, or else the one nearest the pointer; or stops following.
    ToggleFollow,
    /// Stops following, and keeping fitted.
    StopTracking,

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
    /// Ends the drag, or if there is none drops the stamp.
    LetGo,

    // The selection and the stamp
    SelectAll,
    Deselect,
    /// Copies the selection, or everything if there is none. The text comes back as `Request::SetClipboard`.
    Copy,
    CopyAsPost,
    Cut,
    ShrinkSelection,
    /// Advances the stamp or the selection alone, or takes that back.
    Advance(i8),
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
    /// Switches to the rule of the pattern that was last pasted.
    UseOfferedRule,
    /// The window's answer to each `Request::SetClipboard`: whether it worked.
    ClipboardWritten(bool),
    /// Takes up `Offer::StampIntoPrevious`.
    StampIntoPrevious,

    // The census
    /// Of the selection, or of everything if there is none.
    TakeCensus,
    /// Rings the census's objects that have this apgcode.
    MarkKind(String),
    /// Rings every copy of the selection.
    FindCopies,
    NextMark,
    PreviousMark,
    Unmark,
    /// Rewinds to shortly before the marked object appeared.
    ShowBirth,
    /// As RLE, by its apgcode.
    CopyKind(String),
    ExportCensus(PathBuf),

    // The library
    /// Lists the library's folders. Send it when the library opens.
    ScanLibrary,
    AddLibraryFolder(PathBuf),
    RemoveLibraryFolder(PathBuf),
    /// The items that are on screen and have no thumbnail yet. It replaces the last such list; repeats cost nothing.
    WantThumbnails(Vec<Item>),

    // Everything else
    Set(Setting),
    CancelTask(u64),
    DismissNotice(u64),
    /// Shows an error from outside the viewer, such as the clipboard's.
    ShowError(String),
    Answer(Answer),
    /// Leads to `Request::Close`, once saves have finished and any question about unsaved edits is answered.
    Close,
}

impl Action {
    /// Whether a floating selection goes on floating. Anything else puts it down first.
    pub(super) fn leaves_floating(&self) -> bool {
        use Action::*;
        let looks = matches!(
            self,
            Resize { .. }
                | Pan(_)
                | Nudge(_)
                | ZoomBy(_)
                | Pinch(_)
                | SetZoom(_)
                | Fit
                | FitSelection
                | GoTo(_)
                | LookAt(_)
        );
        let edits = matches!(
            self,
            MoveSelection(_)
                | Advance(_)
                | Turn(_)
                | Press(..)
                | PointerMoved(_)
                | PointerLeft
                | Release(_)
                | Undo
                | LetGo
        );
        let is_aside = matches!(
            self,
            Set(_)
                | Describe(_)
                | SetBrush(_)
                | DismissNotice(_)
                | ShowError(_)
                | ClipboardWritten(_)
                | ScanLibrary
                | WantThumbnails(_)
        );
        looks || edits || is_aside
    }
}
