//! Judges one rival against the leader.
//!
//! Tile engines keep a steady pace, so a short trial judges one, and it is tried again each time the run has doubled.
//! HashLife starts slowly and may then speed up without bound, so it runs for as long as that costs the leader little.

use super::standings::{Entrant, Standings};
use crate::engine::EngineKind;

/// Most runs that are this short are over before a rival could start.
const HEAD_START_SECONDS: f64 = 0.002;
/// A rival must be this many times as fast to lead, or the lead would move to and fro on noise.
const WINNING_MARGIN: f64 = 1.15;
/// A tile engine on a spare core may be this many times slower than HashLife, whose jump may yet turn out long.
const LOSING_MARGIN: f64 = 1.5;
/// An engine that is this many times slower than the leader will not catch up unless the pattern changes.
const HOPELESS_MARGIN: f64 = 10.0;
/// The pattern has changed when the leader's speed or size has, by this factor. Noise stays well within it.
const CHANGED_PATTERN: f64 = 3.0;
/// A rival that is this close behind catches up on the leader's thread, too briefly for a user to notice.
pub const CATCH_UP_SECONDS: f64 = 0.03;

/// The run must grow by this factor between starts of one rival, which bounds their cost.
const RESTART_GROWTH: f64 = 2.0;
/// The share of the run that one copy of the cells may take.
const TRANSFER_SHARE: f64 = 0.05;
/// A longer copy would freeze a window, so only a part of the time already run goes towards it.
const BRIEF_TRANSFER_SECONDS: f64 = 0.1;
const PAST_TOWARDS_LONG_TRANSFER: f64 = 0.2;
/// A rival takes about this many times as long to read cells in as the leader does to copy them out.
const LOADING_FACTOR: f64 = 3.0;

/// A rival starts again from the leader's cells if it lags by this share of the run, and by at least these seconds.
const LAG_SHARE: f64 = 0.5;
const LONG_LAG_SECONDS: f64 = 0.1;
/// HashLife that has run for this share of the time does as well as it would alone. Starting again would cost it its
/// long jumps, so it may lag by `UNHINDERED_LAG_SHARE`.
const UNHINDERED_SHARE: f64 = 0.7;
const UNHINDERED_LAG_SHARE: f64 = 10.0;

/// What a losing HashLife may cost, as a share of the whole run. It gets the most from `PROMISING_SPEED` of the
/// leader's speed, and less in proportion below that.
const MOST_HASHLIFE_SHARE: f64 = 0.12;
const LEAST_HASHLIFE_SHARE: f64 = 0.015;
const PROMISING_SPEED: f64 = 0.5;
/// With less than this share of the run so far still to go, HashLife has no time left to learn.
const TIME_TO_LEARN: f64 = 0.25;
/// A shorter trial would teach nothing.
const SHORTEST_TRIAL_SECONDS: f64 = 0.02;

/// What further trials of the CPU engine may cost, as a share of the run, once it has lost to HashLife.
const RETRIAL_SHARE: f64 = 0.02;
/// How fast a tile engine takes in cells.
const LOAD_BYTES_A_SECOND: f64 = 300e6;
/// The most bytes of tiles that it can advance by a generation in a second, with nearly all of them asleep.
const MOST_BYTES_A_SECOND: f64 = 1e12;

/// HashLife or a repeat may end a run long before its goal. So a run is trusted to last only this many times as long as
/// it has: while HashLife has a chance, and when it has none.
const TRUST_BESIDE_HASHLIFE: f64 = 4.0;
const TRUST_IN_CHAOS: f64 = 30.0;
/// A GPU's driver keeps about this many cores busy while it compiles.
const COMPILING_CORES: f64 = 2.0;
/// A pass costs a GPU microseconds however little is awake, so it does no more generations a second than this.
pub const GPU_MOST_RATE: f64 = 2e5;

/// Where a rival is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// It does not hold this universe's cells.
    Idle,
    /// It works towards the goal on a thread of its own.
    Running,
    /// It holds the cells of some generation, and has no thread.
    Paused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It has reached the goal first, or is faster and close behind.
    Won,
    /// It is worth running.
    Promising,
    /// It is worth running, but only from the leader's cells: it is too far behind, or past the goal.
    OutOfStep,
    /// It is at the goal or past it, and waits for the next.
    Finished,
    /// It is not worth running now.
    Losing,
    /// It is so slow that only a change in the pattern could help it.
    Hopeless,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adapter {
    Unopened,
    /// There is none, or it is being opened.
    Missing,
    Software,
    Card,
}

#[derive(Clone, Copy, Debug)]
pub struct Situation {
    pub goal: u64,
    pub adapter: Adapter,
    /// What it takes to copy the leader's cells.
    pub transfer_seconds: f64,
}

