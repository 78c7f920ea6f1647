//! Runs copies of small parts of a universe, off to one side.

use super::{Options, Universe};
use crate::engine::EngineKind;
use crate::identify::identify;
use crate::life::{EngineError, Pattern, Rect, Topology};
use crate::progress::Progress;

const MEMORY: u64 = 256 << 20;
/// Enough to find a metapixel's.
const LONGEST_PERIOD: u64 = 1 << 16;
/// The side of the square that is compared before the whole is.
const GLANCE: u64 = 24;

/// It takes no GPU, and no time to start.
pub fn universe(pattern: &Pattern) -> Result<Universe, EngineError> {
    Universe::new(pattern, &Options::default().with_engine(EngineKind::Cpu).with_memory(MEMORY)).map_err(explained)
}

/// `--memory` does not raise this budget, so the usual advice would be wrong.
fn explained(error: EngineError) -> EngineError {
    match error {
        EngineError::MemoryBudget { .. } => EngineError::TooLarge("that is too many cells; select fewer".into()),
        other => other,
    }
}

/// What the cells become when they are alone on the plane.
pub fn advanced(pattern: &Pattern, generations: u64) -> Result<Pattern, EngineError> {
    advanced_on_grid(&Pattern { rule: pattern.rule.with_topology(Topology::UNBOUNDED), ..pattern.clone() }, generations)
}

/// What they become on their own grid.
pub fn advanced_on_grid(pattern: &Pattern, generations: u64) -> Result<Pattern, EngineError> {
    let mut universe = universe(pattern)?;
    universe.advance(generations).map_err(explained)?;
    universe.snapshot()
}

/// The period of what stays in `area`, such as a gun, or else of the spaceship that leaves it.
pub fn period_within(pattern: &Pattern, area: Rect, progress: &Progress) -> Result<Option<u64>, EngineError> {
    let (mut universe, automaton) = (universe(pattern)?, pattern.rule.automaton());
    let look =
        |universe: &mut Universe, area| Ok(universe.cells(area)?.map_states(|state| automaton.plain_state(state)));
    // Each stretch starts later and looks further, so a slow start and a long period are both found.
    for stretch in (5..=LONGEST_PERIOD.ilog2()).map(|power| 1_u64 << power) {
        let start = look(&mut universe, area)?;
        let Some((first, _)) = start.iter().next() else { return Ok(identify(pattern, progress)?.period) };
        let corner = universe.busy_places()?.into_iter().find_map(|place| start.clipped(place).iter().next());
        let corner = corner.map_or(first, |(cell, _)| cell);
        let glance = Rect::spanning(corner, corner).grown(GLANCE / 2).intersection(&area).unwrap_or(area);
        let glimpse = start.clipped(glance);
        for period in 1..=stretch {
            universe.advance_watched(1, &Progress::default()).map_err(explained)?;
            progress.report(stretch + period, 2 * LONGEST_PERIOD);
            if progress.is_cancelled() {
                return Err(EngineError::Cancelled);
            }
            let is_in_phase = automaton.properties().allows_delay(period);
            if is_in_phase && look(&mut universe, glance)? == glimpse && look(&mut universe, area)? == start {
                return Ok(Some(period));
            }
        }
    }
    Ok(None)
}
