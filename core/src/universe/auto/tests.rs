//! The selector, fed recorded and made-up timings on simulated machines.

use super::selector::{self, Order};
use super::standings::Timing;
use super::verdict::{Adapter, GPU_MOST_RATE, Situation, State};
use super::*;
use crate::engine::EngineKind::{Cpu, Gpu, HashLife};

const TICK: f64 = 0.002;

#[derive(Clone, Copy, Debug)]
struct Machine {
    cores: usize,
    adapter: Adapter,
    /// How many cores of the CPU engine its adapter is worth.
    gpu_cores: f64,
}

const NO_CARD: Machine = Machine { cores: 2, adapter: Adapter::Software, gpu_cores: 0.5 };
const FAST_CARD: Machine = Machine { cores: 16, adapter: Adapter::Card, gpu_cores: 400.0 };
const SLOW_CARD: Machine = Machine { cores: 8, adapter: Adapter::Card, gpu_cores: 3.0 };
const MACHINES: [Machine; 3] = [NO_CARD, FAST_CARD, SLOW_CARD];

/// An engine's generations a second on one thread, and the threads that it can keep busy, by the seconds of work that
/// it has done and the generation that it is at.
type Speed = Box<dyn Fn(f64, f64) -> (f64, usize)>;

struct Workload {
    hashlife: Speed,
    cpu: Speed,
    goal: f64,
}

/// What `examples/record_timings.rs` measured, for the pattern of this name.
fn recorded(pattern: &str, goal: f64) -> Workload {
    let speed = |engine: EngineKind| -> Speed {
        let prefix = format!("{pattern}\t{engine}\t");
        let rows = include_str!("timings.tsv").lines().filter_map(|line| line.strip_prefix(&prefix));
        let rows: Vec<Vec<f64>> =
            rows.map(|row| row.split('\t').map(|field| field.parse().unwrap()).collect()).collect();
        Box::new(move |_, generation| {
            let next = rows.partition_point(|row| row[0] <= generation).clamp(1, rows.len() - 1);
            let (from, to) = (&rows[next - 1], &rows[next]);
            ((to[0] - from[0]) / (to[1] - from[1]).max(1e-6), to[2] as usize)
        })
    };
    Workload { hashlife: speed(HashLife), cpu: speed(Cpu), goal }
}

fn steady(rate: f64, threads: usize) -> Speed {
    Box::new(move |_, _| (rate, threads))
}

#[derive(Clone, Copy)]
struct Runner {
    state: State,
    reached: f64,
    /// The seconds that it has worked, summed over its threads.
    busy_seconds: f64,
}

struct Outcome {
    seconds: f64,
    leader: EngineKind,
    orders: Vec<(EngineKind, Order)>,
    /// There is one for each [`EngineKind`].
    runners: [Runner; 4],
}

impl Outcome {
    fn starts(&self, engine: EngineKind) -> usize {
        self.orders.iter().filter(|(kind, order)| *kind == engine && matches!(order, Order::Start { .. })).count()
    }
}

impl Machine {
    fn tick(self, workload: &Workload, kind: EngineKind, runner: &mut Runner, threads: usize) -> Timing {
        let speed = if kind == HashLife { &workload.hashlife } else { &workload.cpu };
        let (rate, useful_threads) = match speed(runner.busy_seconds, runner.reached) {
            (rate, _) if kind == Gpu => (GPU_MOST_RATE.min(rate * self.gpu_cores), 1),
            on_the_cpu => on_the_cpu,
        };
        let (before, work) = (runner.reached as u64, TICK * threads.min(useful_threads) as f64);
        runner.reached = workload.goal.min(runner.reached + rate * work);
        runner.busy_seconds += work;
        let reached = runner.reached as u64;
        Timing { seconds: TICK, generations: reached - before, reached, in_hand: 0, threads, useful_threads }
    }

