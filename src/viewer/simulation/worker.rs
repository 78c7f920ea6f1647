//! The simulation thread's loop: take messages, do one slice of work, report if it is time, and otherwise sleep.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::time::{Duration, Instant};

use super::capture::Capture;
use super::pacer::Pacer;
use super::protocol::{Command, Message, News, Reading};
use super::reporting::Reporter;
use super::schedule::Need;
use super::session::{SLICE, Session};
use crate::gpu::Gpu;
use crate::life::{EngineError, Pattern, Rect};
use crate::progress::Progress;
use crate::text::grouped;
use crate::universe::Options;
use crate::viewer::inbox::{Post, surviving};
use crate::viewer::store::Autosaves;
use crate::viewer::{Severity, Speed};

/// A jump shows nothing on its way for this long, so that a quick one does not flicker.
const QUIET_JUMP: Duration = Duration::from_millis(250);
const QUIET_REPLAY: Duration = Duration::from_millis(1500);

pub struct Jump {
    began: Instant,
    from: u64,
    to: u64,
    progress: Progress,
}

/// Who a capture is for, if not for a checkpoint.
pub struct Reader {
    pub progress: Progress,
    pub reply: Sender<Result<Reading, EngineError>>,
}

pub struct Worker {
    pub gpu: Arc<Gpu>,
    /// For the first session, which then keeps them.
    pub options: Options,
    pub history_budget: u64,
    pub session: Option<Session>,
    pub queue: VecDeque<Command>,
    pub received: u64,
    pub running: bool,
    pub pacer: Pacer,
    pub jump: Option<Jump>,
    pub capture: Option<(Capture, Option<Reader>)>,
    /// Nothing can be done until the window sends a new device.
    pub lost: bool,
    /// How many times the device has been replaced.
    pub devices: u64,
    pub reporter: Reporter,
    pub post: Post,
}

impl Worker {
    pub fn new(gpu: Arc<Gpu>, options: Options, history_budget: u64, autosaves: Autosaves, post: Post) -> Self {
        Self {
            options: Options { gpu: Some(gpu.clone()), ..options },
            reporter: Reporter::new(&gpu, autosaves),
            gpu,
            history_budget,
            session: None,
            queue: VecDeque::new(),
            received: 0,
            running: false,
            pacer: Pacer::new(Speed::default(), Instant::now()),
            jump: None,
            capture: None,
            lost: false,
            devices: 0,
            post,
        }
    }

    pub fn run(mut self, messages: &Receiver<Message>) {
        let mut next = None;
        while self.listen(messages, next) {
            self.take_commands();
            if self.work_due().is_some_and(|due| due <= Instant::now()) {
                let worked = self.guarded(Self::work);
                self.check(worked);
            }
            self.watch_jump();
            if self.report_due().is_some_and(|due| due <= Instant::now()) {
                let reported = self.guarded(Self::report);
                self.check(reported);
            }
            let commands = self.next_command().map(|_| Instant::now());
            next = [commands, self.work_due(), self.report_due()].into_iter().flatten().min();
        }
        self.autosave(true);
    }

    /// Waits for a message until `deadline`, then takes all that have come. False once the viewer is gone.
    fn listen(&mut self, messages: &Receiver<Message>, deadline: Option<Instant>) -> bool {
        let first = match deadline {
            Some(deadline) => messages.recv_timeout(deadline.saturating_duration_since(Instant::now())),
            None => messages.recv().map_err(RecvTimeoutError::from),
        };
        if let Ok(message) = first {
            self.receive(message);
        }
        loop {
            match messages.try_recv() {
                Ok(message) => self.receive(message),
                Err(error) => return error == TryRecvError::Empty,
            }
        }
    }

