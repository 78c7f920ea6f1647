//! The simulation thread's state, and the work that it does a slice at a time.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use super::birth::BirthSearch;
use super::capture::Capture;
use super::pacer::Pacer;
use super::player::{Player, SLICE};
use super::protocol::{Command, Error, Event, Message, Reading};
use super::reporting::Reporter;
use super::schedule::Need;
use super::status::RunState;
use crate::gpu::Gpu;
use crate::life::{EngineError, Pattern, Rect};
use crate::progress::Progress;
use crate::text::grouped;
use crate::theme::ColourMode;
use crate::universe::Options;
use crate::viewer::channel::{Outbox, surviving};
use crate::viewer::editing::Operation;
use crate::viewer::notices::Severity;
use crate::viewer::speed::Speed;
use crate::viewer::store::Autosaves;

/// A jump shows nothing on its way for this long, so that a quick one does not flicker.
const QUIET_JUMP: Duration = Duration::from_millis(250);
const QUIET_REPLAY: Duration = Duration::from_millis(1500);

/// The generations within an exact step are shown only if it takes this long, or this long while the user waits.
const STEP_HELD: Duration = Duration::from_secs(8);
const ANSWER_HELD: Duration = Duration::from_millis(400);

/// Generations a second from which a run-up ahead goes unnoticed.
const RACING_RATE: f64 = 30.0;

/// An edit waits for a jump that has no more than this to go.
const FEW_GENERATIONS: u64 = 100;

struct Jump {
    began: Instant,
    from: u64,
    to: u64,
    /// That a command waits for it.
    has_told: bool,
    progress: Progress,
}

/// Who a capture is for, if not for a checkpoint.
pub struct Reader {
    pub progress: Progress,
    pub reply: Sender<Result<Reading, Error>>,
}

pub struct Worker {
    /// None while the device is lost. Nothing can be done until the window sends a new one.
    pub gpu: Option<Arc<Gpu>>,
    /// The options and the history budget for the first universe, which then keeps its own.
    pub first: (Options, u64),
    pub player: Option<Player>,
    /// With their numbers.
    pub queue: VecDeque<(u64, Command)>,
    received: u64,
    pub running: bool,
    pacer: Pacer,
    jump: Option<Jump>,
    pub search: Option<BirthSearch>,
    /// The mode that was last prepared for.
    colours: Option<ColourMode>,
    /// The jump is only a run-up, and shows nothing on its way.
    is_unseen: bool,
    pub capture: Option<(Capture, Option<Reader>)>,
    pub reporter: Reporter,
}

impl Worker {
    pub fn new(
        gpu: Arc<Gpu>,
        options: Options,
        history_budget: u64,
        autosaves: Autosaves,
        outbox: Outbox<Event>,
    ) -> Self {
        let (player, queue, received, running, jump, search, colours, is_unseen, capture) = Default::default();
        let (pacer, reporter) = (Pacer::new(Speed::default(), Instant::now()), Reporter::new(&gpu, autosaves, outbox));
        Self {
            gpu: Some(gpu),
            first: (options, history_budget),
            player,
            queue,
            received,
            running,
            pacer,
            jump,
            search,
            colours,
            is_unseen,
            capture,
            reporter,
        }
    }

    pub fn receive(&mut self, (number, message): (u64, Message)) {
        if !matches!(message, Message::Seen(_)) {
            self.received = number;
            self.reporter.schedule.ask(Need::Answer);
        }
        match message {
            Message::Command(command) => self.queue.push_back((number, command)),
            Message::Paint(request) => self.reporter.request = request,
            Message::Seen(frame_cost) => {
                self.reporter.unseen = false;
                let (Some(gpu), schedule) = (&self.gpu, &mut self.reporter.schedule) else { return };
                schedule.frame_cost = if gpu.is_software() { frame_cost } else { Duration::ZERO };
                schedule.period = gpu.frame_period().unwrap_or(schedule.period);
            }
            Message::Pause => {
                self.queue.retain(|(_, command)| !matches!(command, Command::Run));
                if std::mem::take(&mut self.running) {
                    self.finish_step();
                }
            }
            Message::Copied(is_copied) => {
                let cut = self.queue.iter().enumerate().find_map(|(place, (_, command))| {
                    if let Command::Cut(area) = command { Some((place, *area)) } else { None }
                });
                match cut {
                    Some((place, area)) if is_copied => self.queue[place].1 = Command::Operate(Operation::Cut(area)),
                    Some((place, _)) => drop(self.queue.remove(place)),
                    None => {}
                }
            }
            Message::Speed(speed) => self.set_pace(Some(speed)),
            Message::Gpu(Some(gpu)) => self.recover(gpu),
            Message::Gpu(None) => self.release_device(),
        }
    }

