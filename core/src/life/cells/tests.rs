use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::runs::Run;
use super::*;
use crate::life::{COORDINATE_LIMIT, Edit};

type Model = BTreeMap<Point, u8>;

fn near(rng: &mut Rng, centre: Point, radius: i64) -> Point {
    let mut along = |centre: i64| (centre + rng.i64(-radius..=radius)).clamp(-COORDINATE_LIMIT, COORDINATE_LIMIT);
    Point::new(along(centre.x), along(centre.y))
}

/// Runs scattered around `centre`, a few of them long, built on a lattice of their own.
fn random_cells(rng: &mut Rng, centre: Point) -> (Cells, Model) {
    let (mut builder, mut model) = (CellsBuilder::new(near(rng, centre, 1000)), Model::new());
    let (radius, states) = ([3, 70, 300, 1 << 40][rng.usize(..4)], [1, 3, 255][rng.usize(..3)]);
    for _ in 0..rng.usize(..60) {
        let (start, state) = (near(rng, centre, radius), rng.u8(1..=states));
        let length = if rng.u8(..15) == 0 { rng.i64(1000..1500) } else { rng.i64(1..9) };
        let run = (start.x..=COORDINATE_LIMIT.min(start.x + length - 1)).map(|x| Point::new(x, start.y));
        if run.clone().all(|cell| model.get(&cell).is_none_or(|&old| old == state)) {
            builder.add_run(start.x, start.y, length as u64, state);
            model.extend(run.map(|cell| (cell, state)));
        }
    }
    (builder.finish(), model)
}

fn for_random_cells(check: impl Fn(&mut Rng, Point, Cells, Model)) {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let mut coordinate = || [0, 0, 77_777, COORDINATE_LIMIT, -COORDINATE_LIMIT][rng.usize(..5)];
        let centre = Point::new(coordinate(), coordinate());
        let (cells, model) = random_cells(rng, centre);
        check(rng, centre, cells, model);
    }
}

#[track_caller]
fn assert_holds(cells: &Cells, model: &Model) {
    let mut expected: Vec<_> = model.iter().map(|(&cell, &state)| (cell, state)).collect();
    expected.sort_by_key(|(cell, _)| (cell.y, cell.x));
    assert_eq!(cells.iter().collect::<Vec<_>>(), expected);
    assert_eq!(cells.population(), model.len().into());
    assert_eq!(cells.bounds(), model.keys().map(|&cell| Rect::spanning(cell, cell)).reduce(|a, b| a.union(&b)));
    assert_eq!(cells.max_state(), model.values().copied().max().unwrap_or(0));
}

#[test]
fn built_cells_read_back_in_maximal_runs() {
    for_random_cells(|rng, centre, cells, model| {
        assert_holds(&cells, &model);
        let starts_run = |(cell, state): &(&Point, &u8)| model.get(&Point::new(cell.x - 1, cell.y)) != Some(state);
        assert_eq!(cells.runs().count(), model.iter().filter(starts_run).count());
        for cell in model.keys().copied().take(50).chain([near(rng, centre, 9), Point::new(i64::MIN, i64::MAX)]) {
            assert_eq!(cells.get(cell), model.get(&cell).copied().unwrap_or(0));
        }
    });
}

#[test]
fn equality_is_by_content() {
    for_random_cells(|rng, _, cells, mut model| {
        assert_eq!(cells, model.clone().into_iter().collect());
        if let Some(state) = rng.choice(model.values_mut()) {
            *state = *state % 2 + 1;
            assert_ne!(cells, model.into_iter().collect());
        }
    });
}

#[test]
fn edits_match_a_map() {
    for_random_cells(|rng, centre, cells, model| {
        let other_centre = if rng.bool() { centre } else { Point::new(-centre.x, -centre.y) };
        let (upper, upper_model) = random_cells(rng, other_centre);
        let area = Rect::spanning(near(rng, centre, 200), near(rng, centre, 200));
        for edit in [Edit::Clear, Edit::Crop].map(|edit| edit(area)).into_iter().chain(
            [Edit::Over, Edit::Erase, Edit::Xor].map(|edit| edit(upper.clone())), //
        ) {
            let state = |cell: &Point| match (&edit, model.get(cell), upper_model.get(cell)) {
                (Edit::Clear(_), lower, _) => lower.filter(|_| !area.contains(*cell)),
                (Edit::Crop(_), lower, _) => lower.filter(|_| area.contains(*cell)),
                (Edit::Over(_), lower, upper) => upper.or(lower),
                (Edit::Erase(_), lower, upper) => lower.filter(|_| upper.is_none()),
                (Edit::Xor(_), lower, upper) => lower.xor(upper),
            };
            let expected = model.keys().chain(upper_model.keys()).filter_map(|cell| Some((*cell, *state(cell)?)));
            assert_holds(&cells.edited(&edit), &expected.collect());
        }
    });
}

