//! Work that runs on a thread of its own, and comes back to the viewer with its result.

use std::sync::mpsc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::inbox::surviving;
use super::simulation::{Command, Reading};
use super::{Task, Viewer};
use crate::life::{EngineError, Rect};
use crate::progress::Progress;

/// Quick work is not worth a progress bar.
const UNSEEN: Duration = Duration::from_millis(200);
const PROGRESS_REFRESH: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Only the newest of each of these four counts.
    Open,
    Copy,
    Stamp,
    Inspect,
    /// It writes a file, so closing waits for it.
    Write,
    /// The simulation is on its way to a generation.
    Jump,
    /// The user is not waiting for it.
    Background,
}

struct Running {
    task: Task,
    kind: Kind,
    began: Instant,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
pub struct Tasks {
    running: Vec<Running>,
    count: u64,
}

impl Tasks {
    pub fn add(&mut self, kind: Kind, label: String, progress: Progress) -> u64 {
        self.count += 1;
        let task = Task { id: self.count, label, progress };
        self.running.push(Running { task, kind, began: Instant::now(), thread: None });
        self.count
    }

    pub fn set_jump(&mut self, jump: Option<(String, Progress)>) {
        let old = self.running.iter_mut().find(|running| running.kind == Kind::Jump);
        match (jump, old) {
            (Some((label, progress)), Some(old)) => old.task = Task { id: old.task.id, label, progress },
            (Some((label, progress)), None) => drop(self.add(Kind::Jump, label, progress)),
            (None, _) => self.running.retain(|running| running.kind != Kind::Jump),
        }
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.running.iter().any(|running| running.kind == kind)
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.running.is_empty()
    }

    pub fn cancel(&self, id: u64) {
        self.running.iter().filter(|running| running.task.id == id).for_each(|running| running.task.progress.cancel());
    }

    pub fn cancel_all(&self, kind: Kind) {
        self.running.iter().filter(|running| running.kind == kind).for_each(|running| running.task.progress.cancel());
    }

    fn awaited(&self) -> impl Iterator<Item = &Running> {
        self.running.iter().filter(|running| running.kind != Kind::Background && !running.task.progress.is_cancelled())
    }

    pub fn shown(&self, now: Instant) -> impl Iterator<Item = &Task> {
        self.awaited().filter(move |running| now >= running.began + UNSEEN).map(|running| &running.task)
    }

    /// When a progress bar next needs drawing.
    pub fn next_refresh(&self, now: Instant) -> Option<Instant> {
        self.awaited().next().map(|_| now + PROGRESS_REFRESH)
    }
}

impl Drop for Tasks {
    /// Lets writers remove their temporary files.
    fn drop(&mut self) {
        self.running.iter().for_each(|running| running.task.progress.cancel());
        let writers = self.running.drain(..).filter(|running| running.kind == Kind::Write);
        writers.filter_map(|running| running.thread).for_each(|thread| drop(thread.join()));
    }
}

impl Viewer {
    /// Runs `work` on a new thread, and then `then` here. A cancelled task's error is not worth telling.
    pub(super) fn spawn<T: Send + 'static>(
        &mut self,
        kind: Kind,
        label: String,
        work: impl FnOnce(&Progress) -> Result<T, String> + Send + 'static,
        then: impl FnOnce(&mut Viewer, T) + Send + 'static,
    ) {
        self.spawn_with(Progress::default(), kind, label, work, then);
    }

    pub(super) fn spawn_with<T: Send + 'static>(
        &mut self,
        progress: Progress,
        kind: Kind,
        label: String,
        work: impl FnOnce(&Progress) -> Result<T, String> + Send + 'static,
        then: impl FnOnce(&mut Viewer, T) + Send + 'static,
    ) {
        if matches!(kind, Kind::Open | Kind::Copy | Kind::Stamp | Kind::Inspect) {
            self.tasks.cancel_all(kind);
        }
        let (id, post) = (self.tasks.add(kind, label, progress.clone()), self.post.clone());
        let thread = self.post.spawn("task", move || {
            let result = surviving(|| work(&progress)).flatten();
            post.send(move |viewer| {
                viewer.tasks.running.retain(|running| running.task.id != id);
                // A file that is written is written, however late the cancel came.
                match (result, progress.is_cancelled()) {
                    (Ok(value), cancelled) if !cancelled || kind == Kind::Write => then(viewer, value),
                    (Err(error), false) => viewer.task_failed(kind, Some(error)),
                    _ => viewer.task_failed(kind, None),
                }
            });
        });
        match (thread, self.tasks.running.last_mut()) {
            (Some(thread), Some(running)) => running.thread = Some(thread),
            _ => drop(self.tasks.running.pop()),
        }
    }

    /// As `spawn`, with the cells of `area` as they are after every action so far.
    pub(super) fn spawn_on_cells<T: Send + 'static>(
        &mut self,
        area: Rect,
        kind: Kind,
        label: String,
        work: impl FnOnce(Reading, &Progress) -> Result<T, String> + Send + 'static,
        then: impl FnOnce(&mut Viewer, T) + Send + 'static,
    ) {
        let (progress, (reply, reading)) = (Progress::default(), mpsc::channel());
        self.simulation.command(Command::Read { area, progress: progress.clone(), reply });
        let work = move |progress: &Progress| {
            let reading = reading.recv().unwrap_or_else(|_| Err(EngineError::Unsupported("none is open".into())));
            work(reading.map_err(|error| format!("Cannot read the universe: {error}."))?, progress)
        };
        self.spawn_with(progress, kind, label, work, then);
    }

    fn task_failed(&mut self, kind: Kind, error: Option<String>) {
        if let Some(error) = error {
            self.notices.error(&error);
        }
        match kind {
            Kind::Open => self.make_sure_of_a_universe(),
            Kind::Write => self.closing = false,
            _ => {}
        }
    }
}
