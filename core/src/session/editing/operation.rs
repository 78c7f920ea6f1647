//! What can be done to a universe, and the changes that each operation comes to.

use super::flood_fill::{self, flood_fill};
use super::stamping::{Stamping, advanced, alignment_warning, tiled};
use super::stroke::Figure;
use super::wrapping::wrapped;
use crate::life::{Cells, Edit, EngineError, Pattern, Point, Rect, Rule, Soup, Symmetry};
use crate::session::history::Change;
use crate::session::placement::Placement;
use crate::universe::{Universe, scratch, supports};

/// A fill is made on the CPU while the simulation waits.
const LARGEST_FILL: u64 = 1 << 30;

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
    Stamp(Stamping),
    /// Fills an area with copies of a stamp, or else of the cells that are in it.
    Tile(Rect, Option<Stamping>),
    /// Empties an area's live cells, and brings the others to life.
    Invert(Rect),
    /// Advances everything but an area, which is set aside meanwhile. The generation count stays as it is.
    AdvanceOutside(Rect),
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
            Self::Stamp(_) => "stamp",
            Self::Tile(..) => "tiling",
            Self::Invert(_) => "inversion",
            Self::AdvanceOutside(_) => "advance",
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
            &Self::Fill(Soup { area, .. }) | &Self::Tile(area, _) | &Self::Invert(area)
                if area.width().max(64).saturating_mul(area.height().max(64)) > LARGEST_FILL =>
            {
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
            Self::Stamp(stamp) => stamp.edits(universe, warnings)?,
            Self::Tile(area, Some(stamp)) => stamp.tiling(*area, universe, warnings)?,
            Self::Tile(area, None) => {
                let cells = universe.cells(*area)?;
                let tile = cells.bounds().ok_or_else(|| EngineError::Unsupported("the selection is empty".into()))?;
                vec![Edit::Over(tiled(&cells, tile, *area, universe.rule())?)]
            }
            Self::Invert(area) => {
                let (cells, automaton) = (universe.cells(*area)?, universe.rule().automaton());
                let alive = cells.map_states(|state| automaton.is_alive(state).into());
                vec![Edit::Over(Cells::filled(*area, 1)), Edit::Erase(alive)]
            }
            Self::AdvanceOutside(area) => {
                let whole = universe.snapshot()?;
                let outside = Pattern { cells: whole.cells.edited(&Edit::Clear(*area)), ..whole };
                let later = scratch::advanced_on_grid(&outside, outside.rule.properties().time_period)?;
                vec![Edit::Crop(*area), Edit::Over(later.cells.edited(&Edit::Clear(*area)))]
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

fn painting(cells: Cells, state: u8) -> Vec<Edit> {
    match state {
        _ if cells.is_empty() => vec![],
        0 => vec![Edit::Erase(cells)],
        _ => vec![Edit::Over(cells)],
    }
}
