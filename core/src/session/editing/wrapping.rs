//! Brings cells that overhang a torus in at its other side.

use crate::life::{Cells, Edit, EngineError, Rect, Topology};

/// Cells beyond any other kind of edge are dropped, and so are those that overhang by more than two whole grids.
pub fn wrapped(cells: &Cells, topology: Topology) -> Result<Cells, EngineError> {
    let grid = topology.area();
    let mut inside = cells.clipped(grid);
    let Topology::Torus { width, height, shift_x, shift_y } = topology else { return Ok(inside) };
    let [width, height, shift_x, shift_y] = [width.into(), height.into(), i64::from(shift_x), shift_y.into()];
    // A shift can carry a cell over one more edge.
    let laps = |side: i64| if side == 0 { 0..=0 } else { -2..=2 };
    for (across, down) in laps(width).flat_map(|across| laps(height).map(move |down| (across, down))) {
        let (dx, dy) = (across * width - down * shift_x, down * height - across * shift_y);
        let image = Rect { left: grid.left + dx, top: grid.top + dy, right: grid.right + dx, bottom: grid.bottom + dy };
        if (across, down) != (0, 0) {
            inside = inside.edited(&Edit::Over(cells.clipped(image).translated(-dx, -dy)?));
        }
    }
    Ok(inside)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Point;

    #[test]
    fn a_cell_lands_where_the_torus_reads_it() {
        for topology in ["T7,5", "T7+3,5", "T7,5-2", "T0,5"].map(|suffix| Topology::parse(suffix).unwrap()) {
            for cell in (-8..9).flat_map(|x| (-6..7).map(move |y| Point::new(x, y))) {
                let landed = wrapped(&[(cell, 2)].into_iter().collect(), topology).unwrap();
                assert!(landed.iter().eq(topology.resolve(cell).map(|cell| (cell, 2))), "{topology} {cell:?}");
            }
        }
    }
}
