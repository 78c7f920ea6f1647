//! What the viewer and the simulation thread say to each other.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use crate::export::Shot;
use crate::gpu::{Gpu, Picture};
use crate::life::{EngineError, Pattern, Rect};
use crate::progress::Progress;
use crate::universe::Engine;
use crate::view::{Camera, Style};
use crate::viewer::editing::Operation;
use crate::viewer::follow::Drift;
use crate::viewer::history::{Direction, Id, Timeline};
use crate::viewer::{Inset, Severity, Speed, Status};

/// What to paint.
#[derive(Clone, PartialEq)]
pub struct View {
    /// The timeline that the camera was aimed at.
    pub timeline: Id,
    pub camera: Camera,
    pub drift: Option<Drift>,
    pub style: Style,
    pub minimap: Option<[u32; 2]>,
    pub magnifier: Option<Camera>,
}

/// Acted on as soon as it arrives.
pub enum Message {
    /// Joins the queue.
    Command(Command),
    /// `None` while the view is hidden.
    View(Option<View>),
    /// The last report has been taken in, and drawing a frame costs this much.
    Seen(Duration),
    Pause,
    Speed(Speed),
    Gpu(Arc<Gpu>),
}

/// Carried out in order.
#[derive(Clone)]
pub enum Command {
    Run,
    /// Pauses, and goes this many generations on from the last one asked for.
    Step(i64),
    GoTo(u64),
    Reset,
    History(Direction),
    /// Undoes the opening of this timeline, if nothing but running has happened since.
    Unopen(Id),
    Open {
        label: &'static str,
        timeline: Box<Timeline>,
        generation: u64,
    },
    Operate(Operation),
    Pin(Engine),
    HistoryBudget(u64),
    Read {
        area: Rect,
        progress: Progress,
        reply: Sender<Result<Reading, EngineError>>,
    },
    FindBusiest,
    ExportPng {
        shot: Shot,
        path: PathBuf,
        progress: Progress,
        reply: Sender<Result<(), String>>,
    },
    Saved(Id, Option<Id>),
    Discard(Id),
    /// Brings a universe with unsaved edits into view, and answers with `News::Unsaved`.
    FindUnsaved,
    /// Checkpoints come by measured time, which tests cannot count on.
    #[cfg(test)]
    Checkpoint,
    #[cfg(test)]
    Panic,
}

impl Command {
    /// Whether it needs the universe to have arrived. The others redirect a jump, or leave it alone.
    pub fn waits_for_arrival(&self) -> bool {
        matches!(self, Self::Operate(_) | Self::Read { .. } | Self::FindBusiest | Self::ExportPng { .. })
    }

    pub fn is_bookkeeping(&self) -> bool {
        matches!(self, Self::Saved(..) | Self::Discard(_) | Self::FindUnsaved)
    }
}

pub struct Reading {
    /// With the document's name, author and comments.
    pub pattern: Pattern,
    /// For `Command::Saved`.
    pub version: (Id, Option<Id>),
}

pub enum News {
    Report(Box<Report>),
    Notice(Severity, String),
    /// A jump has begun, towards this generation, or has ended.
    Jump(Option<(u64, Progress)>),
    Busiest(Option<Rect>),
    Unsaved(Option<(Id, String)>),
    /// This timeline could not be started.
    NotOpened(Id),
    /// With the number of devices that had been replaced before it.
    DeviceLost(u64),
}

pub struct Report {
    pub status: Status,
    pub timeline: Id,
    /// Changes with every edit, undo or rule change.
    pub tip: Option<Id>,
    pub running: bool,
    /// How many messages have taken effect, not counting `Seen`.
    pub handled: u64,
    pub pictures: Option<Pictures>,
    /// How many devices had been replaced when they were painted.
    pub device: u64,
}

#[derive(Clone)]
pub struct Pictures {
    pub main: Picture,
    pub minimap: Option<Inset>,
    pub magnifier: Option<Inset>,
}
