use super::*;
use crate::life::reference::{self, CellMap, random_grid, random_rule};
use crate::life::{Cells, Point, Rect, Symmetry};

const GLIDER: &str = ".O./..O/OOO";

fn drawn(picture: &str, rule: &str) -> Pattern {
    let rows = (0..).zip(picture.split('/'));
    let cells = rows.flat_map(|(y, row)| row.match_indices('O').map(move |(x, _)| (Point::new(x as i64, y), 1)));
    Pattern { cells: cells.collect(), rule: rule.parse().unwrap(), ..Pattern::default() }
}

fn later(pattern: &Pattern, generations: u64) -> Pattern {
    let generation = pattern.generation + generations;
    let step = |grid, generation| reference::step(&grid, &pattern.rule, generation);
    let grid: CellMap = (pattern.generation..generation).fold(pattern.cells.iter().collect(), step);
    Pattern { cells: grid.into_iter().collect(), generation, ..pattern.clone() }
}

fn identity(pattern: &Pattern) -> Identity {
    identify(pattern, &Progress::default()).unwrap()
}

#[test]
fn classics_have_their_apgcodes_in_every_phase_and_orientation() {
    let pulsar = "..OOO...OOO//O....O.O....O/O....O.O....O/O....O.O....O/..OOO...OOO//\
        ..OOO...OOO/O....O.O....O/O....O.O....O/O....O.O....O//..OOO...OOO";
    for (picture, kind, period, [dx, dy], code) in [
        ("OO/OO", Kind::StillLife, 1, [0, 0], "xs4_33"),
        (GLIDER, Kind::Spaceship, 4, [1, 1], "xq4_153"),
        (".O..O/O/O...O/OOOO", Kind::Spaceship, 4, [-2, 0], "xq4_6frc"),
        ("..O....O/OO.OOOO.OO/..O....O", Kind::Oscillator, 15, [0, 0], "xp15_4r4z4r4"),
        (pulsar, Kind::Oscillator, 3, [0, 0], "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
    ] {
        for (phase, symmetry) in (0..period).flat_map(|phase| Symmetry::ALL.map(|symmetry| (phase, symmetry))) {
            let mut pattern = later(&drawn(picture, "Life"), phase);
            pattern.cells = pattern.cells.transformed(symmetry).translated(1 << 50, -77).unwrap();
            let Point { x, y } = symmetry.apply(Point::new(dx, dy));
            let expected =
                Identity { kind, period: Some(period), displacement: [x, y], apgcode: Some(code.into()), after: 0 };
            assert_eq!(identity(&pattern), expected);
        }
    }
}

#[test]
fn identities_read_as_sentences() {
    for (picture, rule, sentence) in [
        (GLIDER, "Life", "spaceship, c/4 south-east, period 4"),
        (GLIDER, "LifeHistory", "spaceship, c/4 south-east, period 4"),
        ("O/.O/.O/O", "B2/S", "spaceship, c east, period 1"),
        ("OO/O", "Life", "still life, after 1 generation"),
        ("OOO/.O", "Life", "oscillator, period 2, after 9 generations"),
        ("......O/OO/.O...OOO", "Life", "dies after 130 generations"),
        ("", "Life", "empty"),
    ] {
        assert_eq!(identity(&drawn(picture, rule)).to_string(), sentence);
    }
    let knightship =
        Identity { kind: Kind::Spaceship, period: Some(6), displacement: [-1, -2], apgcode: None, after: 0 };
    assert_eq!(knightship.to_string(), "spaceship, (2,1)c/6 north-west, period 6");
}

#[test]
fn a_glider_is_the_same_while_it_crosses_the_edges_of_a_torus() {
    for phase in 0..48 {
        assert_eq!(identity(&later(&drawn(GLIDER, "B3/S23:T12,9"), phase)), identity(&drawn(GLIDER, "Life")));
    }
}

#[test]
fn what_needs_the_edges_has_no_apgcode() {
    let mut ring = drawn("OOOO", "B/S2:T4,0");
    ring.cells = ring.cells.translated(-2, 0).unwrap();
    assert_eq!((identity(&ring).kind, identity(&ring).apgcode), (Kind::StillLife, None));
}

#[test]
fn a_flashing_rule_gives_the_same_answer_from_odd_and_even_generations() {
    // This rule swaps dead and alive, so its stored cells never change.
    let pattern = drawn("OO/O", "B012345678/S");
    assert_eq!((identity(&pattern).kind, identity(&pattern).period), (Kind::Oscillator, Some(2)));
    assert_eq!(identity(&later(&pattern, 1)), identity(&pattern));
}

#[test]
fn what_is_found_in_random_rules_holds_under_the_reference() {
    let mut checked = 0;
    for seed in 0..150 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let rule = random_rule(rng);
        let start = Pattern {
            cells: random_grid(rng, &rule, Rect::centred(4, 4)).into_iter().collect(),
            rule,
            ..Pattern::default()
        };
        // Only what has already come round again is tried, since giving up takes a while.
        let live = |generations| {
            let history = start.rule.automaton().annotates();
            later(&start, generations).cells.map_states(|state| if history { state % 2 } else { state })
        };
        let at_origin = |cells: Cells| cells.bounds().map(|at| cells.translated(-at.left, -at.top).unwrap());
        if live(8).population() > 30u8.into() || at_origin(live(8)) != at_origin(live(20)) {
            continue;
        }
        let Identity { kind, period, displacement: [dx, dy], after, .. } = identity(&start);
        match period {
            Some(period) => assert_eq!(live(after).translated(dx, dy).unwrap(), live(after + period), "seed {seed}"),
            None => assert_eq!((kind, live(after)), (Kind::Dies, Cells::default()), "seed {seed}"),
        }
        checked += 1;
    }
    assert!(checked > 10, "{checked}");
}

#[test]
fn growth_and_giants_are_unknown_and_cancelling_stops_the_search() {
    let growing = drawn("O", "B12345678/S012345678");
    assert_eq!(identity(&growing).kind, Kind::Unknown);
    let giant = Pattern { cells: Cells::filled(Rect::EVERYWHERE, 1), ..Pattern::default() };
    assert_eq!(identity(&giant).to_string(), "unknown: too large to follow");

    let progress = Progress::default();
    progress.cancel();
    assert_eq!(identify(&growing, &progress), Err(EngineError::Cancelled));
}

#[test]
fn on_a_triangular_grid_a_shape_repeats_only_at_a_place_of_the_same_parity() {
    // A cell moves one column east in each generation, between triangles that point up and down.
    let found = identity(&drawn("O", "R1,C0,S,B1,N@10L"));
    assert_eq!((found.kind, found.period, found.displacement), (Kind::Spaceship, Some(2), [2, 0]));
}
