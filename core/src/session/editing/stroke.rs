//! The cells that a square brush covers on its way between two points.

use crate::life::{Cells, CellsBuilder, Edit, EngineError, Point, Rect};

pub const MAX_BRUSH: u32 = 256;
/// Far out, one twitch of the pointer crosses more cells than could be drawn.
const LONGEST: u64 = 1 << 18;

/// What is drawn between the two ends of a drag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Line,
    Rectangle,
}

impl Figure {
    pub fn cells(self, [from, to]: [Point; 2], brush: u32, state: u8, grid: Rect) -> Result<Cells, EngineError> {
        let corners = match self {
            Self::Line => vec![from, to],
            Self::Rectangle => vec![from, Point::new(to.x, from.y), to, Point::new(from.x, to.y), from],
        };
        let side =
            |all: Cells, ends: &[Point]| Ok(all.edited(&Edit::Over(stroke(ends[0], ends[1], brush, state, grid)?)));
        corners.windows(2).try_fold(Cells::default(), side)
    }
}

pub fn brush_at(cell: Point, brush: u32) -> Rect {
    let (before, after) = (i64::from(brush.saturating_sub(1) / 2), i64::from(brush / 2));
    Rect { left: cell.x - before, top: cell.y - before, right: cell.x + after, bottom: cell.y + after }
}

fn stroke(from: Point, to: Point, brush: u32, state: u8, grid: Rect) -> Result<Cells, EngineError> {
    let Some(area) = brush_at(from, brush).union(&brush_at(to, brush)).intersection(&grid) else {
        return Ok(Cells::default());
    };
    if area.width().max(area.height()) > LONGEST {
        return Err(EngineError::TooLarge("that stroke crosses too many cells; zoom in to draw".into()));
    }
    let (top, bottom) = if from.y <= to.y { (from, to) } else { (to, from) };
    let offsets = brush_at(Point::default(), brush);
    let mut builder = CellsBuilder::new(Point::default());
    for y in area.top..=area.bottom {
        // The line never turns back, so the first and last of its rows under the brush reach furthest.
        let [first, last] =
            [y - offsets.bottom, y - offsets.top].map(|row| span(top, bottom, row.clamp(top.y, bottom.y)));
        let left = (first[0].min(last[0]) + offsets.left).max(area.left);
        let right = (first[1].max(last[1]) + offsets.right).min(area.right);
        if left <= right {
            builder.add_run(left, y, right.abs_diff(left) + 1, state);
        }
    }
    Ok(builder.finish())
}

/// The leftmost and rightmost columns of the line in one of its rows.
fn span(top: Point, bottom: Point, y: i64) -> [i64; 2] {
    let [across, down, row] = [bottom.x.abs_diff(top.x), bottom.y.abs_diff(top.y), y.abs_diff(top.y)].map(u128::from);
    let steps = if across <= down {
        [(row * across + down / 2).checked_div(down).unwrap_or(0); 2]
    } else {
        let first = |row: u128| row * (across + 1) / (down + 1);
        [first(row), first(row + 1) - 1]
    };
    let sign = if bottom.x < top.x { -1 } else { 1 };
    let [a, b] = steps.map(|step| (i128::from(top.x) + sign * step as i128) as i64);
    [a.min(b), a.max(b)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thin_stroke_joins_its_ends_with_no_gap_and_no_spare_cell() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let [from, to] = [(); 2].map(|()| Point::new(rng.i64(-40..40), rng.i64(-40..40)));
            let cells = stroke(from, to, 1, 1, Rect::EVERYWHERE).unwrap();
            let mut line: Vec<_> = cells.iter().map(|(cell, _)| cell).collect();
            line.sort_by_key(|cell| cell.x.abs_diff(from.x) + cell.y.abs_diff(from.y));
            let apart = |a: Point, b: Point| a.x.abs_diff(b.x).max(a.y.abs_diff(b.y));
            assert_eq!((line[0], line[line.len() - 1], line.len() as u64), (from, to, apart(from, to) + 1));
            assert!(line.windows(2).all(|pair| apart(pair[0], pair[1]) == 1), "{from:?} to {to:?}");
        }
    }

    #[test]
    fn a_wide_stroke_is_the_brush_at_every_cell_of_the_thin_one() {
        let (mut rng, grid) = (fastrand::Rng::with_seed(2), Rect::centred(50, 44));
        for _ in 0..100 {
            let ([from, to], brush) = ([(); 2].map(|()| Point::new(rng.i64(-40..40), rng.i64(-40..40))), rng.u32(2..9));
            let thin = stroke(from, to, 1, 1, Rect::EVERYWHERE).unwrap();
            let dabs =
                thin.iter().flat_map(|(cell, _)| Cells::filled(brush_at(cell, brush), 3).iter().collect::<Vec<_>>());
            assert_eq!(stroke(from, to, brush, 3, grid).unwrap(), dabs.collect::<Cells>().clipped(grid));
        }
    }

    #[test]
    fn a_stroke_across_the_whole_plane_is_refused_but_clipped_to_a_small_grid() {
        let (from, to) = (Rect::EVERYWHERE.top_left(), Point::new(1 << 62, 1 << 62));
        assert!(stroke(from, to, MAX_BRUSH, 1, Rect::EVERYWHERE).is_err());
        assert_eq!(stroke(from, to, 1, 1, Rect::centred(9, 9)).unwrap().population(), 9_u32.into());
    }
}
