//! Everything that a user can ask of one tab.

use std::path::PathBuf;

use lifescope_core::camera::{Pixel, Position};
use lifescope_core::engine::EngineKind;
use lifescope_core::fit::Goal;
use lifescope_core::life::{About, Point, Rule, Symmetry};
use lifescope_core::session::UndoGroup;
use lifescope_core::tour::ScriptEdit;

use super::editor::{Button, Tool};
use super::found_soup::FoundSoup;
use crate::viewer::export_order::ExportOrder;
use crate::viewer::scenes::Scene;
use crate::viewer::source::{Item, SoupRecipe};
use crate::viewer::speed::Speed;

#[derive(Clone, Debug, PartialEq)]
pub enum TabAction {
    // Time
    ToggleRun,
    /// Runs a reversible rule towards generation 0.
    RunBackwards,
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
    ToggleSpeedByZoom,
    Undo,
    Redo,

    // The universe
    NewSoup(SoupRecipe),
    /// Another soup under the present rule.
    Reseed,
    /// An empty universe with the present rule and edges.
    NewEmpty,
    /// The rule with its edges. `Rule::parse_on` and `Rule::with_topology` change one and keep the other.
    SetRule(Rule),
    /// As a slider moves. All with the same group undo as one.
    TuneRule(Rule, UndoGroup),
    /// Finds a rule file by its name, and keeps the edges.
    FindRule(String),
    ReverseRule,
    /// Empties the trails of a History or Super rule, in the selection or else everywhere.
    ClearHistory,
    PinEngine(EngineKind),
    Describe(About),
    OpenScene(Scene),
    /// Opens a copy of the present generation in a pane of its own, linked to this one.
    Compare,

    // Files
    Open(Item),
    /// More than one file, or a folder, makes a playlist.
    OpenPaths(Vec<PathBuf>),
    /// The same, but it leaves the window paused or running whatever the file's hints say.
    Drop(Vec<PathBuf>),
    NextFile,
    PreviousFile,
    /// Opens the file at this place in the playlist.
    GoToFile(usize),
    /// Saves to a path that the user has chosen, and has agreed to replace.
    Save(PathBuf),
    /// Saves to the file that the universe came from. It asks first if that holds another generation, or has changed.
    SaveToOwnFile(PathBuf),
    SaveSelection(PathBuf),
    ExportPopulation(PathBuf),
    /// Starts from what the view shows, and leaves the universe where it is.
    Export(PathBuf, ExportOrder),

    // The camera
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
    /// Stops following, keeping fitted, and any tour.
    StopTracking,

    // Notes, bookmarks and tours
    ToggleTour,
    /// With no name, it gets a number.
    AddBookmark(String),
    GoToBookmark(usize),
    NextBookmark,
    PreviousBookmark,
    GoToNote(usize),
    /// The next click puts this text on a cell.
    HoldLabel(String),
    EditScript(ScriptEdit),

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
    /// Ends the drag. If there is none, it frees the stamp from its fit, or else drops it, the ruler and the trace.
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
    /// Advances all but the selection by a generation.
    AdvanceOutside,
    InvertSelection,
    /// Fills the selection with copies of the stamp, or else of its own cells.
    TileSelection,
    ClearSelection,
    CropToSelection,
    /// Fills the selection at random, at this density.
    FillSelection(f64),
    /// Moves the selected cells.
    MoveSelection([i64; 2]),
    /// Turns the stamp if there is one, and otherwise the selected cells.
    Turn(Symmetry),
    /// Identifies the selection, or everything if there is none, for `Tab::identified`.
    Identify,
    /// Picks up a pattern as a stamp; a paste is `Stamp(Item::Text(..))`.
    Stamp(Item),
    /// Lands the stamp where its ghost is, as a click does.
    LandStamp,
    /// Moves the stamp to the next or the previous place nearby in which it reaches the goal.
    StepFit(i8),
    SetGoal(Goal),
    /// Keeps the selection, or everything if there is none, as one of the user's stamps under this name.
    KeepStamp(String),
    /// Switches to the rule of the pattern that was last pasted.
    UseOfferedRule,
    /// Takes up `Offer::StampIntoPrevious`.
    StampIntoPrevious,

    // The census
    /// Counts the objects in the selection, or everywhere if there is none.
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
    /// Copies the object that has this apgcode, as RLE.
    CopyKind(String),
    ExportCensus(PathBuf),
    OpenFoundSoup(FoundSoup),
}

impl TabAction {
    /// Whether a floating selection goes on floating. Anything else puts it down first.
    pub(super) fn leaves_floating(&self) -> bool {
        use TabAction::*;
        let moves_it = matches!(self, MoveSelection(_) | Advance(_) | Turn(_) | Undo);
        self.leaves_trace() || moves_it || matches!(self, Describe(_))
    }

    /// Whether it only looks or points, so that what was last drawn stays marked.
    pub(super) fn leaves_trace(&self) -> bool {
        use TabAction::*;
        let zooms = matches!(self, ZoomBy(_) | Pinch(_) | SetZoom(_) | Fit | FitSelection);
        let pans = matches!(self, Pan(_) | Nudge(_) | GoTo(_) | LookAt(_));
        let points = matches!(self, Press(..) | PointerMoved(_) | PointerLeft | Release(_) | LetGo);
        zooms || pans || points || matches!(self, SetBrush(_))
    }
}
