//! The viewer, driven by actions alone, on the real engines.

mod camera;
mod census;
mod editing;
mod faults;
mod files;
mod model;
mod monkey;
mod rules;
mod tabs;
mod time;
mod work;
mod workbench;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::simulation::{Command, Share};
use super::{Action, Answer, Button, Item, Question, Request, Setup, Source, Store, Tool, Viewer};
use crate::camera::{Pixel, Position};
use crate::gpu::Gpu;
use crate::life::reference::{self, CellMap};
use crate::life::{Pattern, Point, Rect, Rule, Start};
use crate::universe::Options;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);
const GLIDER: &str = "#N Glider\nx = 3, y = 3\nbo$2bo$3o!";
const R_PENTOMINO: &str = "#N R\nx = 3, y = 3\nb2o$2o$bo!";

fn setup() -> Setup {
    Setup {
        rule_folders: Vec::new(),
        source: Source::Start(Start::Pattern(Pattern::default())),
        paused: true,
        options: Options::default(),
        gpu: Gpu::for_tests(),
        store: Store::none(),
        wake: Arc::new(|| {}),
    }
}

fn stored_in(folder: &Path) -> Viewer {
    Viewer::settled(Setup { store: Store::in_folder(folder), ..setup() })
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
fn recovered_from(folder: &Path) -> Vec<(u64, Rule, crate::life::Cells)> {
    let (mut viewer, mut found) = (stored_in(folder), Vec::new());
    while matches!(viewer.question(), Some(Question::Recover { .. })) {
        viewer.act([Action::Answer(Answer::Recover)]);
        let pattern = viewer.tab.simulation.read(Rect::EVERYWHERE).1().unwrap().pattern;
        found.push((pattern.generation, pattern.rule, pattern.cells));
        assert!(!viewer.said().contains("damaged"), "{}", viewer.said());
    }
    assert!(!viewer.said().contains("damaged"), "{}", viewer.said());
    found
}

fn showing(text: &str) -> Viewer {
    let mut viewer = Viewer::for_tests();
    viewer.act([Action::Open(Item::Text(text.into()))]);
    viewer
}

fn grid_of(cells: &[(i64, i64)]) -> CellMap {
    cells.iter().map(|&(x, y)| (Point::new(x, y), 1)).collect()
}

fn evolved(grid: &CellMap, rule: &Rule, generations: std::ops::Range<u64>) -> CellMap {
    generations.fold(grid.clone(), |grid, generation| reference::step(&grid, rule, generation))
}

impl Viewer {
    /// Paused on an empty plane, 800x600, with nothing stored.
    pub fn for_tests() -> Self {
        Self::settled(setup())
    }

    fn settled(setup: Setup) -> Self {
        let mut viewer = Self::new(setup);
        viewer.act([Action::Resize { size: [800, 600], scale: 1.0 }]);
        viewer
    }

    /// Waits until every action so far has taken effect and the camera has arrived.
    pub fn settle(&mut self) {
        self.wait_until(|viewer| {
            viewer.tab.camera.arrive();
            viewer.tab.update(Instant::now(), &mut viewer.shared);
            (viewer.all_tabs().all(|tab| tab.simulation.has_caught_up())
                && viewer.closing.is_none()
                && viewer.shared.tasks.is_empty())
                || viewer.requests.contains(&Request::NewGpu)
        });
    }

    fn wait_until(&mut self, done: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.update(Instant::now());
            (0..self.clipboard_writes.len()).for_each(|_| self.apply(Action::ClipboardWritten(true)));
            if done(self) {
                return;
            }
            assert!(Instant::now() < deadline, "stuck at {:?}, having said {:?}", self.title(), self.said());
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Applies actions, letting each take effect before the next.
    fn act(&mut self, actions: impl IntoIterator<Item = Action>) {
        for action in actions {
            self.apply(action);
            self.settle();
        }
    }

    fn cells(&mut self) -> CellMap {
        self.tab.simulation.read(Rect::EVERYWHERE).1().unwrap().pattern.cells.iter().collect()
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
        self.tab.simulation.command(Command::Checkpoint);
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
        self.apply(Action::SetTool(tool));
        self.apply(Action::Press(pixels[0], Button::Primary));
        pixels.iter().for_each(|&pixel| self.apply(Action::PointerMoved(pixel)));
        self.apply(Action::Release(pixels[pixels.len() - 1]));
    }

    fn click(&mut self, cell: (i64, i64)) {
        let pixel = self.pixel(cell);
        self.act([Action::Press(pixel, Button::Primary), Action::Release(pixel)]);
    }

    fn draw(&mut self, cells: &[(i64, i64)]) {
        self.drag(Tool::Draw, cells);
        self.settle();
    }

    fn select(&mut self, from: (i64, i64), to: (i64, i64)) {
        self.apply(Action::Deselect);
        self.drag(Tool::Select, &[from, to]);
    }
}