    /// Runs to the goal, with only the first leader unless it `races`.
    fn run(self, workload: &Workload, first: EngineKind, races: bool) -> Outcome {
        let (mut standings, mut orders) = (Standings::new(first, self.cores), Vec::new());
        let mut runners = [Runner { state: State::Idle, reached: 0.0, busy_seconds: 0.0 }; 4];
        let mut situation =
            Situation { goal: workload.goal as u64, adapter: Adapter::Unopened, transfer_seconds: 0.001 };
        while runners[standings.leader as usize].reached < workload.goal && standings.seconds < 1000.0 {
            let mut free_cores = self.cores;
            for kind in engines::ALL {
                let runner = &mut runners[kind as usize];
                if runner.state == State::Running {
                    let timing = self.tick(workload, kind, runner, selector::threads_for(&standings, kind, situation));
                    free_cores = free_cores.saturating_sub(timing.busy_threads());
                    standings.record(kind, timing);
                }
            }
            let leader = standings.leader;
            standings.record(leader, self.tick(workload, leader, &mut runners[leader as usize], free_cores.max(1)));
            for kind in engines::ALL.into_iter().filter(|&kind| races && kind != leader) {
                let (own, lead) = (kind as usize, standings.leader as usize);
                let Some(order) = selector::order(&mut standings, kind, runners[own].state, situation) else {
                    continue;
                };
                orders.push((kind, order));
                match order {
                    Order::Start { .. } => {
                        (runners[own].state, runners[own].reached) = (State::Running, runners[lead].reached)
                    }
                    Order::Resume => runners[own].state = State::Running,
                    Order::Pause => runners[own].state = State::Paused,
                    Order::Drop => runners[own].state = State::Idle,
                    Order::OpenGpu => situation.adapter = self.adapter,
                    Order::Lead => {
                        (runners[lead].state, runners[own].state) = (State::Paused, State::Idle);
                        runners[own].reached = runners[own].reached.max(runners[lead].reached);
                        standings.set_leader(kind);
                    }
                }
            }
        }
        Outcome { seconds: standings.seconds, leader: standings.leader, orders, runners }
    }

    /// Races from each first leader, and holds the time to that of the best engine alone. Returns the winners.
    fn assert_loses_little(self, workload: &Workload) -> [EngineKind; 2] {
        let best =
            engines::ALL.map(|kind| self.run(workload, kind, false).seconds).into_iter().fold(f64::MAX, f64::min);
        // A card is opened only for a run that has shown itself to be long.
        let allowance = 1.3 * best + if self.adapter == Adapter::Card { 0.6 } else { 0.1 };
        [HashLife, Cpu].map(|first| {
            let Outcome { seconds, leader, orders, .. } = self.run(workload, first, true);
            assert!(seconds <= allowance, "{seconds} s from {first}, for {best} s to {} on {self:?}", workload.goal);
            assert!(!orders.contains(&(HashLife, Order::Drop)));
            leader
        })
    }
}

#[test]
fn recorded_runs_end_on_the_right_engine_and_lose_little_on_every_machine() {
    for (pattern, goal, winners) in
        [("chaos", 2e5, [Cpu, Gpu, Cpu]), ("soup", 1e9, [HashLife; 3]), ("gun", 1e9, [HashLife; 3])]
    {
        for (machine, winner) in MACHINES.into_iter().zip(winners) {
            assert_eq!(machine.assert_loses_little(&recorded(pattern, goal)), [winner; 2], "{pattern} on {machine:?}");
        }
    }
}

#[test]
fn a_run_that_is_over_in_a_blink_loses_little_and_opens_no_card() {
    for machine in MACHINES {
        let workload = recorded("small chaos", 4e3);
        machine.assert_loses_little(&workload);
        assert!(!machine.run(&workload, Cpu, true).orders.contains(&(Gpu, Order::OpenGpu)));
    }
}

#[test]
fn a_losing_hashlife_pays_for_every_core_that_it_takes() {
    let workload = Workload { hashlife: steady(10.0, 16), cpu: steady(1e4, 1), goal: 1e5 };
    let outcome = Machine { cores: 16, ..NO_CARD }.run(&workload, Cpu, true);
    let cores_taken = outcome.runners[HashLife as usize].busy_seconds / outcome.seconds;
    assert!(cores_taken < 1.5, "{cores_taken}");
}

