//! What belongs to one open universe: its simulation, camera, editor and file.

mod camera_control;
mod editor;
mod ending;
pub mod findings;
mod graph;
mod held;
pub mod inspecting;
mod marks;
mod navigator;
mod opening;
mod preview;
pub mod saving;

use std::time::{Duration, Instant};

pub use self::camera_control::CameraControl;
use self::editor::Surroundings;
pub use self::editor::{Button, Editor, Tool};
use self::ending::Ending;
use self::findings::Findings;
use self::graph::Graph;
pub use self::marks::{Marks, Ring};
use self::opening::OpenFile;
pub use self::opening::{default_soup, list, load};
use self::preview::Preview;
use super::editing::Operation;
use super::history::Id;
use super::notices::Cause;
use super::shared::Shared;
use super::simulation::{Birth, Command, PaintRequest, Report, RunState, Simulation, Status};
use super::source::SoupRecipe;
use super::speed::Speed;
use super::store::{Settings, Store};
use super::tasks::Kind;
use crate::camera::Camera;
use crate::export::Shot;
use crate::life::Rect;
use crate::text::grouped;
use crate::theme::{ColourMode, Style};

/// Just under a second, so that no report is missed at one a second.
const TITLE_REFRESH: Duration = Duration::from_millis(900);

/// Cells along a side.
const COUNTED_WHILE_DRAGGED: u64 = 2048;
/// Generations a second, at most, at which a birth is watched.
const BIRTH_RATE: f64 = 8.0;

pub struct Tab {
    pub id: Id,
    pub simulation: Simulation,
    pub camera: CameraControl,
    pub editor: Editor,
    pub file: OpenFile,
    pub findings: Findings,
    pub preview: Preview,
    /// Those of a scene, until the user picks others.
    pub colours: Option<ColourMode>,
    /// It was running when it was hidden.
    resumes: bool,
    graph: Graph,
    /// With the time when it was made.
    title: (String, Instant),
    ending: Ending,
}

impl Tab {
    /// It has no universe yet.
    pub fn new(simulation: Simulation, soup: SoupRecipe) -> Self {
        let (camera, editor, findings, graph, ending, preview, colours) = Default::default();
        let (id, file, title) = (Id::fresh(), OpenFile::new(soup), ("lifescope".into(), Instant::now()));
        Self { id, simulation, camera, editor, file, findings, preview, colours, graph, title, ending, resumes: false }
    }

    pub fn hide(&mut self) {
        self.editor.put_down(&mut self.simulation);
        self.resumes = self.simulation.is_running();
        self.simulation.pause();
        self.simulation.request_painting(None);
        self.simulation.command(Command::Rest);
    }

    /// In the place of `other`, which is hidden now.
    pub fn show(&mut self, other: &mut Self) {
        let size = if other.camera.is_visible() { other.camera.camera().size } else { [0; 2] };
        self.camera.resize(size, other.camera.scale());
        self.editor.take_over(&mut other.editor);
        if std::mem::take(&mut self.resumes) {
            self.simulation.command(Command::Run);
        }
    }

    pub fn style(&self, store: &Store) -> Style {
        let style = store.style();
        Style { mode: self.colours.unwrap_or(style.mode), ..style }
    }

