//! What the viewer and the simulation thread say to each other.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use lifescope_core::camera::Camera;
use lifescope_core::engine::EngineKind;
use lifescope_core::follow::ShipMotion;
use lifescope_core::life::{Point, Rect};
use lifescope_core::progress::Progress;
use lifescope_core::session::requests::{Birth, Open, Share};
use lifescope_core::session::{Document, Effect, StateId, TimelineId};

use super::job::Job;
use super::status::Status;
use crate::export::Shot;
use crate::gpu::{Gpu, Picture};
use crate::theme::Style;
use crate::viewer::notices::Severity;
use crate::viewer::pane_id::PaneId;
use crate::viewer::speed::Speed;

/// One view of a universe.
#[derive(Clone, Copy, PartialEq)]
pub struct Aim {
    pub pane: Option<PaneId>,
    /// The camera, before it has moved with any spaceship.
    pub camera: Camera,
    pub motion: Option<ShipMotion>,
}

/// What a run must keep to, besides its speed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Course {
    /// It pauses on reaching this generation.
    pub stop_at: Option<u64>,
    /// On reaching the second of these generations, it goes back to the first and runs on.
    pub loop_between: Option<[u64; 2]>,
    /// Something else keeps the time. It goes to this generation as fast as it can, and waits there.
    pub lead: Option<u64>,
}

#[derive(Clone, PartialEq)]
pub struct PaintRequest {
    /// The timeline that the cameras were aimed at.
    pub timeline: TimelineId,
    pub main: Aim,
    /// The views of the other panes that show this universe.
    pub others: Vec<Aim>,
    pub style: Style,
    pub minimap: Option<[u32; 2]>,
    pub magnifier: Option<Camera>,
    /// A cell whose state is wanted.
    pub probe: Option<Point>,
    pub selection: Option<Rect>,
    /// Whether the population of the selection is wanted.
    pub counts_selection: bool,
}

/// Sent with a number, and acted on as soon as it arrives.
pub enum Message {
    /// Joins the queue.
    Command(Command),
    /// `None` while the view is hidden.
    Paint(Option<PaintRequest>),
    /// The last report is on screen.
    Seen {
        /// What drawing a frame costs.
        frame_cost: Duration,
        /// The target of the jump that it showed under way. What the user does next is meant for what they see, so it
        /// does not wait for that jump.
        jump: Option<u64>,
    },
    Pause,
    /// Whether the cells of the first `Command::Cut` have reached the clipboard.
    Copied(bool),
    Speed(Speed),
    Course(Course),
    /// A new device; or None, to let go of a lost one.
    Gpu(Option<Arc<Gpu>>),
    /// Asks when the thread will next wake by itself, if ever.
    #[cfg(test)]
    NextWaking(Sender<Option<std::time::Instant>>),
}

/// Carried out in order. All but the first need something of the thread's besides the session.
pub enum Command {
    Request(Box<dyn Job>),
    /// The first of these makes the session.
    Open(Box<Open>),
    Run,
    /// Under a reversible rule, as far as generation 0.
    RunBackwards,
    /// Holds the universe still until `Message::Copied` turns it into an operation, or drops it.
    Cut(Rect),
    Pin(EngineKind),
    Share(Share),
    /// The tab has been hidden.
    Rest,
    ExportPng {
        shot: Shot,
        path: PathBuf,
        progress: Progress,
        reply: Sender<Result<(), String>>,
    },
    /// Gives up a timeline's unsaved edits, and those that are still in the queue.
    Discard(TimelineId),
    /// Answered with `Event::Unsaved`.
    ListUnsaved,
    /// Goes to the first universe of that list with all its edits, so that a save holds them.
    ShowUnsaved,
    #[cfg(test)]
    Panic,
}

impl Command {
    pub fn effect(&self) -> Effect {
        match self {
            Self::Request(job) => job.effect(),
            Self::Open(_) | Self::ShowUnsaved => Effect::Replace,
            Self::ExportPng { .. } => Effect::Read,
            Self::Discard(_) | Self::ListUnsaved => Effect::Note,
            _ => Effect::Configure,
        }
    }

    /// Whether it starts or stops the run, if it does either.
    pub fn runs(&self) -> Option<bool> {
        match self {
            Self::Run | Self::RunBackwards => Some(true),
            _ if self.effect() == Effect::Move => Some(false),
            _ => None,
        }
    }
}

pub enum Event {
    Report(Box<Report>),
    Notice(Severity, String),
    /// With the tip of the timeline, and the generation if the error is that it cannot be left.
    Error(String, Option<StateId>, Option<u64>),
    /// A jump has begun, with its label, or has ended.
    Jump(Option<(String, Progress)>),
    Born(Birth),
    /// The universe has been rewound to this generation, where it settled.
    Settled(u64),
    /// A request has changed the selection, or the view.
    Selected(Option<Rect>),
    Viewed(Camera),
    /// The timelines that have unsaved edits.
    Unsaved(Vec<(TimelineId, Arc<Document>)>),
    /// This timeline could not be started.
    NotOpened(TimelineId),
    DeviceLost,
}

pub struct Report {
    pub status: Status,
    /// The number of the last message that has taken effect with all before it. None if this report's picture follows.
    pub done: Option<u64>,
    pub pictures: Option<Pictures>,
}

/// A picture, with the camera to present it under.
#[derive(Clone)]
pub struct Inset {
    pub camera: Camera,
    pub picture: Picture,
}

#[derive(Clone)]
pub struct Pictures {
    pub gpu: Arc<Gpu>,
    /// One for each view, the main one first.
    pub views: Vec<(Option<PaneId>, Picture)>,
    pub minimap: Option<Inset>,
    pub magnifier: Option<Inset>,
}

impl Pictures {
    /// The main view's stands in for a pane that has just appeared.
    pub fn of_pane(&self, pane: Option<PaneId>) -> Option<&Picture> {
        self.views.iter().find(|(own, _)| *own == pane).or(self.views.first()).map(|(_, picture)| picture)
    }

    pub fn are_adapting(&self) -> bool {
        let insets = self.minimap.iter().chain(&self.magnifier).map(|inset| &inset.picture);
        self.views.iter().map(|(_, picture)| picture).chain(insets).any(Picture::is_adapting)
    }
}
