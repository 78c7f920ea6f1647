//! Recognises guns, puffers and rakes. Each has an engine that repeats, and puts out the same objects in every period.
//!
//! The population shows that growth is steady, and suggests periods. A census then sets the output aside, so that
//! what is left, which is the engine, can be compared with itself.

use std::collections::BTreeMap;
use std::time::Duration;

use md5::{Digest, Md5};

use super::identity::{Identity, Kind};
use crate::census::{Census, Places};
use crate::cpu::CpuEngine;
use crate::engine::Engine;
use crate::life::{Cells, Edit, EngineError, Pattern, Rect, Start};
use crate::progress::Progress;

/// The longest period of a population that Catagolue gives a code for.
const LONGEST_PERIOD: usize = 4799;

/// The population is looked at after this many generations, and again whenever they have doubled.
const FIRST_LOOK: u64 = 512;
const LAST_LOOK: u64 = 1 << 15;
/// A glider crosses the pattern in half of this many generations for each cell of its side. Until it has, it may yet meet an eater.
pub const GENERATIONS_A_CELL: u64 = 8;
/// The engine's bytes, summed over the generations. It takes about a second.
const MOST_EFFORT: u64 = 16 << 30;
const MEMORY: u64 = 256 << 20;

/// An engine that looks alike in two, three or four parts of its period has a population that repeats sooner.
const MOST_LIKE_PARTS: u64 = 12;

/// None if it does not grow steadily, as far as could be seen, or if its rule allows no census.
pub fn find(pattern: &Pattern, progress: &Progress) -> Result<Option<Identity>, EngineError> {
    if !pattern.rule.topology().is_unbounded() || Census::check(pattern).is_err() {
        return Ok(None);
    }
    let start = Pattern {
        cells: pattern.plain_cells(),
        rule: pattern.rule.without_annotations(),
        generation: pattern.generation % 2,
        ..Pattern::default()
    };
    match watch_population(&start, progress) {
        Err(EngineError::Cancelled) => Err(EngineError::Cancelled),
        found => Ok(found.unwrap_or_default()),
    }
}

fn watch_population(start: &Pattern, progress: &Progress) -> Result<Option<Identity>, EngineError> {
    let earliest = start.bounds().map_or(0, |bounds| bounds.longer_side().saturating_mul(GENERATIONS_A_CELL));
    if earliest > LAST_LOOK {
        return Ok(None);
    }
    let (mut engine, mut populations, mut effort) = (engine_at(start)?, Vec::new(), 0);
    for time in 1..=LAST_LOOK {
        populations.push(i64::try_from(engine.summary()?.population).unwrap_or(i64::MAX));
        advance(&mut engine, 1, progress)?;
        effort += engine.bytes();
        if effort > MOST_EFFORT {
            break;
        }
        let late = &populations[populations.len() / 2..];
        let is_due = time.is_power_of_two() && time >= FIRST_LOOK.max(earliest);
        let Some(lag) = is_due.then(|| period_of_rise(late)).flatten() else { continue };
        if late[lag] <= late[0] {
            break;
        }
        let grown =
            Pattern { cells: engine.cells(Rect::EVERYWHERE)?, generation: engine.generation(), ..start.clone() };
        let mut periods = (1..=time / 2).filter(|&period| (MOST_LIKE_PARTS * lag as u64).is_multiple_of(period));
        let first = Sorted::of(&grown, progress)?;
        let found = periods.find_map(|period| first.repeating_in(period, &grown, progress).transpose());
        if let Some(identity) = found.transpose()? {
            let is_unsteady = |time: &usize| !rises_alike(&populations, *time, lag);
            let after = (0..populations.len() / 2).rfind(is_unsteady).map_or(0, |last| last as u64 + 1);
            return Ok(Some(Identity { apgcode: linear_name(late), after, ..identity }));
        }
    }
    Ok(None)
}

fn engine_at(pattern: &Pattern) -> Result<CpuEngine, EngineError> {
    let mut engine = CpuEngine::new(&pattern.rule, MEMORY)?;
    engine.restore(&Start::Pattern(pattern.clone()))?;
    Ok(engine)
}

fn advance(engine: &mut CpuEngine, mut generations: u64, progress: &Progress) -> Result<(), EngineError> {
    while generations > 0 && !progress.is_cancelled() {
        generations -= engine.work(generations, Duration::from_millis(50))?;
    }
    if progress.is_cancelled() { Err(EngineError::Cancelled) } else { Ok(()) }
}

