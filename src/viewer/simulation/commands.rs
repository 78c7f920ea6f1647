//! What each command does on the simulation thread.

use std::sync::Arc;

use lifescope_core::session::requests::{self, Open};
use lifescope_core::session::{Document, Effect, Error, Session, Timeline, TimelineId};
use lifescope_core::text::grouped;
use lifescope_core::universe::Options;

use super::job::Job;
use super::protocol::{Command, Event};
use super::queue::Obstacle;
use super::schedule::Need;
use super::worker::{SLICE, Worker};
use crate::export;
use crate::viewer::notices::Severity;

impl Worker {
    pub fn obstacle(&self) -> Obstacle {
        let is_on_the_way =
            self.moving.is_some() || self.session.as_ref().is_some_and(|session| session.target().is_some());
        if self.gpu.is_none() || self.reading.is_some() {
            Obstacle::Universe
        } else if is_on_the_way && !self.is_watching_a_long_jump() {
            Obstacle::Jump
        } else {
            Obstacle::None
        }
    }

    pub fn take_commands(&mut self) {
        let began = self.clock.now();
        while self.clock.now() < began + 4 * SLICE
            && let Some((number, mut command)) = self.queue.take_next(self.obstacle())
        {
            // A checkpoint can wait.
            self.checkpoint = None;
            self.reporter.schedule.ask(Need::Answer);
            self.make_way_for(&command);
            match (self.guarded(|worker| worker.carry_out(&mut command)), command) {
                (Err(_), command) if self.has_lost_device() => {
                    self.queue.put_back(number, command);
                    self.lose_device();
                }
                (Err(error), command) => self.refuse(command, error),
                (Ok(has_reply), Command::Request(job)) => self.keep_or_finish(job, has_reply),
                (Ok(_), _) => {}
            }
        }
    }

    /// Ends what a command takes the place of: the run, an earlier move, or a jump that the user is watching.
    fn make_way_for(&mut self, command: &Command) {
        if command.runs() == Some(false) {
            (self.playback.is_running, self.playback.may_overrun) = (false, false);
        }
        let ends_a_search = command.runs() == Some(true) && self.is_searching();
        if matches!(command.effect(), Effect::Move | Effect::Replace) || ends_a_search {
            self.give_up_move();
        } else if command.effect() == Effect::Edit && self.is_watching_a_long_jump() {
            self.give_up_move();
            let Some(session) = &mut self.session else { return };
            session.halt();
            let text = format!("The jump has stopped at generation {}, for your edit.", grouped(&session.generation()));
            self.reporter.notice(Severity::Info, text);
        }
    }

    fn keep_or_finish(&mut self, job: Box<dyn Job>, has_reply: bool) {
        match job.effect() {
            Effect::Move | Effect::Replace => self.moving = Some((job, has_reply)),
            _ if has_reply => self.finish(job, None),
            _ => self.reading = Some(job),
        }
    }

    /// Says whether it is done. A request may need more parts.
    fn carry_out(&mut self, command: &mut Command) -> Result<bool, Error> {
        let Some(session) = &mut self.session else { return self.carry_out_first(command).map(|()| true) };
        match command {
            Command::Request(job) => return job.serve(session),
            Command::Open(open) => {
                _ = session.serve(&mut **open, &Default::default())?;
                self.playback.is_backwards = false;
                self.set_pace(None);
            }
            Command::Run | Command::RunBackwards => {
                self.playback.is_backwards = matches!(command, Command::RunBackwards);
                if !self.playback.is_running {
                    session.request_now(requests::StartRun)?;
                    self.playback.is_running = true;
                    self.set_pace(None);
                }
            }
            Command::Cut(_) => {}
            Command::Pin(engine) => session.request_now(requests::Pin(*engine))?,
            Command::Share(share) => session.request_now(requests::SetShare(*share))?,
            Command::Rest => {
                session.request_now(requests::Rest)?;
                self.reporter.set_gpu(self.gpu.as_ref());
            }
            Command::ExportPng { shot, path, progress, reply } => {
                let canvas = self.reporter.painter.as_ref().ok_or(Error::Broken)?.canvas_like_the_view();
                _ = reply.send(export::png(session, &canvas, shot, path, progress).map_err(|error| error.to_string()));
            }
            Command::Discard(timeline) => {
                self.queue.remove(|waiting| waiting.effect() == Effect::Edit);
                session.request_now(requests::Discard(*timeline))?;
            }
            Command::ListUnsaved => self.reporter.outbox.send(Event::Unsaved(unsaved(session, self.queue.has_edits()))),
            Command::ShowUnsaved => self.playback.is_running &= !show_unsaved(session)?,
            #[cfg(test)]
            Command::Panic => panic!("provoked"),
        }
        Ok(true)
    }

    /// Until a universe has opened, there is nothing for most commands to act on.
    fn carry_out_first(&mut self, command: &Command) -> Result<(), Error> {
        match command {
            Command::Request(_) => return Err(Error::NoUniverse),
            Command::Open(open) => {
                let options = Options { gpu: self.gpu.clone().map(|gpu| gpu as _), ..self.first_options.clone() };
                self.session =
                    Some(Session::new(open.timeline.clone(), open.generation, &options, self.first_history_bytes)?);
                self.set_pace(None);
            }
            Command::Run => self.playback.is_running = true,
            Command::Pin(engine) => self.first_options.engine = *engine,
            Command::Share(share) => {
                (self.first_options.reserved, self.first_history_bytes) = (share.reserved, share.history)
            }
            Command::ListUnsaved => self.reporter.outbox.send(Event::Unsaved(Vec::new())),
            _ => {}
        }
        Ok(())
    }

    /// Says why a command failed. The universe is as it was.
    fn refuse(&mut self, command: Command, error: Error) {
        let error = self.explained(error);
        let attempt = match command {
            Command::Request(job) => return self.finish(job, Some(error)),
            Command::ExportPng { reply, .. } => return drop(reply.send(Err(format!("Cannot export: {error}.")))),
            Command::Open(open) => {
                self.reporter.outbox.send(Event::NotOpened(open.timeline.id));
                format!("open {}", open.timeline.document.name)
            }
            Command::Pin(engine) => format!("switch to the {engine} engine"),
            _ => "reach that generation".into(),
        };
        self.reporter.error(format!("Cannot {attempt}: {error}."), self.session.as_ref(), false);
    }
}

/// The present timeline comes first. It counts as unsaved if it `has_waiting_edits`.
fn unsaved(session: &Session, has_waiting_edits: bool) -> Vec<(TimelineId, Arc<Document>)> {
    let present = session.history().timeline();
    let mut timelines: Vec<_> = session.history().unsaved(session.place()).map(|(timeline, _)| timeline).collect();
    if has_waiting_edits && !present.is_unsaved() {
        timelines.insert(0, present);
    }
    timelines.into_iter().map(|timeline| (timeline.id, timeline.document.clone())).collect()
}

/// Says whether it had to go anywhere.
fn show_unsaved(session: &mut Session) -> Result<bool, Error> {
    let Some((timeline, place)) = session.history().unsaved(session.place()).next() else { return Ok(false) };
    let (original, generation) = (timeline.id, place.max(timeline.events.last().map_or(0, |event| event.generation)));
    if original != session.history().timeline().id {
        // The copy stands for the original from now on.
        let timeline = Timeline { id: TimelineId::fresh(), ..timeline.clone() };
        session.request_now(Open { label: "open", timeline, generation })?;
        session.request_now(requests::Discard(original))?;
    } else if generation > place {
        session.request_now(requests::Step((generation - place).into()))?;
    } else {
        return Ok(false);
    }
    Ok(true)
}
