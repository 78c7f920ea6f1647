//! Taking in what the simulation thread says.

use std::mem;
use std::time::{Duration, Instant};

use super::history::Id;
use super::simulation::{Message, News, Report, finite_grid, is_hexagonal};
use super::{Request, Status, Viewer};
use crate::text::grouped;

/// Just under a second, so that no report is missed at one a second.
const TITLE_REFRESH: Duration = Duration::from_millis(900);
/// How many replaced universes get their view back on undo.
const REMEMBERED_VIEWS: usize = 64;

impl Viewer {
    pub(super) fn hear(&mut self, news: News) {
        match news {
            News::Report(report) => self.take_report(*report),
            News::Notice(severity, text) => self.notices.add(severity, &text, None),
            News::Jump(jump) => {
                self.tasks
                    .set_jump(jump.map(|(to, progress)| (format!("Going to generation {}", grouped(&to)), progress)));
            }
            News::Busiest(area) => self.show_busiest(area),
            News::Unsaved(unsaved) => self.close_unless(unsaved),
            News::NotOpened(timeline) => {
                self.arrivals.retain(|arrival| arrival.timeline != timeline);
                self.store.autosaves().disown(timeline);
                self.make_sure_of_a_universe();
            }
            // The window may have noticed first.
            News::DeviceLost(device) if device == self.devices => self.requests.push(Request::NewGpu),
            News::DeviceLost(_) => {}
        }
    }

    fn take_report(&mut self, report: Report) {
        self.simulation.send(Message::Seen(self.frame_cost));
        self.handled = report.handled;
        if self.simulation.is_current(report.handled) {
            self.running = report.running;
        }
        let is_new = self.timeline != Some(report.timeline);
        if is_new {
            self.leave_timeline();
        }
        let old = mem::replace(&mut self.status, report.status);
        let changed = mem::replace(&mut self.tip, report.tip) != report.tip;
        let hexagonal = is_hexagonal(&self.status.rule);
        self.navigator.adjust(|camera| camera.hexagonal = hexagonal);
        self.selection = self.selection.and_then(|area| area.intersection(&self.grid()));
        if changed {
            self.withdraw_offer();
            self.told_settled = false;
        }
        if is_new {
            self.enter_timeline(report.timeline, &old);
        } else if !changed && self.status.generation > old.generation {
            self.tell_of_the_end(&old);
        }
        if !is_new && self.status.rule != old.rule {
            self.stop_tracking();
        }
        if report.device == self.devices && report.pictures.is_some() {
            self.pictures = report.pictures;
        }
        self.graph.note(self.status.generation, &self.status.population);
        self.keep_fit();
        if is_new || !old.moving || !self.status.moving || self.titled.elapsed() >= TITLE_REFRESH {
            self.retitle();
        }
    }

    fn leave_timeline(&mut self) {
        self.stop_tracking();
        self.past_views.retain(|(timeline, _)| Some(*timeline) != self.timeline);
        self.past_views.extend(self.timeline.map(|timeline| (timeline, self.navigator.target())));
        self.past_views.drain(..self.past_views.len().saturating_sub(REMEMBERED_VIEWS));
        (self.selection, self.pictures, self.pointer.drag, self.graph) = Default::default();
    }

    fn enter_timeline(&mut self, timeline: Id, replaced: &Status) {
        self.timeline = Some(timeline);
        match self.past_views.iter().find(|(past, _)| *past == timeline) {
            Some((_, camera)) => self.navigator.go_to(camera.centre, camera.zoom),
            None => self.navigator.fit(self.whole_pattern()),
        }
        self.navigator.arrive();
        // Earlier ones were replaced before they could be shown.
        let place = self.arrivals.iter().position(|arrival| arrival.timeline == timeline);
        if let Some(arrival) = place.and_then(|place| self.arrivals.drain(..=place).next_back()) {
            self.welcome(arrival, replaced);
        }
    }

    fn tell_of_the_end(&mut self, old: &Status) {
        let generation = grouped(&self.status.generation);
        if self.status.bounds.is_none() && old.bounds.is_some() && !self.status.rule.table().get(0) {
            self.notices.info(&format!("Everything has died out by generation {generation}."));
        } else if self.status.settled
            && self.status.bounds.is_some()
            && finite_grid(&self.status.rule).is_some()
            && !mem::replace(&mut self.told_settled, true)
        {
            self.notices.info(&format!("The universe has settled by generation {generation}: it only repeats itself."));
        }
    }

    fn retitle(&mut self) {
        let Status { document, generation, population, moving, .. } = &self.status;
        let (name, state) = (&document.name, if *moving { "running" } else { "paused" });
        let (generation, population) = (grouped(generation), grouped(population));
        self.title = format!("{name} · generation {generation} · population {population} · {state} — lifescope");
        self.titled = Instant::now();
    }
}
