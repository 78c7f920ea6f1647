//! What each command does on the simulation thread.

use std::sync::Arc;
use std::time::Instant;

use super::birth::BirthSearch;
use super::player::{Player, SLICE};
use super::protocol::{Command, Error, Event};
use super::schedule::Need;
use super::worker::{Reader, Worker};
use crate::export;
use crate::text::grouped;
use crate::universe::Options;
use crate::viewer::history::{Direction, Id, Motion, Timeline};
use crate::viewer::notices::Severity;
use crate::viewer::source::Document;

pub fn take_commands(worker: &mut Worker) {
    let began = Instant::now();
    while began.elapsed() < 4 * SLICE
        && let Some((number, command)) = worker.next_command().and_then(|place| worker.queue.remove(place))
    {
        // A checkpoint can wait.
        worker.capture.take_if(|(_, reader)| reader.is_none());
        worker.reporter.schedule.ask(Need::Answer);
        match worker.guarded(|worker| worker.carry_out(command.clone())) {
            Err(_) if worker.has_lost_device() => {
                worker.queue.push_front((number, command));
                worker.lose_device();
            }
            Err(error) => worker.refuse(command, error),
            Ok(()) => {}
        }
    }
}

impl Worker {
    fn carry_out(&mut self, command: Command) -> Result<(), Error> {
        self.running &= command.runs() != Some(false);
        self.search.take_if(|_| command.runs().is_some() || matches!(command, Command::Open { .. }));
        let ends_jump = self.is_on_a_long_jump() && matches!(command, Command::Operate(_) | Command::HoldStill);
        let Some(player) = &mut self.player else { return self.carry_out_first(command) };
        if ends_jump {
            player.halt();
            let text = format!("The jump has stopped at generation {}, for your edit.", grouped(&player.generation()));
            self.reporter.notice(Severity::Info, text);
        }
        match command {
            _ if player.is_broken() && command.waits_for_arrival() => return Err(Error::Broken),
            Command::Run if self.running => {}
            Command::Run => {
                player.history.leave(Motion::Run, player.place());
                if player.is_broken() {
                    player.go_to(player.place())?;
                }
                self.running = true;
                self.set_pace(None);
            }
            Command::Step(count) => {
                let first = player.history.timeline().origin.generation();
                if count < 0 && player.place() == first && first > 0 {
                    self.reporter
                        .notice(Severity::Info, format!("History reaches back to generation {}.", grouped(&first)));
                }
                let generation = player.place().saturating_add_signed(count);
                self.go_to(Motion::Run, generation)?;
            }
            Command::Cut(_) | Command::HoldStill => {}
            Command::Scrub(generation) => self.go_to(Motion::Scrub, generation)?,
            Command::GoTo(generation) => {
                let first = player.history.timeline().origin.generation();
                if generation < first {
                    self.reporter
                        .notice(Severity::Info, format!("History reaches back to generation {}.", grouped(&first)));
                }
                self.go_to(Motion::Jump, generation)?;
            }
            Command::Reset => {
                player.remember_present();
                player.reset()?;
            }
            Command::History(direction) => {
                player.remember_present();
                player
                    .step_history(direction)?
                    .into_iter()
                    .for_each(|area| self.reporter.outbox.send(Event::Select(area)));
            }
            Command::Unopen(opened) => {
                player.history.forget_moves();
                if player.history.timeline().id != opened || player.history.replaced().is_none() {
                    return Err(Error::ChangedSinceOpening);
                }
                player.step_history(Direction::Undo)?;
            }
            Command::Open { label, timeline, generation } => {
                player.remember_present();
                player.replace(label, *timeline, generation)?;
                self.set_pace(None);
            }
            Command::Operate(operation) => player.operate(&operation)?,
            Command::Pin(engine) => player.pin(engine)?,
            Command::Describe(about) => player.history.describe(about),
            Command::Share(share) => {
                player.universe.set_reserved(share.reserved);
                player.history.set_budget(share.history);
                player.trim();
            }
            Command::Rest if player.is_broken() => {}
            Command::Rest => {
                player.universe.rest();
                self.reporter.set_gpu(self.gpu.as_ref());
            }
            Command::Read { area, progress, reply } => {
                self.capture = Some((player.capture(area)?, Some(Reader { progress, reply })));
            }
            Command::FindBusiest => self.reporter.outbox.send(Event::BusyPlaces(player.universe.busy_places()?)),
            Command::FindBirth(trace, version) => {
                let timeline = player.history.timeline();
                if version != (timeline.id, timeline.last_edit(timeline.events_until(trace.generation))) {
                    return Err(Error::ChangedSinceCensus);
                }
                player.history.leave(Motion::Jump, player.place());
                player.run_up = false;
                player.remember_present();
                self.search = Some(BirthSearch::begin(trace, player)?);
            }
            Command::ExportPng { shot, path, progress, reply } => {
                let canvas = self.reporter.painter.as_mut().ok_or(Error::Broken)?.main_canvas();
                let exported = export::png(&mut player.universe, canvas, &shot, &path, &progress);
                let _ = reply.send(exported.map_err(|error| error.to_string()));
            }
            Command::Saved((timeline, edit), about, path) => player.history.mark_saved(timeline, edit, &about, &path),
            Command::Discard(timeline) => {
                self.queue.retain(|(_, waiting)| !matches!(waiting, Command::Operate(_)));
                player.history.discard(timeline);
            }
            Command::FindUnsaved => {
                let first = self.find_unsaved();
                let all = self.player.iter().flat_map(|player| player.history.unsaved(player.place()));
                let others = all.filter(|(timeline, _)| first.as_ref().is_none_or(|(id, _)| *id != timeline.id));
                let others: Vec<_> = others.map(|(timeline, _)| (timeline.id, timeline.document.clone())).collect();
                let unsaved = first.into_iter().chain(others).collect();
                self.reporter.outbox.send(Event::Unsaved(unsaved));
            }
            #[cfg(test)]
            Command::Panic => panic!("provoked"),
            #[cfg(test)]
            Command::Checkpoint => {
                let pattern = player.universe.snapshot()?;
                player.keep_checkpoint(Some(pattern), std::time::Duration::ZERO);
            }
        }
        Ok(())
    }

