//! The selector, fed made-up timings.

use super::selector::*;
use super::*;
use crate::engine::EngineKind::{Cpu, Gpu, HashLife};

const TICK: f64 = 0.002;

/// An engine's generations a second on one thread, by the seconds that it has run and the generation that it is at.
type Speed = fn(f64, f64) -> f64;

struct Machine {
    cores: usize,
    /// How many the CPU engine can keep busy, and HashLife.
    cpu_threads: usize,
    hashlife_threads: usize,
    adapter: Adapter,
    /// In the order of `engines::ALL`.
    speeds: [Speed; 3],
}

#[derive(Debug)]
struct Outcome {
    seconds: f64,
    leader: EngineKind,
    orders: Vec<(EngineKind, Order)>,
}

impl Machine {
    /// Runs to `goal`, with only the first leader unless it `races`.
    fn run(&self, mut leader: EngineKind, goal: f64, races: bool) -> Outcome {
        let index = |kind| engines::ALL.iter().position(|&other| other == kind).unwrap();
        let (mut selector, mut orders, mut adapter) = (Selector::new(leader), Vec::new(), Adapter::Unopened);
        let (mut reached, mut ran, mut presence, mut seconds) = ([0.0; 3], [0.0; 3], [Presence::Absent; 3], 0.0);
        while reached[index(leader)] < goal && seconds < 1000.0 {
            seconds += TICK;
            let rivals = presence.iter().filter(|&&presence| presence == Presence::Running).count();
            for (at, kind) in engines::ALL.into_iter().enumerate() {
                if kind != leader && presence[at] != Presence::Running {
                    continue;
                }
                let useful_threads = [self.hashlife_threads, self.cpu_threads, 1][at];
                let threads = self.cores.saturating_sub(rivals).max(1);
                let crowding = (self.cores as f64 / (rivals + 1) as f64).min(1.0);
                let rate = self.speeds[at](ran[at], reached[at]) * threads.min(useful_threads) as f64 * crowding;
                let before = reached[at] as u64;
                (reached[at], ran[at]) = (f64::min(reached[at] + rate * TICK, goal), ran[at] + TICK * crowding);
                let (generations, reached) = (reached[at] as u64 - before, reached[at] as u64);
                selector.record(
                    kind,
                    Timing { seconds: TICK, generations, reached, in_hand: 0, threads, useful_threads },
                    self.cores,
                );
            }
            for (at, kind) in engines::ALL.into_iter().enumerate().filter(|_| races) {
                let situation = Situation { goal: goal as u64, cores: self.cores, adapter, transfer_seconds: 0.001 };
                let Some(order) = (kind != leader).then(|| selector.order(kind, presence[at], &situation)).flatten()
                else {
                    continue;
                };
                orders.push((kind, order));
                match order {
                    Order::Start(_) => (reached[at], presence[at]) = (reached[index(leader)], Presence::Running),
                    Order::Resume => presence[at] = Presence::Running,
                    Order::Rest => presence[at] = Presence::Resting,
                    Order::Drop => presence[at] = Presence::Absent,
                    Order::OpenGpu => adapter = self.adapter,
                    Order::Lead => {
                        (presence[index(leader)], presence[at]) = (Presence::Resting, Presence::Absent);
                        (reached[at], leader) = (reached[at].max(reached[index(leader)]), kind);
                        selector.set_leader(kind);
                    }
                }
            }
        }
        Outcome { seconds, leader, orders }
    }

    /// Races from each first leader, and holds the time to that of the best engine alone.
    fn assert_loses_little(&self, goal: f64, winner: EngineKind) {
        let best = self.run(winner, goal, false).seconds;
        for first in [HashLife, Cpu] {
            let Outcome { seconds, leader, orders } = self.run(first, goal, true);
            assert!(seconds <= 1.3 * best + 0.1, "{seconds} s from {first} for {best} s, on {} cores", self.cores);
            assert!(leader == winner && !orders.contains(&(HashLife, Order::Drop)), "{leader} from {first}");
        }
    }
}

const SLOW: Speed = |_, _| 100.0;

