//! Running at the chosen speed and on the chosen course, and the run-up that gives the colours their past.

use std::time::Instant;

use lifescope_core::engine::EngineKind;
use lifescope_core::session::requests::{Approach, Play, PlayBackwards, Scrub, Step};
use lifescope_core::session::{Error, Tracing};

use super::pacer::{ANSWER_HELD, Pacer};
use super::protocol::Course;
use super::schedule::Need;
use super::worker::{SLICE, Worker};
use crate::viewer::speed::Speed;

/// Generations a second from which a few more go unnoticed.
const RACING_RATE: f64 = 30.0;

pub struct Playback {
    pub is_running: bool,
    pub is_backwards: bool,
    pub pacer: Pacer,
    pub course: Course,
    /// The jump under way is only a run-up, and shows nothing on its way.
    pub is_tracing: bool,
    /// It has stopped at no generation in particular, so it may go on by a few more.
    pub may_overrun: bool,
    /// The generation that a run-up was last made to.
    traced_to: Option<u64>,
}

impl Playback {
    pub fn new(now: Instant) -> Self {
        let (pacer, course) = (Pacer::new(Speed::default(), now), Course::default());
        Self {
            is_running: false,
            is_backwards: false,
            pacer,
            course,
            is_tracing: false,
            may_overrun: false,
            traced_to: None,
        }
    }

    /// When a run that has reached this generation next has work to do.
    pub fn due(&self, generation: u64, now: Instant) -> Option<Instant> {
        match self.course.lead {
            _ if !self.is_running => None,
            Some(lead) => (generation < lead).then_some(now),
            None => Some(self.pacer.due(now)),
        }
    }
}

impl Worker {
    /// Starts pacing afresh, at a new speed if one is given.
    pub fn set_pace(&mut self, speed: Option<Speed>) {
        self.playback.pacer = Pacer::new(speed.unwrap_or(self.playback.pacer.speed()), self.clock.now());
        self.reporter.speedometer = Default::default();
    }

    /// Does one slice of the generations that are due.
    pub fn play(&mut self) -> Result<(), Error> {
        let (Some(session), now) = (&mut self.session, self.clock.now()) else { return Ok(()) };
        let (Course { stop_at, loop_between, lead }, before) = (self.playback.course, session.generation());
        let has_card = self.gpu.as_ref().is_some_and(|gpu| !gpu.is_software());
        let is_on_card = has_card && session.universe().engine() == EngineKind::Gpu;
        let owed = match lead {
            Some(lead) => lead.saturating_sub(before),
            None => self.playback.pacer.owed(now, session.universe().stride(), is_on_card),
        };
        if self.playback.is_backwards && lead.is_none() {
            let done = session.request_now(PlayBackwards(Play { generations: owed, slice: SLICE }))?;
            self.playback.pacer.paid(done);
            if session.generation() == 0 {
                self.playback.is_running = false;
                self.reporter.schedule.ask(Need::Answer);
            }
            return Ok(());
        }
        let loop_between = loop_between.filter(|_| lead.is_none());
        let halts = stop_at.into_iter().chain(loop_between.map(|[_, end]| end)).filter(|&halt| halt > before);
        let generations = halts.map(|halt| halt - before).fold(owed, u64::min);
        let is_shown = self.reporter.request.is_some();
        let slice = if is_shown { self.reporter.schedule.slice(now).min(SLICE) } else { SLICE };
        let done = session.request_now(Play { generations, slice })?;
        self.playback.pacer.paid(done);

        if done > 0 && stop_at == Some(before + done) {
            self.playback.is_running = false;
            self.reporter.schedule.ask(Need::Answer);
        } else if let Some([start, _]) = loop_between.filter(|&[_, end]| done > 0 && end == before + done) {
            session.request_now(Scrub(start))?;
        }
        Ok(())
    }

    /// A step of the user's own is finished, unless that would take long, so that a gun stands still when paused.
    pub fn pause(&mut self) {
        let (was_running, pacer) = (std::mem::take(&mut self.playback.is_running), &self.playback.pacer);
        let is_racing = pacer.speed().exact_step().is_none() && pacer.speed().rate() >= RACING_RATE;
        let is_free = self.playback.course == Course::default() && !self.playback.is_backwards;
        self.playback.may_overrun = was_running && is_racing && is_free;
        if was_running
            && is_free
            && pacer.speed().own_step().is_some()
            && let Some((left, began)) = pacer.unfinished()
            && self.clock.now() < began + ANSWER_HELD
            && let Some(session) = self.session.as_mut().filter(|session| session.target().is_none())
        {
            // If it cannot go on, it is paused where it is.
            _ = session.request_now(Step(left.into()));
        }
    }

    fn wanted_tracing(&self) -> Tracing {
        self.reporter
            .request
            .as_ref()
            .map_or(Tracing::Background, |request| request.style.mode.tracing(Tracing::Background))
    }

    /// Has the session keep its log of changes as closely as the colours need. A search turns it off for itself.
    pub fn choose_tracing(&mut self) {
        let (tracing, is_searching) = (self.wanted_tracing(), self.is_searching());
        if let Some(session) = self.session.as_mut().filter(|_| !is_searching) {
            session.set_tracing(tracing);
        }
    }

    /// Starts a run-up, if the universe is at rest and its colours need to know more than its log does.
    pub fn sharpen_colours(&mut self) {
        let is_in_use = self.reading.is_some() || self.checkpoint.is_some() || self.moving.is_some();
        let is_at_rest = !is_in_use && !self.playback.is_running && self.queue.first_number().is_none();
        let is_wanted = self.wanted_tracing() == Tracing::Close && self.gpu.is_some();
        let Some(session) = self.session.as_mut().filter(|session| is_at_rest && session.target().is_none()) else {
            return;
        };
        let (generation, may_overrun) = (session.generation(), std::mem::take(&mut self.playback.may_overrun));
        self.playback.traced_to.take_if(|traced| *traced != generation);
        let has_tried = self.playback.traced_to.is_some();
        if !is_wanted || has_tried || session.is_broken() || session.change_log().is_sharp_at(generation) {
            return;
        }
        session.set_tracing(Tracing::Close);
        let approach = if may_overrun { Approach::Onwards } else { Approach::Again };
        (self.playback.is_tracing, self.playback.traced_to) = (true, Some(generation));
        self.attempt(|worker| worker.session.as_mut().map_or(Ok(()), |session| session.request_now(approach)));
    }
}
