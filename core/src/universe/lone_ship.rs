//! Notices when a whole universe is one spaceship, so that it can jump where there is no HashLife to do it.

use std::time::Instant;

use crate::engine::Engine;
use crate::life::{Cells, Counting, EngineError, Pattern, Point, Rect, Rule};

/// Looking takes at most one part in this many of the time.
const SHARE: u32 = 50;
const MOST_CELLS: u32 = 1 << 20;
/// Looks come at uneven times, so among this many two are soon in the same phase.
const MOST_SEEN: usize = 64;

#[derive(Default)]
pub struct LoneShip {
    /// Each at the origin, with its generation and its corner.
    seen: Vec<(Cells, u64, Point)>,
    next_look: Option<Instant>,
    /// So many generations move every cell by this much.
    found: Option<(u64, [i64; 2])>,
}

impl LoneShip {
    /// Call it whenever the engine has advanced.
    pub fn look(&mut self, engine: &mut dyn Engine, rule: &Rule) -> Result<(), EngineError> {
        let properties = rule.properties();
        let is_wanted =
            properties.counting == Counting::Summed && rule.topology().is_unbounded() && self.found.is_none();
        if !is_wanted || self.next_look.is_some_and(|time| time > Instant::now()) {
            return Ok(());
        }
        engine.finish()?;
        let (began, summary) = (Instant::now(), engine.summary()?);
        if let Some(bounds) = summary.bounds.filter(|_| summary.population <= MOST_CELLS.into())
            && let Ok(shape) = engine.cells(Rect::EVERYWHERE)?.translated(-bounds.left, -bounds.top)
        {
            let step = |(_, then, corner): &(Cells, u64, Point)| {
                (summary.generation - then, [bounds.left.saturating_sub(corner.x), bounds.top.saturating_sub(corner.y)])
            };
            let is_alike = |&(generations, shift): &(u64, [i64; 2])| {
                shift != [0, 0] && properties.allows_delay(generations) && properties.allows_shift(shift)
            };
            self.found = self.seen.iter().rev().filter(|(cells, ..)| *cells == shape).map(step).find(is_alike);
            let kept = if self.found.is_some() { 0 } else { MOST_SEEN };
            self.seen.drain(..self.seen.len().saturating_sub(kept));
            self.seen.push((shape, summary.generation, bounds.top_left()));
        }
        self.next_look = Some(began + (began.elapsed() * SHARE).mul_f32(0.5 + fastrand::f32()));
        Ok(())
    }

    /// The universe as many whole steps later as fit in `generations` and the coordinates, if any do.
    pub fn leap(&self, engine: &mut dyn Engine, rule: &Rule, generations: u64) -> Result<Option<Pattern>, EngineError> {
        let Some((step, [dx, dy])) = self.found.filter(|&(step, _)| step <= generations) else { return Ok(None) };
        let cells = engine.cells(Rect::EVERYWHERE)?;
        let after = |steps: u64| {
            let times = i64::try_from(steps).ok()?;
            let cells = cells.translated(dx.checked_mul(times)?, dy.checked_mul(times)?).ok()?;
            Some(Pattern {
                cells,
                rule: rule.clone(),
                generation: engine.generation() + steps * step,
                about: Default::default(),
            })
        };
        Ok((0..64).map(|halvings| (generations / step) >> halvings).take_while(|&steps| steps > 0).find_map(after))
    }
}