    fn receive(&mut self, message: Message) {
        if !matches!(message, Message::Seen(_)) {
            self.received += 1;
            self.reporter.schedule.ask(Need::Answer);
        }
        match message {
            Message::Command(command) => self.queue.push_back(command),
            Message::View(view) => self.reporter.view = view,
            Message::Seen(frame_cost) => {
                self.reporter.unseen = false;
                self.reporter.schedule.frame_cost = if self.gpu.is_software() { frame_cost } else { Duration::ZERO };
            }
            Message::Pause => {
                self.queue.retain(|command| !matches!(command, Command::Run));
                self.running = false;
            }
            Message::Speed(speed) => self.set_pace(speed),
            Message::Gpu(gpu) => self.recover(gpu),
        }
    }

    pub fn set_pace(&mut self, speed: Speed) {
        self.pacer = Pacer::new(speed, Instant::now());
        self.reporter.speedometer = Default::default();
    }

    /// The place in the queue of the command to carry out next. Closing overtakes whatever has to wait.
    fn next_command(&self) -> Option<usize> {
        let on_the_way = self.session.as_ref().is_some_and(|session| session.target().is_some());
        if self.lost || self.is_being_read() || (on_the_way && self.queue.front()?.waits_for_arrival()) {
            return self.queue.iter().position(Command::is_bookkeeping);
        }
        (!self.queue.is_empty()).then_some(0)
    }

    pub fn is_being_read(&self) -> bool {
        matches!(self.capture, Some((_, Some(_))))
    }

    fn take_commands(&mut self) {
        let began = Instant::now();
        while began.elapsed() < 4 * SLICE
            && let Some(command) = self.next_command().and_then(|place| self.queue.remove(place))
        {
            // A checkpoint can wait.
            self.capture.take_if(|(_, reader)| reader.is_none());
            self.reporter.schedule.ask(Need::Answer);
            match self.guarded(|worker| worker.carry_out(command.clone())) {
                Err(_) if self.gpu.is_lost() => {
                    self.queue.push_front(command);
                    self.lose_device();
                }
                Err(error) => self.refuse(command, error),
                Ok(()) => {}
            }
        }
    }

    fn work_due(&self) -> Option<Instant> {
        let (session, now) = (self.session.as_ref().filter(|_| !self.lost)?, Instant::now());
        if self.capture.is_some() || session.target().is_some() || session.wants_checkpoint(self.running) {
            return Some(now);
        }
        self.running.then(|| self.pacer.due(now))
    }

    fn work(&mut self) -> Result<(), EngineError> {
        if self.capture.is_some() {
            return self.read_band();
        }
        let Some(session) = &mut self.session else { return Ok(()) };
        let revision = session.revision;
        if session.wants_checkpoint(self.running) {
            match session.capture(Rect::EVERYWHERE) {
                Ok(capture) => self.capture = Some((capture, None)),
                Err(_) => session.keep_checkpoint(None, Duration::ZERO),
            }
        } else if session.target().is_some() {
            if self.jump.as_ref().is_some_and(|jump| jump.progress.is_cancelled() && Some(jump.to) == session.target())
            {
                session.stop();
            }
            session.travel()?;
            if session.target().is_none() {
                self.reporter.schedule.ask(Need::Answer);
            }
        } else {
            let owed = self.pacer.owed(Instant::now(), session.universe.stride());
            self.pacer.paid(session.advance(owed)?);
        }
        if session.revision != revision {
            self.reporter.schedule.ask(Need::Progress);
        }
        Ok(())
    }

    fn read_band(&mut self) -> Result<(), EngineError> {
        let (Some(session), Some((mut capture, reader))) = (&mut self.session, self.capture.take()) else {
            return Ok(());
        };
        let result = match &reader {
            Some(reader) if reader.progress.is_cancelled() => Err(EngineError::Cancelled),
            // What a lost device gives back cannot be trusted.
            _ => capture.proceed(&mut session.universe).and_then(|pattern| self.gpu.health().map(|()| pattern)),
        };
        match (result.transpose(), reader) {
            (None, reader) => {
                let (done, total) = capture.progress();
                reader.iter().for_each(|reader| reader.progress.report(done, total));
                self.capture = Some((capture, reader));
            }
            (Some(pattern), None) => session.keep_checkpoint(pattern.ok(), capture.cost),
            (Some(pattern), Some(reader)) => {
                let (about, version) = (session.history.timeline().document.about.clone(), session.version());
                let _ = reader
                    .reply
                    .send(pattern.map(|pattern| Reading { pattern: Pattern { about, ..pattern }, version }));
            }
        }
        self.gpu.health()
    }

