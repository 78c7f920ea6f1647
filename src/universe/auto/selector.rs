//! Decides which engines run, and which leads. It reads no clock and holds no engine: it is fed timings.
//!
//! Tile engines keep a steady pace, so a short trial judges one, and it is tried again each time the run has doubled.
//! HashLife starts slowly and may then speed up without bound, so it is never judged: it runs whenever that costs the
//! leader little, and otherwise rests with its store.

use super::pace::Pace;
use crate::engine::EngineKind;

/// The leader's time before any rival starts.
const HEAD_START_SECONDS: f64 = 0.002;
/// A rival must be this many times as fast to lead, or the lead would move to and fro on noise.
const WINNING_MARGIN: f64 = 1.15;
/// A tile engine that is this many times slower than the leader is dropped, and at `HOPELESS` not tried again.
const LOSING_MARGIN: f64 = 1.5;
const HOPELESS: f64 = 10.0;
/// The share of the run that copying cells for a rival may take.
const TRANSFER_SHARE: f64 = 0.05;
/// A longer copy would freeze a window, so outside a long jump it is made more rarely.
const BRIEF_SECONDS: f64 = 0.1;
/// A rival that is this close behind catches up on the leader's thread.
pub const CATCH_UP_SECONDS: f64 = 0.03;
/// What a losing HashLife may cost, as a share of the whole run. Below half the leader's speed it gets less, in
/// proportion, down to `LEAST_HASHLIFE_SHARE`.
const HASHLIFE_SHARE: f64 = 0.12;
const LEAST_HASHLIFE_SHARE: f64 = 0.015;
/// What further trials of a tile engine that has lost to HashLife may cost, as a share of the run so far.
const RETRIAL_SHARE: f64 = 0.02;
/// A rival that is further behind than this may start again from the leader's cells.
const LONG_LAG_SECONDS: f64 = 0.1;
/// HashLife or a repeat may end a run long before its goal. So a GPU is started on the strength of at most this many
/// times the run so far: while HashLife has a chance, and when it has none.
const TRUST: [f64; 2] = [4.0, 30.0];
/// A shorter turn would teach nothing.
const SHORTEST_TURN_SECONDS: f64 = 0.02;
/// What a spare core is worth, as a share of the leader's speed. It shares caches and memory, and draws power.
const SPARE_CORE_COST: f64 = 0.04;
/// How fast a tile engine takes in cells, and the most bytes of tiles that it can advance by a generation in a second,
/// with nearly all of them asleep.
const LOAD_BYTES_A_SECOND: f64 = 300e6;
const MOST_BYTES_A_SECOND: f64 = 1e12;
/// A pass costs a GPU microseconds however little is awake, so it does no more generations a second than this.
const GPU_MOST_RATE: f64 = 2e5;

/// What a slice of work did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub seconds: f64,
    pub generations: u64,
    pub reached: u64,
    /// The generations that its unfinished work will cover.
    pub in_hand: u64,
    /// How many threads it was allowed, and how many it could have kept busy.
    pub threads: usize,
    pub useful_threads: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adapter {
    Unopened,
    /// There is none, or it is being opened.
    Missing,
    Software,
    Card,
}