#[test]
fn symmetries_and_state_maps_match_a_map() {
    assert_eq!(Symmetry::Clockwise.apply(Point::new(2, 1)), Point::new(-1, 2));
    for_random_cells(|rng, _, cells, model| {
        let symmetry = Symmetry::ALL[rng.usize(..8)];
        assert_holds(&cells.transformed(symmetry), &model.iter().map(|(&at, &s)| (symmetry.apply(at), s)).collect());
        let map = |state: u8| state.wrapping_mul(5) % 7;
        let mapped = model.iter().map(|(&cell, &state)| (cell, map(state))).filter(|&(_, state)| state != 0);
        assert_holds(&cells.map_states(map), &mapped.collect());
    });
}

#[test]
fn blocks_carry_cells_to_any_lattice() {
    for_random_cells(|rng, centre, cells, model| {
        let (anchor, level) = (near(rng, centre, 500), rng.u32(..10));
        let square = |cell: &Point| Point::new((cell.x - anchor.x) >> level, (cell.y - anchor.y) >> level);
        let expected: BTreeSet<_> = model.keys().map(square).collect();
        assert_eq!(BTreeSet::from_iter(cells.occupied_squares(anchor, level, expected.len()).unwrap()), expected);
        assert!(expected.is_empty() || cells.occupied_squares(anchor, level, expected.len() - 1).is_none());

        let (mut builder, mut planes) = (CellsBuilder::new(anchor), [[0; 64]; 8]);
        for at in cells.occupied_squares(anchor, 6, usize::MAX).unwrap() {
            cells.read_block(Point::new(anchor.x + 64 * at.x, anchor.y + 64 * at.y), &mut planes);
            builder.add_block(at.x, at.y, &planes);
        }
        assert_holds(&builder.finish(), &model);
    });
}

#[test]
fn samples_count_the_cells_in_each_square() {
    for_random_cells(|rng, centre, cells, model| {
        let (anchor, level) = (cells.anchor(), [0, 1, 2, 5, 6, 7, 38][rng.usize(..7)]);
        let index = |cell: Point| ((cell.x - anchor.x) >> level, (cell.y - anchor.y) >> level);
        let region =
            Region { anchor, level, left: index(centre).0 - 9, top: index(centre).1 - 7, width: 20, height: 15 };
        let mut expected = vec![0.0; 300];
        for (&cell, &state) in &model {
            let (column, row) = (index(cell).0 - region.left, index(cell).1 - region.top);
            if (0..20).contains(&column) && (0..15).contains(&row) {
                expected[(row * 20 + column) as usize] += if level == 0 { f32::from(state) } else { 1.0 };
            }
        }
        assert_eq!(cells.samples(&region).values, expected);
    });
}

#[test]
fn macrocell_nodes_round_trip() {
    for_random_cells(|_, _, cells, model| {
        assert_holds(&Cells::from_macrocell(&cells.to_macrocell(true)).unwrap(), &model);
        assert_eq!(Cells::from_macrocell(&cells.to_macrocell(false)).unwrap(), cells.map_states(|_| 1));
    });
}

#[test]
fn a_macrocell_root_has_its_south_east_quadrant_at_0_1() {
    for levels in [4, 6, 7, 64, 65, 200] {
        let mut nodes = vec![MacroNode::Bits([1, 0, 0, 0, 0, 0, 0, 0])];
        nodes.extend((4..levels).map(|level| MacroNode::Inner { level, children: [level - 3, 0, 0, 0] }));
        nodes.push(MacroNode::Inner { level: levels, children: [0, 0, 0, levels - 3] });
        assert_holds(&Cells::from_macrocell(&nodes).unwrap(), &Model::from([(Point::new(0, 1), 1)]));
    }
}

#[test]
fn solid_macrocells_cost_little_or_are_refused() {
    let solid = |levels: u32| {
        let inner = (4..=levels).map(|level| MacroNode::Inner { level, children: [level - 3; 4] });
        Cells::from_macrocell(&[MacroNode::Bits([255; 8])].into_iter().chain(inner).collect::<Vec<_>>())
    };
    let cells = solid(40).unwrap();
    assert_eq!(cells.population(), BigUint::from(1u8) << 80);
    assert_eq!(cells, Cells::filled(cells.bounds().unwrap(), 1));
    assert_eq!(cells.runs().nth(70).unwrap().length, 1 << 40);
    assert!(cells.translated(3, 5).unwrap().to_macrocell(false).len() < 1000);
    assert!(cells.bytes() < 10_000);
    assert_eq!(cells.occupied_squares(Point::new(1, 1), 8, 1000), None);
    assert_eq!(solid(64), Err(EngineError::CoordinateLimit));
    assert_eq!(solid(200), Err(EngineError::CoordinateLimit));
}

#[test]
fn the_longest_run_and_the_largest_rectangle_cost_little() {
    let mut builder = CellsBuilder::new(Point::new(5, 5));
    builder.add_run(i64::MIN, 7, u64::MAX, 3);
    let line = builder.finish();
    assert_eq!(Vec::from_iter(line.runs()), [Run { x: -COORDINATE_LIMIT, y: 7, length: (1 << 63) + 1, state: 3 }]);
    assert_eq!(line.translated(1, 0), Err(EngineError::CoordinateLimit));

    let rest = Cells::filled(Rect::EVERYWHERE, 1).edited(&Edit::Xor(line));
    assert_eq!(rest.population(), BigUint::from((1u64 << 63) + 1) << 63);
    assert!(rest.bytes() < 1 << 20);
}