#[test]
fn a_hopeless_cpu_engine_is_tried_again_only_once_the_pattern_has_changed() {
    let lasting = Workload { hashlife: steady(0.01, 1), cpu: steady(100.0, 64), goal: 1e7 };
    assert_eq!(FAST_CARD.run(&lasting, Gpu, true).starts(Cpu), 1);
    let dying = Box::new(|_, generation| if generation < 1e6 { (100.0, 64) } else { (1e7, 1) });
    assert_eq!(FAST_CARD.run(&Workload { cpu: dying, ..lasting }, Gpu, true).leader, Cpu);
}

#[test]
fn chaos_stays_on_tiles_however_close_hashlife_comes() {
    for (rate, goal) in [100.0, 3e3, 6e3].into_iter().flat_map(|rate| [1e4, 1e5, 1e6].map(|goal| (rate, goal))) {
        for (hashlife_threads, cpu_threads) in [(1, 1), (1, 64), (64, 64)] {
            let workload = Workload { hashlife: steady(rate, hashlife_threads), cpu: steady(1e4, cpu_threads), goal };
            assert_eq!(NO_CARD.assert_loses_little(&workload), [Cpu; 2]);
            assert_eq!(Machine { cores: 16, ..NO_CARD }.assert_loses_little(&workload), [Cpu; 2]);
        }
    }
}

#[test]
fn hashlife_wins_a_long_run_though_it_loses_the_first_seconds() {
    for (machine, threads) in MACHINES.into_iter().flat_map(|machine| [(machine, 1), (machine, 64)]) {
        let learning = Box::new(|seconds, _| (if seconds < 3.0 { 500.0 } else { 1e9 }, 1));
        let workload = Workload { hashlife: learning, cpu: steady(1e4, threads), goal: 1e9 };
        assert_eq!(machine.assert_loses_little(&workload), [HashLife; 2]);
    }
}

#[test]
fn tiles_that_have_lost_seldom_take_a_core_from_hashlife_until_it_slows() {
    let workload = |hashlife| Workload { hashlife, cpu: steady(5e3, 64), goal: 2e4 };
    assert!((1..=2).contains(&NO_CARD.run(&workload(steady(1e4, 64)), HashLife, true).starts(Cpu)));
    let slowing = Box::new(|_, generation| (if generation < 5e3 { 1e4 } else { 500.0 }, 64));
    let outcome = NO_CARD.run(&workload(slowing), HashLife, true);
    assert!(outcome.leader == Cpu && outcome.seconds < 2.5, "{} s", outcome.seconds);
}

#[test]
fn the_gpu_is_not_opened_for_a_short_run_or_a_small_pattern_nor_a_software_one_started() {
    let gpu_orders = |rate: f64, goal: f64| {
        let orders =
            NO_CARD.run(&Workload { hashlife: steady(100.0, 1), cpu: steady(rate, 1), goal }, Cpu, true).orders;
        Vec::from_iter(orders.into_iter().filter(|(kind, _)| *kind == Gpu).map(|(_, order)| order))
    };
    assert_eq!(gpu_orders(1e4, 1e4), []);
    assert_eq!(gpu_orders(1e6, 1e8), []);
    assert_eq!(gpu_orders(1e4, 1e5), [Order::OpenGpu]);
}

#[test]
fn hashlife_does_not_crawl_on_in_place_of_full_tiles() {
    let (full, start) = (EngineError::MemoryBudget { budget: 1 }, Start::Pattern(Pattern::default()));
    for (generations, expected) in [(10, Err(full.clone())), (10_000, Ok(()))] {
        let mut race = Race::start(&start, Options::default()).unwrap();
        race.probation = Some((full.clone(), 100.0));
        let timing = Timing { seconds: PROBATION_SECONDS, generations, ..Timing::default() };
        (0..2).for_each(|_| race.standings.record(HashLife, timing));
        assert_eq!(race.work(1, 1, Duration::MAX), expected);
    }
}