    /// Until a universe has opened, there is nothing for most commands to act on.
    fn carry_out_first(&mut self, command: Command) -> Result<(), Error> {
        match command {
            Command::Open { timeline, generation, .. } => {
                let options = Options { gpu: self.gpu.clone(), ..self.first.0.clone() };
                self.player = Some(Player::new(*timeline, generation, &options, self.first.1)?);
                self.set_pace(None);
            }
            Command::Run => self.running = true,
            Command::Pin(engine) => self.first.0.engine = engine,
            Command::Share(share) => (self.first.0.reserved, self.first.1) = (share.reserved, share.history),
            Command::FindUnsaved => self.reporter.outbox.send(Event::Unsaved(Vec::new())),
            _ => {}
        }
        Ok(())
    }

    fn go_to(&mut self, motion: Motion, generation: u64) -> Result<(), Error> {
        self.running = false;
        let Some(player) = &mut self.player else { return Ok(()) };
        player.history.leave(motion, player.place());
        if generation < player.generation() {
            player.remember_present();
        }
        Ok(player.go_to(generation)?)
    }

    /// A universe with unsaved edits. It is brought into view with its edits, so that a save holds them.
    fn find_unsaved(&mut self) -> Option<(Id, Arc<Document>)> {
        let can_move = self.gpu.is_some() && !self.is_being_read();
        let player = self.player.as_mut()?;
        let present = (player.history.timeline(), player.place());
        let waiting = self.queue.iter().any(|(_, command)| matches!(command, Command::Operate(_)));
        let (timeline, place) = waiting.then_some(present).or_else(|| player.history.unsaved(present.1).next())?;
        let generation = place.max(timeline.events.last().map_or(0, |event| event.generation));
        let (mut id, document) = (timeline.id, timeline.document.clone());
        if can_move && id != present.0.id {
            let copy = Timeline { id: Id::fresh(), ..timeline.clone() };
            let copy_id = copy.id;
            if player.replace("open", copy, generation).is_ok() {
                // The copy stands for the original from now on.
                player.history.discard(std::mem::replace(&mut id, copy_id));
            }
        } else if can_move && generation > place {
            // If it cannot get there, the question still has to be asked.
            let _ = self.go_to(Motion::Run, generation);
        }
        Some((id, document))
    }

    /// Says why a command failed. The universe is as it was.
    fn refuse(&mut self, command: Command, error: Error) {
        let attempt = match command {
            Command::Read { reply, .. } => return drop(reply.send(Err(error))),
            Command::ExportPng { reply, .. } => return drop(reply.send(Err(format!("Cannot export: {error}.")))),
            Command::Open { timeline, .. } => {
                self.reporter.outbox.send(Event::NotOpened(timeline.id));
                format!("open {}", timeline.document.name)
            }
            Command::Operate(operation) => format!("finish the {}", operation.label()),
            Command::Pin(engine) => format!("switch to the {engine} engine"),
            Command::History(Direction::Undo) | Command::Unopen(_) => "go back".into(),
            Command::History(Direction::Redo) => "redo".into(),
            Command::FindBusiest => "find the busiest region".into(),
            Command::FindBirth(..) => "look for its birth".into(),
            _ => "reach that generation".into(),
        };
        self.reporter.error(format!("Cannot {attempt}: {error}."), self.player.as_ref(), false);
    }
}
