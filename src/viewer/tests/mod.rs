//! The viewer, driven by actions alone, on the real engines.

mod editing;
mod faults;
mod files;
mod looking;
mod model;
mod monkey;
mod time;
mod work;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::simulation::Command;
use super::{Action, Answer, Button, Item, Pixel, Question, Request, Setup, Source, Store, Tool, Viewer};
use crate::gpu::Gpu;
use crate::life::reference::{self, Grid};
use crate::life::{Pattern, Point, Rect, Rule};
use crate::progress::Progress;
use crate::universe::{Options, Start};
use crate::view::Position;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);
const GLIDER: &str = "#N Glider\nx = 3, y = 3\nbo$2bo$3o!";
const R_PENTOMINO: &str = "#N R\nx = 3, y = 3\nb2o$2o$bo!";

fn setup() -> Setup {
    Setup {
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

fn showing(text: &str) -> Viewer {
    let mut viewer = Viewer::for_tests();
    viewer.act([Action::Open(Item::Text(text.into()))]);
    viewer
}

fn grid_of(cells: &[(i64, i64)]) -> Grid {
    cells.iter().map(|&(x, y)| (Point::new(x, y), 1)).collect()
}

fn evolved(grid: &Grid, rule: &Rule, generations: std::ops::Range<u64>) -> Grid {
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
            viewer.navigator.arrive();
            viewer.send_view();
            let landed = viewer.simulation.is_current(viewer.handled) && viewer.status.moving == viewer.running;
            (landed && viewer.tasks.is_empty()) || viewer.requests.contains(&Request::NewGpu)
        });
    }

    fn wait_until(&mut self, done: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.update(Instant::now());
            if done(self) {
                return;
            }
            match self.inbox.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(deliver) if Instant::now() < deadline => deliver(self),
                _ => panic!("stuck at {:?}, having said {:?}", self.title, self.said()),
            }
        }
    }

    /// Applies actions, letting each take effect before the next.
    fn act(&mut self, actions: impl IntoIterator<Item = Action>) {
        for action in actions {
            self.apply(action);
            self.settle();
        }
    }

    fn cells(&mut self) -> Grid {
        let (reply, reading) = std::sync::mpsc::channel();
        self.simulation.command(Command::Read { area: Rect::EVERYWHERE, progress: Progress::default(), reply });
        reading.recv_timeout(PATIENCE).unwrap().unwrap().pattern.cells.iter().collect()
    }

    /// Whether closing asks about unsaved edits.
    fn minds_closing(&mut self) -> bool {
        self.act([Action::Close]);
        let asks = matches!(self.question(), Some(Question::Unsaved { .. }));
        assert_eq!((self.take_requests().contains(&Request::Close), self.status.edited), (!asks, asks));
        self.act([Action::Answer(Answer::Cancel)]);
        asks
    }

    fn checkpoint(&mut self) {
        self.simulation.command(Command::Checkpoint);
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
