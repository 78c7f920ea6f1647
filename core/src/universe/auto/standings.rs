//! What has been measured of each engine in a race.

use super::pace::Pace;
use crate::engine::EngineKind;

/// What a spare core is worth, as a share of the leader's speed. It shares caches and memory, and draws power.
const SPARE_CORE_COST: f64 = 0.04;

/// What a slice of work did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub seconds: f64,
    pub generations: u64,
    pub reached: u64,
    /// The generations that its unfinished work will cover.
    pub in_hand: u64,
    /// How many threads it was allowed.
    pub threads: usize,
    /// How many threads it could have kept busy.
    pub useful_threads: usize,
}

impl Timing {
    pub fn busy_threads(&self) -> usize {
        self.threads.min(self.useful_threads).max(1)
    }
}

#[derive(Default)]
pub struct Entrant {
    pub pace: Pace,
    pub last: Timing,
    /// The leader's seconds when it was last given the leader's cells.
    pub started_at: f64,
    /// The time that it has run since then.
    pub seconds: f64,
    /// Its generations a second before then.
    pub former_rate: Option<f64>,
    /// The seconds that it has cost the leader.
    pub cost: f64,
    /// The leader's rate and the seconds to copy its cells, when this engine was found hopeless.
    pub ruled_out_at: Option<[f64; 2]>,
}

impl Entrant {
    /// Generations a second, with every thread that it can use.
    pub fn rate(&self) -> Option<f64> {
        self.pace.rate(0)
    }

    /// Its rate as if its unfinished work were done.
    pub fn hoped_rate(&self) -> Option<f64> {
        self.pace.rate(self.last.in_hand)
    }

    /// Its hoped rate, or else that of an earlier trial.
    pub fn known_rate(&self) -> Option<f64> {
        self.hoped_rate().or(self.former_rate)
    }
}

pub struct Standings {
    pub leader: EngineKind,
    pub cores: usize,
    /// The time of whichever engine was leading.
    pub seconds: f64,
    /// There is one for each [`EngineKind`].
    entrants: [Entrant; 4],
}

impl Standings {
    pub fn new(leader: EngineKind, cores: usize) -> Self {
        Self { leader, cores, seconds: 0.0, entrants: Default::default() }
    }

    pub fn of(&self, kind: EngineKind) -> &Entrant {
        &self.entrants[kind as usize]
    }

    pub fn of_mut(&mut self, kind: EngineKind) -> &mut Entrant {
        &mut self.entrants[kind as usize]
    }

    pub fn record(&mut self, kind: EngineKind, timing: Timing) {
        let busy_seconds = timing.seconds * timing.busy_threads() as f64;
        if kind == self.leader {
            self.seconds += timing.seconds;
        } else {
            self.of_mut(kind).cost += busy_seconds * self.cost_of_a_core();
        }
        // Engines are compared by how fast they would be in the lead, with all the threads that they can use.
        let threads_as_leader = timing.useful_threads.clamp(1, self.cores);
        let entrant = self.of_mut(kind);
        entrant.pace.record(timing.generations, busy_seconds / threads_as_leader as f64);
        entrant.last = timing;
        entrant.seconds += timing.seconds;
    }

    pub fn set_leader(&mut self, kind: EngineKind) {
        let now = self.seconds;
        let old = self.of_mut(self.leader);
        (old.started_at, old.seconds, old.ruled_out_at) = (now, 0.0, None);
        self.leader = kind;
    }

    /// Notes that a rival starts again from the leader's cells, which costs the leader so many seconds.
    pub fn restart(&mut self, kind: EngineKind, cost: f64) {
        let last = Timing { reached: self.of(self.leader).last.reached, ..Timing::default() };
        let (old, started_at) = (self.of(kind), self.seconds);
        let (former_rate, cost) = (old.known_rate(), old.cost + cost);
        *self.of_mut(kind) = Entrant { last, started_at, former_rate, cost, ..Entrant::default() };
    }

    /// The cores that the leader cannot keep busy.
    pub fn spare_cores(&self) -> usize {
        self.cores.saturating_sub(self.of(self.leader).last.useful_threads.max(1))
    }

    /// The share of its speed that the leader loses to one more busy thread.
    pub fn cost_of_a_core(&self) -> f64 {
        if self.spare_cores() > 0 { SPARE_CORE_COST } else { 1.0 / self.cores.max(2) as f64 }
    }
}
