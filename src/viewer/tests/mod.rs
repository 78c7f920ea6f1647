//! The viewer, driven by actions alone, on the real engines.

mod building;
mod camera;
mod census;
mod editing;
mod faults;
mod files;
mod model;
mod monkey;
mod panes;
mod rules;
mod saving;
mod search;
mod tabs;
mod time;
mod tours;
mod wall;
mod work;
mod workbench;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use lifescope_core::camera::{Camera, Pixel, Position};
use lifescope_core::life::reference::{self, CellMap};
use lifescope_core::life::{Pattern, Point, Rect, Rule, Start};
use lifescope_core::progress::Progress;
use lifescope_core::session::requests::{self, Share};
use lifescope_core::universe::Options;

use super::simulation::{Command, Simulation};
use super::tab::Editor;
use super::{
    Action, Answer, Button, Clock, Item, Question, Request, Resize, Setup, Source, Status, Storage, Tab, TabAction,
    TabId, Tool, Viewer,
};
use crate::gpu::Gpu;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);
const GLIDER: &str = "#N Glider\nx = 3, y = 3\nbo$2bo$3o!";
const R_PENTOMINO: &str = "#N R\nx = 3, y = 3\nb2o$2o$bo!";

fn setup() -> Setup {
    Setup {
        script_arguments: Vec::new(),
        rule_folders: Vec::new(),
        source: Source::Start(Start::Pattern(Pattern::default())),
        paused: true,
        options: Options::default(),
        gpu: Gpu::for_tests(),
        storage: Storage::none(),
        wake: Arc::new(|| {}),
        clock: Clock::default(),
    }
}

fn stored_in(folder: &Path) -> Viewer {
    Viewer::settled(Setup { storage: Storage::in_folder(folder), ..setup() })
}

fn written(folder: &Path, name: &str, text: &str) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    path
}

/// The autosaves as a kill at this moment would leave them.
fn left_by_a_kill(folder: &Path) -> tempfile::TempDir {
    let copy = tempfile::tempdir().unwrap();
    for slot in fs::read_dir(folder.join("autosave")).into_iter().flatten().flatten() {
        let (record, into) =
            (|| fs::read(slot.path().join("work.json")).ok(), copy.path().join("autosave").join(slot.file_name()));
        fs::create_dir_all(&into).unwrap();
        // Copying takes time, which a kill does not, so it starts again if the record has changed meanwhile.
        while let Some(before) = record() {
            let files = fs::read_dir(slot.path())
                .into_iter()
                .flatten()
                .flatten()
                .filter(|file| file.file_name() != "work.json");
            files.for_each(|file| _ = fs::copy(file.path(), into.join(file.file_name())));
            if record().as_ref() == Some(&before) {
                fs::write(into.join("work.json"), before).unwrap();
                break;
            }
        }
    }
    copy
}

/// The generation, rule and cells of each autosave in a folder. None may be damaged.
fn recovered_from(folder: &Path) -> Vec<(u64, Rule, lifescope_core::life::Cells)> {
    let (mut viewer, mut found) = (stored_in(folder), Vec::new());
    while matches!(viewer.question(), Some(Question::Recover { .. })) {
        viewer.act([Action::Answer(Answer::Recover)]);
        let pattern = viewer.pattern();
        found.push((pattern.generation, pattern.rule, pattern.cells));
        assert!(!viewer.said().contains("damaged"), "{}", viewer.said());
    }
    assert!(!viewer.said().contains("damaged"), "{}", viewer.said());
    found
}

fn showing(text: &str) -> Viewer {
    let mut viewer = Viewer::for_tests();
    viewer.act([TabAction::Open(Item::Text(text.into()))]);
    viewer
}

fn grid_of(cells: &[(i64, i64)]) -> CellMap {
    cells.iter().map(|&(x, y)| (Point::new(x, y), 1)).collect()
}

fn evolved(grid: &CellMap, rule: &Rule, generations: std::ops::Range<u64>) -> CellMap {
    generations.fold(grid.clone(), |grid, generation| reference::step(&grid, rule, generation))
}

/// An action on the app, or one on the active tab.
pub trait Input {
    fn addressed(self, viewer: &Viewer) -> Action;
}

impl Input for Action {
    fn addressed(self, _: &Viewer) -> Action {
        self
    }
}

impl Input for TabAction {
    fn addressed(self, viewer: &Viewer) -> Action {
        Action::Tab(viewer.active, self)
    }
}

/// A new size for the focused pane, as from a window that has been resized.
struct Resized([u32; 2], f64);

