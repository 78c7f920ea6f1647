//! How lively something that repeats is, how often each of its cells repeats, and which other rules it works in.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::evolution::Evolution;
use super::growth::GENERATIONS_A_CELL;
use super::identity::{Identity, Kind};
use crate::life::{Cells, Edit, EngineError, Pattern, Point, Rect, Rule, Topology, TruthTable};
use crate::progress::Progress;

/// The rules are given up after this many live cells, summed over the generations, which takes about a second.
const MOST_CELLS: u64 = 8_000_000;
/// A gun is measured within its own bounds and this many cells around them.
const GUN_MARGIN: u64 = 2;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measures {
    /// The mean number of cells that change in a generation. Puffers and rakes have none, nor any volatility.
    pub heat: Option<f64>,
    /// The share of its cells that ever change.
    pub volatility: Option<f64>,
    /// The period of each cell that is ever alive, in something that stays in one place.
    pub cell_periods: Vec<(Point, u64)>,
    /// The rules with the fewest and the most transitions in which it does the same.
    pub rules: Option<[Rule; 2]>,
}

/// For each cell, the times within one period at which it changes, and its new states.
type Changes = FxHashMap<Point, Vec<(u32, u8)>>;

impl Measures {
    /// There are none for what does not repeat, or is too large to follow.
    pub fn of(pattern: &Pattern, identity: &Identity, progress: &Progress) -> Result<Self, EngineError> {
        let (Some(period), Some(bounds)) = (identity.period, pattern.plain_cells().bounds()) else {
            return Ok(Self::default());
        };
        let Some(mut evolution) = Evolution::start(pattern, progress)? else { return Ok(Self::default()) };
        // What grows is measured once its output has got clear, but all that leads up to that needs its transitions too.
        let (start, rules_start, area) = match identity.kind.grows() {
            true => (identity.after + GENERATIONS_A_CELL * bounds.longer_side(), 0, bounds.grown(GUN_MARGIN)),
            false => (identity.after, identity.after, Rect::EVERYWHERE),
        };
        let (mut changes, mut is_used, mut looked_at) = (Changes::default(), [false; 512], 0);
        for time in 0..start + period {
            let before = evolution.cells().clone();
            if time >= rules_start && looked_at <= MOST_CELLS {
                looked_at += u64::try_from(before.population()).unwrap_or(MOST_CELLS);
                note_neighbourhoods(&before, &pattern.rule, evolution.generation(), &mut is_used);
            }
            if (looked_at > MOST_CELLS && identity.kind.grows()) || evolution.is_exhausted() || !evolution.step()? {
                return Ok(Self::default());
            }
            if time >= start {
                note_changes(
                    &before.clipped(area),
                    &evolution.cells().clipped(area),
                    (time - start) as u32,
                    &mut changes,
                );
            }
        }
        let has_plain_edges = matches!(pattern.rule.topology(), Topology::Plane { .. } | Topology::Torus { .. });
        let rules = pattern.rule.range(&is_used).filter(|_| has_plain_edges && looked_at <= MOST_CELLS);
        let heat = Some(changes.values().map(Vec::len).sum::<usize>() as f64 / period as f64);
        Ok(match identity.kind {
            Kind::Puffer | Kind::Rake => Self { rules, ..Self::default() },
            Kind::Spaceship => Self { heat, volatility: Some(1.0), cell_periods: Vec::new(), rules },
            _ => {
                let cell_periods = cell_periods(&evolution.cells().clipped(area), &changes, period);
                let volatility = Some(changes.len() as f64 / cell_periods.len().max(1) as f64);
                Self { heat, volatility, cell_periods, rules }
            }
        })
    }

    /// All that the command line and scripts are told of a pattern.
    pub fn report_with(&self, identity: &Identity) -> impl Serialize {
        #[derive(Serialize)]
        struct Report {
            kind: String,
            period: Option<u64>,
            displacement: [i64; 2],
            apgcode: Option<String>,
            name: Option<&'static str>,
            speed: Option<String>,
            after: u64,
            heat: Option<f64>,
            volatility: Option<f64>,
            min_rule: Option<String>,
            max_rule: Option<String>,
        }
        let [min_rule, max_rule] = [0, 1].map(|end| self.rules.as_ref().map(|rules| rules[end].to_string()));
        Report {
            kind: identity.kind.to_string(),
            period: identity.period,
            displacement: identity.displacement,
            apgcode: identity.apgcode.clone(),
            name: identity.name(),
            speed: identity.speed(),
            after: identity.after,
            heat: self.heat,
            volatility: self.volatility,
            min_rule,
            max_rule,
        }
    }
}

/// Marks the [`TruthTable`] index of every cell that is alive or could be born.
fn note_neighbourhoods(cells: &Cells, rule: &Rule, generation: u64, is_used: &mut [bool; 512]) {
    let (topology, mut indices) = (rule.topology(), FxHashMap::<Point, usize>::default());
    let mut dying = Vec::new();
    for (cell, state) in cells.iter() {
        if state != 1 {
            dying.push(cell);
            continue;
        }
        for bit in 0..9 {
            *indices.entry(topology.wrapped(cell.moved([bit % 3 - 1, bit / 3 - 1]))).or_default() |= 1 << bit;
        }
    }
    dying.iter().for_each(|cell| _ = indices.remove(cell));
    let background = if rule.automaton().background_is_live(generation) { TruthTable::FULL } else { 0 };
    let on_grid = indices.into_iter().filter(|(cell, _)| topology.area().contains(*cell));
    on_grid.map(|(_, index)| index).chain([0]).for_each(|index| is_used[index ^ background] = true);
}

fn note_changes(before: &Cells, after: &Cells, time: u32, changes: &mut Changes) {
    let emptied = before.edited(&Edit::Erase(after.clone()));
    let filled = after.iter().filter(|&(cell, state)| before.get(cell) != state);
    for (cell, state) in emptied.iter().map(|(cell, _)| (cell, 0)).chain(filled) {
        changes.entry(cell).or_default().push((time, state));
    }
}

/// `cells` are those of any one phase.
fn cell_periods(cells: &Cells, changes: &Changes, period: u64) -> Vec<(Point, u64)> {
    let own_period = |changes: &[(u32, u8)]| {
        let repeats = |&parts: &usize| {
            let (lag, later) = (period as u32 / parts as u32, &changes[changes.len() / parts..]);
            let divides = changes.len().is_multiple_of(parts) && period.is_multiple_of(parts as u64);
            divides && changes.iter().zip(later).all(|(&(time, state), &later)| later == (time + lag, state))
        };
        period / (1..=changes.len()).rfind(repeats).unwrap_or(1) as u64
    };
    let still = cells.iter().filter(|(cell, _)| !changes.contains_key(cell)).map(|(cell, _)| (cell, 1));
    still.chain(changes.iter().map(|(cell, changes)| (*cell, own_period(changes)))).collect()
}
