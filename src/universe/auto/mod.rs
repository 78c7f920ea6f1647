//! Chooses between the engines by racing them. See `docs/hashlife.md`.
//!
//! The engine that holds the universe is the leader. From time to time the other one gets a copy of the cells and a
//! small share of the time, as a rival, and takes over if it proves faster.

mod pace;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use num_traits::ToPrimitive;

use self::pace::Pace;
use super::{Backend, Options, Universe, build};
use crate::engine::{Engine, EngineKind};
use crate::gpu::TILE_LOG2;
use crate::hashlife::HashLife;
use crate::life::{Cells, EngineError, Pattern, Start};

/// The leader's time before the first race. Each later one waits until that time has doubled.
const FIRST_RACE_SECONDS: f64 = 0.12;
/// The time that races may waste, as a share of the leader's.
const RIVAL_SHARE: f64 = 0.1;
/// The time that a faster rival gets to catch up, likewise. The leader goes on, so that the view does not freeze.
const WINNER_SHARE: f64 = 4.0;
/// A rival must be this many times as fast, or the universe would move to and fro on noise.
const WINNING_MARGIN: f64 = 1.3;
/// When this many times more generations are asked for at once, what was measured no longer holds.
const DEMAND_JUMP: u64 = 16;
/// Roughly how fast tiles are read from the GPU into HashLife.
const TRANSFER_BYTES_PER_SECOND: f64 = 500e6;
/// HashLife runs a soup of fewer cells down to ash in about the time that the GPU takes to start.
const SMALL_POPULATION: f64 = 1e6;
/// Roughly how long the GPU's kernels take to compile.
const GPU_START_SECONDS: f64 = 0.4;

/// HashLife has this long to show that it can stand in for a GPU that ran out of memory, at this share of its speed.
/// Chaos that fills the GPU would fill HashLife soon after, but at a crawl, so it is better to say so.
const PROBATION_SECONDS: f64 = 2.0;
const PROBATION_SPEED: f64 = 0.25;

#[derive(Default)]
pub struct Race {
    leader: Pace,
    /// The leader's time when a rival was last considered.
    last_start: f64,
    /// The most generations asked for in one call.
    demand: u64,
    rival: Option<Rival>,
    /// The generation at which neither engine could go on.
    stuck_at: Option<u64>,
    /// The error that made the GPU hand over, and the generations a second that HashLife must reach in its place.
    probation: Option<(EngineError, f64)>,
}

struct Rival {
    backend: Backend,
    pace: Pace,
    /// The leader's seconds that are yet to be matched by the rival's share.
    credit: f64,
}

/// The engine that is likelier to suit `start`, or the other if that one cannot take it.
pub fn first_backend(start: &Start, options: &mut Options, notices: &mut Vec<String>) -> Result<Backend, EngineError> {
    if HashLife::supports(start.rule()).is_err() {
        return build(EngineKind::Gpu, start, options);
    }
    if let Err(error) = options.open_gpu() {
        let backend = build(EngineKind::HashLife, start, options)?;
        notices.push(format!("using HashLife on the CPU, because {error}"));
        return Ok(backend);
    }
    let first = if looks_chaotic(start) { EngineKind::Gpu } else { EngineKind::HashLife };
    build(first, start, options).or_else(|error| build(other(first), start, options).map_err(|_| error))
}

/// Whether there are many cells, close together, and not in the shared form that a macrocell file gives.
fn looks_chaotic(start: &Start) -> bool {
    let (population, room) = match start {
        Start::Soup { soup, .. } => {
            let area = soup.area.width() as f64 * soup.area.height() as f64;
            (area * soup.density, area)
        }
        Start::Pattern(Pattern { cells, rule, .. }) => {
            let planes = rule.automaton().planes() as u32;
            (cells.population().to_f64().unwrap_or(f64::MAX), cells.bytes() as f64 * 8.0 / f64::from(planes))
        }
    };
    population >= SMALL_POPULATION && (0.06..=1.0).contains(&(population / room))
}

