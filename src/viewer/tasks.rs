//! Work that runs on a thread of its own, and comes back to its owner with a result.

use std::sync::mpsc::Receiver;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use lifescope_core::progress::Progress;

use super::channel::{Outbox, Wake, channel, spawn, surviving};

/// Quick work is not worth a progress bar.
const UNSEEN: Duration = Duration::from_millis(200);
const PROGRESS_REFRESH: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Open,
    Copy,
    Lift,
    Phase,
    Stamp,
    Inspect,
    Identify,
    Fit,
    Census,
    Mark,
    /// The simulation waits to hear whether its cells have reached the clipboard.
    Cut,
    /// It writes a file, so closing waits for it.
    Write,
    Recover,
    /// The simulation is on its way to a generation.
    Jump,
    /// The user is not waiting for these three.
    Background,
    Preview,
    Lanes,
}

impl Kind {
    /// Whether a new task of this kind cancels the older ones.
    fn is_exclusive(self) -> bool {
        !matches!(self, Self::Cut | Self::Write | Self::Recover | Self::Background | Self::Preview)
    }
}

lifescope_core::id_type! {
    TaskId
}

/// Long work, which `Action::CancelTask` stops.
#[derive(Clone, Debug)]
pub struct Task {
    pub id: TaskId,
    pub label: String,
    pub progress: Progress,
}

struct Running {
    task: Task,
    kind: Kind,
    began: Instant,
    thread: Option<JoinHandle<()>>,
}

/// What went wrong, or None if it was cancelled.
pub struct Failure(pub Option<String>);

pub struct Tasks<T> {
    running: Vec<Running>,
    outbox: Outbox<(TaskId, Result<T, String>)>,
    finished: Receiver<(TaskId, Result<T, String>)>,
}

impl<T: Send + 'static> Tasks<T> {
    pub fn new(wake: &Wake) -> Self {
        let (outbox, finished) = channel(wake);
        Self { running: Vec::new(), outbox, finished }
    }

    pub fn spawn(
        &mut self,
        progress: Progress,
        kind: Kind,
        label: &str,
        work: impl FnOnce(&Progress) -> Result<T, String> + Send + 'static,
    ) {
        if kind.is_exclusive() {
            self.cancel_all(kind);
        }
        let (id, outbox, own) = (TaskId::fresh(), self.outbox.clone(), progress.clone());
        let thread = spawn("task", move || outbox.send((id, surviving(|| work(&own)).flatten())));
        let thread = thread.map_err(|error| self.outbox.send((id, Err(error)))).ok();
        self.running.push(Running {
            task: Task { id, label: label.into(), progress },
            kind,
            began: Instant::now(),
            thread,
        });
    }

    pub fn next_finished(&mut self) -> Option<(Kind, Result<T, Failure>)> {
        let (id, result) = self.finished.try_recv().ok()?;
        let Running { task, kind, .. } = self.running.extract_if(.., |running| running.task.id == id).next()?;
        let result = match result {
            // A file that is written is written, however late the cancel came.
            Ok(value) if kind == Kind::Write => Ok(value),
            _ if task.progress.is_cancelled() => Err(Failure(None)),
            result => result.map_err(|error| Failure(Some(error))),
        };
        Some((kind, result))
    }

    /// Shows a simulation's jump as a task, under a label, or takes it away.
    pub fn set_jump(&mut self, jump: Option<(String, Progress)>) {
        let old = self.running.extract_if(.., |running| running.kind == Kind::Jump).next();
        let (id, began) = old.map_or((TaskId::fresh(), Instant::now()), |old| (old.task.id, old.began));
        if let Some((label, progress)) = jump {
            self.running.push(Running { task: Task { id, label, progress }, kind: Kind::Jump, began, thread: None });
        }
    }

    pub fn is_doing(&self, label: &str) -> bool {
        self.running.iter().any(|running| running.task.label == label)
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.running.iter().any(|running| running.kind == kind)
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.running.is_empty()
    }

    pub fn cancel(&self, id: TaskId) {
        self.running.iter().filter(|running| running.task.id == id).for_each(|running| running.task.progress.cancel());
    }

    pub fn cancel_all(&self, kind: Kind) {
        self.running.iter().filter(|running| running.kind == kind).for_each(|running| running.task.progress.cancel());
    }

    fn awaited(&self) -> impl Iterator<Item = &Running> {
        self.running.iter().filter(|running| {
            !matches!(running.kind, Kind::Background | Kind::Preview | Kind::Lanes)
                && !running.task.progress.is_cancelled()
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
