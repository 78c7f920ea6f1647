//! What belongs to one open universe: its simulation, camera, editor and file.

mod camera_control;
mod editor;
mod floating;
mod graph;
pub mod inspecting;
mod navigator;
mod opening;
pub mod saving;

use std::mem;
use std::time::{Duration, Instant};

pub use self::camera_control::CameraControl;
use self::editor::Surroundings;
pub use self::editor::{Button, Editor, Tool};
use self::graph::Graph;
use self::opening::OpenFile;
pub use self::opening::{default_soup, list, load};
use super::editing::Operation;
use super::history::Id;
use super::shared::Shared;
use super::simulation::{Command, PaintRequest, Report, RunState, Simulation, Status};
use super::source::{SoupRecipe, Source};
use super::store::{Settings, Store};
use super::tasks::Kind;
use crate::camera::Camera;
use crate::export::Shot;
use crate::life::Rect;
use crate::text::grouped;

/// Just under a second, so that no report is missed at one a second.
const TITLE_REFRESH: Duration = Duration::from_millis(900);

pub struct Tab {
    pub simulation: Simulation,
    pub camera: CameraControl,
    pub editor: Editor,
    pub file: OpenFile,
    graph: Graph,
    /// With the time when it was made.
    title: (String, Instant),
    told_settled: bool,
}

impl Tab {
    pub fn launch(
        mut simulation: Simulation,
        soup: SoupRecipe,
        source: Source,
        paused: bool,
        shared: &mut Shared,
    ) -> Self {
        let file = OpenFile::launch(soup, source, paused, &mut simulation, shared);
        if !paused {
            simulation.command(Command::Run);
        }
        let ((camera, editor, graph), title) = (Default::default(), ("lifescope".into(), Instant::now()));
        Self { simulation, camera, editor, file, graph, title, told_settled: false }
    }

    pub fn title(&self) -> &str {
        &self.title.0
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Moves the camera and asks for its picture. Returns whether it is still moving.
    pub fn update(&mut self, now: Instant, store: &Store) -> bool {
        let is_moving = self.camera.update(now);
        let has_states = self.simulation.status().rule.states() > 2 && self.camera.camera().zoom >= 1.0;
        let request = self.simulation.timeline().filter(|_| self.camera.is_visible()).map(|timeline| PaintRequest {
            timeline,
            camera: self.camera.before_drift(),
            drift: self.camera.drift(),
            style: store.style(),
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
        Shot { camera: Camera { size, zoom, ..view }, style: shared.store.style() }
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
            self.graph = Graph::default();
        }
        let old = self.simulation.accept(report);
        let status = &self.simulation.status().clone();
        let generation = self.simulation.pictures().map_or(status.generation, |pictures| pictures.main.generation());
        self.camera.show(generation, status.rule.automaton().is_hexagonal());
        self.editor.select(self.editor.selection().and_then(|area| area.intersection(&status.grid())));
        self.told_settled &= status.period.is_some();
        if status.tip != old.tip {
            self.file.withdraw_offer(shared);
            self.told_settled = false;
        }
        if is_new {
            self.camera.enter(timeline, status.whole_pattern());
            self.file.on_arrival(&old, &mut self.camera, &mut self.simulation, shared);
        } else if status.rule != old.rule {
            self.camera.stop_tracking();
        } else if status.tip == old.tip && status.generation > old.generation {
            self.watch_for_the_end(&old, status, shared);
        }
        self.graph.note(status.generation, &status.population);
        self.camera.keep_fit(status.bounds);
        if is_new || !old.is_moving() || !status.is_moving() || self.title.1.elapsed() >= TITLE_REFRESH {
            self.title = (title(status), Instant::now());
        }
    }

    /// Says so, once, when the universe has died or settled, and pauses if that is wanted.
    fn watch_for_the_end(&mut self, old: &Status, status: &Status, shared: &mut Shared) {
        let is_empty = status.bounds.is_none();
        let has_died = is_empty
            && old.bounds.is_some()
            && !status.rule.automaton().background_is_live(1)
            && !status.rule.automaton().is_born_from_nothing();
        let has_ended =
            has_died || (status.period.is_some() && (!is_empty || status.rule.automaton().background_is_live(1)));
        if !has_ended || mem::replace(&mut self.told_settled, !has_died) {
            return;
        }
        let pauses = shared.store.settings().pause_when_settled && self.simulation.is_running();
        if pauses {
            self.simulation.pause();
        }
        let generation = grouped(&status.generation);
        let how = match status.period {
            Some(1) | None => "nothing changes any more".into(),
            Some(period) => format!("it repeats every {} generations", grouped(&period)),
        };
        // On the plane, whatever repeats was most likely opened as an oscillator.
        if has_died {
            shared.notices.info(&format!("Everything has died out by generation {generation}."));
        } else if pauses || status.rule.topology().finite_area().is_some() {
            shared.notices.info(&format!("The universe has settled by generation {generation}: {how}."));
        }
    }
}

fn title(Status { document, generation, population, state, .. }: &Status) -> String {
    let (name, state) = (&document.name, if *state == RunState::Paused { "paused" } else { "running" });
    let (generation, population) = (grouped(generation), grouped(population));
    format!("{name} · generation {generation} · population {population} · {state} — lifescope")
}