fn machines(speeds: [Speed; 3], adapter: Adapter) -> impl Iterator<Item = Machine> {
    let kinds = [(2, 1, 1), (2, 64, 1), (2, 64, 64), (16, 1, 1), (16, 64, 1), (16, 64, 64)];
    kinds.into_iter().map(move |(cores, cpu_threads, hashlife_threads)| Machine {
        cores,
        cpu_threads,
        hashlife_threads,
        adapter,
        speeds,
    })
}

#[test]
fn chaos_goes_to_the_cpu_however_close_hashlife_comes() {
    for hashlife in [SLOW, |_, _| 3e3, |_, _| 6e3] {
        for machine in machines([hashlife, |_, _| 1e4, SLOW], Adapter::Software) {
            [1e4, 1e5, 1e6].into_iter().for_each(|goal| machine.assert_loses_little(goal, Cpu));
        }
    }
}

#[test]
fn hashlife_wins_a_long_run_though_it_loses_the_first_seconds() {
    let learning: Speed = |seconds, _| if seconds < 3.0 { 500.0 } else { 1e9 };
    machines([learning, |_, _| 1e4, SLOW], Adapter::Software)
        .for_each(|machine| machine.assert_loses_little(1e9, HashLife));
}

#[test]
fn hashlife_takes_over_a_soup_once_it_has_settled_and_beats_either_alone() {
    let ash: Speed = |_, generation| if generation < 1e4 { 300.0 } else { 1e7 };
    for machine in machines([ash, |_, _| 1e4, SLOW], Adapter::Software) {
        let (raced, alone) = (machine.run(Cpu, 1e7, true), machine.run(HashLife, 1e7, false));
        assert!(raced.leader == HashLife && raced.seconds < alone.seconds / 4.0, "{} s", raced.seconds);
    }
}

#[test]
fn tiles_that_have_lost_seldom_take_a_core_from_hashlife_until_it_slows() {
    let machine = |hashlife| machines([hashlife, |_, _| 5e3, SLOW], Adapter::Software).nth(2).unwrap();
    let orders = machine(|_, _| 1e4).run(HashLife, 2e4, true).orders;
    assert!((1..=2).contains(&orders.iter().filter(|order| matches!(order, (Cpu, Order::Start(_)))).count()));
    let slowing = machine(|_, generation| if generation < 5e3 { 1e4 } else { 500.0 }).run(HashLife, 2e4, true);
    assert!(slowing.leader == Cpu && slowing.seconds < 2.5, "{} s", slowing.seconds);
}

#[test]
fn a_card_takes_a_long_run_of_chaos() {
    machines([|_, _| 5.0, SLOW, |_, _| 1e4], Adapter::Card).for_each(|machine| machine.assert_loses_little(1e5, Gpu));
}

#[test]
fn the_gpu_is_not_opened_for_a_short_run_or_a_small_pattern_nor_a_software_one_started() {
    let gpu_orders = |speed: Speed, goal: f64| {
        let machine = Machine {
            cores: 2,
            cpu_threads: 1,
            hashlife_threads: 1,
            adapter: Adapter::Software,
            speeds: [SLOW, speed, SLOW],
        };
        let orders = machine.run(Cpu, goal, true).orders.into_iter().filter(|(kind, _)| *kind == Gpu);
        orders.map(|(_, order)| order).collect::<Vec<_>>()
    };
    assert_eq!(gpu_orders(|_, _| 1e4, 1e4), []);
    assert_eq!(gpu_orders(|_, _| 1e6, 1e8), []);
    assert_eq!(gpu_orders(|_, _| 1e4, 1e5), [Order::OpenGpu]);
}

#[test]
fn hashlife_does_not_crawl_on_in_place_of_full_tiles() {
    let (full, start) = (EngineError::MemoryBudget { budget: 1 }, Start::Pattern(Pattern::default()));
    for (generations, expected) in [(10, Err(full.clone())), (10_000, Ok(()))] {
        let mut race = Race::start(&start, Options::default()).unwrap();
        race.probation = Some((full.clone(), 100.0));
        (0..2).for_each(|_| {
            race.selector.record(HashLife, Timing { seconds: PROBATION_SECONDS, generations, ..Timing::default() }, 2)
        });
        assert_eq!(race.work(1, 1, Duration::MAX), expected);
    }
}
