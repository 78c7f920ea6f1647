//! The row of tabs. One is in view; the others rest, and all share the memory budgets.

use std::mem;
use std::sync::Arc;

use super::Viewer;
use super::channel::Wake;
use super::history::Id;
use super::shared::{Outcome, Shared};
use super::simulation::{Command, Share, Simulation, Status};
use super::source::{SoupRecipe, Source};
use super::tab::{self, Tab};
use super::tasks::Kind;
use crate::gpu::Gpu;
use crate::life::{Pattern, Start, Topology};
use crate::universe::Options;

const MOST_TABS: usize = 32;
/// Shares change in steps of this many bytes, so that they seldom do.
const SHARE_STEP: u64 = 1 << 20;

/// What new tabs are made from.
pub struct Outfit {
    /// None while the device is lost.
    pub gpu: Option<Arc<Gpu>>,
    pub options: Options,
    pub soup: SoupRecipe,
    wake: Wake,
}

impl Outfit {
    /// With the first tab.
    pub fn new(gpu: Arc<Gpu>, options: Options, wake: Wake, shared: &Shared) -> (Self, Tab) {
        let outfit =
            Self { soup: tab::default_soup(gpu.smooth_soup_side(), &options), gpu: Some(gpu.clone()), options, wake };
        let tab = outfit.tab(gpu, Share { history: shared.store.settings().history_bytes(), reserved: 0 }, shared);
        (outfit, tab)
    }

    fn tab(&self, gpu: Arc<Gpu>, share: Share, shared: &Shared) -> Tab {
        let simulation = Simulation::spawn(gpu, self.options.clone(), share, shared.store.autosaves(), &self.wake);
        Tab::new(simulation, self.soup.clone())
    }
}

impl Viewer {
    /// From left to right.
    pub(super) fn all_tabs(&self) -> impl Iterator<Item = &Tab> {
        let (before, after) = self.hidden.split_at(self.place);
        before.iter().chain([&self.tab]).chain(after)
    }

    pub fn tabs(&self) -> impl Iterator<Item = &Status> {
        self.all_tabs().map(|tab| tab.simulation.status())
    }

    /// The place of the one in view.
    pub fn current_tab(&self) -> usize {
        self.place
    }

    /// Lets a tab stand in for the one in view meanwhile. Nothing is done if it has been closed.
    pub(super) fn in_tab(&mut self, id: Id, work: impl FnOnce(&mut Self)) {
        let hidden = self.hidden.iter().position(|tab| tab.id == id);
        let swap = |viewer: &mut Self| {
            hidden.into_iter().for_each(|place| mem::swap(&mut viewer.tab, &mut viewer.hidden[place]));
            viewer.shared.tasks.owner = viewer.tab.id;
        };
        if hidden.is_some() || self.tab.id == id {
            swap(self);
            work(self);
            swap(self);
        }
    }

    pub(super) fn in_every_tab(&mut self, mut work: impl FnMut(&mut Self)) {
        Vec::from_iter(self.all_tabs().map(|tab| tab.id)).into_iter().for_each(|id| self.in_tab(id, &mut work));
    }

    /// Adds a tab with no universe after the one in view, and goes to it. Says whether it could.
    pub(super) fn add_tab(&mut self) -> bool {
        let Some(gpu) = self.outfit.gpu.clone() else { return false };
        if self.hidden.len() + 1 >= MOST_TABS {
            self.shared.notices.warning(&format!("At most {MOST_TABS} tabs can be open."));
            return false;
        }
        let share = self.share_of(&Status::default(), self.hidden.len() + 2);
        self.hidden.insert(self.place, self.outfit.tab(gpu, share, &self.shared));
        self.go_to_tab(self.place + 1);
        true
    }

    /// On the plane, under the rule that is in view.
    pub(super) fn add_empty_tab(&mut self) {
        let rule = self.status().rule.with_topology(Topology::UNBOUNDED);
        let rule = if rule.automaton().is_born_from_nothing() { self.status().rule.clone() } else { rule };
        if self.add_tab() {
            let source = Source::Start(Start::Pattern(Pattern { rule, ..Pattern::default() }));
            self.tab.file.launch(source, true, &mut self.tab.simulation, &mut self.shared);
        }
    }

    /// For what would otherwise replace unsaved work. The list of files goes along, and so does running.
    pub(super) fn make_room(&mut self) {
        let (was_running, list) = (self.is_running(), self.tab.file.take_playlist());
        if self.add_tab() && was_running {
            self.tab.simulation.command(Command::Run);
        }
        self.tab.file.set_playlist(list);
    }

    pub(super) fn go_to_tab(&mut self, place: usize) {
        if place == self.place || place > self.hidden.len() {
            return;
        }
        let mut other = self.hidden.remove(place - usize::from(place > self.place));
        mem::swap(&mut self.tab, &mut other);
        other.hide();
        self.tab.show(&mut other);
        self.hidden.insert(self.place - usize::from(place < self.place), other);
        (self.place, self.shared.tasks.owner) = (place, self.tab.id);
        // These were about the tab that has been left.
        self.shared.notices.remove(|notice| notice.offer.is_some());
    }

    /// An empty one takes the place of the last.
    pub(super) fn remove_tab(&mut self, id: Id) {
        if self.hidden.is_empty() {
            self.add_empty_tab();
        } else if self.tab.id == id {
            self.go_to_tab(if self.place < self.hidden.len() { self.place + 1 } else { self.place - 1 });
        }
        let Some(place) = self.hidden.iter().position(|tab| tab.id == id) else { return };
        let tab = self.hidden.remove(place);
        self.place -= usize::from(place < self.place);
        self.shared.tasks.abandon(id);
        // Its thread takes a moment to end, and deletes its autosave as it does.
        self.shared.tasks.spawn(Kind::Write, "Closing the tab".into(), move |_| {
            drop(tab);
            Ok(Outcome::TabClosed)
        });
    }

    /// A tab may use what the others do not. Of history it is sure of an equal part, which they must give up.
    fn share_of(&self, own: &Status, tabs: usize) -> Share {
        let others =
            |bytes: fn(&Status) -> u64| (self.tabs().map(bytes).sum::<u64>() - bytes(own)).next_multiple_of(SHARE_STEP);
        let whole = self.settings().history_bytes();
        let history = whole.saturating_sub(others(|status| status.history_bytes)).max(whole / tabs as u64);
        Share { history, reserved: others(|status| status.bytes) }
    }

    pub(super) fn share_memory(&mut self) {
        self.in_every_tab(|viewer| {
            let share = viewer.share_of(viewer.status(), viewer.hidden.len() + 1);
            viewer.tab.simulation.set_share(share);
        });
    }
}
