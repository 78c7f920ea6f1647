//! Work that runs on a thread of its own, and comes back to the viewer with its result.

use std::sync::mpsc::Receiver;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::channel::{Outbox, Wake, channel, spawn, surviving};
use super::history::Id;
use crate::progress::Progress;

/// Quick work is not worth a progress bar.
const UNSEEN: Duration = Duration::from_millis(200);
const PROGRESS_REFRESH: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Only the newest of each of these eight counts.
    Open,
    Copy,
    Lift,
    Phase,
    Stamp,
    Inspect,
    Census,
    Mark,
    /// The simulation waits to hear whether its cells have reached the clipboard.
    Cut,
    /// It writes a file, so closing waits for it.
    Write,
    /// The simulation is on its way to a generation.
    Jump,
    /// The user is not waiting for it.
    Background,
    /// Likewise, but for one tab.
    Preview,
}

impl Kind {
    pub fn outlives_its_tab(self) -> bool {
        matches!(self, Self::Copy | Self::Write | Self::Background)
    }
}

/// Long work, which `Action::CancelTask` stops.
#[derive(Clone, Debug)]
pub struct Task {
    pub id: u64,
    pub label: String,
    pub progress: Progress,
}

struct Running {
    task: Task,
    kind: Kind,
    owner: Id,
    began: Instant,
    thread: Option<JoinHandle<()>>,
}

/// What went wrong, or None if it was cancelled.
pub struct Failure(pub Option<String>);

pub struct Tasks<T> {
    /// The tab that new tasks belong to, and that questions about tasks are about.
    pub owner: Id,
    running: Vec<Running>,
    count: u64,
    outbox: Outbox<(u64, Result<T, String>)>,
    finished: Receiver<(u64, Result<T, String>)>,
}

impl<T: Send + 'static> Tasks<T> {
    pub fn new(wake: &Wake) -> Self {
        let (outbox, finished) = channel(wake);
        Self { owner: Id::fresh(), running: Vec::new(), count: 0, outbox, finished }
    }

    pub fn spawn(
        &mut self,
        kind: Kind,
        label: String,
        work: impl FnOnce(&Progress) -> Result<T, String> + Send + 'static,
    ) {
        self.spawn_with(Progress::default(), kind, label, work);
    }

    pub fn spawn_with(
        &mut self,
        progress: Progress,
        kind: Kind,
        label: String,
        work: impl FnOnce(&Progress) -> Result<T, String> + Send + 'static,
    ) {
        if matches!(
            kind,
            Kind::Open
                | Kind::Copy
                | Kind::Lift
                | Kind::Phase
                | Kind::Stamp
                | Kind::Inspect
                | Kind::Census
                | Kind::Mark
        ) {
            self.cancel_all(kind);
        }
        let (id, outbox, own) = (self.count + 1, self.outbox.clone(), progress.clone());
        let thread = spawn("task", move || outbox.send((id, surviving(|| work(&own)).flatten())));
        let thread = thread.map_err(|error| self.outbox.send((id, Err(error)))).ok();
        self.add(kind, label, progress, thread);
    }

    /// With its owner and kind.
    pub fn next_finished(&mut self) -> Option<(Id, Kind, Result<T, Failure>)> {
        let (id, result) = self.finished.try_recv().ok()?;
        let Running { task, kind, owner, .. } = self.running.extract_if(.., |running| running.task.id == id).next()?;
        Some((
            owner,
            kind,
            match (result, task.progress.is_cancelled()) {
                // A file that is written is written, however late the cancel came.
                (Ok(value), cancelled) if !cancelled || kind == Kind::Write => Ok(value),
                (result, cancelled) => Err(Failure(result.err().filter(|_| !cancelled))),
            },
        ))
    }

    fn add(&mut self, kind: Kind, label: String, progress: Progress, thread: Option<JoinHandle<()>>) {
        self.count += 1;
        let task = Task { id: self.count, label, progress };
        self.running.push(Running { task, kind, owner: self.owner, began: Instant::now(), thread });
    }

    pub fn set_jump(&mut self, jump: Option<(String, Progress)>) {
        let owner = self.owner;
        let is_jump = |running: &Running| (running.kind, running.owner) == (Kind::Jump, owner);
        let old = self.running.iter_mut().find(|running| is_jump(running));
        match (jump, old) {
            (Some((label, progress)), Some(old)) => old.task = Task { id: old.task.id, label, progress },
            (Some((label, progress)), None) => self.add(Kind::Jump, label, progress, None),
            (None, _) => self.running.retain(|running| !is_jump(running)),
        }
    }

    fn own(&self) -> impl Iterator<Item = &Running> {
        self.running.iter().filter(|running| running.owner == self.owner)
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.own().any(|running| running.kind == kind)
    }

    /// For any tab.
    pub fn is_writing(&self) -> bool {
        self.running.iter().any(|running| running.kind == Kind::Write)
    }

    /// Stops what only its own tab had a use for.
    pub fn abandon(&mut self, tab: Id) {
        self.running.retain(|running| (running.kind, running.owner) != (Kind::Jump, tab));
        let own = self.running.iter().filter(|running| running.owner == tab && !running.kind.outlives_its_tab());
        own.for_each(|running| running.task.progress.cancel());
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.running.is_empty()
    }

    pub fn cancel(&self, id: u64) {
        self.running.iter().filter(|running| running.task.id == id).for_each(|running| running.task.progress.cancel());
    }

    pub fn cancel_all(&self, kind: Kind) {
        self.own().filter(|running| running.kind == kind).for_each(|running| running.task.progress.cancel());
    }

    fn awaited(&self) -> impl Iterator<Item = &Running> {
        self.own().filter(|running| {
            !matches!(running.kind, Kind::Background | Kind::Preview) && !running.task.progress.is_cancelled()
        })
    }

    pub fn shown(&self, now: Instant) -> impl Iterator<Item = &Task> {
        self.awaited().filter(move |running| now >= running.began + UNSEEN).map(|running| &running.task)
    }

    /// When a progress bar next needs drawing.
    pub fn next_refresh(&self, now: Instant) -> Option<Instant> {
        self.awaited().next().map(|_| now + PROGRESS_REFRESH)
    }
}

impl<T> Drop for Tasks<T> {
    /// Lets writers remove their temporary files.
    fn drop(&mut self) {
        self.running.iter().for_each(|running| running.task.progress.cancel());
        let writers = self.running.drain(..).filter(|running| running.kind == Kind::Write);
        writers.filter_map(|running| running.thread).for_each(|thread| drop(thread.join()));
    }
}
