//! The simulation thread's state, and its loop: take messages, do one slice of work, report, and otherwise sleep.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use lifescope_core::life::EngineError;
use lifescope_core::session::requests::{Checkpoint, Select, SetView};
use lifescope_core::session::{Error, Operation, Session};
use lifescope_core::text::grouped;
use lifescope_core::universe::Options;

use super::job::Job;
use super::jump::Jump;
use super::pacer::{ANSWER_HELD, STEP_HELD};
use super::playback::Playback;
use super::protocol::{Event, Message};
use super::queue::Queue;
use super::reporting::Reporter;
use super::schedule::Need;
use super::status::RunState;
use crate::gpu::Gpu;
use crate::viewer::channel::surviving;
use crate::viewer::clock::Clock;

/// The longest that the engine works before messages are looked at.
pub const SLICE: Duration = Duration::from_millis(15);

pub struct Worker {
    pub clock: Clock,
    /// None while the device is lost. Nothing can be done until the window sends a new one.
    pub gpu: Option<Arc<Gpu>>,
    /// The options and the history budget that the session will be made with.
    pub first_options: Options,
    pub first_history_bytes: u64,
    pub session: Option<Session>,
    pub queue: Queue,
    /// The number of the last message.
    received: u64,
    /// The request whose reply comes when the session has reached its target, and whether it has that reply ready.
    pub moving: Option<(Box<dyn Job>, bool)>,
    /// The request that is reading the universe, a part at a time.
    pub reading: Option<Box<dyn Job>>,
    pub checkpoint: Option<Checkpoint>,
    pub jump: Option<Jump>,
    pub playback: Playback,
    pub reporter: Reporter,
}

impl Worker {
    pub fn new(gpu: Arc<Gpu>, options: Options, history_bytes: u64, reporter: Reporter, clock: Clock) -> Self {
        Self {
            gpu: Some(gpu),
            first_options: options,
            first_history_bytes: history_bytes,
            session: None,
            queue: Queue::default(),
            received: 0,
            moving: None,
            reading: None,
            checkpoint: None,
            jump: None,
            playback: Playback::new(clock.now()),
            reporter,
            clock,
        }
    }

    pub fn run(mut self, messages: &Receiver<(u64, Message)>) {
        while self.listen(messages) {
            self.choose_tracing();
            self.take_commands();
            if self.is_due(self.work_due()) {
                self.attempt(Self::work);
            }
            self.sharpen_colours();
            self.pass_on_selection_and_view();
            self.watch_jump();
            if self.is_due(self.report_due()) {
                self.attempt(Self::report);
            }
        }
        self.autosave(true);
    }

    fn is_due(&self, time: Option<Instant>) -> bool {
        time.is_some_and(|time| time <= self.clock.now())
    }

    fn next_waking(&self) -> Option<Instant> {
        let commands = self.queue.has_next(self.obstacle()).then(|| self.clock.now());
        [commands, self.work_due(), self.report_due()].into_iter().flatten().min()
    }

    /// Waits for a message or for work, then takes all the messages that have come. False once the viewer is gone.
    fn listen(&mut self, messages: &Receiver<(u64, Message)>) -> bool {
        let began = self.clock.now();
        let first = match self.next_waking() {
            Some(time) => messages.recv_timeout(time.saturating_duration_since(self.clock.now())),
            None => messages.recv().map_err(RecvTimeoutError::from),
        };
        if let Some(session) = self.session.as_mut().filter(|_| self.playback.is_running) {
            session.note_idle(self.clock.now() - began);
        }
        first.into_iter().for_each(|message| self.receive(message));
        loop {
            match messages.try_recv() {
                Ok(message) => self.receive(message),
                Err(error) => return error == TryRecvError::Empty,
            }
        }
    }

    fn receive(&mut self, (number, message): (u64, Message)) {
        if number > self.received {
            self.received = number;
            self.reporter.schedule.ask(Need::Answer);
        }
        match message {
            Message::Command(command) => self.queue.push(number, command),
            Message::Paint(request) => {
                if let Some((session, request)) = self.session.as_mut().zip(request.as_ref()) {
                    // Neither of these can fail, and the window need not be told what it has just said.
                    _ = session.request_now(SetView(request.main.camera));
                    _ = session.request_now(Select(request.selection));
                    session.take_touched();
                }
                self.reporter.request = request;
            }
            Message::Seen { frame_cost, jump } => {
                self.reporter.seen(self.gpu.as_deref(), frame_cost);
                self.jump.iter_mut().for_each(|own| own.note_seen(jump));
            }
            Message::Pause => {
                self.queue.remove(|command| command.runs() == Some(true));
                self.pause();
            }
            Message::Copied(is_copied) => {
                self.queue.settle_cut(|area| is_copied.then(|| super::edit_command(Operation::Cut(area), None)));
            }
            Message::Speed(speed) => self.set_pace(Some(speed)),
            Message::Course(course) => self.playback.course = course,
            Message::Gpu(Some(gpu)) => self.recover(gpu),
            Message::Gpu(None) => self.release_device(),
            #[cfg(test)]
            Message::NextWaking(reply) => _ = reply.send(self.next_waking()),
        }
    }

    fn pass_on_selection_and_view(&mut self) {
        let Some(session) = &mut self.session else { return };
        let touched = session.take_touched();
        if touched.selection {
            self.reporter.outbox.send(Event::Selected(session.selection()));
        }
        if touched.view {
            self.reporter.outbox.send(Event::Viewed(session.view()));
        }
    }

