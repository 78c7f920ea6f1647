//! Notices when a universe has died or settled, and says so once.

use std::collections::HashSet;
use std::mem;

use lifescope_core::census::Census;
use lifescope_core::life::Pattern;
use lifescope_core::session::requests::RewindToSettling;
use lifescope_core::text::grouped;
use num_bigint::BigUint;

use crate::viewer::notices::{Offer, Severity};
use crate::viewer::shared::Shared;
use crate::viewer::simulation::{Event, RunState, Simulation, Status};

/// A soup whose gliders fly on never repeats. It looks settled once its population has kept to this many values, for
/// this many reports and generations.
const MOST_POPULATIONS: usize = 48;
const QUIET_REPORTS: u32 = 120;
const QUIET_GENERATIONS: u64 = 300;

#[derive(Default)]
pub struct Ending {
    told_settled: bool,
    /// The run has been stopped where it settled, and the user has not gone back before that since.
    has_paused: bool,
    /// The generation that it was stopped at.
    settled_at: u64,
    /// The period that it has settled into, or None if it has died.
    period: Option<u64>,
    offered_census: bool,
    populations: HashSet<BigUint>,
    /// Since the populations were last too many: the reports, and the first one's generation.
    quiet: (u32, u64),
}

/// Whether the last cells have gone as the universe ran, under the same rule or a new one.
pub fn has_died(old: &Status, status: &Status) -> bool {
    let automaton = status.rule.automaton();
    let is_final = !automaton.background_is_live(1) && !automaton.is_born_from_nothing();
    let was_cleared = status.tip != old.tip && status.rule == old.rule;
    is_final && !was_cleared && status.generation > old.generation && old.bounds.is_some() && status.bounds.is_none()
}

impl Ending {
    /// Call it for each report of the same cells, further on.
    pub fn watch(&mut self, old: &Status, status: &Status, simulation: &mut Simulation, shared: &mut Shared) {
        let (flashes, is_empty) = (status.rule.automaton().background_is_live(1), status.bounds.is_none());
        let has_died = has_died(old, status);
        self.told_settled &= status.period.is_some();
        self.has_paused &= old.generation >= self.settled_at || old.state == RunState::Seeking;
        if !has_died && (status.period.is_none() || (is_empty && !flashes)) {
            let is_news = self.looks_settled(status) && status.document.is_soup() && !self.offered_census;
            if is_news && let Some(offer) = self.offer(status) {
                shared.notices().add(Severity::Info, "The soup looks settled.", Some(offer));
            }
            return;
        }
        // Whoever runs on from where it settled knows already.
        if self.has_paused || mem::replace(&mut self.told_settled, !has_died) {
            return;
        }
        self.period = status.period.filter(|_| !has_died);
        if shared.settings().pause_when_settled && simulation.is_running() {
            let rewind = RewindToSettling::new(status.generation, self.period);
            simulation.ask(rewind, "find where it settled", Event::Settled);
            (self.has_paused, self.settled_at) = (true, 0);
            return;
        }
        // On the plane, whatever repeats was most likely opened as an oscillator.
        if has_died || status.rule.topology().finite_area().is_some() || status.document.is_soup() {
            self.tell(&format!("by generation {}", grouped(&status.generation)), status, shared);
        }
    }

    pub fn on_rewound(&mut self, generation: u64, status: &Status, shared: &mut Shared) {
        self.settled_at = generation;
        self.tell(&format!("at generation {}", grouped(&generation)), status, shared);
    }

    fn tell(&mut self, when: &str, status: &Status, shared: &mut Shared) {
        let how = match self.period {
            None => {
                shared.notices().remove(|notice| notice.offer == Some(Offer::Reseed));
                let text = format!("Everything has died out {when}.");
                return shared.notices().add(Severity::Info, &text, Some(Offer::Reseed));
            }
            Some(1) => "nothing changes any more".into(),
            Some(period) => format!("it repeats every {} generations", grouped(&period)),
        };
        shared.notices().remove(|notice| notice.offer == Some(Offer::Census));
        shared.notices().add(Severity::Info, &format!("The universe has settled {when}: {how}."), self.offer(status));
    }

    fn looks_settled(&mut self, status: &Status) -> bool {
        if self.populations.len() > MOST_POPULATIONS || self.quiet.1 > status.generation {
            (self.populations, self.quiet) = (HashSet::new(), (0, status.generation));
        }
        self.populations.insert(status.population.clone());
        self.quiet.0 = self.quiet.0.saturating_add(1);
        self.quiet.0 >= QUIET_REPORTS && status.generation - self.quiet.1 >= QUIET_GENERATIONS
    }

    fn offer(&mut self, status: &Status) -> Option<Offer> {
        self.offered_census = true;
        let can_count = Census::check(&Pattern { rule: status.rule.clone(), ..Pattern::default() }).is_ok();
        (can_count && status.bounds.is_some()).then_some(Offer::Census)
    }
}
