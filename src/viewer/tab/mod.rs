//! One open universe: its simulation, camera, editor, file and tasks. A tab knows nothing of the others.

mod action;
mod apply;
mod background;
mod camera_control;
mod editor;
mod ending;
mod exporting;
mod findings;
mod fitting;
mod found_soup;
mod graph;
mod grip;
mod held;
mod identified;
mod inspecting;
mod keeping;
mod marks;
mod measuring;
mod navigator;
mod notifications;
mod opening;
mod pacing;
mod preview;
mod reading;
mod rules;
mod saving;
mod scripted;
mod show;
mod touring;
mod trace;
mod views;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use lifescope_core::camera::Position;
use lifescope_core::life::{Pattern, Rect, Rule};
use lifescope_core::session::{Document, TimelineId};

pub use self::action::TabAction;
use self::background::TabTasks;
pub use self::camera_control::CameraControl;
use self::editor::Surroundings;
pub use self::editor::{Button, Editor, Tool};
use self::ending::Ending;
pub use self::findings::Counted;
use self::fitting::Fits;
pub use self::found_soup::FoundSoup;
use self::graph::Graph;
pub use self::grip::Grip;
pub use self::identified::{Identified, PeriodMap};
use self::inspecting::BusyPlaces;
pub use self::marks::{Marks, Ring};
use self::measuring::Lanes;
pub use self::measuring::Readout;
use self::opening::Arrival;
pub use self::opening::Replacement;
use self::pacing::Pacing;
use self::preview::Preview;
pub use self::saving::suggested_file_name;
use self::scripted::ScriptedLook;
use self::touring::Touring;
pub use self::views::Room;
use super::channel::Wake;
use super::open_request::OpenRequest;
use super::save_conflict::SaveConflict;
use super::shared::Shared;
use super::simulation::{PaintRequest, Simulation};
use super::source::{Origin, Playlist, SoupRecipe};
use super::tab_id::TabId;
use super::tasks::Kind;
use crate::theme::{ColourMode, Style};

/// While a selection is dragged, its population is shown only if its sides are no longer than this.
const COUNTED_WHILE_DRAGGED: u64 = 2048;

/// What a tab needs the app to do or to know.
pub enum TabEvent {
    /// The app puts it in this tab, or in a new one if this has unsaved edits.
    Replace(Box<Replacement>),
    /// Another pattern is being opened, so any choice in an archive is out of date.
    BeganOpening,
    /// The archive holds these entries.
    NeedsEntry(OpenRequest, Vec<String>),
    /// Text for the clipboard, and whether a cut waits to hear that it got there.
    Copied {
        text: String,
        is_cut: bool,
    },
    /// This rule file has been copied to the user's folder.
    RuleInstalled(PathBuf, Rule),
    /// The answer to `Command::ListUnsaved`.
    Unsaved(Vec<(TimelineId, Arc<Document>)>),
    SaveConflict(Box<SaveConflict>),
    WriteFailed,
    /// A copy of its present generation, to be shown beside it.
    Copy(Box<Replacement>),
    /// The library has one more to list.
    StampKept,
    DeviceLost,
}

pub struct Tab {
    id: TabId,
    // The simulation is dropped before the tasks, which may be waiting for it.
    simulation: Simulation,
    tasks: TabTasks,
    events: Vec<TabEvent>,
    /// The view that the tools work in, and those of the other panes that show this tab.
    camera: CameraControl,
    other_cameras: Vec<CameraControl>,
    touring: Touring,
    pacing: Pacing,
    /// What this universe can be opened from again.
    origin: Option<Origin>,
    /// The centre and the points a cell that a universe which is being reopened or copied is to be shown at.
    first_view: Option<(Position, f64)>,
    scripted_look: Option<ScriptedLook>,
    busy_places: Option<BusyPlaces>,
    editor: Editor,
    preview: Preview,
    fits: Option<Fits>,
    lanes: Lanes,
    identified: Option<Arc<Identified>>,
    counted: Option<Arc<Counted>>,
    marks: Option<Marks>,
    graph: Graph,
    ending: Ending,
    /// The timelines that the simulation has yet to start, each with what to do when it has.
    arrivals: Vec<(TimelineId, Arrival)>,
    /// An empty universe has been tried, after a launch that failed.
    fell_back: bool,
    playlist: Option<Playlist>,
    soup_recipe: SoupRecipe,
    /// The pattern of `Offer::StampIntoPrevious`, and the rule of `Offer::UseRule`.
    offered_pattern: Option<Pattern>,
    offered_rule: Option<Rule>,
    /// The colours of a scene, until the user picks others.
    colours: Option<ColourMode>,
    /// It was running when it was hidden.
    resumes: bool,
    /// The window's title, with the time when it was made.
    title: (String, Instant),
}

