//! One open universe: its simulation, camera, editor, file and tasks. A tab knows nothing of the others.

mod action;
mod apply;
mod background;
mod camera_control;
mod editor;
mod ending;
mod findings;
mod graph;
mod held;
mod inspecting;
mod marks;
mod navigator;
mod notifications;
mod opening;
mod preview;
mod reading;
mod rules;
mod saving;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use lifescope_core::camera::Camera;
use lifescope_core::life::{Pattern, Rect, Rule};
use lifescope_core::session::{Document, TimelineId};

pub use self::action::TabAction;
use self::background::TabTasks;
use self::camera_control::CameraControl;
use self::editor::Surroundings;
pub use self::editor::{Button, Editor, Tool};
use self::ending::Ending;
pub use self::findings::Counted;
use self::graph::Graph;
pub use self::marks::{Marks, Ring};
use self::opening::Arrival;
pub use self::opening::Replacement;
use self::preview::Preview;
pub use self::saving::suggested_file_name;
use super::channel::Wake;
use super::open_request::OpenRequest;
use super::save_conflict::SaveConflict;
use super::shared::Shared;
use super::simulation::{Command, PaintRequest, Simulation};
use super::source::{Playlist, SoupRecipe};
use super::tab_id::TabId;
use super::tasks::Kind;
use crate::export::Shot;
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
    DeviceLost,
}

pub struct Tab {
    id: TabId,
    // The simulation is dropped before the tasks, which may be waiting for it.
    simulation: Simulation,
    tasks: TabTasks,
    events: Vec<TabEvent>,
    camera: CameraControl,
    editor: Editor,
    preview: Preview,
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
            editor: Editor::default(),
            preview: Preview::default(),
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

    /// Hides this tab and lets it rest. The other gets its size and the user's tools, and goes on as it was.
    pub(super) fn hand_over_to(&mut self, other: &mut Self) {
        self.put_down();
        let (size, scale) =
            (if self.camera.is_visible() { self.camera.camera().size } else { [0; 2] }, self.camera.scale());
        other.camera.resize(size, scale);
        other.editor.take_over(&mut self.editor);
        if std::mem::take(&mut other.resumes) {
            other.simulation.command(Command::Run);
        }
        self.camera.resize([0; 2], scale);
        self.resumes = self.simulation.is_running();
        self.simulation.pause();
        self.simulation.request_painting(None);
        self.simulation.command(Command::Rest);
    }

    pub(super) fn drop_scene_colours(&mut self) {
        self.colours = None;
    }

    pub(super) fn style(&self, shared: &Shared) -> Style {
        let style = shared.style();
        Style { mode: self.colours.unwrap_or(style.mode), ..style }
    }

    /// Moves the camera and, if the tab has a size, asks for its picture. Returns when it next needs a frame.
    pub(super) fn update_view(&mut self, now: Instant, shared: &Shared) -> Option<Instant> {
        let (is_moving, settings) = (self.camera.update(now), shared.settings());
        self.update_preview(settings);
        let selection = self.editor.selection();
        let is_quick = |area: Rect| !self.editor.is_dragging() || area.longer_side() <= COUNTED_WHILE_DRAGGED;
        let has_states = self.status().rule.states() > 2 && self.camera().zoom >= 1.0;
        let request = self.timeline().filter(|_| self.camera.is_visible()).map(|timeline| PaintRequest {
            timeline,
            camera: self.camera.before_following(),
            motion: self.camera.motion(),
            style: self.style(shared),
            selection,
            counts_selection: selection.is_some_and(is_quick) && !self.editor.is_floating(),
            minimap: settings.minimap.then(|| self.camera.minimap_size()),
            magnifier: self.magnifier_camera(settings),
            probe: self.pointer_cell().filter(|_| has_states),
        });
        self.simulation.request_painting(request);
        if !self.camera.is_visible() {
            return None;
        }
        if is_moving { Some(now) } else { self.tasks.next_refresh(now) }
    }

    /// Whether nothing that has been asked of it is still under way.
    #[cfg(test)]
    pub(super) fn settle(&mut self, shared: &Shared) -> bool {
        self.camera.arrive();
        self.update_view(Instant::now(), shared);
        self.simulation.has_caught_up() && self.tasks.is_empty()
    }

    /// Whether closing it now would lose a file or a copy that the user has asked for.
    pub(super) fn is_delivering(&self) -> bool {
        self.tasks.has(Kind::Write) || self.tasks.has(Kind::Copy)
    }

    /// All that the view shows, in a picture of another size.
    fn shot(&self, size: [u32; 2], shared: &Shared) -> Shot {
        let view = self.camera();
        let [across, down] = [0, 1].map(|axis| f64::from(size[axis]) / f64::from(view.size[axis]));
        let zoom = (view.zoom * across.min(down)).clamp(Camera::MIN_ZOOM, Camera::MAX_ZOOM);
        Shot { camera: Camera { size, zoom, ..view }, style: self.style(shared) }
    }

    fn edit(&mut self, shared: &mut Shared, edit: impl FnOnce(&mut Editor, &mut Surroundings)) {
        let Self { editor, camera, simulation, tasks, .. } = self;
        edit(editor, &mut Surroundings { camera, simulation, tasks, shared });
    }
}
