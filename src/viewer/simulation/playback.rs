//! Running at the chosen speed, and the run-up that gives new colours their past.

use lifescope_core::engine::EngineKind;
use lifescope_core::session::Error;
use lifescope_core::session::requests::{Approach, Play, Step};

use super::pacer::{ANSWER_HELD, Pacer};
use super::worker::{SLICE, Worker};
use crate::theme::ColourMode;
use crate::viewer::speed::Speed;

/// Generations a second from which a run-up ahead goes unnoticed.
const RACING_RATE: f64 = 30.0;

impl Worker {
    /// Starts pacing afresh, at a new speed if one is given.
    pub fn set_pace(&mut self, speed: Option<Speed>) {
        self.playback.pacer = Pacer::new(speed.unwrap_or(self.playback.pacer.speed()), self.clock.now());
        self.reporter.speedometer = Default::default();
    }

    /// Does one slice of the generations that are due.
    pub fn play(&mut self) -> Result<(), Error> {
        let (Some(session), now) = (&mut self.session, self.clock.now()) else { return Ok(()) };
        let has_card = self.gpu.as_ref().is_some_and(|gpu| !gpu.is_software());
        let is_on_card = has_card && session.universe().engine() == EngineKind::Gpu;
        let generations = self.playback.pacer.owed(now, session.universe().stride(), is_on_card);
        let is_shown = self.reporter.request.is_some();
        let slice = if is_shown { self.reporter.schedule.slice(now).min(SLICE) } else { SLICE };
        self.playback.pacer.paid(session.request_now(Play { generations, slice })?);
        Ok(())
    }

    /// A step of the user's own is finished, unless that would take long, so that a gun stands still when paused.
    pub fn pause(&mut self) {
        let (was_running, pacer) = (std::mem::take(&mut self.playback.is_running), &self.playback.pacer);
        if was_running
            && pacer.speed().own_step().is_some()
            && let Some((left, began)) = pacer.unfinished()
            && self.clock.now() < began + ANSWER_HELD
            && let Some(session) = self.session.as_mut().filter(|session| session.target().is_none())
        {
            // If it cannot go on, it is paused where it is.
            _ = session.request_now(Step(left.into()));
        }
    }

    /// Has the next jump paint its last generations, if the colours need that. Starts one if they have just changed.
    pub fn prepare_colours(&mut self) {
        let is_in_use = self.reading.is_some() || self.checkpoint.is_some() || self.gpu.is_none();
        let (Some(session), request) = (&mut self.session, self.reporter.request.as_ref()) else { return };
        if is_in_use || session.target().is_some() || session.is_broken() {
            return;
        }
        let mode = request.map(|request| request.style.mode);
        session.set_run_up(mode.is_some_and(|mode| mode != ColourMode::Plain));
        let has_changed = std::mem::replace(&mut self.playback.colours, mode) != mode;
        let is_lacking =
            request.zip(self.reporter.painter.as_ref()).is_some_and(|(request, painter)| painter.lacks_memory(request));
        if has_changed && is_lacking && session.generation() > session.history().first_generation() {
            let speed = self.playback.pacer.speed();
            let is_racing = self.playback.is_running && speed.exact_step().is_none() && speed.rate() >= RACING_RATE;
            let approach = if is_racing { Approach::Onwards } else { Approach::Again };
            self.playback.is_tracing = true;
            self.attempt(|worker| worker.session.as_mut().map_or(Ok(()), |session| session.request_now(approach)));
        }
    }
}