    fn work_due(&self) -> Option<Instant> {
        let (session, now) = (self.session.as_ref().filter(|_| self.gpu.is_some())?, self.clock.now());
        if self.reading.is_some() || self.checkpoint.is_some() {
            return Some(now);
        }
        if self.queue.is_cutting() {
            return None;
        }
        if session.target().is_some() || self.moving.is_some() || session.wants_checkpoint(self.playback.is_running) {
            return Some(now);
        }
        self.playback.due(session.generation(), now)
    }

    /// Does one slice of whatever is most pressing.
    fn work(&mut self) -> Result<(), Error> {
        let Some(session) = &mut self.session else { return Ok(()) };
        let revision = session.revision();
        if self.reading.is_some() {
            self.read_part();
        } else if self.checkpoint.is_some() || session.wants_checkpoint(self.playback.is_running) {
            let mut checkpoint = self.checkpoint.take().unwrap_or_default();
            if session.serve(&mut checkpoint, &Default::default())?.is_pending() {
                self.checkpoint = Some(checkpoint);
            }
        } else if session.target().is_some() || self.moving.is_some() {
            self.travel()?;
        } else {
            self.play()?;
        }
        if self.session.as_ref().is_some_and(|session| session.revision() != revision) {
            self.reporter.schedule.ask(Need::Progress);
        }
        if self.has_lost_device() {
            self.lose_device();
        }
        Ok(())
    }

    fn read_part(&mut self) {
        let (Some(session), Some(job)) = (&mut self.session, &mut self.reading) else { return };
        let served = job.serve(session);
        if let Some(job) = self.reading.take_if(|_| served != Ok(false)) {
            self.finish(job, served.err());
        }
    }

    /// Hands over a job's reply, or this error in its place.
    pub fn finish(&self, job: Box<dyn Job>, error: Option<Error>) {
        if let Some(text) = job.finish(error.map(|error| self.explained(error))) {
            self.reporter.error(text, self.session.as_ref(), false);
        }
    }

    /// A tab has only what the others leave of the memory budget, which its user may not expect.
    pub fn explained(&self, error: Error) -> Error {
        let reserved =
            self.session.as_ref().map_or(&self.first_options, |session| session.universe().options()).reserved;
        let cause = match &error {
            _ if reserved == 0 => return error,
            Error::Engine(EngineError::MemoryBudget { .. }) => {
                "the universe needs more than is left of the memory budget"
            }
            Error::Engine(EngineError::TooLarge(cause)) if cause.contains("memory budget") => cause,
            _ => return error,
        };
        let advice =
            format!("Other tabs hold {} of the budget; close some, or raise it with --memory", ByteSize(reserved));
        EngineError::TooLarge(format!("{cause}. {advice}")).into()
    }

    fn report_due(&self) -> Option<Instant> {
        let session = self.session.as_ref().filter(|_| self.gpu.is_some() && !self.reporter.unseen)?;
        let is_busy = self.is_due(self.work_due()) && (self.playback.is_running || self.jump.is_some());
        let mut due = self.reporter.schedule.due(is_busy, self.reporter.request.is_none())?;
        if let Some((_, step_began)) = self.playback.pacer.unfinished().filter(|_| self.playback.is_running) {
            let held = if self.reporter.schedule.need == Need::Answer { ANSWER_HELD } else { STEP_HELD };
            due = due.max(step_began + held);
        }
        Some(self.jump.as_ref().map_or(due, |jump| due.max(jump.quiet_until(session, self.playback.is_tracing))))
    }

    fn report(&mut self) -> Result<(), Error> {
        self.autosave(false);
        let is_behind = self.playback.is_running && self.is_due(self.work_due());
        let (Some(gpu), Some(session)) = (&self.gpu, &mut self.session) else { return Ok(()) };
        let state = match (self.playback.is_running, session.target().is_some() || self.moving.is_some()) {
            (true, _) => RunState::Running,
            (false, true) => RunState::Seeking,
            (false, false) => RunState::Paused,
        };
        let done = self.queue.first_number().map_or(self.received, |waiting| waiting - 1);
        self.reporter.report(session, gpu, state, is_behind, done)
    }

    pub fn autosave(&mut self, is_last_chance: bool) {
        if let Some(session) = &mut self.session {
            self.reporter.autosave(session, is_last_chance || !self.playback.is_running);
        }
    }

    /// A driver that fails can make wgpu panic. History is still whole then, and the user must be able to close.
    pub fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        surviving(|| work(self)).unwrap_or_else(|panic| {
            self.abandon_device();
            self.session.iter_mut().for_each(Session::halt);
            Err(Error::Panic(panic))
        })
    }

    /// If the work fails, stops the run and says why.
    pub fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Error>) {
        let Err(error) = self.guarded(work) else { return };
        if self.has_lost_device() {
            return self.lose_device();
        }
        let error = self.explained(error);
        let Some(session) = &mut self.session else { return };
        session.halt();
        (self.playback.is_running, self.playback.is_tracing) = (false, false);
        self.reporter.schedule.ask(Need::Answer);
        let text = format!("Stopped at generation {}: {error}.", grouped(&session.generation()));
        self.reporter.error(text, Some(session), true);
        if let Some((job, _)) = self.moving.take() {
            // The user has just been told.
            job.finish(Some(error));
        }
    }
}
