//! What the simulation thread publishes: status and pictures to the viewer, and unsaved work to the autosaver.

use std::sync::Arc;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::pacer::Speedometer;
use super::painter::Painter;
use super::player::Player;
use super::protocol::{Event, PaintRequest, Pictures, Report};
use super::schedule::{Need, Schedule};
use super::status::{RunState, Status};
use crate::engine::Summary;
use crate::gpu::Gpu;
use crate::life::{About, EngineError, Rect};
use crate::viewer::channel::Outbox;
use crate::viewer::history::{Direction, Version};
use crate::viewer::notices::Severity;
use crate::viewer::store::Autosaves;

/// If pictures take longer than this, a pause is reported ahead of its picture.
const SLOW_PICTURE: Duration = Duration::from_millis(100);
/// How often an autosave catches up with a universe that is only running.
const AUTOSAVE_RUNNING: Duration = Duration::from_secs(15);
/// The most bytes of a selection that are read to count its cells.
const COUNTED_RUNNING: u64 = 256 << 10;
const COUNTED_PAUSED: u64 = 256 << 20;
const MOST_CHANGES_SHOWN: usize = 300;

pub struct Reporter {
    pub outbox: Outbox<Event>,
    pub request: Option<PaintRequest>,
    pub schedule: Schedule,
    /// The viewer has yet to take in the last report.
    pub unseen: bool,
    /// None while the device is lost.
    pub painter: Option<Painter>,
    pub speedometer: Speedometer,
    /// With the player's revision.
    summary: Option<(u64, Summary)>,
    /// With the revision and the area.
    selected: Option<((u64, Rect), BigUint)>,
    was_moving: bool,
    /// So that a fault that comes with every picture is told once.
    last_fault: Option<EngineError>,
    autosaves: Autosaves,
    /// The timelines, tips and descriptions of the last autosave, then its generation and time.
    autosaved: (Vec<(Version, About)>, u64, Instant),
}

impl Reporter {
    pub fn new(gpu: &Arc<Gpu>, autosaves: Autosaves, outbox: Outbox<Event>) -> Self {
        Self {
            outbox,
            request: None,
            schedule: Schedule::new(Instant::now()),
            unseen: false,
            painter: Some(Painter::new(gpu)),
            speedometer: Speedometer::default(),
            summary: None,
            selected: None,
            was_moving: false,
            last_fault: None,
            autosaves,
            autosaved: (Vec::new(), 0, Instant::now()),
        }
    }

    pub fn set_gpu(&mut self, gpu: Option<&Arc<Gpu>>) {
        (self.painter, self.last_fault) = (gpu.map(Painter::new), None);
    }

    pub fn notice(&self, severity: Severity, text: String) {
        self.outbox.send(Event::Notice(severity, text));
    }

    pub fn error(&self, text: String, player: Option<&Player>, is_stuck: bool) {
        let tip =
            player.map(|player| player.history.timeline()).and_then(|timeline| timeline.tip(timeline.events.len()));
        self.outbox.send(Event::Error(text, tip, player.filter(|_| is_stuck).map(Player::generation)));
    }

    /// Paints a generation that is not shown, for the heat and trails that it leaves.
    pub fn paint_run_up(&mut self, player: &mut Player, is_first: bool) {
        let request = self.request.as_ref().filter(|request| request.timeline == player.history.timeline().id);
        if let Some((painter, request)) = self.painter.as_mut().zip(request) {
            // The picture that is shown will meet any fault again, and tell of it.
            _ = painter.paint_run_up(player, request, is_first);
        }
    }

    fn count_selection(&mut self, player: &mut Player, area: Rect, moving: bool) -> Option<BigUint> {
        let (revision, summary) = self.summary.as_ref().filter(|_| !player.is_broken())?;
        let Some(occupied) = summary.bounds.and_then(|bounds| bounds.intersection(&area)) else {
            return Some(BigUint::ZERO);
        };
        if Some(occupied) == summary.bounds {
            return Some(summary.population.clone());
        }
        let bytes = (occupied.width().saturating_mul(occupied.height()) / 8).min(player.universe.bytes());
        if self.selected.as_ref().is_none_or(|(old, _)| *old != (*revision, area)) {
            let is_quick = bytes <= if moving { COUNTED_RUNNING } else { COUNTED_PAUSED };
            self.selected =
                Some(((*revision, area), is_quick.then(|| player.universe.cells(area).ok())??.population()));
        }
        self.selected.as_ref().map(|(_, population)| population.clone())
    }

