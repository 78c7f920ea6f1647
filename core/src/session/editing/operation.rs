//! What can be done to a universe, and the changes that each operation comes to.

use serde::{Deserialize, Serialize};

use super::flood_fill::{self, flood_fill};
use super::stroke::Figure;
use super::wrapping::wrapped;
use crate::life::{Cells, Edit, EngineError, Pattern, Point, Rect, Rule, Soup, Symmetry};
use crate::session::history::Change;
use crate::session::placement::Placement;
use crate::text::grouped;
use crate::universe::{Universe, scratch, supports};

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
    /// Changes exactly these cells.
    Edit(Edit),
    /// A figure, or one piece of a freehand stroke. State 0 erases.
    Stroke {
        figure: Figure,
        ends: [Point; 2],
        brush: u32,
        state: u8,
    },
    FloodFill {
        seed: Point,
        within: Rect,
        state: u8,
    },
    Cut(Rect),
    Clear(Rect),
    Crop(Rect),
    Fill(Soup),
    /// With the generations that the cells are advanced by, alone, before they land.
    Move(Placement, u64),
    Stamp {
        cells: Cells,
        rule: Rule,
        /// The generation that the cells were taken from.
        generation: u64,
        placement: Placement,
        mode: StampMode,
        generations: u64,
    },
    SetRule(Rule),
    ReverseRule,
    /// Empties the trails in an area, or everywhere.
    ClearHistory(Option<Rect>),
}

impl Operation {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Edit(_) => "edit",
            Self::Stroke { state: 0, .. } => "erasing",
            Self::Stroke { .. } => "drawing",
            Self::Cut(_) => "cut",
            Self::Clear(_) => "clear",
            Self::Crop(_) => "crop",
            Self::Fill(_) => "fill",
            Self::FloodFill { .. } => "fill",
            Self::Move(_, 1..) => "advance",
            Self::Move(placement, _) if placement.symmetry == Symmetry::Identity => "move",
            Self::Move(..) => "turn",
            Self::Stamp { .. } => "stamp",
            Self::ClearHistory(_) => "clearing of history",
            Self::SetRule(_) | Self::ReverseRule => "rule change",
        }
    }

    pub fn changes(&self, universe: &mut Universe, warnings: &mut Vec<String>) -> Result<Vec<Change>, EngineError> {
        let grid = universe.rule().topology().area();
        if let Self::Move(placement, _) = self {
            warnings.extend(alignment_warning(placement, universe.rule(), 0));
        }
        let edits = match self {
            Self::Edit(edit) => vec![edit.clone()],
            Self::Stroke { figure, ends, brush, state, .. } => {
                painting(figure.cells(*ends, *brush, *state.max(&1), grid)?, *state)
            }
            Self::FloodFill { seed, within, state } => {
                flood_fill::check_size(*within)?;
                let cells = universe.cells(*within)?;
                let reached = (cells.get(*seed) != *state).then(|| flood_fill(&cells, *seed, *within, *state.max(&1)));
                painting(reached.unwrap_or_default(), *state)
            }
            Self::Cut(area) | Self::Clear(area) => vec![Edit::Clear(*area)],
            Self::Crop(area) => vec![Edit::Crop(*area)],
            Self::Fill(soup) if soup.area.width().max(64).saturating_mul(soup.area.height().max(64)) > LARGEST_FILL => {
                return Err(EngineError::TooLarge("a fill may cover at most 32,768×32,768 cells".into()));
            }
            Self::Fill(soup) => return Ok(vec![Change::Fill(*soup)]),
            Self::Move(placement, 0) => return Ok(vec![Change::Move(*placement)]),
            Self::Move(placement, generations) => {
                let (cells, rule) = (universe.cells(placement.from)?, universe.rule());
                let later = advanced(&cells, rule, rule, universe.generation(), *generations)?;
                vec![
                    Edit::Clear(placement.from),
                    Edit::Over(wrapped(&placement.cells(&later, rule)?, rule.topology())?),
                ]
            }
            Self::Stamp { cells, rule, generation, placement, mode, generations } => {
                let (own, topology) = (universe.rule(), universe.rule().topology());
                let delay = generation ^ universe.generation();
                let placement = &placement.aligned(own, delay);
                warnings.extend(alignment_warning(placement, own, delay).filter(|_| own.runs_like(rule)));
                let start = stamp_generation(own, *generation, universe.generation());
                let whole = match generations {
                    0 => adopted(&placement.cells(cells, rule)?, rule, own),
                    _ => placement.cells(&advanced(cells, rule, own, start, *generations)?, own)?,
                };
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
            Self::SetRule(rule) if rule == universe.rule() => vec![],
            Self::SetRule(rule) => {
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

/// The generation that a stamp's cells run from, before they land in another. Blocks are moved to where they then lie.
pub fn stamp_generation(rule: &Rule, own: u64, landing: u64) -> u64 {
    if rule.properties().has_blocks() { own } else { landing }
}

/// Why cells that land `delay` generations from their own will not go on as they would have.
fn alignment_warning(placement: &Placement, rule: &Rule, delay: u64) -> Option<String> {
    let properties = rule.properties();
    let only_moves_blocks =
        properties.has_blocks() && !rule.automaton().background_is_live(1) && rule.halves().is_none();
    let cause = match placement.misalignment(rule, delay) {
        None => "Triangles cannot be turned by a quarter",
        Some([0, 0]) if properties.allows_delay(delay) || only_moves_blocks => return None,
        Some([0, 0]) => "This rule treats odd and even generations differently, and the stamp is from the other kind",
        Some(_) => "The cells have lost their place among the rule's blocks or triangles",
    };
    Some(format!("{cause}, so the pattern will behave differently."))
}

fn painting(cells: Cells, state: u8) -> Vec<Edit> {
    match state {
        _ if cells.is_empty() => vec![],
        0 => vec![Edit::Erase(cells)],
        _ => vec![Edit::Over(cells)],
    }
}

/// Cells of the rule `from`, in the states of another.
fn adopted(cells: &Cells, from: &Rule, rule: &Rule) -> Cells {
    let states = rule.adopted_states(from);
    cells.map_states(|state| states[usize::from(state)])
}

/// Cells of the rule `from`, after they have run alone under `rule` from a generation.
pub fn advanced(cells: &Cells, from: &Rule, rule: &Rule, generation: u64, by: u64) -> Result<Cells, EngineError> {
    let start = Pattern {
        cells: adopted(cells, from, rule),
        rule: rule.clone(),
        generation: rule.properties().phase(generation),
        ..Pattern::default()
    };
    Ok(scratch::advanced(&start, by)?.cells)
}
