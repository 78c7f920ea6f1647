//! The thread that owns a universe, its history and the canvases, and the viewer's end of it.

mod birth;
mod capture;
mod commands;
mod main_loop;
mod pacer;
mod painter;
mod player;
mod protocol;
mod reporting;
mod schedule;
mod status;
mod worker;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

pub use self::protocol::{Birth, Command, Event, Inset, PaintRequest, Pictures, Reading, Report, Share};
use self::protocol::{Error, Message};
pub use self::status::{RunState, Status};
use super::channel::{Wake, channel, spawn};
use super::editing::Operation;
use super::history::Id;
use super::notices::Severity;
use super::speed::Speed;
use super::store::Autosaves;
use crate::gpu::Gpu;
use crate::life::Rect;
use crate::progress::Progress;
use crate::universe::Options;

/// Dropping it stops the thread.
pub struct Simulation {
    messages: Option<Sender<(u64, Message)>>,
    thread: Option<JoinHandle<()>>,
    events: Receiver<Event>,
    /// The number of the last message, and of the last that has taken effect with all before it.
    sent: u64,
    done: Option<u64>,
    /// Whether a message that has yet to take effect runs or pauses, with its number.
    will_run: Option<(u64, bool)>,
    speed: Speed,
    share: Share,
    request: Option<PaintRequest>,
    frame_cost: Duration,
    status: Status,
    pictures: Option<Pictures>,
}

impl Simulation {
    pub fn spawn(gpu: Arc<Gpu>, options: Options, share: Share, autosaves: Autosaves, wake: &Wake) -> Self {
        let ((messages, receiver), (outbox, events)) = (mpsc::channel(), channel(wake));
        let worker = worker::Worker::new(
            gpu,
            Options { reserved: share.reserved, ..options },
            share.history,
            autosaves,
            outbox.clone(),
        );
        let thread = spawn("simulation", move || main_loop::run(worker, &receiver));
        let thread = thread.map_err(|error| outbox.send(Event::Notice(Severity::Error, error))).ok();
        let (sent, done, will_run, speed, request, status, pictures) = Default::default();
        let (messages, frame_cost) = (Some(messages), Duration::from_millis(20));
        Self { messages, thread, events, sent, done, will_run, speed, share, request, frame_cost, status, pictures }
    }

    /// The last report. It is exact while paused.
    pub fn status(&self) -> &Status {
        &self.status
    }

    pub fn timeline(&self) -> Option<Id> {
        self.status.timeline_id
    }

    pub fn pictures(&self) -> Option<&Pictures> {
        self.pictures.as_ref()
    }

    pub fn speed(&self) -> Speed {
        self.speed
    }

    /// Whether it will be running once every message has taken effect.
    pub fn is_running(&self) -> bool {
        self.will_run.map_or(self.status.state == RunState::Running, |(_, runs)| runs)
    }

    #[cfg(test)]
    pub fn has_caught_up(&self) -> bool {
        self.done == Some(self.sent) && self.status.state != RunState::Seeking
    }

    fn send(&mut self, message: Message) {
        self.sent += u64::from(!matches!(message, Message::Seen(_)));
        self.will_run = message.runs().map(|runs| (self.sent, runs)).or(self.will_run);
        if let Some(messages) = &self.messages {
            // The thread outlives this handle unless it could not start, which has been reported.
            let _ = messages.send((self.sent, message));
        }
    }

    pub fn command(&mut self, command: Command) {
        self.send(Message::Command(command));
    }

    pub fn operate(&mut self, operation: Operation) {
        self.command(Command::Operate(operation));
    }

    pub fn pause(&mut self) {
        self.send(Message::Pause);
    }

    /// Pauses, and ends a long jump where it is.
    pub fn hold_still(&mut self) {
        self.pause();
        self.command(Command::HoldStill);
    }

    pub fn settle_cut(&mut self, is_copied: bool) {
        self.send(Message::Copied(is_copied));
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        self.send(Message::Speed(speed));
    }

    pub fn set_share(&mut self, share: Share) {
        if std::mem::replace(&mut self.share, share) != share {
            self.command(Command::Share(share));
        }
    }

    pub fn request_painting(&mut self, request: Option<PaintRequest>) {
        if request != self.request {
            self.request.clone_from(&request);
            self.send(Message::Paint(request));
        }
    }

    pub fn set_gpu(&mut self, gpu: Option<Arc<Gpu>>) {
        self.pictures = None;
        self.send(Message::Gpu(gpu));
    }

    pub fn frame_took(&mut self, time: Duration) {
        // A slow frame has mostly been waiting behind the simulation, so the quick ones tell the true cost.
        self.frame_cost = time.min(self.frame_cost + Duration::from_millis(2));
    }

    /// Asks for the cells of `area` as they are after every command so far. The function waits for them.
    pub fn read(&mut self, area: Rect) -> (Progress, impl FnOnce() -> Result<Reading, String> + use<>) {
        let (progress, (reply, reading)) = (Progress::default(), mpsc::channel());
        self.command(Command::Read { area, progress: progress.clone(), reply });
        let wait = move || reading.recv().unwrap_or(Err(Error::NoUniverse));
        (progress, move || wait().map_err(|error| format!("Cannot read the universe: {error}.")))
    }

    /// As `read`, for the selection as a pattern of its own, or else for everything.
    pub fn read_selection(
        &mut self,
        selection: Option<Rect>,
    ) -> (Progress, impl FnOnce() -> Result<Reading, String> + use<>) {
        let (progress, read) = self.read(selection.unwrap_or(Rect::EVERYWHERE));
        let excerpt = |reading: Reading| Reading { pattern: reading.pattern.excerpt(), ..reading };
        (progress, move || if selection.is_some() { read().map(excerpt) } else { read() })
    }

    /// Only what is here already: taking in a report invites the next.
    pub fn take_events(&self) -> Vec<Event> {
        self.events.try_iter().collect()
    }

    /// Returns the status that the report replaces.
    pub fn accept(&mut self, Report { status, done, pictures }: Report) -> Status {
        self.send(Message::Seen(self.frame_cost));
        self.done = done;
        self.will_run.take_if(|(number, _)| Some(*number) <= self.done);
        let kept = self.pictures.take().filter(|_| status.timeline_id == self.status.timeline_id);
        self.pictures = pictures.filter(|pictures| !pictures.gpu.is_lost()).or(kept);
        std::mem::replace(&mut self.status, status)
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        self.messages = None;
        self.thread.take().map(JoinHandle::join);
    }
}
