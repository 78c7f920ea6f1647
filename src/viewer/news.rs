//! What the viewer does when a simulation reports or a task ends.

use super::history::Id;
use super::notices::Cause;
use super::questions::Pending;
use super::shared::Outcome;
use super::simulation::{Command, Event};
use super::source::Occasion;
use super::tasks::{Failure, Kind};
use super::{Request, Tool, Viewer};
use crate::text::grouped;

impl Viewer {
    pub(super) fn on_finished(&mut self, mut owner: Id, kind: Kind, finished: Result<Outcome, Failure>) {
        let replaces_in_passing = match &finished {
            Ok(Outcome::Loaded(opening, _)) => opening.occasion == Occasion::Dropped,
            Ok(outcome) => matches!(outcome, Outcome::Recovered(_)),
            Err(_) => false,
        };
        if replaces_in_passing && owner == self.tab.id && self.status().edited {
            self.make_room();
            owner = self.tab.id;
        } else if kind.outlives_its_tab() && self.all_tabs().all(|tab| tab.id != owner) {
            owner = self.tab.id;
        }
        self.in_tab(owner, |viewer| match finished {
            Ok(outcome) => {
                if !matches!(outcome, Outcome::Listed(..) | Outcome::TabClosed) {
                    viewer.shared.notices.resolve(|cause| cause == Cause::Task(kind));
                }
                viewer.on_outcome(outcome);
            }
            Err(Failure(error)) => viewer.on_failure(kind, error),
        });
    }

    fn on_failure(&mut self, kind: Kind, error: Option<String>) {
        error.iter().for_each(|error| self.shared.notices.error(Cause::Task(kind), error));
        match kind {
            Kind::Open => self.tab.make_sure_of_a_universe(&self.shared),
            Kind::Write => self.closing = None,
            Kind::Cut => self.tab.simulation.settle_cut(false),
            _ => {}
        }
    }

    pub(super) fn on_event(&mut self, event: Event) {
        let Self { tab, shared, .. } = self;
        match event {
            Event::Report(report) => tab.on_report(*report, shared),
            Event::Notice(severity, text) => shared.notices.add(severity, &text, None),
            Event::Error(text, tip, generation) => {
                let cause = generation.map_or(Cause::Edit { tab: tab.id, tip }, |generation| Cause::Run {
                    tab: tab.id,
                    tip,
                    generation,
                });
                shared.notices.error(cause, &text);
            }
            Event::Jump(jump) => shared.tasks.set_jump(jump),
            Event::BusyPlaces(places) if places.is_empty() => shared.notices.info("Nothing is changing."),
            Event::BusyPlaces(places) => tab.camera.tour(&places),
            Event::Born(birth) => tab.on_birth(birth, shared),
            Event::Select(area) => tab.editor.select(Some(area)),
            Event::NotOpened(timeline) => tab.on_not_opened(timeline, shared),
            Event::DeviceLost => self.requests.push(Request::NewGpu),
            Event::Unsaved(unsaved) => self.on_unsaved(unsaved),
        }
    }

    pub(super) fn on_outcome(&mut self, outcome: Outcome) {
        let Self { tab, shared, .. } = self;
        match outcome {
            Outcome::Listed(first, playlist) => {
                tab.file.set_playlist(playlist);
                self.open(first);
            }
            Outcome::Loaded(opening, loaded) => {
                tab.file.open_loaded(*loaded, opening.item.path(), opening.occasion, &mut tab.simulation, shared);
            }
            Outcome::NeedsEntry(opening, entries) => self.ask(Pending::Entry(opening, entries)),
            Outcome::RuleInstalled(rule, news) => {
                self.watcher.keep_installed(&rule);
                self.switch_to(&rule, Some(&news));
            }
            Outcome::RuleFound(rule) => self.switch_to(&rule, None),
            Outcome::Picked(0) => tab.editor.set_tool(Tool::Erase),
            Outcome::Picked(state) => {
                tab.editor.set_draw_state(state);
                tab.editor.set_tool(Tool::Draw);
            }
            Outcome::FoundOrphans(orphans, problems) => {
                shared.notices.warnings(&problems);
                orphans.into_iter().for_each(|orphan| self.ask(Pending::Recover(orphan)));
            }
            Outcome::Recovered(recovered) => {
                let (work, orphan) = *recovered;
                shared.store.autosaves().adopt(work.timeline, orphan);
                tab.simulation.pause();
                tab.file.start("recovery", work.generation, work.into_timeline(), &mut tab.simulation);
            }
            Outcome::Saved(path, warnings, version) => {
                shared.notices.warnings(&warnings);
                shared.store.change(|settings| settings.note_recent(&path));
                version
                    .into_iter()
                    .for_each(|(version, about)| tab.simulation.command(Command::Saved(version, about, path.clone())));
                self.on_outcome(Outcome::Exported(path));
            }
            Outcome::Exported(path) => shared.notices.info(&format!("Saved {}", path.display())),
            Outcome::Copied(text, kind) => {
                self.clipboard_writes.push_back((tab.id, kind));
                self.requests.push(Request::SetClipboard(text));
            }
            Outcome::Identified(text) => shared.notices.info(&text),
            Outcome::Counted(counted) => tab.findings.on_counted(counted, &tab.simulation),
            Outcome::Marked(timeline, _) if Some(timeline) != tab.simulation.timeline() => {}
            Outcome::Marked(_, marks) if marks.count == 0 => {
                shared
                    .notices
                    .info("No copies. A copy has nothing else in its bounds, or in the ring of cells around them.");
            }
            Outcome::Marked(_, marks) => tab.findings.on_marked(*marks),
            Outcome::SymmetricSoup(pattern) => tab.file.open_symmetric_soup(*pattern, &mut tab.simulation),
            Outcome::PickedUp(stamp, warnings, names_rule) => {
                shared.notices.warnings(&warnings);
                if stamp.is_none() {
                    shared.notices.info("That pattern has no live cells.");
                }
                let rule = stamp.as_ref().filter(|_| names_rule).map(|stamp| stamp.rule.clone());
                tab.editor.hold(stamp);
                rule.into_iter().for_each(|rule| self.offer_rule(rule));
            }
            Outcome::Lifted(area, cells) => tab.edit(shared, |editor, with| editor.lifted(area, cells, with)),
            Outcome::Advanced(phase, outline) => tab.editor.on_advanced(phase, &outline),
            Outcome::Previewed(outline) => tab.preview.on_previewed(outline),
            Outcome::Shrunk(area, _) if tab.editor.selection() != Some(area) || tab.editor.is_floating() => {}
            Outcome::Shrunk(_, None) => shared.notices.info("The selection is empty."),
            Outcome::Shrunk(_, bounds) => tab.editor.select(bounds),
            Outcome::Period(period) => {
                shared.notices.info(&format!("The period is {}, and so is the step now.", grouped(&period)));
                tab.simulation.set_speed(tab.simulation.speed().with_step(Some(period)));
            }
            Outcome::TabClosed => {}
            Outcome::Spaceship(timeline, Some(found)) if timeline == tab.simulation.timeline() => {
                tab.camera.follow(found);
                tab.editor.select(None);
            }
            Outcome::Spaceship(..) => {
                shared.notices.info("No spaceship found. Point at one, or select the whole of it, and try again.");
            }
            Outcome::Scanned(scan, listings) => self.library.scanned(scan, listings),
            Outcome::Thumbnail(item, thumbnail) => {
                self.library.add_thumbnail(item, thumbnail);
                self.draw_next_thumbnail();
            }
        }
    }
}