    /// So that a gun still stands still when it is paused, unless that would take long.
    fn finish_step(&mut self) {
        let unfinished = self.pacer.unfinished().filter(|_| self.pacer.speed().own_step().is_some());
        let player = self.player.as_mut().filter(|player| player.target().is_none());
        if let Some(((left, began), player)) = unfinished.zip(player)
            && began.elapsed() < ANSWER_HELD
        {
            _ = player.go_to(player.generation().saturating_add(left));
        }
    }

    /// Has the next jump paint its last generations, if the colours need that. Starts one if they have just changed.
    pub fn prepare_colours(&mut self) {
        let (Some(player), request) = (&mut self.player, &self.reporter.request) else { return };
        if player.target().is_some() || player.is_broken() || self.capture.is_some() || self.gpu.is_none() {
            return;
        }
        player.run_up = request.as_ref().is_some_and(|request| request.style.mode != ColourMode::Plain);
        let mode = request.as_ref().map(|request| request.style.mode);
        let is_lacking = request
            .as_ref()
            .zip(self.reporter.painter.as_ref())
            .is_some_and(|(request, painter)| painter.lacks_memory(request));
        if std::mem::replace(&mut self.colours, mode) != mode
            && is_lacking
            && player.generation() > player.history.timeline().origin.generation()
        {
            let speed = self.pacer.speed();
            let is_racing = self.running && speed.exact_step().is_none() && speed.rate() >= RACING_RATE;
            self.is_unseen = true;
            self.attempt(|worker| worker.player.iter_mut().try_for_each(|player| Ok(player.take_a_run_up(is_racing)?)));
        }
    }

    /// Starts pacing afresh, at a new speed if one is given.
    pub fn set_pace(&mut self, speed: Option<Speed>) {
        self.pacer = Pacer::new(speed.unwrap_or(self.pacer.speed()), Instant::now());
        self.reporter.speedometer = Default::default();
    }

    /// The place in the queue of the command to carry out next. Closing overtakes whatever has to wait.
    pub fn next_command(&self) -> Option<usize> {
        let on_the_way = self.player.as_ref().is_some_and(|player| player.target().is_some());
        let waits = on_the_way && !self.is_on_a_long_jump() && self.queue.front()?.1.waits_for_arrival();
        if self.gpu.is_none() || self.is_being_read() || self.is_cutting() || waits {
            return self.queue.iter().position(|(_, command)| command.is_bookkeeping());
        }
        (!self.queue.is_empty()).then_some(0)
    }

    /// The user is watching it pass through new generations, so what they do is meant for the present one.
    pub fn is_on_a_long_jump(&self) -> bool {
        self.player.as_ref().zip(self.jump.as_ref()).is_some_and(|(player, jump)| {
            let is_far =
                player.target().is_some_and(|target| target > player.generation().saturating_add(FEW_GENERATIONS));
            is_far && self.search.is_none() && player.is_on_new_ground() && jump.began.elapsed() >= QUIET_JUMP
        })
    }

    fn is_cutting(&self) -> bool {
        matches!(self.queue.front(), Some((_, Command::Cut(_))))
    }

    pub fn is_being_read(&self) -> bool {
        matches!(self.capture, Some((_, Some(_))))
    }

    pub fn work_due(&self) -> Option<Instant> {
        let (player, now) = (self.player.as_ref().filter(|_| self.gpu.is_some())?, Instant::now());
        if self.is_cutting() && self.capture.is_none() {
            return None;
        }
        if self.capture.is_some() || player.target().is_some() || player.wants_checkpoint(self.running) {
            return Some(now);
        }
        self.running.then(|| self.pacer.due(now))
    }