    /// Fails only if the device is lost.
    pub fn report(&mut self, player: &mut Player, gpu: &Gpu, state: RunState, done: u64) -> Result<(), EngineError> {
        // Waiting for queued passes is the engine's time, and no cost of the report.
        let mut fault = if player.is_broken() { None } else { player.universe.finish().err() };
        let began = Instant::now();
        player.notices.drain(..).for_each(|text| self.notice(Severity::Warning, text));
        if !player.is_broken() && self.summary.as_ref().is_none_or(|(revision, _)| *revision != player.revision) {
            match player.universe.summary() {
                Ok(summary) => self.summary = Some((player.revision, summary)),
                Err(error) => fault = Some(error),
            }
        }
        let selection = self.request.as_ref().and_then(|request| request.selection);
        let selected_population =
            selection.and_then(|area| Some((area, self.count_selection(player, area, state != RunState::Paused)?)));
        let summary = self.summary.as_ref().map(|(_, summary)| summary);
        let bounds = summary.and_then(|summary| summary.bounds);
        let moving = state != RunState::Paused;
        let pause_first = self.was_moving && !moving && self.schedule.cost() > SLOW_PICTURE;
        let request = self.request.as_ref().filter(|request| request.timeline == player.history.timeline().id);
        let pictures = (request.filter(|_| !pause_first && !player.is_broken())).and_then(|request| {
            self.painter.as_mut()?.paint(player, request, bounds, moving).map_err(|error| fault = Some(error)).ok()
        });
        let probe = request.and_then(|request| request.probe).filter(|_| !player.is_broken());
        let probed_state =
            probe.and_then(|cell| Some(player.universe.cells(Rect::spanning(cell, cell)).ok()?.get(cell)));
        match fault.or_else(|| gpu.health().err()) {
            Some(lost @ EngineError::DeviceLost(_)) if !player.is_broken() => return Err(lost),
            Some(fault) if self.last_fault.as_ref() != Some(&fault) => {
                self.error(format!("Cannot show the universe: {fault}."), Some(player), false);
                self.last_fault = Some(fault);
            }
            _ => {}
        }

        let (timeline, generation) = (player.history.timeline(), player.generation());
        if moving {
            self.speedometer.note(began, generation);
        } else {
            self.speedometer = Speedometer::default();
        }
        let status = Status {
            document: timeline.document.clone(),
            timeline_id: Some(timeline.id),
            tip: timeline.tip(timeline.events.len()),
            rule: player.universe.rule().clone(),
            generation,
            population: summary.map(|summary| summary.population.clone()).unwrap_or_default(),
            bounds,
            probed_state,
            selected_population,
            state,
            period: summary.and_then(|summary| summary.period),
            rate: self.speedometer.rate(),
            skipping: self.speedometer.skipping(),
            engine: Some(player.universe.engine()),
            pinned: player.universe.options().engine,
            bytes: player.universe.bytes(),
            history_bytes: player.history.bytes_needed(),
            timeline: [timeline.origin.generation(), timeline.furthest.max(generation)],
            change_generations: timeline.change_generations(MOST_CHANGES_SHOWN),
            undo: player.history.label(Direction::Undo, player.place()),
            redo: player.history.label(Direction::Redo, player.place()),
            edited: timeline.is_unsaved(),
        };
        let is_adapting = pictures.as_ref().is_some_and(Pictures::are_adapting);
        self.outbox.send(Event::Report(Box::new(Report { status, done: (!pause_first).then_some(done), pictures })));
        (self.unseen, self.was_moving) = (true, moving);
        if pause_first {
            self.schedule.ask(Need::Answer);
        } else {
            self.schedule.reported(began, began.elapsed());
        }
        if is_adapting && !moving {
            self.schedule.ask(Need::Progress);
        }
        Ok(())
    }

    /// Hands unsaved work to the autosaver, if it has changed enough since last time or the universe is `at_rest`.
    pub fn autosave(&mut self, player: &mut Player, at_rest: bool) {
        for work in player.history.take_abandoned() {
            if self.autosaves.leave(work.clone()) {
                let name = &work.document.name;
                let text = format!("Undo no longer reaches {name}. Its edits will be offered at the next start.");
                self.notice(Severity::Warning, text);
            }
        }
        let (history, place) = (&player.history, player.place());
        let tips = history
            .unsaved(place)
            .map(|(timeline, _)| ((timeline.id, timeline.tip(timeline.events.len())), timeline.document.about.clone()));
        let tips: Vec<_> = tips.collect();
        let (old_tips, old_place, when) = &self.autosaved;
        let time_to_catch_up = at_rest || when.elapsed() > AUTOSAVE_RUNNING;
        if tips != *old_tips || (history.timeline().is_unsaved() && place != *old_place && time_to_catch_up) {
            let works = history.unsaved(place).map(|(timeline, generation)| history.work(timeline, generation));
            self.autosaves.keep(works.collect());
            self.autosaved = (tips, place, Instant::now());
        }
    }
}