/// One rival beside the leader, at one moment.
pub struct Contest<'a> {
    standings: &'a Standings,
    situation: Situation,
    kind: EngineKind,
    state: State,
    rival: &'a Entrant,
    leader: &'a Entrant,
    leader_rate: f64,
    /// How long the leader has run, and about how much longer it needs.
    seconds_run: f64,
    seconds_left: f64,
}

impl<'a> Contest<'a> {
    /// None until the leader has been measured.
    pub fn new(standings: &'a Standings, kind: EngineKind, state: State, situation: Situation) -> Option<Self> {
        let (rival, leader, seconds_run) = (standings.of(kind), standings.of(standings.leader), standings.seconds);
        let leader_rate = leader.hoped_rate().filter(|_| seconds_run >= HEAD_START_SECONDS)?;
        let mut seconds_left = situation.goal.saturating_sub(leader.last.reached) as f64 / leader_rate;
        if standings.leader == EngineKind::HashLife {
            // It tends to speed up, so its present rate says little about the far future.
            seconds_left = seconds_left.min(seconds_run);
        }
        Some(Self { standings, situation, kind, state, rival, leader, leader_rate, seconds_run, seconds_left })
    }

    pub fn verdict(&self) -> Verdict {
        if self.state == State::Idle {
            return self.prospects();
        }
        let (reached, goal) = (self.rival.last.reached, self.situation.goal);
        if reached <= goal && self.has_won() {
            return Verdict::Won;
        }
        match self.prospects() {
            Verdict::Promising if (reached > goal || self.is_too_far_behind()) && self.can_afford_to_start() => {
                Verdict::OutOfStep
            }
            Verdict::Promising if reached >= goal => Verdict::Finished,
            verdict => verdict,
        }
    }

    /// Whether it is worth running, wherever it has got to.
    fn prospects(&self) -> Verdict {
        let is_worth_running = match self.kind {
            _ if self.is_faster() => true,
            EngineKind::HashLife => self.hashlife_has_a_free_core() || self.hashlife_is_within_its_share(),
            _ if self.state != State::Idle => self.trial_goes_on(),
            EngineKind::Gpu => self.gpu_would_repay_starting(),
            EngineKind::Cpu | EngineKind::Auto => self.cpu_deserves_a_trial(),
        };
        if is_worth_running {
            Verdict::Promising
        } else if self.is_hopeless(self.rival) {
            Verdict::Hopeless
        } else {
            Verdict::Losing
        }
    }

    fn is_faster(&self) -> bool {
        self.state != State::Idle && self.rival.rate().is_some_and(|rate| rate > WINNING_MARGIN * self.leader_rate)
    }

    fn is_hopeless(&self, entrant: &Entrant) -> bool {
        entrant.known_rate().is_some_and(|rate| rate * HOPELESS_MARGIN < self.leader_rate)
    }

    fn has_won(&self) -> bool {
        let leader_has_work_left = self.seconds_left > HEAD_START_SECONDS || self.leader.last.in_hand > 0;
        let has_arrived_first = self.rival.last.reached == self.situation.goal && leader_has_work_left;
        has_arrived_first || (self.is_faster() && self.lag_from(self.rival.last.reached) < CATCH_UP_SECONDS)
    }

    /// The seconds that the rival needs from a generation to the leader's.
    fn lag_from(&self, generation: u64) -> f64 {
        let behind = self.leader.last.reached.saturating_sub(generation);
        self.rival.hoped_rate().map_or(0.0, |rate| behind as f64 / rate)
    }

    fn is_too_far_behind(&self) -> bool {
        // A trial only measures a pace, which it can do from any generation.
        if self.kind != EngineKind::HashLife && !self.rival.pace.is_reliable() {
            return false;
        }
        let is_unhindered = self.rival.seconds > UNHINDERED_SHARE * (self.seconds_run - self.rival.started_at);
        let share = if self.kind == EngineKind::HashLife && is_unhindered { UNHINDERED_LAG_SHARE } else { LAG_SHARE };
        let lag = self.lag_from(self.rival.last.reached.saturating_add(self.rival.last.in_hand));
        lag > LONG_LAG_SECONDS.max(share * self.seconds_run)
    }

    pub fn can_afford_to_start(&self) -> bool {
        let transfer = self.situation.transfer_seconds;
        let past_share = if transfer < BRIEF_TRANSFER_SECONDS { 1.0 } else { PAST_TOWARDS_LONG_TRANSFER };
        let allowance = TRANSFER_SHARE * (past_share * self.seconds_run + self.seconds_left);
        self.seconds_run >= RESTART_GROWTH * self.rival.started_at && transfer <= allowance
    }

