//! A universe with its history, selection and view, which takes requests in order and gives typed replies.
//!
//! ```
//! use lifescope_core::session::{Session, requests};
//! use lifescope_core::{Pattern, life::Start, universe::Options};
//!
//! let glider = Start::Pattern(Pattern::from_bytes("bo$2bo$3o!")?);
//! let mut session = Session::of(glider, &Options::default(), 1 << 20)?;
//! session.request(requests::Step(40))?;
//! assert_eq!(session.request(requests::Summarise)?.bounds.unwrap().left, 10);
//! session.request(requests::Undo)?;
//! assert_eq!(session.generation(), 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A request is complete when its reply comes, however long that takes. Inside, long work is done in slices: a request
//! sets a target generation, and [`Session::travel`] goes there. The window calls those two parts itself, so that it can
//! paint in between.

mod capture;
mod checkpointing;
mod document;
mod editing;
mod history;
mod ids;
mod placement;
pub mod requests;
mod reversing;
#[cfg(test)]
mod tests;
mod tracing;
mod travel;

use std::mem;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

pub use self::document::{Document, LONGEST_NAME, SourceFile, file_name};
pub use self::editing::{Figure, MAX_BRUSH, Operation, StampMode, Stamping, advanced, brush_at, stamp_generation};
pub use self::history::{Base, Change, Direction, History, Motion, TimedChange, Timeline, UnsavedWork, Version};
pub use self::ids::{StateId, TimelineId, UndoGroup};
pub use self::placement::{Placement, composed};
use self::reversing::Reversal;
use self::tracing::Tracer;
pub use self::tracing::Tracing;
use crate::camera::Camera;
use crate::engine::GpuDevice;
use crate::life::{About, EngineError, Rect, Start};
use crate::progress::Progress;
use crate::universe::{Options, Universe, WATCHED_SLICE};

/// Why a request failed. The universe is intact, at an exact generation.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("none is open")]
    NoUniverse,
    #[error("the universe has to be rebuilt first; step or run to try that")]
    Broken,
    #[error("undo the changes made since the file was opened first")]
    ChangedSinceOpening,
    #[error("the universe has been edited since the census; take another")]
    ChangedSinceCensus,
    #[error("{0}")]
    Panic(String),
}

/// A request's reply, or `Pending` if it must be served again once the session has reached its target.
pub type Served<Reply> = Result<Poll<Reply>, Error>;

pub trait Request {
    type Reply;
    const EFFECT: Effect;

    /// Does a part that is short enough to wait for.
    fn serve(&mut self, session: &mut Session, progress: &Progress) -> Served<Self::Reply>;
}

/// What a request does, which decides what it must wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It goes to another generation.
    Move,
    /// It puts another universe in the place of this one.
    Replace,
    /// It changes the cells or the rule of the present generation.
    Edit,
    /// It reads the present generation.
    Read,
    /// It changes how the universe is run, and none of its cells.
    Configure,
    /// It does not touch the universe.
    Note,
}

impl Effect {
    /// Whether it is about the cells, so that the universe must be whole and at its target.
    pub fn needs_cells(self) -> bool {
        matches!(self, Self::Edit | Self::Read)
    }
}

/// Which of the selection and the view a request has set.
#[derive(Clone, Copy, Default)]
pub struct Touched {
    pub selection: bool,
    pub view: bool,
}

pub struct Session {
    universe: Universe,
    history: History,
    selection: Option<Rect>,
    view: Camera,
    touched: Touched,
    notices: Vec<String>,
    /// Who is told of them during a request, which may last for hours.
    listener: Option<fn(String)>,
    /// Kept apart from the universe's, which a lost device takes with it.
    generation: u64,
    /// How many of the timeline's events the universe has had.
    applied: usize,
    /// The generation that a jump is on its way to.
    target: Option<u64>,
    /// The universe cannot be trusted, and must be rebuilt from history.
    is_broken: bool,
    /// Counts the changes to the cells.
    revision: u64,
    /// How long a replay from the last checkpoint would take.
    replay_cost: Duration,
    /// What the last checkpoint cost, and the bytes that the engine held.
    last_capture: (Duration, u64),
    tracer: Tracer,
    reversal: Option<Reversal>,
}

impl Session {
    /// Starts a timeline, and sets out for a generation of it. History may hold `history_bytes`.
    pub fn new(
        timeline: Timeline,
        generation: u64,
        options: &Options,
        history_bytes: u64,
    ) -> Result<Self, EngineError> {
        let universe = Universe::start(&timeline.origin.start, options)?;
        let mut session = Self {
            generation: universe.generation(),
            universe,
            history: History::new(timeline, history_bytes),
            selection: None,
            view: Camera::new([1280, 800]),
            touched: Touched::default(),
            notices: Vec::new(),
            listener: None,
            applied: 0,
            target: Some(generation),
            is_broken: false,
            revision: 0,
            replay_cost: Duration::ZERO,
            last_capture: (Duration::ZERO, 0),
            tracer: Tracer::default(),
            reversal: None,
        };
        session.take_short_cut()?;
        Ok(session)
    }

