//! What the user did to the universe, and the changes that it comes to. These run on the simulation thread.

use serde::{Deserialize, Serialize};

use super::stroke::stroke;
use super::wrapping::wrapped;
use crate::life::{Cells, Edit, EngineError, Point, Rect, Rule, Soup, Symmetry};
use crate::text::grouped;
use crate::universe::{Universe, supports};
use crate::viewer::history::{Change, Id};
use crate::viewer::placement::Placement;

/// A fill is made on the CPU while the simulation waits.
const LARGEST_FILL: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StampMode {
    /// Adds the live cells.
    #[default]
    Or,
    /// Replaces the whole rectangle.
    Copy,
    Xor,
}

#[derive(Clone)]
pub enum Operation {
    /// One piece of a stroke. State 0 erases.
    Stroke {
        gesture: Id,
        from: Point,
        to: Point,
        brush: u32,
        state: u8,
    },
    Cut(Rect),
    Clear(Rect),
    Crop(Rect),
    Fill(Soup),
    Move(Placement),
    Stamp {
        cells: Cells,
        rule: Rule,
        placement: Placement,
        mode: StampMode,
    },
    SetRule(Rule),
    /// One of the rules that a slider passes through, which all have the same states.
    TuneRule(Rule, Id),
    ReverseRule,
    /// In an area, or everywhere.
    ClearHistory(Option<Rect>),
}

impl Operation {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Stroke { state: 0, .. } => "erasing",
            Self::Stroke { .. } => "drawing",
            Self::Cut(_) => "cut",
            Self::Clear(_) => "clear",
            Self::Crop(_) => "crop",
            Self::Fill(_) => "fill",
            Self::Move(placement) if placement.symmetry == Symmetry::Identity => "move",
            Self::Move(_) => "turn",
            Self::Stamp { .. } => "stamp",
            Self::ClearHistory(_) => "clearing of history",
            Self::SetRule(_) | Self::TuneRule(..) | Self::ReverseRule => "rule change",
        }
    }

    pub fn gesture(&self) -> Option<Id> {
        if let Self::Stroke { gesture, .. } | Self::TuneRule(_, gesture) = self { Some(*gesture) } else { None }
    }

    pub fn changes(&self, universe: &mut Universe, warnings: &mut Vec<String>) -> Result<Vec<Change>, EngineError> {
        let grid = universe.rule().topology().area();
        let edits = match self {
            Self::Stroke { from, to, brush, state, .. } => match stroke(*from, *to, *brush, *state.max(&1), grid)? {
                cells if cells.is_empty() => vec![],
                cells if *state == 0 => vec![Edit::Erase(cells)],
                cells => vec![Edit::Over(cells)],
            },
            Self::Cut(area) | Self::Clear(area) => vec![Edit::Clear(*area)],
            Self::Crop(area) => vec![Edit::Crop(*area)],
            Self::Fill(soup) if soup.area.width().max(64).saturating_mul(soup.area.height().max(64)) > LARGEST_FILL => {
                return Err(EngineError::TooLarge("a fill may cover at most 32,768×32,768 cells".into()));
            }
            Self::Fill(soup) => return Ok(vec![Change::Fill(*soup)]),
            Self::Move(placement) => return Ok(vec![Change::Move(*placement)]),
            Self::Stamp { cells, rule, placement, mode } => {
                let (states, topology) = (universe.rule().adopted_states(rule), universe.rule().topology());
                let whole = placement.cells(cells, rule)?.map_states(|state| states[usize::from(state)]);
                let cells = wrapped(&whole, topology)?;
                let lost = whole.population() - cells.population();
                if lost.bits() > 0 {
                    warnings.push(format!("{} of the stamp's cells did not fit the grid.", grouped(&lost)));
                }
                match mode {
                    StampMode::Or => vec![Edit::Over(cells)],
                    StampMode::Copy if placement.lands_within(grid) => {
                        vec![Edit::Clear(placement.to), Edit::Over(cells)]
                    }
                    StampMode::Copy => {
                        vec![Edit::Erase(wrapped(&Cells::filled(placement.to, 1), topology)?), Edit::Over(cells)]
                    }
                    StampMode::Xor => vec![Edit::Xor(cells)],
                }
            }
            Self::SetRule(rule) | Self::TuneRule(rule, _) if rule == universe.rule() => vec![],
            Self::SetRule(rule) | Self::TuneRule(rule, _) => {
                supports(universe.options().engine, rule)?;
                let (old, states) = (universe.rule(), rule.adopted_states(universe.rule()));
                let drops_cells = states[1..old.states().into()].contains(&0);
                let conversion = drops_cells.then(|| Change::States(states[..old.states().into()].into()));
                return Ok(conversion.into_iter().chain([Change::Rule(rule.clone())]).collect());
            }
            Self::ClearHistory(None) => {
                let automaton = universe.rule().automaton();
                let states = (0..automaton.states())
                    .map(|state| state as u8)
                    .map(|state| if automaton.is_trail(state) { 0 } else { state });
                return Ok(vec![Change::States(states.collect())]);
            }
            Self::ClearHistory(Some(area)) => {
                let (cells, automaton) = (universe.cells(*area)?, universe.rule().automaton());
                vec![Edit::Erase(cells.map_states(|state| automaton.is_trail(state).into()))]
            }
            Self::ReverseRule => {
                let refusal = || EngineError::Unsupported(format!("{} has no black/white reversal", universe.rule()));
                return Ok(vec![Change::Rule(universe.rule().reversed().ok_or_else(refusal)?)]);
            }
        };
        Ok(edits.into_iter().map(Change::Cells).collect())
    }
}