/// One generation, sorted into the engine and its output.
struct Sorted {
    /// The cells that belong to no object.
    engine: Cells,
    /// How many objects there are of each apgcode.
    counts: BTreeMap<String, i64>,
}

impl Sorted {
    fn of(pattern: &Pattern, progress: &Progress) -> Result<Self, EngineError> {
        let census = Census::beside_growth(pattern, &Places::First(usize::MAX), MEMORY, progress)?;
        let sightings = census.objects().iter().flat_map(|kind| &kind.sightings);
        let output = sightings.flat_map(|sighting| sighting.states()).collect();
        let counts = census.objects().iter().map(|kind| (kind.apgcode().to_owned(), kind.count() as i64)).collect();
        Ok(Self { engine: pattern.cells.edited(&Edit::Erase(output)), counts })
    }

    /// How far the engine has moved and what has been put out, if it has the same shape in a later generation.
    fn change_to(&self, later: &Self) -> Option<([i64; 2], BTreeMap<String, i64>)> {
        let (from, to) = (self.engine.bounds()?, later.engine.bounds()?);
        let [dx, dy] = [to.left - from.left, to.top - from.top];
        let gain = |(code, count): (&String, &i64)| (code.clone(), count - self.counts.get(code).unwrap_or(&0));
        let gains = later.counts.iter().map(gain).filter(|(_, gain)| *gain != 0).collect();
        (self.engine.translated(dx, dy).ok()? == later.engine).then_some(([dx, dy], gains))
    }

    /// What `pattern` is, which was sorted into this, if it does the same in each of its next two periods.
    fn repeating_in(
        &self,
        period: u64,
        pattern: &Pattern,
        progress: &Progress,
    ) -> Result<Option<Identity>, EngineError> {
        if !pattern.rule.properties().allows_delay(period) {
            return Ok(None);
        }
        let mut engine = engine_at(pattern)?;
        let mut next = || {
            advance(&mut engine, period, progress)?;
            let cells = engine.cells(Rect::EVERYWHERE)?;
            Self::of(&Pattern { cells, generation: engine.generation(), ..pattern.clone() }, progress)
        };
        let second = next()?;
        let Some(change) = self.change_to(&second).filter(|(_, gains)| !gains.is_empty()) else { return Ok(None) };
        let makes_only_ships = change.1.keys().all(|apgcode| apgcode.starts_with("xq"));
        let kind = match (change.0, makes_only_ships) {
            ([0, 0], _) => Kind::Gun,
            (_, true) => Kind::Rake,
            (_, false) => Kind::Puffer,
        };
        let identity = Identity { kind, period: Some(period), displacement: change.0, apgcode: None, after: 0 };
        Ok((second.change_to(&next()?) == Some(change)).then_some(identity))
    }
}

/// Whether the population rises as much in the period from a time as in the next.
fn rises_alike(populations: &[i64], time: usize, period: usize) -> bool {
    populations[time + period] - populations[time] == populations[time + 2 * period] - populations[time + period]
}

/// The period in which the populations rise by the same steps again and again. It must fit in them three times.
fn period_of_rise(populations: &[i64]) -> Option<usize> {
    let repeats =
        |&period: &usize| (0..populations.len() - 2 * period).all(|time| rises_alike(populations, time, period));
    (1..=LONGEST_PERIOD.min(populations.len() / 3)).find(repeats)
}

/// Catagolue's `yl` code of something that grows steadily, given the population of each generation.
pub fn linear_name(populations: &[i64]) -> Option<String> {
    let rise = |time: usize, lag: usize| populations[time + lag] - populations[time];
    let period = period_of_rise(populations)?;
    let lag = (1..=period).find(|&lag| (0..period).all(|time| rise(time, period) == rise(time + lag, period)))?;
    let moment = |power: u32| {
        (0..period).fold(0_i32, |sum, time| sum.wrapping_add((rise(time, lag) as i32).wrapping_pow(power)))
    };
    let hash = Md5::digest(format!("{}#{}", moment(2), moment(3)));
    (moment(1) > 0).then(|| format!("yl{period}_{lag}_{}_{hash:x}", moment(1)))
}
