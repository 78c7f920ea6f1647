//! What the viewer and the simulation thread say to each other.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use super::status::Status;
use crate::camera::Camera;
use crate::census::Trace;
use crate::engine::EngineKind;
use crate::export::Shot;
use crate::gpu::{Gpu, Picture};
use crate::life::{About, EngineError, Pattern, Point, Rect};
use crate::progress::Progress;
use crate::theme::Style;
use crate::universe::Options;
use crate::viewer::editing::Operation;
use crate::viewer::follow::Drift;
use crate::viewer::history::{Direction, Id, Timeline, Version};
use crate::viewer::notices::Severity;
use crate::viewer::source::Document;
use crate::viewer::speed::Speed;

/// Why a command or a run failed.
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

#[derive(Clone, PartialEq)]
pub struct PaintRequest {
    /// The timeline that the camera was aimed at.
    pub timeline: Id,
    pub camera: Camera,
    pub drift: Option<Drift>,
    pub style: Style,
    pub minimap: Option<[u32; 2]>,
    pub magnifier: Option<Camera>,
    /// A cell whose state is wanted.
    pub probe: Option<Point>,
    /// Cells whose population is wanted.
    pub selection: Option<Rect>,
}

/// Sent with a number, and acted on as soon as it arrives.
pub enum Message {
    /// Joins the queue.
    Command(Command),
    /// `None` while the view is hidden.
    Paint(Option<PaintRequest>),
    /// The last report has been taken in, and drawing a frame costs this much.
    Seen(Duration),
    Pause,
    /// Whether the cells of the first `Command::Cut` have reached the clipboard.
    Copied(bool),
    Speed(Speed),
    /// A new device; or None, to let go of a lost one.
    Gpu(Option<Arc<Gpu>>),
}

impl Message {
    /// Whether it starts or stops the run, if it does either.
    pub fn runs(&self) -> Option<bool> {
        match self {
            Self::Command(command) => command.runs(),
            Self::Pause => Some(false),
            _ => None,
        }
    }
}

/// Carried out in order.
#[derive(Clone)]
pub enum Command {
    Run,
    /// Pauses, and goes this many generations on from the last one asked for.
    Step(i64),
    GoTo(u64),
    Scrub(u64),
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
    /// Holds the universe still until `Message::Copied` turns it into an operation, or drops it.
    Cut(Rect),
    /// An edit is about to be made, so it waits or ends a jump as one does.
    HoldStill,
    Pin(EngineKind),
    Describe(About),
    Share(Share),
    /// The tab has been hidden.
    Rest,
    Read {
        area: Rect,
        progress: Progress,
        reply: Sender<Result<Reading, Error>>,
    },
    FindBusiest,
    /// Pauses shortly before an object appeared. It was sighted in this timeline, after this edit.
    FindBirth(Arc<Trace>, Version),
    ExportPng {
        shot: Shot,
        path: PathBuf,
        progress: Progress,
        reply: Sender<Result<(), String>>,
    },
    Saved(Version, About, PathBuf),
    Discard(Id),
    /// Brings a universe with unsaved edits into view, and answers with `Event::Unsaved`.
    FindUnsaved,
    /// Checkpoints come by measured time, which tests cannot count on.
    #[cfg(test)]
    Checkpoint,
    #[cfg(test)]
    Panic,
}

impl Command {
    pub fn runs(&self) -> Option<bool> {
        match self {
            Self::Run => Some(true),
            Self::Step(_) | Self::GoTo(_) | Self::Scrub(_) | Self::Reset | Self::History(_) | Self::FindBirth(..) => {
                Some(false)
            }
            _ => None,
        }
    }

    /// Whether it needs the universe to have arrived. The others redirect a jump, or leave it alone.
    pub fn waits_for_arrival(&self) -> bool {
        matches!(
            self,
            Self::Operate(_) | Self::HoldStill | Self::Read { .. } | Self::FindBusiest | Self::ExportPng { .. }
        )
    }

    pub fn is_bookkeeping(&self) -> bool {
        matches!(self, Self::Saved(..) | Self::Describe(_) | Self::Discard(_) | Self::FindUnsaved)
    }
}

/// A tab's part of the memory budgets, in bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Share {
    pub history: u64,
    /// What the other tabs' engines hold.
    pub reserved: u64,
}

pub struct Reading {
    /// With the document's name, author and comments.
    pub pattern: Pattern,
    /// For `Command::Saved`.
    pub version: Version,
    /// For running a copy.
    pub options: Options,
}

pub struct Birth {
    pub generation: u64,
    pub area: Option<Rect>,
    /// History starts with it.
    pub is_origin: bool,
}

pub enum Event {
    Report(Box<Report>),
    Notice(Severity, String),
    /// With the tip of the timeline, and the generation if the error is that it cannot be left.
    Error(String, Option<Id>, Option<u64>),
    /// A jump has begun, with its label, or has ended.
    Jump(Option<(String, Progress)>),
    BusyPlaces(Vec<Rect>),
    Born(Birth),
    /// Undo or redo has moved the selected cells here.
    Select(Rect),
    /// The first is the one in view.
    Unsaved(Vec<(Id, Arc<Document>)>),
    /// This timeline could not be started.
    NotOpened(Id),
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
    pub main: Picture,
    pub minimap: Option<Inset>,
    pub magnifier: Option<Inset>,
}

impl Pictures {
    pub fn are_adapting(&self) -> bool {
        self.main.is_adapting() || self.minimap.iter().chain(&self.magnifier).any(|inset| inset.picture.is_adapting())
    }
}