impl Input for Resized {
    fn addressed(self, viewer: &Viewer) -> Action {
        Action::ResizePane(viewer.focused, Resize { size: self.0, scale: self.1, shift: None })
    }
}

impl Viewer {
    /// Applies an action, without waiting.
    pub fn send(&mut self, input: impl Input) {
        self.apply(input.addressed(self));
    }

    fn simulation(&mut self) -> &mut Simulation {
        let place = self.active_place();
        self.tabs[place].simulation()
    }

    fn status(&self) -> &Status {
        self.active().status()
    }

    fn title(&self) -> &str {
        self.active().title()
    }

    fn camera(&self) -> Camera {
        self.active().camera()
    }

    fn editor(&self) -> &Editor {
        self.active().editor()
    }

    /// The tab at this place in the row.
    fn id(&self, place: usize) -> TabId {
        self.tabs[place].id()
    }

    /// Paused on an empty plane, 800x600, with nothing stored.
    pub fn for_tests() -> Self {
        Self::settled(setup())
    }

    fn settled(setup: Setup) -> Self {
        let mut viewer = Self::new(setup);
        viewer.act([Resized([800, 600], 1.0)]);
        viewer
    }

    /// Waits until every action so far has taken effect and the camera has arrived.
    pub fn settle(&mut self) {
        self.wait_until(Self::is_settled);
    }

    fn is_settled(&mut self) -> bool {
        let settle = |tab: &mut Tab| tab.settle(&self.shared, tab.id() == self.active);
        let unsettled = self.tabs.iter_mut().map(settle).filter(|is_settled| !is_settled).count();
        let is_closing = self.closing.as_ref().is_some_and(|closing| closing.question().is_none());
        (unsettled == 0 && !is_closing && self.tasks.is_empty()) || self.requests.contains(&Request::NewGpu)
    }

    fn wait_until(&mut self, done: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.update(Instant::now());
            (0..self.clipboard_writes.len()).for_each(|_| self.send(Action::ClipboardWritten(true)));
            if done(self) {
                return;
            }
            assert!(Instant::now() < deadline, "stuck at {:?}, having said {:?}", self.title(), self.said());
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Applies actions, letting each take effect before the next.
    fn act(&mut self, actions: impl IntoIterator<Item = impl Input>) {
        for action in actions {
            self.send(action);
            self.settle();
        }
    }

    fn cells(&mut self) -> CellMap {
        self.pattern().cells.iter().collect()
    }

    fn pattern(&mut self) -> Pattern {
        self.simulation().submit(requests::Read::new(Rect::EVERYWHERE), &Progress::default())().unwrap().pattern
    }

    /// Whether closing asks about unsaved edits.
    fn minds_closing(&mut self) -> bool {
        self.act([Action::Close]);
        let asks = matches!(self.question(), Some(Question::Unsaved { .. }));
        assert_eq!((self.take_requests().contains(&Request::Close), self.status().edited), (!asks, asks));
        self.act([Action::Answer(Answer::Cancel)]);
        asks
    }

    fn checkpoint(&mut self) {
        self.simulation().tell(requests::Checkpoint::default(), "take a checkpoint");
    }

    /// The notices on show, a line each.
    fn said(&self) -> String {
        self.notices().map(|notice| format!("{}\n", notice.text)).collect()
    }

    fn pixel(&self, (x, y): (i64, i64)) -> Pixel {
        self.camera().pixel_of(Position { cell: Point::new(x, y), fraction: [0.5; 2] })
    }

    /// Drags through these cells, without waiting.
    fn drag(&mut self, tool: Tool, cells: &[(i64, i64)]) {
        let pixels: Vec<_> = cells.iter().map(|&cell| self.pixel(cell)).collect();
        self.send(TabAction::SetTool(tool));
        self.send(TabAction::Press(pixels[0], Button::Primary));
        pixels.iter().for_each(|&pixel| self.send(TabAction::PointerMoved(pixel)));
        self.send(TabAction::Release(pixels[pixels.len() - 1]));
    }

    fn click(&mut self, cell: (i64, i64)) {
        let pixel = self.pixel(cell);
        self.act([TabAction::Press(pixel, Button::Primary), TabAction::Release(pixel)]);
    }

    fn draw(&mut self, cells: &[(i64, i64)]) {
        self.drag(Tool::Draw, cells);
        self.settle();
    }

    fn select(&mut self, from: (i64, i64), to: (i64, i64)) {
        self.send(TabAction::Deselect);
        self.drag(Tool::Select, &[from, to]);
    }
}