    /// Tells the viewer of a jump's start, progress and end.
    fn watch_jump(&mut self) {
        let Some(session) = &self.session else { return };
        let (generation, target) = (session.generation(), session.target());
        if self.jump.as_ref().map(|jump| jump.to) != target {
            let began = self.jump.as_ref().map_or_else(Instant::now, |jump| jump.began);
            self.jump = target.map(|to| Jump { began, from: generation, to, progress: Progress::default() });
            self.post.news(News::Jump(self.jump.as_ref().map(|jump| (jump.to, jump.progress.clone()))));
        }
        if let Some(jump) = &self.jump {
            jump.progress.report(generation.saturating_sub(jump.from), jump.to.saturating_sub(jump.from));
        }
    }

    fn report_due(&self) -> Option<Instant> {
        let session = self.session.as_ref().filter(|_| !self.lost && !self.reporter.unseen)?;
        let busy = self.work_due().is_some_and(|due| due <= Instant::now()) && (self.running || self.jump.is_some());
        let due = self.reporter.schedule.due(busy, self.reporter.view.is_none())?;
        let quiet = if session.is_replaying() { QUIET_REPLAY } else { QUIET_JUMP };
        Some(self.jump.as_ref().map_or(due, |jump| due.max(jump.began + quiet)))
    }

    /// A driver that fails can make wgpu panic. History is still whole then, and the user must be able to close.
    fn guarded(&mut self, work: impl FnOnce(&mut Self) -> Result<(), EngineError>) -> Result<(), EngineError> {
        surviving(|| work(self)).unwrap_or_else(|panic| {
            self.abandon_device();
            self.session.iter_mut().for_each(Session::halt);
            Err(EngineError::Unsupported(panic))
        })
    }

    /// Stops the run after an error, and says why.
    fn check(&mut self, result: Result<(), EngineError>) {
        let Err(error) = result else { return };
        if self.gpu.is_lost() {
            return self.lose_device();
        }
        let Some(session) = &mut self.session else { return };
        session.halt();
        self.running = false;
        self.reporter.schedule.ask(Need::Answer);
        self.post
            .notice(Severity::Error, format!("Stopped at generation {}: {error}.", grouped(&session.generation())));
    }

    fn lose_device(&mut self) {
        self.lost = true;
        self.abandon_device();
        self.post.news(News::DeviceLost(self.devices));
        self.autosave(true);
    }

    fn abandon_device(&mut self) {
        if let Some((_, Some(reader))) = self.capture.take() {
            let _ = reader.reply.send(Err(EngineError::DeviceLost("try again".into())));
        }
        if let Some(session) = &mut self.session {
            session.break_down();
        }
    }

    fn recover(&mut self, gpu: Arc<Gpu>) {
        self.abandon_device();
        self.reporter.replace_gpu(&gpu);
        self.options.gpu = Some(gpu.clone());
        (self.gpu, self.lost, self.devices) = (gpu, false, self.devices + 1);
        let Some(session) = &mut self.session else { return };
        session.options.gpu = self.options.gpu.clone();
        let place = session.place();
        let restored = session.go_to(place);
        if restored.is_ok() {
            let [checkpoint, place] = [session.generation(), place].map(|generation| grouped(&generation));
            let text = format!(
                "The graphics device was lost and has been restarted. Generation {place} is restored, with every \
                 edit, from the checkpoint at generation {checkpoint}."
            );
            self.post.notice(Severity::Warning, text);
        }
        self.check(restored);
    }
}