impl Adapter {
    /// The shortest run that repays starting it, and the most times as fast as the CPU engine that it could be.
    fn prospects(self) -> (f64, f64) {
        match self {
            Self::Unopened | Self::Card => (1.5, 100.0),
            // Compiling takes it seconds, on the cores that the leader needs.
            Self::Software => (20.0, 3.0),
            Self::Missing => (f64::INFINITY, 0.0),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Situation {
    pub goal: u64,
    pub cores: usize,
    pub adapter: Adapter,
    /// What it takes to copy the leader's cells.
    pub transfer_seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// It does not hold this universe's cells.
    Absent,
    Resting,
    Running,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Give it the leader's cells, unless they would take it more than this many bytes, and run it.
    Start(u64),
    Resume,
    Rest,
    Drop,
    Lead,
    OpenGpu,
}

#[derive(Default)]
struct Entrant {
    pace: Pace,
    last: Timing,
    /// The run's time when it was last given the leader's cells.
    started_at: f64,
    /// The time that it has run since, as a rival.
    seconds: f64,
    /// Its generations a second before that.
    former_rate: Option<f64>,
    /// The time that it has cost the leader.
    cost: f64,
}

pub struct Selector {
    leader: EngineKind,
    /// By [`EngineKind`].
    entrants: [Entrant; 4],
    /// The time of whichever engine was leading.
    seconds: f64,
}

impl Entrant {
    fn rate(&self) -> Option<f64> {
        self.pace.rate(0)
    }

    /// As if its unfinished work were done.
    fn hoped_rate(&self) -> Option<f64> {
        self.pace.rate(self.last.in_hand)
    }
}

impl Selector {
    pub fn new(leader: EngineKind) -> Self {
        Self { leader, entrants: Default::default(), seconds: 0.0 }
    }

    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Generations a second, with every thread that it can use.
    pub fn rate(&self, kind: EngineKind) -> Option<f64> {
        self.entrant(kind).rate()
    }

    fn entrant(&self, kind: EngineKind) -> &Entrant {
        &self.entrants[kind as usize]
    }

    pub fn record(&mut self, kind: EngineKind, timing: Timing, cores: usize) {
        let cost = if kind == self.leader { 0.0 } else { timing.seconds * self.cost_of_a_core(cores) };
        self.seconds += if kind == self.leader { timing.seconds } else { 0.0 };
        let (entrant, wanted) = (&mut self.entrants[kind as usize], timing.useful_threads.clamp(1, cores));
        entrant
            .pace
            .record(timing.generations, timing.seconds * timing.threads.clamp(1, wanted) as f64 / wanted as f64);
        entrant.last = timing;
        entrant.cost += cost;
        entrant.seconds += timing.seconds;
    }

    pub fn set_leader(&mut self, kind: EngineKind) {
        let old = &mut self.entrants[self.leader as usize];
        (old.started_at, old.seconds) = (self.seconds, 0.0);
        self.leader = kind;
    }

    /// The share of its speed that the leader loses to one more busy thread.
    fn cost_of_a_core(&self, cores: usize) -> f64 {
        if self.entrant(self.leader).last.useful_threads.max(1) < cores {
            SPARE_CORE_COST
        } else {
            1.0 / cores.max(2) as f64
        }
    }

    /// The leader waits while its cells are copied, and a rival takes a few times as long to read them in.
    fn cost_of_starting(&self, situation: &Situation) -> f64 {
        situation.transfer_seconds * (1.0 + 3.0 * self.cost_of_a_core(situation.cores))
    }

    /// What to do with a rival now, if anything.
    pub fn order(&mut self, kind: EngineKind, presence: Presence, situation: &Situation) -> Option<Order> {
        let order = self.judge(kind, presence, situation)?;
        if let Order::Start(_) = order {
            let (reached, seconds) = (self.entrant(self.leader).last.reached, self.seconds);
            let cost = self.entrant(kind).cost + self.cost_of_starting(situation);
            let old = &mut self.entrants[kind as usize];
            let (last, former_rate) = (Timing { reached, ..Timing::default() }, old.hoped_rate().or(old.former_rate));
            *old = Entrant { pace: Pace::default(), last, started_at: seconds, seconds: 0.0, former_rate, cost };
        }
        Some(order)
    }

    fn judge(&self, kind: EngineKind, presence: Presence, situation: &Situation) -> Option<Order> {
        let (leader, rival) = (self.entrant(self.leader), self.entrant(kind));
        let leader_rate = leader.hoped_rate().filter(|_| self.seconds >= HEAD_START_SECONDS)?;
        let mut left = situation.goal.saturating_sub(leader.last.reached) as f64 / leader_rate;
        if self.leader == EngineKind::HashLife {
            left = left.min(self.seconds);
        }
        let transfer = situation.transfer_seconds;
        let may_start = self.seconds >= 2.0 * rival.started_at
            && transfer
                <= TRANSFER_SHARE * (if transfer < BRIEF_SECONDS { self.seconds } else { self.seconds / 5.0 } + left);
        let start = may_start.then_some(Order::Start(self.most_bytes(kind, leader_rate, left)));

        let wins = presence != Presence::Absent && rival.rate().is_some_and(|rate| rate > WINNING_MARGIN * leader_rate);
        let behind = leader.last.reached.saturating_sub(rival.last.reached.saturating_add(rival.last.in_hand));
        let lag = |generations: u64| rival.hoped_rate().map_or(0.0, |rate| generations as f64 / rate);
        let has_arrived = presence != Presence::Absent && rival.last.reached == situation.goal;
        let is_close = lag(leader.last.reached.saturating_sub(rival.last.reached)) < CATCH_UP_SECONDS;
        let leads = (has_arrived && (left > HEAD_START_SECONDS || leader.last.in_hand > 0)) || (wins && is_close);
        let is_wanted = wins || self.is_worth_running(kind, presence, leader_rate, left, situation);
        // Starting again costs HashLife its long jumps. If it has never had to wait, it is doing as well as it would alone.
        let has_not_waited = kind == EngineKind::HashLife && rival.seconds > 0.7 * (self.seconds - rival.started_at);
        let most_lag = (self.seconds * if has_not_waited { HOPELESS } else { 0.5 }).max(LONG_LAG_SECONDS);
        let is_astray = lag(behind) > most_lag || rival.last.reached > situation.goal;
        match presence {
            Presence::Resting if leads && rival.last.reached <= situation.goal => Some(Order::Lead),
            Presence::Running => (leads || !is_wanted || (is_astray && may_start)).then_some(Order::Rest),
            Presence::Resting if !is_wanted => (kind != EngineKind::HashLife).then_some(Order::Drop),
            Presence::Resting if is_astray && may_start => start,
            Presence::Resting => (rival.last.reached < situation.goal).then_some(Order::Resume),
            Presence::Absent if kind == EngineKind::Gpu && situation.adapter == Adapter::Unopened => {
                start.filter(|_| is_wanted).and(Some(Order::OpenGpu))
            }
            Presence::Absent => start.filter(|_| is_wanted),
        }
    }

    /// For a rival that is not winning. The leader needs about `left` more seconds.
    fn is_worth_running(
        &self,
        kind: EngineKind,
        presence: Presence,
        leader_rate: f64,
        left: f64,
        situation: &Situation,
    ) -> bool {
        let (rival, whole) = (self.entrant(kind), self.seconds + left);
        let core = self.cost_of_a_core(situation.cores);
        let known_rate = rival.hoped_rate().or(rival.former_rate);
        let is_hopeless = known_rate.is_some_and(|rate| rate * HOPELESS < leader_rate);
        if kind == EngineKind::HashLife {
            // With no rate, it has not been the leader, so the pattern looked like chaos.
            let promise = known_rate.map_or(0.0, |rate| 2.0 * rate / leader_rate);
            let share = (HASHLIFE_SHARE * promise).clamp(LEAST_HASHLIFE_SHARE, HASHLIFE_SHARE);
            let is_free = core == SPARE_CORE_COST && left > self.seconds / 4.0;
            let start = if presence == Presence::Absent {
                self.cost_of_starting(situation) + core * SHORTEST_TURN_SECONDS
            } else {
                0.0
            };
            return is_free || rival.cost + start < share * whole;
        }
        if presence != Presence::Absent {
            // While HashLife is in the middle of a jump, a tile engine that keeps level may yet arrive first.
            let margin = if core == SPARE_CORE_COST && self.leader == EngineKind::HashLife {
                LOSING_MARGIN
            } else {
                1.0 / WINNING_MARGIN
            };
            return !rival.pace.is_reliable() || rival.rate().is_some_and(|rate| rate * margin > leader_rate);
        }
        let takes_from_hashlife = self.leader == EngineKind::HashLife && core != SPARE_CORE_COST;
        if kind == EngineKind::Cpu {
            let has_lost = rival.started_at > 0.0 && known_rate.is_none_or(|rate| rate < WINNING_MARGIN * leader_rate);
            let is_dear = takes_from_hashlife && has_lost && rival.cost > RETRIAL_SHARE * self.seconds;
            return !(is_hopeless || is_dear) || self.leader == EngineKind::Gpu;
        }
        let ((least_seconds, most_gain), cpu) = (situation.adapter.prospects(), self.entrant(EngineKind::Cpu));
        let least_seconds = least_seconds * if takes_from_hashlife { 1.0 + 2.0 * core } else { 1.0 };
        let ceiling = cpu.rate().or(cpu.former_rate).map_or(0.0, |rate| (rate * most_gain).min(GPU_MOST_RATE));
        let hashlife = self.entrant(EngineKind::HashLife);
        let has_chance =
            hashlife.hoped_rate().or(hashlife.former_rate).is_some_and(|rate| rate * HOPELESS > leader_rate);
        whole.min(TRUST[usize::from(!has_chance)] * self.seconds) > least_seconds
            && ceiling > WINNING_MARGIN * leader_rate
            && !is_hopeless
    }

    /// Cells that HashLife holds in little can fill any number of tiles. Too many could not be loaded in time, or win.
    fn most_bytes(&self, kind: EngineKind, leader_rate: f64, left: f64) -> u64 {
        match (self.leader, kind) {
            (EngineKind::HashLife, EngineKind::Cpu) => {
                (LOAD_BYTES_A_SECOND * (self.seconds + left)).min(MOST_BYTES_A_SECOND / leader_rate) as u64
            }
            _ => u64::MAX,
        }
    }
}