impl Tab {
    /// Makes a tab that has no universe yet.
    pub(super) fn new(simulation: Simulation, soup_recipe: SoupRecipe, wake: &Wake) -> Self {
        Self {
            id: TabId::fresh(),
            simulation,
            tasks: TabTasks::new(wake),
            events: Vec::new(),
            camera: CameraControl::default(),
            other_cameras: Vec::new(),
            touring: Touring::default(),
            pacing: Pacing::default(),
            origin: None,
            first_view: None,
            scripted_look: None,
            busy_places: None,
            editor: Editor::default(),
            preview: Preview::default(),
            fits: None,
            lanes: Lanes::default(),
            identified: None,
            counted: None,
            marks: None,
            graph: Graph::default(),
            ending: Ending::default(),
            arrivals: Vec::new(),
            fell_back: false,
            playlist: None,
            soup_recipe,
            offered_pattern: None,
            offered_rule: None,
            colours: None,
            resumes: false,
            title: ("lifescope".into(), Instant::now()),
        }
    }

    pub(super) fn simulation(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    pub(super) fn tasks(&self) -> &TabTasks {
        &self.tasks
    }

    pub(super) fn take_events(&mut self) -> Vec<TabEvent> {
        std::mem::take(&mut self.events)
    }

    /// Moves the cells of a floating selection.
    pub(super) fn put_down(&mut self) {
        self.editor.put_down(&mut self.simulation);
    }

    pub(super) fn drop_scene_colours(&mut self) {
        self.colours = None;
    }

    pub(super) fn style(&self, shared: &Shared) -> Style {
        let style = shared.style();
        Style { mode: self.colours.unwrap_or(style.mode), ..style }
    }

    /// Moves the cameras and, if the tab has a size, asks for its pictures. Returns when it next needs a frame.
    ///
    /// Only a tab that `has_insets` gets a minimap and a magnifier.
    pub(super) fn update_view(&mut self, now: Instant, shared: &Shared, has_insets: bool) -> Option<Instant> {
        let (tour_frame, settings) = (self.update_tour(now), shared.settings());
        let is_moving = self.cameras_mut().fold(false, |is_any_moving, camera| camera.update(now) | is_any_moving);
        self.follow_zoom_with_speed();
        self.update_preview(settings);
        self.update_lanes();
        let selection = self.editor.selection();
        let is_quick = |area: Rect| !self.editor.is_dragging() || area.longer_side() <= COUNTED_WHILE_DRAGGED;
        let has_states = self.status().rule.states() > 2 && self.camera().zoom >= 1.0;
        let request = self.timeline().filter(|_| self.camera.is_visible()).map(|timeline| PaintRequest {
            timeline,
            main: self.camera.aim(),
            others: self.other_cameras.iter().filter(|other| other.is_visible()).map(CameraControl::aim).collect(),
            style: self.style(shared),
            selection,
            counts_selection: selection.is_some_and(is_quick) && !self.editor.is_floating(),
            minimap: (has_insets && settings.minimap).then(|| self.camera.minimap_size()),
            magnifier: self.magnifier_camera(settings).filter(|_| has_insets),
            probe: self.pointer_cell().filter(|_| has_states),
        });
        self.simulation.request_painting(request);
        if !self.camera.is_visible() {
            return None;
        }
        if is_moving { Some(now) } else { tour_frame.into_iter().chain(self.tasks.next_refresh(now)).min() }
    }

    /// Whether nothing that has been asked of it is still under way.
    #[cfg(test)]
    pub(super) fn settle(&mut self, shared: &Shared, has_insets: bool) -> bool {
        self.cameras_mut().for_each(CameraControl::arrive);
        self.update_view(Instant::now(), shared, has_insets);
        self.simulation.has_caught_up() && self.tasks.is_empty()
    }

    /// Whether closing it now would lose a file or a copy that the user has asked for.
    pub(super) fn is_delivering(&self) -> bool {
        self.tasks.has(Kind::Write) || self.tasks.has(Kind::Copy)
    }

    fn edit(&mut self, shared: &mut Shared, edit: impl FnOnce(&mut Editor, &mut Surroundings)) {
        let Self { editor, camera, simulation, tasks, .. } = self;
        edit(editor, &mut Surroundings { camera, simulation, tasks, shared });
    }
}