    /// The leader waits while its cells are copied, and loses a core while the rival reads them in.
    pub fn cost_of_starting(&self) -> f64 {
        self.situation.transfer_seconds * (1.0 + LOADING_FACTOR * self.standings.cost_of_a_core())
    }

    /// What [`Entrant::ruled_out_at`] keeps.
    pub fn conditions(&self) -> [f64; 2] {
        [self.leader_rate, self.situation.transfer_seconds]
    }

    /// A trial of a tile engine is short, so only HashLife is rationed.
    pub fn deserves_spare_cores(&self) -> bool {
        self.kind != EngineKind::HashLife || self.is_faster() || self.hashlife_is_within_its_share()
    }

    fn hashlife_has_a_free_core(&self) -> bool {
        self.standings.spare_cores() > 0 && self.seconds_left > TIME_TO_LEARN * self.seconds_run
    }

    fn hashlife_is_within_its_share(&self) -> bool {
        // With no rate it has never been the leader, so the pattern looked like chaos.
        let speed = self.rival.known_rate().unwrap_or(0.0) / self.leader_rate;
        let share = (MOST_HASHLIFE_SHARE * speed / PROMISING_SPEED).clamp(LEAST_HASHLIFE_SHARE, MOST_HASHLIFE_SHARE);
        let mut cost = self.rival.cost;
        if self.state == State::Idle {
            cost += self.cost_of_starting() + SHORTEST_TRIAL_SECONDS * self.standings.cost_of_a_core();
        }
        cost < share * (self.seconds_run + self.seconds_left)
    }

    fn takes_a_core_from_hashlife(&self) -> bool {
        self.standings.leader == EngineKind::HashLife && self.standings.spare_cores() == 0
    }

    fn trial_goes_on(&self) -> bool {
        let is_free_beside_hashlife = self.standings.leader == EngineKind::HashLife && self.standings.spare_cores() > 0;
        let keeps_level = self.rival.rate().is_some_and(|rate| rate * LOSING_MARGIN > self.leader_rate);
        !self.rival.pace.is_reliable() || (is_free_beside_hashlife && keeps_level)
    }

    fn cpu_deserves_a_trial(&self) -> bool {
        if self.is_hopeless(self.rival) {
            // A GPU hardly speeds up when little is left of a pattern, and the CPU engine does.
            let has_changed = |(old, new): (f64, f64)| old.max(new) > CHANGED_PATTERN * old.min(new);
            let mut changes = self.rival.ruled_out_at.into_iter().flatten().zip(self.conditions());
            return self.standings.leader == EngineKind::Gpu && changes.any(has_changed);
        }
        let was_tried = self.rival.started_at > 0.0;
        let has_lost = was_tried && self.rival.known_rate().is_none_or(|rate| rate < WINNING_MARGIN * self.leader_rate);
        let has_cost_too_much = self.rival.cost > RETRIAL_SHARE * self.seconds_run;
        !(self.takes_a_core_from_hashlife() && has_lost && has_cost_too_much)
    }

    fn gpu_would_repay_starting(&self) -> bool {
        // The shortest run that repays compiling, and the most times as fast as the CPU engine that it could be.
        let (mut shortest_run, most_gain) = match self.situation.adapter {
            Adapter::Unopened | Adapter::Card => (1.5, 100.0),
            Adapter::Software => (20.0, 3.0),
            Adapter::Missing => return false,
        };
        if self.takes_a_core_from_hashlife() {
            shortest_run *= 1.0 + COMPILING_CORES * self.standings.cost_of_a_core();
        }
        let hashlife = self.standings.of(EngineKind::HashLife);
        let hashlife_has_a_chance = hashlife.known_rate().is_some() && !self.is_hopeless(hashlife);
        let trust = if hashlife_has_a_chance { TRUST_BESIDE_HASHLIFE } else { TRUST_IN_CHAOS };
        let expected_run = (self.seconds_run + self.seconds_left).min(trust * self.seconds_run);

        let cpu_rate = self.standings.of(EngineKind::Cpu).known_rate().unwrap_or(0.0);
        let could_win = GPU_MOST_RATE.min(most_gain * cpu_rate) > WINNING_MARGIN * self.leader_rate;
        expected_run > shortest_run && could_win && !self.is_hopeless(self.rival)
    }

    /// Cells that HashLife holds in little can fill any number of tiles. Too many could not be loaded in time, or win.
    pub fn most_bytes(&self) -> u64 {
        if (self.standings.leader, self.kind) != (EngineKind::HashLife, EngineKind::Cpu) {
            return u64::MAX;
        }
        let loaded_in_time = LOAD_BYTES_A_SECOND * (self.seconds_run + self.seconds_left);
        let stepped_fast_enough = MOST_BYTES_A_SECOND / self.leader_rate;
        loaded_in_time.min(stepped_fast_enough) as u64
    }
}
