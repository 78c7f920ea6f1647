//! The cells that a fill reaches.

use crate::life::{Cells, CellsBuilder, EngineError, Point, Rect};

const LARGEST: u64 = 4096;

pub fn check_size(within: Rect) -> Result<(), EngineError> {
    if within.longer_side() > LARGEST {
        let advice = "a fill spreads over at most 4,096 cells each way; zoom in, or select a part";
        return Err(EngineError::TooLarge(advice.into()));
    }
    Ok(())
}

/// Those of the same state as `seed` that are joined to it side by side, so that a diagonal line holds it in. They
/// are given in `state`.
pub fn flood_fill(cells: &Cells, seed: Point, within: Rect, state: u8) -> Cells {
    let (old, width) = (cells.get(seed), within.width() as usize);
    let index = |x: i64, y: i64| (y - within.top) as usize * width + (x - within.left) as usize;
    let mut open = vec![old == 0; width * within.height() as usize];
    for run in cells.clipped(within).runs() {
        open[index(run.x, run.y)..][..run.length as usize].fill(run.state == old);
    }
    let (mut builder, mut waiting) = (CellsBuilder::new(within.top_left()), vec![seed]);
    while let Some(Point { x, y }) = waiting.pop() {
        if !within.contains(Point::new(x, y)) || !open[index(x, y)] {
            continue;
        }
        let left = (within.left..=x).rev().take_while(|&x| open[index(x, y)]).last().unwrap_or(x);
        let right = (x..=within.right).take_while(|&x| open[index(x, y)]).last().unwrap_or(x);
        open[index(left, y)..=index(right, y)].fill(false);
        builder.add_run(left, y, right.abs_diff(left) + 1, state);
        for y in [y - 1, y + 1].into_iter().filter(|y| (within.top..=within.bottom).contains(y)) {
            let starts = (left..=right).filter(|&x| open[index(x, y)] && (x == left || !open[index(x - 1, y)]));
            waiting.extend(starts.map(|x| Point::new(x, y)));
        }
    }
    builder.finish()
}