fn other(engine: EngineKind) -> EngineKind {
    if engine == EngineKind::Gpu { EngineKind::HashLife } else { EngineKind::Gpu }
}

fn timed_work(backend: &mut Backend, pace: &mut Pace, generations: u64, slice: Duration) -> Result<f64, EngineError> {
    let began = Instant::now();
    let done = backend.work(generations, slice)?;
    let seconds = began.elapsed().as_secs_f64();
    pace.record(done, seconds);
    Ok(seconds)
}

impl Universe {
    pub(super) fn work_on_either(&mut self, generations: u64, slice: Duration) -> Result<u64, EngineError> {
        if generations == 0 || HashLife::supports(&self.rule).is_err() {
            return self.backend.work(generations, slice);
        }
        if generations / DEMAND_JUMP > self.race.demand {
            self.forget_race();
        }
        self.race.demand = self.race.demand.max(generations);
        if let Some((error, least_rate)) =
            self.race.probation.take_if(|_| self.race.leader.seconds() > PROBATION_SECONDS)
            && self.race.leader.rate(0).is_some_and(|rate| rate < least_rate)
        {
            return Err(error);
        }
        if self.race.leader.seconds() >= FIRST_RACE_SECONDS.max(2.0 * self.race.last_start) {
            self.race.last_start = self.race.leader.seconds();
            self.start_race(generations);
        }

        let start = self.generation();
        let is_winning = self.rival_is_winning(generations);
        if self.race.rival.as_ref().is_some_and(|rival| rival.credit >= 0.0) {
            self.run_rival(generations, slice, if is_winning { WINNER_SHARE } else { RIVAL_SHARE });
        } else {
            self.run_leader(generations, slice)?;
        }
        Ok(self.generation() - start)
    }

    /// For when the cells, the rule or the choice of engine have changed under the race.
    pub(super) fn forget_race(&mut self) {
        self.drop_rival();
        self.race = Race::default();
    }

    /// Both engines share the budget while they race.
    fn start_race(&mut self, generations: u64) {
        self.drop_rival();
        let (began, engine) = (Instant::now(), other(self.engine()));
        let Some(pattern) = self.pattern_worth_racing(generations) else { return };
        let mut options = Options { memory: Some(self.options.budget(engine) / 2), ..self.options.clone() };
        if let Ok(backend) = build(engine, &Start::Pattern(pattern), &mut options) {
            self.backend.set_budget(self.options.budget(self.engine()) / 2);
            let credit = if engine == EngineKind::Gpu { 0.0 } else { -began.elapsed().as_secs_f64() / RIVAL_SHARE };
            self.race.rival = Some(Rival { backend, pace: Pace::default(), credit });
        }
    }

    fn pattern_worth_racing(&mut self, generations: u64) -> Option<Pattern> {
        if self.engine() == EngineKind::Gpu {
            let grid = &self.backend;
            let affordable = self.race.leader.seconds() * RIVAL_SHARE / 2.0 * TRANSFER_BYTES_PER_SECOND;
            let fits = grid.bytes() as f64 <= affordable && grid.bytes() <= self.options.budget(EngineKind::Gpu) / 2;
            return if fits { self.snapshot().ok() } else { None };
        }
        // Starting the GPU cannot pay if HashLife is nearly done, unless this is one of many short calls.
        let seconds_left = generations as f64 / self.race.leader.rate(0)?;
        if seconds_left < GPU_START_SECONDS && self.race.leader.seconds() < 3.0 * GPU_START_SECONDS {
            return None;
        }
        let (needed, pattern) = (self.rate_to_beat(generations)?, self.snapshot().ok()?);
        gpu_might_reach(needed, &pattern.cells, self.options.gpu.as_ref()?.is_software()).then_some(pattern)
    }

    /// The generations a second that a rival needs in order to take over.
    fn rate_to_beat(&self, generations: u64) -> Option<f64> {
        if self.engine() != EngineKind::HashLife {
            return Some(self.race.leader.rate(0)? * WINNING_MARGIN);
        };
        // While HashLife gathers speed it may do so without bound, so it keeps the run until it has used a share of
        // what the GPU would need to finish.
        let pace = &self.race.leader;
        let finishing = if pace.is_slowing() { 0.0 } else { generations as f64 * RIVAL_SHARE / pace.seconds() };
        Some((pace.rate(self.backend.generations_in_hand(generations))? * WINNING_MARGIN).max(finishing))
    }

