//! Tasks that read cells: copying, finding a period, a spaceship or a busy place, and making a stamp.

use lifescope_core::life::{Pattern, Rect};
use lifescope_core::progress::Progress;
use lifescope_core::session::StateId;
use lifescope_core::session::requests::{ReadBusyParts, Reading};
use lifescope_core::text::grouped;
use lifescope_core::universe::scratch;
use lifescope_core::{busy, follow, formats};

use super::{Tab, TabEvent, rules};
use crate::viewer::shared::Shared;
use crate::viewer::source::Item;
use crate::viewer::stamp::Stamp;
use crate::viewer::tasks::Kind;

/// How far from the pointer a spaceship is looked for, in cells.
const SEARCH_RADIUS: f64 = 200.0;
/// A universe with fewer cells is searched whole, and may itself be the spaceship.
const SEARCHED_WHOLE: u32 = 100_000;

const FINDING: &str = "Finding the action";

/// The busy places that were last found, with the tip and the generation that they are of.
pub struct BusyPlaces {
    places: Vec<Rect>,
    tip: Option<StateId>,
    generation: u64,
}

impl BusyPlaces {
    /// They hold until a glider could have crossed a quarter of the smallest.
    fn hold_at(&self, generation: u64) -> bool {
        generation.abs_diff(self.generation) <= self.places.iter().map(Rect::longer_side).min().unwrap_or(0)
    }
}

impl Tab {
    /// `kind` says whether it is for a cut.
    pub(super) fn copy(&mut self, kind: Kind) {
        let selection = self.editor.selection();
        let write = move |reading: Reading, _: &_| {
            formats::to_framed_rle(&reading.pattern, selection).map_err(|error| format!("Cannot copy: {error}."))
        };
        self.start_on_selection(selection, (kind, "Copying"), write, move |tab, _, text| {
            tab.events.push(TabEvent::Copied { text, is_cut: kind == Kind::Cut });
        });
    }

    /// As the forums of conwaylife.com show patterns, with the description even if only the selection is copied.
    pub(super) fn copy_as_post(&mut self) {
        let about = self.status().document.about.clone();
        let write = |reading: Reading, _: &_| {
            let text = formats::to_rle(&Pattern { about, ..reading.pattern })
                .map_err(|error| format!("Cannot copy: {error}."))?;
            Ok(format!("[code]\n{}\n[/code]\n", text.trim_end().replace("[/", "[ /")))
        };
        self.start_on_selection(self.editor.selection(), (Kind::Copy, "Copying"), write, |tab, shared, text| {
            shared.notices().info("Copied as a forum post.");
            tab.events.push(TabEvent::Copied { text, is_cut: false });
        });
    }

    pub(super) fn shrink(&mut self, selection: Rect) {
        let measure = |reading: Reading, _: &_| Ok(reading.pattern.bounds());
        self.start_on_selection(
            Some(selection),
            (Kind::Inspect, "Shrinking the selection"),
            measure,
            move |tab, shared, bounds| match bounds {
                _ if tab.editor.selection() != Some(selection) || tab.editor.is_floating() => {}
                None => shared.notices().info("The selection is empty."),
                bounds => tab.editor.select(bounds),
            },
        );
    }

    pub(super) fn step_by_period(&mut self) {
        let selection = self.editor.selection();
        let find = move |Reading { pattern, .. }, progress: &Progress| {
            let area = selection.or(pattern.bounds()).ok_or("There are no cells to find the period of.")?;
            let period = scratch::period_within(&pattern, area, progress);
            let period = period.map_err(|error| format!("Cannot find the period: {error}."))?;
            period.ok_or("No period was found. Select one gun or oscillator, or type a step in the speed menu.".into())
        };
        self.start_on_selection(selection, (Kind::Inspect, "Looking for the period"), find, |tab, shared, period| {
            shared.notices().info(&format!("The period is {}, and so is the step now.", grouped(&period)));
            tab.choose_speed(tab.speed().with_step(Some(period)));
        });
    }

