//! Landing a stamp, once or as tiles.

use serde::{Deserialize, Serialize};

use super::wrapping::wrapped;
use crate::life::{Cells, Edit, EngineError, Pattern, Rect, Rule};
use crate::session::placement::Placement;
use crate::text::grouped;
use crate::universe::{Universe, scratch};

/// No area that can be filled is this wide, so a wider tile would make no difference.
const WIDEST_TILE: u64 = 1 << 32;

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
pub struct Stamping {
    pub cells: Cells,
    pub rule: Rule,
    /// The generation that the cells were taken from.
    pub generation: u64,
    pub placement: Placement,
    pub mode: StampMode,
    /// The generations that the cells are advanced by, alone, before they land.
    pub generations: u64,
    /// Cells that are erased first, to make room for it.
    pub erases: Cells,
}

impl Stamping {
    pub(super) fn edits(&self, universe: &Universe, warnings: &mut Vec<String>) -> Result<Vec<Edit>, EngineError> {
        let (topology, (placement, whole)) = (universe.rule().topology(), self.landed(universe, warnings)?);
        let cells = wrapped(&whole, topology)?;
        let lost = whole.population() - cells.population();
        if lost.bits() > 0 {
            warnings.push(format!("{} of the stamp's cells did not fit the grid.", grouped(&lost)));
        }
        let landing = match self.mode {
            StampMode::Or => vec![Edit::Over(cells)],
            StampMode::Copy if placement.lands_within(topology.area()) => {
                vec![Edit::Clear(placement.to), Edit::Over(cells)]
            }
            StampMode::Copy => {
                vec![Edit::Erase(wrapped(&Cells::filled(placement.to, 1), topology)?), Edit::Over(cells)]
            }
            StampMode::Xor => vec![Edit::Xor(cells)],
        };
        let room = (!self.erases.is_empty()).then(|| wrapped(&self.erases, topology)).transpose()?;
        Ok(room.map(Edit::Erase).into_iter().chain(landing).collect())
    }

    /// Fills an area with copies of the stamp's rectangle, from its top left corner.
    pub(super) fn tiling(
        &self,
        area: Rect,
        universe: &Universe,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Edit>, EngineError> {
        let Placement { from, symmetry, .. } = self.placement;
        let placement = Placement::onto(from, symmetry, area.top_left()).ok_or(EngineError::CoordinateLimit)?;
        let (placement, cells) = Self { placement, ..self.clone() }.landed(universe, warnings)?;
        let tiles = tiled(&cells, placement.to, area, universe.rule())?;
        Ok(match self.mode {
            StampMode::Or => vec![Edit::Over(tiles)],
            StampMode::Copy => vec![Edit::Clear(area), Edit::Over(tiles)],
            StampMode::Xor => vec![Edit::Xor(tiles)],
        })
    }

    /// Where it lands, and its cells there in the universe's states, before the grid's edges have had their say.
    fn landed(&self, universe: &Universe, warnings: &mut Vec<String>) -> Result<(Placement, Cells), EngineError> {
        let (Self { cells, rule, generation, generations, .. }, own) = (self, universe.rule());
        let delay = generation ^ universe.generation();
        let placement = self.placement.aligned(own, delay);
        warnings.extend(alignment_warning(&placement, own, delay).filter(|_| own.runs_like(rule)));
        let start = stamp_generation(own, *generation, universe.generation());
        let landed = match generations {
            0 => adopted(&placement.cells(cells, rule)?, rule, own),
            _ => placement.cells(&advanced(cells, rule, own, start, *generations)?, own)?,
        };
        Ok((placement, landed))
    }
}

/// An area that is full of copies of the cells of `tile`, one of which stays where it is. A gap is left between the
/// copies where that keeps their place among the rule's blocks or triangles.
pub(super) fn tiled(cells: &Cells, tile: Rect, area: Rect, rule: &Rule) -> Result<Cells, EngineError> {
    let pitch = [tile.width(), tile.height()]
        .map(|side| side.min(WIDEST_TILE).next_multiple_of(rule.properties().space_period as u64) as i64);
    let back = |own: i64, first: i64, pitch: i64| (first - own).div_euclid(pitch) * pitch;
    let [dx, dy] = [back(tile.left, area.left, pitch[0]), back(tile.top, area.top, pitch[1])];
    let (mut tiles, [mut width, mut height]) = (cells.clipped(tile).translated(dx, dy)?, pitch);
    while width <= area.right - (tile.left + dx) {
        tiles = tiles.edited(&Edit::Over(tiles.translated(width, 0)?));
        width *= 2;
    }
    tiles = tiles.clipped(Rect { top: tile.top + dy, ..area });
    while height <= area.bottom - (tile.top + dy) {
        tiles = tiles.edited(&Edit::Over(tiles.translated(0, height)?));
        height *= 2;
    }
    Ok(tiles.clipped(area))
}

/// The generation that a stamp's cells run from, before they land in another. Blocks are moved to where they then lie.
pub fn stamp_generation(rule: &Rule, own: u64, landing: u64) -> u64 {
    if rule.properties().has_blocks() { own } else { landing }
}

/// Why cells that land `delay` generations from their own will not go on as they would have.
pub(super) fn alignment_warning(placement: &Placement, rule: &Rule, delay: u64) -> Option<String> {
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