    fn rival_is_winning(&self, generations: u64) -> bool {
        let rate = self.race.rival.as_ref().and_then(|rival| rival.pace.rate(0));
        rate.zip(self.rate_to_beat(generations)).is_some_and(|(rate, needed)| rate > needed)
    }

    fn run_leader(&mut self, generations: u64, slice: Duration) -> Result<(), EngineError> {
        match timed_work(&mut self.backend, &mut self.race.leader, generations, slice) {
            Ok(seconds) => self.race.rival.iter_mut().for_each(|rival| rival.credit += seconds),
            // It may have been only the rival's half of the budget that was missing.
            Err(EngineError::MemoryBudget { .. }) if self.race.rival.is_some() => self.drop_rival(),
            Err(error @ (EngineError::MemoryBudget { .. } | EngineError::TooLarge(_))) => {
                self.drop_rival();
                let stuck_at = Some(self.generation());
                let has_tried_both = std::mem::replace(&mut self.race.stuck_at, stuck_at) == stuck_at;
                let least_rate = self.race.leader.rate(0).filter(|_| self.engine() == EngineKind::Gpu);
                if has_tried_both || self.move_to(other(self.engine())).is_err() {
                    return Err(error);
                }
                let probation = least_rate.map(|rate| (error, rate * PROBATION_SPEED));
                self.race = Race { stuck_at, probation, demand: self.race.demand, ..Race::default() };
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn run_rival(&mut self, generations: u64, slice: Duration, share: f64) {
        let (start, goal) = (self.generation(), self.generation() + generations);
        let Some(rival) = &mut self.race.rival else { return };
        // Past the goal it runs on only to be measured.
        let short_by = goal.saturating_sub(rival.backend.generation());
        let step = if short_by == 0 { self.race.demand } else { short_by.min(self.race.demand) };
        let Ok(seconds) = timed_work(&mut rival.backend, &mut rival.pace, step, slice) else {
            return self.drop_rival();
        };
        let (engine, reached) = (rival.backend.kind(), rival.backend.generation());
        // The GPU's pace is steady, so one short measurement, taken at once, settles its race.
        let is_settled = engine == EngineKind::Gpu && rival.pace.rate(0).is_some();
        if engine == EngineKind::HashLife || is_settled {
            rival.credit -= seconds / share;
        }

        let spares_a_wait = reached == goal
            && self.race.leader.rate(0).is_some_and(|rate| generations as f64 > rate * FIRST_RACE_SECONDS);
        if !spares_a_wait && !self.rival_is_winning(generations) {
            if is_settled {
                self.drop_rival();
            }
        } else if reached > goal {
            self.drop_rival();
            if self.move_to(engine).is_ok() {
                self.forget_race();
            }
        } else if let Some(rival) = self.race.rival.take_if(|_| reached >= start) {
            self.backend = rival.backend;
            self.backend.set_budget(self.options.budget(engine));
            self.race = Race { demand: self.race.demand, ..Race::default() };
        }
    }

    fn drop_rival(&mut self) {
        if self.race.rival.take().is_some() {
            self.backend.set_budget(self.options.budget(self.engine()));
        }
    }
}

/// Whether the GPU could do this many generations a second, at the best that its kind of adapter has to give.
/// Sleeping tiles are ignored: what sleeps costs HashLife nothing either.
fn gpu_might_reach(rate: f64, cells: &Cells, is_software: bool) -> bool {
    let (most_generations, most_tile_generations) = if is_software { (2e5, 2e6) } else { (2e6, 2e8) };
    let tiles = (most_tile_generations / rate).min(1e6) as usize;
    rate < most_generations && cells.occupied_squares(cells.anchor(), TILE_LOG2, tiles).is_some()
}