    /// Flies to the busiest place that has not been shown lately.
    pub(super) fn go_to_busy_place(&mut self, shared: &mut Shared) {
        let (tip, generation) = (self.status().tip, self.status().generation);
        match self.busy_places.as_ref().filter(|known| known.tip == tip && known.hold_at(generation)) {
            Some(known) if known.places.is_empty() => shared.notices().info("Nothing is changing."),
            Some(known) => self.camera.tour(&known.places),
            // An impatient second press would only start the search again.
            None if self.tasks.is_doing(FINDING) => {}
            None => self.find_busy_places(),
        }
    }

    fn find_busy_places(&mut self) {
        let progress = Progress::default();
        let (read, timeline) = (self.simulation.submit(ReadBusyParts, &progress), self.timeline());
        let find = |progress: &Progress| {
            let places = read().and_then(|pattern| Ok(busy::busy_places(&pattern, progress)?));
            places.map_err(|error| format!("Cannot find the action: {error}."))
        };
        self.tasks.start_watched(progress, (Kind::Inspect, FINDING), find, move |tab, shared, places| {
            if tab.timeline() == timeline {
                tab.busy_places =
                    Some(BusyPlaces { places, tip: tab.status().tip, generation: tab.status().generation });
                tab.go_to_busy_place(shared);
            }
        });
    }

    pub(super) fn follow_spaceship(&mut self) {
        let focus = self.camera().position_at(self.camera.focus(self.editor.pointer()));
        let near = Rect::spanning(focus.moved([-SEARCH_RADIUS; 2]).cell, focus.moved([SEARCH_RADIUS; 2]).cell);
        let is_small = self.status().population < SEARCHED_WHOLE.into();
        let (whole, timeline) = (self.editor.selection().or(is_small.then_some(Rect::EVERYWHERE)), self.timeline());
        let find = move |Reading { pattern, .. }, progress: &Progress| {
            let nearest = follow::nearest(&pattern, focus.cell, progress);
            Ok(nearest.or_else(|| whole.and_then(|_| follow::whole(&pattern, progress))))
        };
        let cells = (&mut self.simulation, whole.or(Some(near)));
        self.tasks.start_on_cells(
            cells,
            (Kind::Inspect, "Looking for a spaceship"),
            find,
            move |tab, shared, found| {
                let Some(found) = found.filter(|_| tab.timeline() == timeline) else {
                    return shared
                        .notices()
                        .info("No spaceship found. Point at one, or select the whole of it, and try again.");
                };
                tab.stop_tour();
                tab.camera.follow(found);
                tab.editor.select(None);
            },
        );
    }

    pub(super) fn pick_up(&mut self, pattern: Pattern) {
        let make = |_: &_| Ok(Stamp::new(pattern, None));
        self.tasks
            .start((Kind::Stamp, "Reading the pattern"), make, |tab, shared, stamp| tab.hold(stamp, true, shared));
    }

    pub(super) fn pick_up_item(&mut self, item: Item, shared: &Shared) {
        self.suggest_goal(&item);
        let options = shared.read_options();
        let read = move |progress: &Progress| match item.read(&options, progress) {
            Ok(loaded) => Ok(Ok((Stamp::new(loaded.pattern, loaded.frame), loaded.warnings, loaded.names_rule))),
            Err(error) => rules::install_instead(&error, &options).map(Err),
        };
        self.tasks.start((Kind::Stamp, "Reading the pattern"), read, |tab, shared, found| match found {
            Ok((stamp, warnings, names_rule)) => {
                shared.notices().warnings(&warnings);
                tab.hold(stamp, names_rule, shared);
            }
            Err(installed) => tab.on_rule_installed(installed, shared),
        });
    }

    fn hold(&mut self, stamp: Option<Stamp>, names_rule: bool, shared: &mut Shared) {
        match &stamp {
            None => shared.notices().info("That pattern has no live cells."),
            Some(stamp) if names_rule => self.offer_rule(stamp.rule.clone(), shared),
            Some(_) => {}
        }
        self.editor.hold(stamp.map(Box::new));
    }
}
