//! Notices when a universe returns to an earlier state, and finds its period.
//!
//! Fingerprints are taken at uneven times, so two soon match even if the period is long. A match only suggests a
//! multiple of the period. The cells are then kept, and compared exactly at each divisor of that multiple in turn.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::lone_ship::LoneShip;
use crate::engine::Engine;
use crate::life::{Cells, EngineError, Properties, Rect};

/// Fingerprints take at most one part in this many of the time.
const SHARE: u32 = 50;
const LEAST_WAIT: Duration = Duration::from_micros(100);
/// With this many fingerprints, the search starts again at half the rate.
const MOST_SEEN: usize = 1 << 16;

#[derive(Default)]
pub struct Repeats {
    pub lone_ship: LoneShip,
    state: State,
    /// The generation of each fingerprint, with the rule's phase.
    seen: FxHashMap<(u64, u64), u64>,
    restarts: u32,
    next_look: Option<Instant>,
}

#[derive(Default)]
enum State {
    #[default]
    Searching,
    Confirming {
        cells: Cells,
        fingerprint: u64,
        since: u64,
        /// The periods that are yet to be tried, the shortest last.
        periods: Vec<u64>,
    },
    Found(u64),
}

impl Repeats {
    pub fn with(lone_ship: LoneShip) -> Self {
        Self { lone_ship, ..Self::default() }
    }

    pub fn period(&self) -> Option<u64> {
        if let State::Found(period) = self.state { Some(period) } else { None }
    }

    /// The generation that the engine must not pass before the next look.
    pub fn next_stop(&self) -> Option<u64> {
        let State::Confirming { since, periods, .. } = &self.state else { return None };
        periods.last().map(|period| since.saturating_add(*period))
    }

    /// How long the engine may work before the next look.
    pub fn patience(&self) -> Duration {
        match (&self.state, self.next_look) {
            (State::Searching, Some(time)) => time.saturating_duration_since(Instant::now()).max(LEAST_WAIT),
            (State::Searching, None) => LEAST_WAIT,
            _ => Duration::MAX,
        }
    }

    /// Fingerprints mean nothing to another engine.
    pub fn on_new_engine(&mut self) {
        if self.period().is_none() {
            *self = Self::default();
        }
    }

    /// Call it whenever the engine has advanced.
    pub fn look(&mut self, engine: &mut dyn Engine, properties: Properties) -> Result<(), EngineError> {
        let (generation, is_at_stop) = (engine.generation(), self.next_stop() == Some(engine.generation()));
        match &mut self.state {
            State::Searching if self.next_look.is_none_or(|time| time <= Instant::now()) => {
                let recent = engine.recent()?.map(|recent| (recent.summary.generation, recent.fingerprint));
                if recent.is_none() {
                    engine.finish()?;
                }
                let began = Instant::now();
                let (counted, fingerprint) =
                    recent.map_or_else(|| engine.fingerprint().map(|own| (generation, own)), Ok)?;
                let wait = (began.elapsed() * SHARE).max(LEAST_WAIT * 2_u32.saturating_pow(self.restarts));
                self.next_look = Some(began + wait.mul_f32(0.5 + fastrand::f32()));
                if self.seen.len() == MOST_SEEN {
                    self.seen.clear();
                    self.restarts += 1;
                }
                let earlier = self.seen.insert((fingerprint, properties.phase(counted)), counted);
                if let Some(multiple) = earlier.map(|earlier| counted - earlier).filter(|&multiple| multiple > 0) {
                    let mut periods = divisors(multiple);
                    periods.retain(|&period| properties.allows_delay(period));
                    let (cells, fingerprint) = (engine.cells(Rect::EVERYWHERE)?, engine.fingerprint()?);
                    self.state = State::Confirming { cells, fingerprint, since: generation, periods };
                }
            }
            State::Confirming { cells, fingerprint, since, periods } if is_at_stop => {
                periods.pop();
                if engine.fingerprint()? == *fingerprint && engine.cells(Rect::EVERYWHERE)? == *cells {
                    *self = Self { state: State::Found(generation - *since), ..Self::default() };
                } else if periods.is_empty() {
                    self.state = State::Searching;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// Largest first. Factors above 2^20 are not split.
fn divisors(mut number: u64) -> Vec<u64> {
    let (mut divisors, mut prime) = (vec![1], 2);
    while number > 1 {
        if prime * prime > number || prime > 1 << 20 {
            prime = number;
        }
        let mut batch = 0;
        let count = divisors.len();
        while number.is_multiple_of(prime) {
            number /= prime;
            (batch..batch + count).for_each(|index| divisors.push(divisors[index] * prime));
            batch += count;
        }
        prime += 1;
    }
    divisors.sort_unstable_by(|a, b| b.cmp(a));
    divisors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matching_fingerprint_alone_proves_nothing() {
        let pattern = crate::library::find("glider").unwrap().pattern();
        let mut engine = crate::cpu::CpuEngine::new(&pattern.rule, 1 << 20).unwrap();
        engine.restore(&crate::life::Start::Pattern(pattern.clone())).unwrap();
        engine.work(4, Duration::MAX).unwrap();
        // As if the glider had had the same fingerprint four generations ago.
        let fingerprint = engine.fingerprint().unwrap();
        let state = State::Confirming { cells: pattern.cells, fingerprint, since: 0, periods: vec![4] };
        let mut repeats = Repeats { state, ..Repeats::default() };
        repeats.look(&mut engine, Properties::LIFE).unwrap();
        assert_eq!((repeats.period(), repeats.next_stop()), (None, None));
    }

    #[test]
    fn every_divisor_is_listed_once() {
        for number in 1..400 {
            assert!(divisors(number).into_iter().eq((1..=number).rev().filter(|divisor| number % divisor == 0)));
        }
        assert_eq!(divisors((1 << 61) - 1), [(1 << 61) - 1, 1]);
        assert_eq!(divisors(1 << 63).len(), 64);
    }
}
