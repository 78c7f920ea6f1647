//! What each command does on the simulation thread.

use super::protocol::{Command, News};
use super::session::Session;
use super::worker::{Reader, Worker};
use crate::export;
use crate::life::EngineError;
use crate::text::grouped;
use crate::viewer::Severity;
use crate::viewer::history::{Direction, Id, Timeline};

impl Worker {
    pub fn carry_out(&mut self, command: Command) -> Result<(), EngineError> {
        let Some(session) = &mut self.session else { return self.carry_out_first(command) };
        match command {
            _ if session.is_broken() && command.waits_for_arrival() => {
                return Err(EngineError::Unsupported(
                    "the universe has to be rebuilt first; step or run to try that".into(),
                ));
            }
            Command::Run if self.running => {}
            Command::Run => {
                session.history.leave(session.place());
                if session.is_broken() {
                    session.go_to(session.place())?;
                }
                self.running = true;
                self.set_pace(self.pacer.speed());
            }
            Command::Step(count) => {
                let first = session.history.timeline().origin.generation();
                if count < 0 && session.place() == first && first > 0 {
                    self.post
                        .notice(Severity::Info, format!("History reaches back to generation {}.", grouped(&first)));
                }
                let generation = session.place().saturating_add_signed(count);
                self.go_to(generation)?;
            }
            Command::GoTo(generation) => {
                let first = session.history.timeline().origin.generation();
                if generation < first {
                    self.post
                        .notice(Severity::Info, format!("History reaches back to generation {}.", grouped(&first)));
                }
                self.go_to(generation)?;
            }
            Command::Reset => {
                self.running = false;
                session.remember_present();
                session.reset()?;
            }
            Command::History(direction) => {
                self.running = false;
                session.remember_present();
                session.step_history(direction)?;
            }
            Command::Unopen(opened) => {
                session.history.forget_moves();
                if session.history.timeline().id != opened || session.history.replaced().is_none() {
                    return Err(EngineError::Unsupported(
                        "undo the changes made since the file was opened first".into(),
                    ));
                }
                session.step_history(Direction::Undo)?;
            }
            Command::Open { label, timeline, generation } => {
                session.remember_present();
                session.replace(label, *timeline, generation)?;
                self.set_pace(self.pacer.speed());
            }
            Command::Operate(operation) => session.operate(&operation)?,
            Command::Pin(engine) => session.pin(engine)?,
            Command::HistoryBudget(bytes) => {
                session.history.set_budget(bytes);
                session.trim();
            }
            Command::Read { area, progress, reply } => {
                self.capture = Some((session.capture(area)?, Some(Reader { progress, reply })));
            }
            Command::FindBusiest => self.post.news(News::Busiest(session.universe.busiest()?)),
            Command::ExportPng { shot, path, progress, reply } => {
                let canvas = self.reporter.painter.main_canvas();
                let exported = export::png(&mut session.universe, canvas, &shot, &path, &progress);
                let _ = reply.send(exported.map_err(|error| error.to_string()));
            }
            Command::Saved(timeline, edit) => session.history.mark_saved(timeline, edit),
            Command::Discard(timeline) => {
                self.queue.retain(|waiting| !matches!(waiting, Command::Operate(_)));
                session.history.discard(timeline);
            }
            Command::FindUnsaved => {
                let unsaved = self.find_unsaved();
                self.post.news(News::Unsaved(unsaved));
            }
            #[cfg(test)]
            Command::Panic => panic!("provoked"),
            #[cfg(test)]
            Command::Checkpoint => {
                let pattern = session.universe.snapshot()?;
                session.keep_checkpoint(Some(pattern), std::time::Duration::ZERO);
            }
        }
        Ok(())
    }

    /// Until a universe has opened, there is nothing for most commands to act on.
    fn carry_out_first(&mut self, command: Command) -> Result<(), EngineError> {
        match command {
            Command::Open { timeline, generation, .. } => {
                self.session = Some(Session::new(*timeline, generation, self.options.clone(), self.history_budget)?);
                self.set_pace(self.pacer.speed());
            }
            Command::Run => self.running = true,
            Command::Step(_) | Command::GoTo(_) | Command::Reset | Command::History(_) => self.running = false,
            Command::Pin(engine) => self.options.engine = engine,
            Command::HistoryBudget(bytes) => self.history_budget = bytes,
            Command::FindUnsaved => self.post.news(News::Unsaved(None)),
            _ => {}
        }
        Ok(())
    }

    fn go_to(&mut self, generation: u64) -> Result<(), EngineError> {
        self.running = false;
        let Some(session) = &mut self.session else { return Ok(()) };
        session.history.leave(session.place());
        if generation < session.generation() {
            session.remember_present();
        }
        session.go_to(generation)
    }

    /// A universe with unsaved edits, and its name. It is brought into view with its edits, so that a save holds them.
    fn find_unsaved(&mut self) -> Option<(Id, String)> {
        let can_move = !self.lost && !self.is_being_read();
        let session = self.session.as_mut()?;
        let present = (session.history.timeline(), session.place());
        let waiting = self.queue.iter().any(|command| matches!(command, Command::Operate(_)));
        let (timeline, place) = waiting.then_some(present).or_else(|| session.history.unsaved(present.1).next())?;
        let generation = place.max(timeline.events.last().map_or(0, |event| event.generation));
        let (mut id, name) = (timeline.id, timeline.document.name.clone());
        if can_move && id != present.0.id {
            let copy = Timeline { id: Id::fresh(), ..timeline.clone() };
            let copy_id = copy.id;
            if session.replace("open", copy, generation).is_ok() {
                // The copy stands for the original from now on.
                session.history.discard(std::mem::replace(&mut id, copy_id));
            }
        } else if can_move && generation > place {
            // If it cannot get there, the question still has to be asked.
            let _ = self.go_to(generation);
        }
        Some((id, name))
    }

    /// Says why a command failed. The universe is as it was.
    pub fn refuse(&mut self, command: Command, error: EngineError) {
        let attempt = match command {
            Command::Read { reply, .. } => return drop(reply.send(Err(error))),
            Command::ExportPng { reply, .. } => return drop(reply.send(Err(format!("Cannot export: {error}.")))),
            Command::Open { timeline, .. } => {
                self.post.news(News::NotOpened(timeline.id));
                format!("open {}", timeline.document.name)
            }
            Command::Operate(operation) => format!("finish the {}", operation.label()),
            Command::Pin(engine) => format!("switch to the {engine} engine"),
            Command::History(Direction::Undo) | Command::Unopen(_) => "go back".into(),
            Command::History(Direction::Redo) => "redo".into(),
            Command::FindBusiest => "find the busiest region".into(),
            _ => "reach that generation".into(),
        };
        self.post.notice(Severity::Error, format!("Cannot {attempt}: {error}."));
    }
}