    pub fn work(&mut self) -> Result<(), Error> {
        if self.capture.is_some() {
            return self.read_part();
        }
        let Some(player) = &mut self.player else { return Ok(()) };
        let revision = player.revision;
        if player.wants_checkpoint(self.running) {
            match player.capture(Rect::EVERYWHERE) {
                Ok(capture) => self.capture = Some((capture, None)),
                Err(_) => player.keep_checkpoint(None, Duration::ZERO),
            }
        } else if player.target().is_some() {
            if self.jump.as_ref().is_some_and(|jump| jump.progress.is_cancelled() && Some(jump.to) == player.target())
                || self.search.take_if(|search| search.progress.is_cancelled()).is_some()
            {
                self.search = None;
                player.stop();
            }
            if let Some(is_first) = player.next_of_run_up() {
                self.reporter.paint_run_up(player, is_first);
            }
            player.travel()?;
            if let Some(mut search) = self.search.take_if(|_| player.target().is_none()) {
                match search.proceed(player)? {
                    Some(birth) => {
                        player.run_up = self.colours.is_some_and(|mode| mode != ColourMode::Plain);
                        self.reporter.outbox.send(Event::Born(birth));
                    }
                    None => self.search = Some(search),
                }
            }
            if player.target().is_none() {
                self.is_unseen = false;
                self.reporter.schedule.ask(Need::Answer);
            }
        } else {
            let owed = self.pacer.owed(Instant::now(), player.universe.stride());
            let is_shown = self.reporter.request.is_some();
            let slice = if is_shown { self.reporter.schedule.slice(Instant::now()).min(SLICE) } else { SLICE };
            self.pacer.paid(player.advance(owed, slice)?);
        }
        if player.revision != revision {
            self.reporter.schedule.ask(Need::Progress);
        }
        Ok(())
    }

    fn read_part(&mut self) -> Result<(), Error> {
        let (Some(gpu), Some(player), Some((mut capture, reader))) = (&self.gpu, &mut self.player, self.capture.take())
        else {
            return Ok(());
        };
        let result = match &reader {
            Some(reader) if reader.progress.is_cancelled() => Err(EngineError::Cancelled),
            // What a lost device gives back cannot be trusted.
            _ => capture.proceed(&mut player.universe).and_then(|pattern| gpu.health().map(|()| pattern)),
        };
        match (result.transpose(), reader) {
            (None, reader) => {
                let (done, total) = capture.progress();
                reader.iter().for_each(|reader| reader.progress.report(done, total));
                self.capture = Some((capture, reader));
            }
            (Some(pattern), None) => player.keep_checkpoint(pattern.ok(), capture.cost),
            (Some(pattern), Some(reader)) => {
                let (about, version) = (player.history.timeline().document.about.clone(), player.version());
                let options = player.universe.options().clone();
                let _ = reader.reply.send(pattern.map_err(Error::from).map(|pattern| Reading {
                    pattern: Pattern { about, ..pattern },
                    version,
                    options,
                }));
            }
        }
        Ok(gpu.health()?)
    }

    /// Tells the viewer of a jump's start, progress and end.
    pub fn watch_jump(&mut self) {
        let Some(player) = &self.player else { return };
        let (generation, target, holds_up) = (player.generation(), player.target(), !self.is_on_a_long_jump());
        if self.jump.as_ref().map(|jump| jump.to) != target {
            let began = self.jump.as_ref().map_or_else(Instant::now, |jump| jump.began);
            self.jump =
                target.map(|to| Jump { began, from: generation, to, has_told: false, progress: Progress::default() });
            let shown = |jump: &Jump| match &self.search {
                Some(search) => ("Looking for its birth".into(), search.progress.clone()),
                None if self.is_unseen => ("Tracing the last generations".into(), jump.progress.clone()),
                None => (format!("Going to generation {}", grouped(&jump.to)), jump.progress.clone()),
            };
            self.reporter.outbox.send(Event::Jump(self.jump.as_ref().map(shown)));
        }
        if let Some(jump) = &mut self.jump {
            let is_awaited = holds_up && self.queue.front().is_some_and(|(_, command)| command.waits_for_arrival());
            if is_awaited && jump.began.elapsed() >= QUIET_REPLAY && !std::mem::replace(&mut jump.has_told, true) {
                let text =
                    format!("That waits until generation {} is reached. Esc stops at this one.", grouped(&jump.to));
                self.reporter.notice(Severity::Info, text);
            }
            jump.progress.report(generation.saturating_sub(jump.from), jump.to.saturating_sub(jump.from));
        }
    }

