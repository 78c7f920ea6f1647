//! What the simulation thread publishes: status and pictures to the viewer, and unsaved work to the autosaver.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::pacer::Speedometer;
use super::painter::Painter;
use super::protocol::{News, Report, View};
use super::schedule::{Need, Schedule};
use super::worker::Worker;
use crate::gpu::Gpu;
use crate::life::EngineError;
use crate::universe::Summary;
use crate::viewer::history::{Direction, Id};
use crate::viewer::store::Autosaves;
use crate::viewer::{Severity, Status};

/// If pictures take longer than this, a pause is reported ahead of its picture.
const SLOW_PICTURE: Duration = Duration::from_millis(100);
/// How often an autosave catches up with a universe that is only running.
const AUTOSAVE_RUNNING: Duration = Duration::from_secs(15);
const MOST_MARKS: usize = 300;

pub struct Reporter {
    pub view: Option<View>,
    pub schedule: Schedule,
    /// The viewer has yet to take in the last report.
    pub unseen: bool,
    pub painter: Painter,
    pub speedometer: Speedometer,
    /// With the session's revision.
    summary: Option<(u64, Summary)>,
    was_moving: bool,
    /// So that a fault that comes with every picture is told once.
    last_fault: Option<EngineError>,
    autosaves: Autosaves,
    /// The timelines and tips of the last autosave, then its generation and time.
    autosaved: (Vec<(Id, Option<Id>)>, u64, Instant),
}

impl Reporter {
    pub fn new(gpu: &Arc<Gpu>, autosaves: Autosaves) -> Self {
        Self {
            view: None,
            schedule: Schedule::new(Instant::now()),
            unseen: false,
            painter: Painter::new(gpu),
            speedometer: Speedometer::default(),
            summary: None,
            was_moving: false,
            last_fault: None,
            autosaves,
            autosaved: (Vec::new(), 0, Instant::now()),
        }
    }

    pub fn replace_gpu(&mut self, gpu: &Arc<Gpu>) {
        (self.painter, self.last_fault) = (Painter::new(gpu), None);
    }
}

impl Worker {
    /// Fails only if the device is lost.
    pub fn report(&mut self) -> Result<(), EngineError> {
        self.autosave(false);
        let (Some(session), reporter, began) = (&mut self.session, &mut self.reporter, Instant::now()) else {
            return Ok(());
        };
        session.notices.drain(..).for_each(|text| self.post.notice(Severity::Warning, text));
        let mut fault = None;
        if !session.is_broken() && reporter.summary.as_ref().is_none_or(|(revision, _)| *revision != session.revision) {
            match session.universe.summary() {
                Ok(summary) => reporter.summary = Some((session.revision, summary)),
                Err(error) => fault = Some(error),
            }
        }
        let summary = reporter.summary.as_ref().map(|(_, summary)| summary);
        let bounds = summary.and_then(|summary| summary.bounds);
        let moving = self.running || session.target().is_some();
        let pause_first = reporter.was_moving && !moving && reporter.schedule.cost() > SLOW_PICTURE;
        let view = reporter.view.as_ref().filter(|view| view.timeline == session.history.timeline().id);
        let pictures = (view.filter(|_| !pause_first && !session.is_broken())).and_then(|view| {
            reporter.painter.paint(session, view, bounds, moving).map_err(|error| fault = Some(error)).ok()
        });
        match fault.or_else(|| self.gpu.health().err()) {
            Some(lost @ EngineError::DeviceLost(_)) if !session.is_broken() => return Err(lost),
            Some(fault) if reporter.last_fault.as_ref() != Some(&fault) => {
                self.post.notice(Severity::Error, format!("Cannot show the universe: {fault}."));
                reporter.last_fault = Some(fault);
            }
            _ => {}
        }

        let (timeline, generation) = (session.history.timeline(), session.generation());
        if moving {
            reporter.speedometer.note(began, generation);
        } else {
            reporter.speedometer = Speedometer::default();
        }
        let status = Status {
            document: timeline.document.clone(),
            rule: session.universe.rule().clone(),
            generation,
            population: summary.map(|summary| summary.population.clone()).unwrap_or_default(),
            bounds,
            moving,
            settled: summary.is_some_and(|summary| summary.settled),
            rate: reporter.speedometer.rate(),
            skipping: reporter.speedometer.skipping(),
            engine: Some(session.universe.engine()),
            pinned: session.options.engine,
            bytes: session.universe.bytes(),
            timeline: [timeline.origin.generation(), timeline.furthest.max(generation)],
            marks: timeline.marks(MOST_MARKS),
            undo: session.history.label(Direction::Undo, session.place()),
            redo: session.history.label(Direction::Redo, session.place()),
            edited: timeline.is_unsaved(),
        };
        let handled = self.received - self.queue.len() as u64 - u64::from(pause_first);
        let (timeline, tip) = (timeline.id, timeline.tip(timeline.events.len()));
        self.post.news(News::Report(Box::new(Report {
            status,
            timeline,
            tip,
            running: self.running,
            handled,
            pictures,
            device: self.devices,
        })));
        (reporter.unseen, reporter.was_moving) = (true, moving);
        if pause_first {
            reporter.schedule.ask(Need::Answer);
        } else {
            reporter.schedule.reported(began, began.elapsed());
        }
        Ok(())
    }

    /// Hands unsaved work to the autosaver, if it has changed enough since last time or this is the `last_chance`.
    pub fn autosave(&mut self, last_chance: bool) {
        let (Some(session), reporter) = (&mut self.session, &mut self.reporter) else { return };
        for work in session.history.take_abandoned() {
            if reporter.autosaves.leave(work.clone()) {
                let name = &work.document.name;
                let text = format!("Undo no longer reaches {name}. Its edits will be offered at the next start.");
                self.post.notice(Severity::Warning, text);
            }
        }
        let (history, place) = (&session.history, session.place());
        let tips = history.unsaved(place).map(|(timeline, _)| (timeline.id, timeline.tip(timeline.events.len())));
        let tips: Vec<_> = tips.collect();
        let (old_tips, old_place, when) = &reporter.autosaved;
        let time_to_catch_up = last_chance || !self.running || when.elapsed() > AUTOSAVE_RUNNING;
        if tips != *old_tips || (history.timeline().is_unsaved() && place != *old_place && time_to_catch_up) {
            let works = history.unsaved(place).map(|(timeline, generation)| history.work(timeline, generation));
            reporter.autosaves.keep(works.collect());
            reporter.autosaved = (tips, place, Instant::now());
        }
    }
}
