//! Copies a universe's cells to the CPU a part at a time, so that a huge one does not hold up pictures or a pause.

use crate::life::{Cells, Edit, EngineError, Pattern, Rect};
use crate::progress::Progress;
use crate::universe::Universe;

const PART_BYTES: u64 = 3 << 20;

pub struct Capture {
    parts: Vec<Rect>,
    total: usize,
    cells: Cells,
}

impl Capture {
    pub fn begin(universe: &mut Universe, area: Rect) -> Result<Self, EngineError> {
        let count = universe.snapshot_bytes().unwrap_or(0) / PART_BYTES;
        let mut parts = vec![area];
        if count > 1 {
            let occupied = universe.summary()?.bounds.and_then(|bounds| bounds.intersection(&area));
            parts = occupied.map(|area| split(area, count)).unwrap_or_default();
        }
        Ok(Self { total: parts.len(), parts, cells: Cells::default() })
    }

    /// Reads one part, and returns the pattern after the last. The universe must not change in between.
    pub fn proceed(&mut self, universe: &mut Universe, progress: &Progress) -> Result<Option<Pattern>, EngineError> {
        if let Some(part) = self.parts.pop() {
            let cells = universe.cells(part)?;
            self.cells = if self.cells.is_empty() { cells } else { self.cells.edited(&Edit::Over(cells)) };
        }
        // What a lost device gives back cannot be trusted.
        universe.options().gpu.iter().try_for_each(|gpu| gpu.health())?;
        progress.report((self.total - self.parts.len()) as u64, self.total as u64);
        Ok(self.parts.is_empty().then(|| Pattern {
            cells: self.cells.clone(),
            rule: universe.rule().clone(),
            generation: universe.generation(),
            about: Default::default(),
        }))
    }
}

fn split(area: Rect, count: u64) -> Vec<Rect> {
    let height = area.height().div_ceil(count).next_multiple_of(256);
    let tops = std::iter::successors(Some(area.top), |top| top.checked_add_unsigned(height));
    let part = |top: i64| Rect { top, bottom: top.saturating_add_unsigned(height - 1).min(area.bottom), ..area };
    tops.take_while(|&top| top <= area.bottom).map(part).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_cover_an_area_exactly() {
        for area in [Rect::centred(5, 1), Rect::centred(900, 1025), Rect::EVERYWHERE] {
            let parts = split(area, 3);
            assert_eq!(parts.iter().copied().reduce(|a, b| a.union(&b)), Some(area));
            assert!(parts.windows(2).all(|pair| pair[0].bottom + 1 == pair[1].top));
        }
    }
}