    pub fn report_due(&self) -> Option<Instant> {
        let player = self.player.as_ref().filter(|_| self.gpu.is_some() && !self.reporter.unseen)?;
        let busy = self.work_due().is_some_and(|due| due <= Instant::now()) && (self.running || self.jump.is_some());
        let due = self.reporter.schedule.due(busy, self.reporter.request.is_none())?;
        let held = if self.reporter.schedule.need == Need::Answer { ANSWER_HELD } else { STEP_HELD };
        let due = self.pacer.unfinished().filter(|_| self.running).map_or(due, |(_, began)| due.max(began + held));
        let quiet = match () {
            () if self.is_unseen => STEP_HELD,
            () if player.is_replaying() => QUIET_REPLAY,
            () => QUIET_JUMP,
        };
        Some(self.jump.as_ref().map_or(due, |jump| due.max(jump.began + quiet)))
    }

    pub fn report(&mut self) -> Result<(), Error> {
        self.autosave(false);
        let (Some(gpu), Some(player)) = (&self.gpu, &mut self.player) else { return Ok(()) };
        let state = match (self.running, player.target()) {
            (true, _) => RunState::Running,
            (false, Some(_)) => RunState::Seeking,
            (false, None) => RunState::Paused,
        };
        let done = self.queue.front().map_or(self.received, |(waiting, _)| waiting - 1);
        Ok(self.reporter.report(player, gpu, state, done)?)
    }

    pub fn autosave(&mut self, last_chance: bool) {
        self.player.iter_mut().for_each(|player| self.reporter.autosave(player, last_chance || !self.running));
    }

    /// A driver that fails can make wgpu panic. History is still whole then, and the user must be able to close.
    pub fn guarded(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        surviving(|| work(self)).unwrap_or_else(|panic| {
            self.abandon_device();
            self.player.iter_mut().for_each(Player::halt);
            Err(Error::Panic(panic))
        })
    }

    /// If the work fails, stops the run and says why.
    pub fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Error>) {
        let Err(error) = self.guarded(work) else { return };
        if self.has_lost_device() {
            return self.lose_device();
        }
        let Some(player) = &mut self.player else { return };
        player.halt();
        (self.running, self.search, self.is_unseen) = (false, None, false);
        self.reporter.schedule.ask(Need::Answer);
        self.reporter.error(
            format!("Stopped at generation {}: {error}.", grouped(&player.generation())),
            Some(player),
            true,
        );
    }

    pub fn has_lost_device(&self) -> bool {
        self.gpu.as_ref().is_some_and(|gpu| gpu.is_lost())
    }

    pub fn lose_device(&mut self) {
        self.release_device();
        self.reporter.outbox.send(Event::DeviceLost);
    }

    /// Direct3D 12 opens no new device while anything holds the old one.
    fn release_device(&mut self) {
        self.abandon_device();
        self.autosave(true);
        (self.gpu, self.capture) = (None, None);
        self.reporter.set_gpu(None);
        self.player.iter_mut().for_each(|player| player.universe.release_gpu());
    }

    fn abandon_device(&mut self) {
        if let Some((_, Some(reader))) = self.capture.take() {
            let _ = reader.reply.send(Err(EngineError::DeviceLost("try again".into()).into()));
        }
        if let Some(player) = &mut self.player {
            player.break_down();
        }
    }

    fn recover(&mut self, gpu: Arc<Gpu>) {
        self.abandon_device();
        self.reporter.set_gpu(Some(&gpu));
        self.gpu = Some(gpu.clone());
        let Some(player) = &mut self.player else { return };
        player.universe.set_gpu(gpu);
        let place = player.place();
        let restored = player.go_to(place);
        if restored.is_ok() {
            let [checkpoint, place] = [player.generation(), place].map(|generation| grouped(&generation));
            let text = format!(
                "The graphics device was lost and has been restarted. Generation {place} is restored, with every \
                 edit, from the checkpoint at generation {checkpoint}."
            );
            self.reporter.notice(Severity::Warning, text);
        }
        self.attempt(|_| Ok(restored?));
    }
}