    /// A session on a pattern or a soup that has no name and no file.
    pub fn of(start: Start, options: &Options, history_bytes: u64) -> Result<Self, EngineError> {
        let generation = start.generation();
        let timeline = Timeline::new(Document::new(About::default(), "Untitled", None), start);
        Self::new(timeline, generation, options, history_bytes)
    }

    /// Carries out a request, and returns when all of it has taken effect.
    pub fn request<R: Request>(&mut self, request: R) -> Result<R::Reply, Error> {
        self.request_watched(request, &Progress::default())
    }

    /// As [`request`](Self::request), while another thread can watch or cancel it.
    pub fn request_watched<R: Request>(&mut self, mut request: R, progress: &Progress) -> Result<R::Reply, Error> {
        loop {
            self.arrive(progress, |_, _| {})?;
            if let Poll::Ready(reply) = self.serve(&mut request, progress)? {
                self.arrive(progress, |done, total| progress.report(done, total))?;
                return Ok(reply);
            }
        }
    }

    /// Carries out a request at the generation that has been reached, and leaves any jump under way.
    pub fn request_now<R: Request>(&mut self, mut request: R) -> Result<R::Reply, Error> {
        let progress = Progress::default();
        loop {
            if let Poll::Ready(reply) = self.serve(&mut request, &progress)? {
                return Ok(reply);
            }
        }
    }

    /// Does one part of a request, at the generation that has been reached.
    pub fn serve<R: Request>(&mut self, request: &mut R, progress: &Progress) -> Served<R::Reply> {
        if progress.is_cancelled() {
            return Err(EngineError::Cancelled.into());
        }
        if self.is_broken && R::EFFECT.needs_cells() {
            return Err(Error::Broken);
        }
        request.serve(self, progress)
    }

    fn arrive(&mut self, progress: &Progress, report: impl Fn(u64, u64)) -> Result<(), EngineError> {
        let (from, Some(target)) = (self.generation, self.target) else { return Ok(()) };
        while self.target.is_some() {
            if progress.is_cancelled() {
                self.halt();
                return Err(EngineError::Cancelled);
            }
            self.travel(WATCHED_SLICE).inspect_err(|_| self.halt())?;
            report(self.generation.abs_diff(from), target.abs_diff(from));
            if let Some(listener) = self.listener {
                self.take_notices().into_iter().for_each(listener);
            }
            if self.target.is_some() && self.wants_checkpoint(false) {
                self.take_checkpoint();
            }
        }
        self.universe.finish()
    }

    /// The generation that has been reached.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The generation that a jump is on its way to.
    pub fn target(&self) -> Option<u64> {
        self.target
    }

    /// The generation that was last asked for, whether or not it is reached.
    pub fn place(&self) -> u64 {
        self.target.unwrap_or(self.generation)
    }

    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn selection(&self) -> Option<Rect> {
        self.selection
    }

    pub fn view(&self) -> Camera {
        self.view
    }

    /// A number that changes whenever the cells do.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_broken(&self) -> bool {
        self.is_broken
    }

    /// What requests have set since this was last called, for a window to follow.
    pub fn take_touched(&mut self) -> Touched {
        mem::take(&mut self.touched)
    }

    /// The warnings that have not been passed on yet.
    pub fn take_notices(&mut self) -> Vec<String> {
        self.notices.extend(self.universe.take_notices());
        mem::take(&mut self.notices)
    }

    /// Has the warnings of a long run passed on as they come, and not after it.
    pub fn set_listener(&mut self, listener: fn(String)) {
        self.listener = Some(listener);
    }

    /// Unsaved work that undo can no longer reach.
    pub fn take_abandoned(&mut self) -> Vec<UnsavedWork> {
        self.history.take_abandoned()
    }

    /// Stops trusting the universe's cells. The next move rebuilds them from history.
    pub fn break_down(&mut self) {
        self.is_broken = true;
    }

    /// Lets go of a lost device, and with it any cells that it held.
    pub fn release_gpu(&mut self) {
        self.break_down();
        self.universe.release_gpu();
    }

    /// Sets out to rebuild the universe on a new device.
    pub fn replace_gpu(&mut self, gpu: Arc<dyn GpuDevice>) -> Result<(), EngineError> {
        self.break_down();
        self.universe.set_gpu(gpu);
        self.go_to(self.place())
    }
}
