//! The naive step of a wide rule: every cell adds up every one of its neighbours.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{CellMap, next_in_generations};
use crate::life::{Automaton, Point, Topology, WideRule};

pub fn step(cells: &CellMap, rule: &WideRule, topology: Topology, generation: u64) -> CellMap {
    let stencil = &rule.stencil;
    let moved =
        |cell: Point, [dx, dy]: [i32; 2]| topology.resolve(Point::new(cell.x + i64::from(dx), cell.y + i64::from(dy)));
    let mut candidates: FxHashSet<_> =
        cells.keys().flat_map(|&cell| stencil.offsets().filter_map(move |offset| moved(cell, offset))).collect();
    if let Some(all) = topology.finite_area().filter(|_| rule.is_born_from_nothing()) {
        candidates.extend((all.top..=all.bottom).flat_map(|y| (all.left..=all.right).map(move |x| Point::new(x, y))));
    }

    let [was_inverted, is_inverted] =
        [generation, generation ^ 1].map(|parity| u8::from(rule.background_is_live(parity)));
    let states: FxHashMap<Point, u8> = cells.iter().map(|(&cell, &state)| (cell, state)).collect();
    let state = |cell: Option<Point>| cell.and_then(|cell| states.get(&cell).copied()).unwrap_or(0) ^ was_inverted;
    let origin = topology.finite_area().map_or(Point::default(), |area| area.top_left());
    let next = |cell: Point| {
        let is_upside_down = stencil.is_triangular() && (cell.x ^ origin.x ^ cell.y ^ origin.y) & 1 == 1;
        let term = |[dx, dy]: [i32; 2]| {
            let neighbour = moved(cell, [dx, if is_upside_down { -dy } else { dy }]);
            i64::from(stencil.weight(dx, dy)) * i64::from(stencil.value(state(neighbour)))
        };
        let (own, count) = (state(Some(cell)), stencil.offsets().map(term).sum::<i64>());
        let lives =
            if own == 0 { rule.birth.holds(count) } else { rule.survival.holds(count + i64::from(rule.counts_centre)) };
        next_in_generations(own, lives, rule.states) ^ is_inverted
    };
    candidates.into_iter().map(|cell| (cell, next(cell))).filter(|&(_, state)| state != 0).collect()
}
