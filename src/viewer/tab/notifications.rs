//! What a tab does when its simulation reports, or one of its tasks ends.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifescope_core::text::grouped;

use super::ending::{Ending, has_died};
use super::{Tab, TabEvent};
use crate::viewer::notices::Cause;
use crate::viewer::shared::Shared;
use crate::viewer::simulation::{Event, Report, RunState, Status};
use crate::viewer::tasks::{Failure, Kind};

/// Just under a second, so that no report is missed at one a second.
const TITLE_REFRESH: Duration = Duration::from_millis(900);

impl Tab {
    pub(in crate::viewer) fn take_notifications(&mut self, shared: &mut Shared) {
        self.simulation.take_events().into_iter().for_each(|event| self.on_event(event, shared));
        while let Some((kind, result)) = self.tasks.next_finished() {
            match result {
                Ok(continuation) => {
                    shared.notices().resolve(|cause| cause == Cause::Task(kind));
                    continuation(self, shared);
                }
                Err(failure) => self.on_failure(kind, failure, shared),
            }
        }
    }

    fn on_failure(&mut self, kind: Kind, Failure(error): Failure, shared: &mut Shared) {
        // A preview that cannot be made is simply not shown.
        if let Some(error) = error.filter(|_| kind != Kind::Preview) {
            shared.notices().error(Cause::Task(kind), &error);
        }
        match kind {
            Kind::Open => self.ensure_universe(),
            Kind::Write => self.events.push(TabEvent::WriteFailed),
            Kind::Cut => self.simulation.settle_cut(false),
            Kind::Preview => self.preview.shown = None,
            _ => {}
        }
    }

    fn on_event(&mut self, event: Event, shared: &mut Shared) {
        let tab = self.id;
        match event {
            Event::Report(report) => self.on_report(*report, shared),
            Event::Notice(severity, text) => shared.notices().add(severity, &text, None),
            Event::Error(text, tip, None) => shared.notices().error(Cause::Edit { tab, tip }, &text),
            Event::Error(text, tip, Some(generation)) => {
                shared.notices().error(Cause::Run { tab, tip, generation }, &text)
            }
            Event::Jump(jump) => self.tasks.set_jump(jump),
            Event::Born(birth) => self.on_birth(birth, shared),
            Event::Settled(generation) => self.ending.on_rewound(generation, self.simulation.status(), shared),
            Event::Selected(area) => self.editor.select(area),
            Event::Viewed(view) => self.camera.go_to(view.centre, view.zoom),
            Event::NotOpened(timeline) => {
                self.arrivals.retain(|(waiting, _)| *waiting != timeline);
                shared.autosaves().disown(timeline);
                self.ensure_universe();
            }
            Event::DeviceLost => self.events.push(TabEvent::DeviceLost),
            Event::Unsaved(unsaved) => self.events.push(TabEvent::Unsaved(unsaved)),
        }
    }

    fn on_report(&mut self, report: Report, shared: &mut Shared) {
        let (left, timeline) = (self.timeline(), report.status.timeline_id);
        let is_new = left != timeline;
        if is_new {
            self.camera.leave(left);
            self.editor.leave();
            (self.graph, self.counted, self.marks, self.identified) = Default::default();
        }
        let old = self.simulation.accept(report);
        let status = &self.status().clone();
        let is_changed = status.tip != old.tip;
        let generation = self.picture().map_or(status.generation, |picture| picture.generation());
        self.cameras_mut().for_each(|camera| camera.show(generation, &status.rule));
        if is_new {
            self.forget_script();
        }
        if is_new || !Arc::ptr_eq(&status.document, &old.document) || status.rule.topology() != old.rule.topology() {
            self.read_script(status.document.about.clone());
        }
        self.editor.select(self.editor.selection().and_then(|area| area.intersection(&status.grid())));
        shared.notices().resolve(|cause| match cause {
            Cause::Edit { tab, tip } => tab == self.id && tip != status.tip,
            Cause::Run { tab, tip, generation } => {
                tab == self.id && (tip, generation) != (status.tip, status.generation)
            }
            Cause::Input => is_changed,
            Cause::Task(kind) => is_new && left.is_some() && kind != Kind::Write,
            Cause::Storage(_) | Cause::Script => false,
        });
        if is_changed {
            self.withdraw_offered_pattern(shared);
            self.ending = Ending::default();
        }
        if is_new {
            self.camera.enter(timeline, status.whole_pattern());
            if left.is_some() {
                self.take_back_speed();
            }
            self.on_arrival(&old, shared);
            self.copy_view_to_other_panes();
        } else if has_died(&old, status) && shared.settings().reseed_on_death && self.is_running() && !status.edited {
            self.reseed(shared);
        } else if has_died(&old, status) || (!is_changed && status.generation > old.generation) {
            self.ending.watch(&old, status, &mut self.simulation, shared);
        }
        if !is_new && status.rule != old.rule {
            self.camera.stop_tracking();
        }
        self.keep_scripted_look(is_new);
        // What is built at the start is what a reset should come back to.
        let is_at_start = [status.generation, old.generation] == [status.timeline[0]; 2];
        if !is_new && is_changed && status.edited && is_at_start {
            self.camera.keep_as_initial_view();
        }
        self.graph.note(status.counted_at, &status.population);
        self.cameras_mut().for_each(|camera| camera.keep_fit(status.bounds));
        if is_new || !old.is_moving() || !status.is_moving() || self.title.1.elapsed() >= TITLE_REFRESH {
            self.title = (title(status), Instant::now());
        }
    }
}

fn title(Status { document, generation, population, state, .. }: &Status) -> String {
    let (name, state) = (&document.name, if *state == RunState::Paused { "paused" } else { "running" });
    let (generation, population) = (grouped(generation), grouped(population));
    format!("{name} · generation {generation} · population {population} · {state} — lifescope")
}