    pub fn title(&self) -> &str {
        &self.title.0
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Moves the camera and asks for its picture. Returns whether it is still moving.
    pub fn update(&mut self, now: Instant, shared: &mut Shared) -> bool {
        let is_moving = self.camera.update(now);
        let landing = self.editor.landing(&self.camera, self.simulation.status(), shared.store.settings());
        self.preview.update(landing, &mut self.simulation, shared);
        let store = &shared.store;
        let is_quick = |area: &Rect| !self.editor.is_dragging() || area.longer_side() <= COUNTED_WHILE_DRAGGED;
        let has_states = self.simulation.status().rule.states() > 2 && self.camera.camera().zoom >= 1.0;
        let request = self.simulation.timeline().filter(|_| self.camera.is_visible()).map(|timeline| PaintRequest {
            timeline,
            camera: self.camera.before_drift(),
            drift: self.camera.drift(),
            style: self.style(store),
            selection: self.editor.selection().filter(|area| is_quick(area) && !self.editor.is_floating()),
            minimap: store.settings().minimap.then(|| self.camera.minimap_size()),
            magnifier: self.magnifier_camera(store.settings()),
            probe: self.editor.pointer().filter(|_| has_states).map(|pixel| self.camera.camera().cell_at(pixel)),
        });
        self.simulation.request_painting(request);
        is_moving
    }

    pub fn magnifier_camera(&self, settings: &Settings) -> Option<Camera> {
        self.camera.magnifier(self.editor.pointer().filter(|_| settings.magnifier)?)
    }

    /// All that the view shows, in a picture of another size.
    pub fn shot(&self, size: [u32; 2], shared: &Shared) -> Shot {
        let view = self.camera.camera();
        let [across, down] = [0, 1].map(|axis| f64::from(size[axis]) / f64::from(view.size[axis]));
        let zoom = (view.zoom * across.min(down)).clamp(Camera::MIN_ZOOM, Camera::MAX_ZOOM);
        Shot { camera: Camera { size, zoom, ..view }, style: self.style(&shared.store) }
    }

    pub fn toggle_run(&mut self, shared: &Shared) {
        if self.simulation.is_running() {
            self.simulation.pause();
        } else if self.simulation.status().is_moving() && shared.tasks.has(Kind::Jump) {
            shared.tasks.cancel_all(Kind::Jump);
        } else {
            self.simulation.command(Command::Run);
        }
    }

    pub fn edit(&mut self, shared: &mut Shared, edit: impl FnOnce(&mut Editor, &mut Surroundings)) {
        edit(
            &mut self.editor,
            &mut Surroundings { camera: &mut self.camera, simulation: &mut self.simulation, shared },
        );
    }

    pub fn on_selection(&mut self, shared: &mut Shared, operation: impl FnOnce(Rect) -> Operation) {
        if let Some(area) = self.editor.require_selection(&mut shared.notices) {
            self.simulation.operate(operation(area));
        }
    }

    pub fn on_birth(&mut self, Birth { generation, area, is_origin }: Birth, shared: &mut Shared) {
        area.into_iter().for_each(|area| self.camera.visit(area));
        let generation = grouped(&generation);
        if is_origin {
            return shared.notices.info(&format!("It is there from generation {generation}, where history starts."));
        }
        if self.simulation.speed().rate() > BIRTH_RATE {
            self.simulation.set_speed(Speed::nearest(BIRTH_RATE));
        }
        shared.notices.info(&format!("It appears at generation {generation}. Press Enter to watch."));
    }

    pub fn make_sure_of_a_universe(&mut self, shared: &Shared) {
        self.file.fall_back_to_empty(&mut self.simulation, shared);
    }

    pub fn on_not_opened(&mut self, timeline: Id, shared: &Shared) {
        self.file.forget(timeline);
        shared.store.autosaves().disown(timeline);
        self.make_sure_of_a_universe(shared);
    }

    pub fn on_report(&mut self, report: Report, shared: &mut Shared) {
        let (left, timeline) = (self.simulation.timeline(), report.status.timeline_id);
        let is_new = left != timeline;
        if is_new {
            self.camera.leave(left);
            self.editor.leave();
            (self.graph, self.findings) = Default::default();
        }
        let old = self.simulation.accept(report);
        let status = &self.simulation.status().clone();
        let generation = self.simulation.pictures().map_or(status.generation, |pictures| pictures.main.generation());
        self.camera.show(generation, status.rule.automaton().is_hexagonal());
        self.editor.select(self.editor.selection().and_then(|area| area.intersection(&status.grid())));
        shared.notices.resolve(|cause| match cause {
            Cause::Edit { tab, tip } => tab == self.id && tip != status.tip,
            Cause::Run { tab, tip, generation } => {
                tab == self.id && (tip, generation) != (status.tip, status.generation)
            }
            Cause::Input => status.tip != old.tip,
            Cause::Task(kind) => is_new && left.is_some() && kind != Kind::Write,
            Cause::Store(_) => false,
        });
        if status.tip != old.tip {
            self.file.withdraw_offer(shared);
            self.ending = Ending::default();
        }
        if is_new {
            self.camera.enter(timeline, status.whole_pattern());
            // A step of the user's own was for the pattern that has gone.
            if left.is_some() && self.simulation.speed().own_step().is_some() {
                self.simulation.set_speed(Speed::default());
            }
            self.colours = self.file.on_arrival(&old, &mut self.camera, &mut self.simulation, shared);
        } else if status.rule != old.rule {
            self.camera.stop_tracking();
        } else if status.tip == old.tip && status.generation > old.generation {
            self.ending.watch(&old, status, &mut self.simulation, shared);
        }
        // What is built at the start is what a reset should come back to.
        if !is_new
            && status.tip != old.tip
            && status.edited
            && [status.generation, old.generation] == [status.timeline[0]; 2]
        {
            self.camera.keep_as_opening();
        }
        self.graph.note(status.generation, &status.population);
        self.camera.keep_fit(status.bounds);
        if is_new || !old.is_moving() || !status.is_moving() || self.title.1.elapsed() >= TITLE_REFRESH {
            self.title = (title(status), Instant::now());
        }
    }
}

fn title(Status { document, generation, population, state, .. }: &Status) -> String {
    let (name, state) = (&document.name, if *state == RunState::Paused { "paused" } else { "running" });
    let (generation, population) = (grouped(generation), grouped(population));
    format!("{name} · generation {generation} · population {population} · {state} — lifescope")
}
