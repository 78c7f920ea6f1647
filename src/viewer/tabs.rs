//! The row of tabs. Those that no pane shows rest unless they are asked to run, and all share the memory budgets.

use std::sync::Arc;

use lifescope_core::life::Topology;
use lifescope_core::session::requests::Share;
use lifescope_core::universe::Options;

use super::Viewer;
use super::channel::Wake;
use super::clock::Clock;
use super::shared::Shared;
use super::simulation::{Simulation, Status};
use super::tab::{Replacement, Tab};
use super::tab_id::TabId;
use super::tasks::Kind;
use crate::gpu::Gpu;

pub const MOST_TABS: usize = 32;
/// Shares change in steps of this many bytes, so that they seldom do.
const SHARE_STEP: u64 = 1 << 20;

/// What new tabs are made from.
pub struct TabFactory {
    /// None while the device is lost.
    pub gpu: Option<Arc<Gpu>>,
    pub options: Options,
    pub wake: Wake,
    pub clock: Clock,
}

impl TabFactory {
    /// The tab may hold `history` bytes of history, and other tabs' engines hold `reserved`.
    pub fn make(&self, gpu: Arc<Gpu>, history: u64, reserved: u64, shared: &Shared) -> Tab {
        let share = Share { history, reserved };
        let simulation =
            Simulation::spawn(gpu, self.options.clone(), share, shared.autosaves(), &self.wake, &self.clock);
        Tab::new(simulation, shared.usual_soup().clone(), &self.wake)
    }
}

impl Viewer {
    /// All tabs, in the order of the tab bar.
    pub fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    /// The tab that the keys and controls are for.
    pub fn active(&self) -> &Tab {
        &self.tabs[self.active_place()]
    }

    pub(super) fn active_place(&self) -> usize {
        self.place_of(self.active).unwrap_or(0)
    }

    pub(super) fn place_of(&self, id: TabId) -> Option<usize> {
        self.tabs.iter().position(|tab| tab.id() == id)
    }

    /// None if it has been closed.
    pub(super) fn tab_mut(&mut self, id: TabId) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.id() == id)
    }

    /// Makes a tab with no universe, or says why there can be none.
    pub(super) fn new_tab(&mut self) -> Option<Tab> {
        let refusal = match self.factory.gpu.clone() {
            Some(gpu) if self.tabs.len() < MOST_TABS => {
                let Share { history, reserved } = self.share_of(&Status::default(), self.tabs.len() + 1);
                return Some(self.factory.make(gpu, history, reserved, &self.shared));
            }
            Some(_) => format!("At most {MOST_TABS} tabs can be open. Close one, and try again."),
            None => "No tab can be opened until the graphics device is back.".into(),
        };
        self.shared.notices().warning(&refusal);
        None
    }

    /// Adds a tab after the active one, on the plane under the same rule, and goes to it.
    pub(super) fn add_empty_tab(&mut self) {
        let rule = self.active().status().rule.clone();
        let rule = if rule.automaton().is_born_from_nothing() { rule } else { rule.with_topology(Topology::UNBOUNDED) };
        let Some(mut tab) = self.new_tab() else { return };
        tab.replace(Replacement::empty(rule));
        self.insert_tab(tab);
    }

    /// Puts a tab after the active one, and goes to it.
    pub(super) fn insert_tab(&mut self, tab: Tab) {
        let id = tab.id();
        self.tabs.insert(self.active_place() + 1, tab);
        self.go_to_tab(id);
    }

    /// Opens a universe in a tab. Unsaved edits are never replaced: it gets a new tab beside theirs. Says if it could.
    pub(super) fn replace(&mut self, id: TabId, replacement: Replacement) -> bool {
        let Some(mut place) = self.place_of(id) else { return false };
        self.tabs[place].put_down();
        if self.tabs[place].simulation().is_edited() {
            let Some(mut tab) = self.new_tab() else { return false };
            tab.stand_in_for(&mut self.tabs[place]);
            place += 1;
            self.tabs.insert(place, tab);
            if id == self.active {
                self.go_to_tab(self.tabs[place].id());
            }
        }
        self.tabs[place].replace(replacement);
        true
    }

    /// An empty one takes the place of the last.
    pub(super) fn remove_tab(&mut self, id: TabId) {
        let Some(place) = self.place_of(id) else { return };
        self.close_panes_of(id);
        // A tab that had a pane to itself takes that pane with it.
        if id == self.active {
            self.close_pane(self.focused);
        }
        if self.tabs.len() == 1 {
            self.add_empty_tab();
        } else if id == self.active {
            let neighbour = self.tabs.get(place + 1).unwrap_or_else(|| &self.tabs[place - 1]);
            self.go_to_tab(neighbour.id());
        }
        if id != self.active {
            // Its thread takes a moment to end, and deletes its autosave as it does.
            let tab = self.tabs.remove(place);
            let close = move |_: &_| {
                drop(tab);
                Ok(())
            };
            self.start((Kind::Write, "Closing the tab"), close, |_, ()| {});
        }
    }

    /// A tab may use what the others do not. Of history it is sure of an equal part, which they must give up.
    fn share_of(&self, own: &Status, tab_count: usize) -> Share {
        let held_by_others = |bytes: fn(&Status) -> u64| {
            let all: u64 = self.tabs.iter().map(|tab| bytes(tab.status())).sum();
            (all - bytes(own)).next_multiple_of(SHARE_STEP)
        };
        let whole = self.settings().history_bytes();
        let history = whole.saturating_sub(held_by_others(|status| status.history_bytes)).max(whole / tab_count as u64);
        Share { history, reserved: held_by_others(|status| status.bytes) }
    }

    pub(super) fn share_memory(&mut self) {
        for place in 0..self.tabs.len() {
            let share = self.share_of(self.tabs[place].status(), self.tabs.len());
            self.tabs[place].simulation().set_share(share);
        }
    }
}
