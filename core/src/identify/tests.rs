use super::*;
use crate::life::reference::{self, CellMap, random_grid, random_rule};
use crate::life::{Cells, Point, Rect, Rule, Symmetry};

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

fn built_in(name: &str) -> Pattern {
    crate::library::find(name).unwrap().pattern()
}

fn measures(pattern: &Pattern) -> Measures {
    Measures::of(pattern, &identity(pattern), &Progress::default()).unwrap()
}

#[test]
fn guns_puffers_and_rakes_are_told_apart() {
    for (name, kind, period, speed) in [
        ("Gosper gun", Kind::Gun, 30, None),
        ("Simkin gun", Kind::Gun, 120, None),
        ("Blinker puffer", Kind::Puffer, 8, Some("c/2")),
        ("Puffer train", Kind::Puffer, 140, Some("c/2")),
        ("Space rake", Kind::Rake, 20, Some("c/2")),
        ("Ten-cell growth", Kind::Puffer, 288, Some("c/12")),
    ] {
        let found = identity(&built_in(name));
        assert_eq!((found.kind, found.period, found.speed().as_deref()), (kind, Some(period), speed), "{name}");
    }
    assert_eq!(identity(&built_in("Max")).kind, Kind::Unknown);
}

#[test]
fn a_gun_with_a_distant_eater_is_an_oscillator() {
    let gun = built_in("Gosper gun");
    let corner = gun.bounds().unwrap().top_left();
    let eater = drawn("OO/O.O/..O/..OO", "Life").cells.translated(corner.x + 327, corner.y + 313).unwrap();
    let found = identity(&Pattern { cells: gun.cells.edited(&crate::life::Edit::Over(eater)), ..gun });
    assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(30)));
}

#[test]
fn heat_volatility_and_the_periods_of_cells_are_the_known_ones() {
    let rounded = |number: Option<f64>| (number.unwrap() * 100.0).round() / 100.0;
    for (name, heat, volatility) in [
        ("Block", 0.0, 0.0),
        ("Blinker", 4.0, 0.8),
        ("Pulsar", 42.67, 0.73),
        ("Pentadecathlon", 22.4, 1.0),
        ("Glider", 4.0, 1.0),
    ] {
        let found = measures(&built_in(name));
        assert_eq!((rounded(found.heat), rounded(found.volatility)), (heat, volatility), "{name}");
    }
    let apart = built_in("Pulsar").cells.translated(100, 0).unwrap();
    let both =
        Pattern { cells: built_in("Blinker").cells.edited(&crate::life::Edit::Over(apart)), ..Pattern::default() };
    let count = |period| measures(&both).cell_periods.iter().filter(|(_, own)| *own == period).count();
    assert_eq!([1, 2, 3, 6].map(count), [1 + 24, 4, 64, 0]);
}

#[test]
fn a_pattern_works_at_both_ends_of_its_range_of_rules_and_not_beyond() {
    assert_eq!(measures(&built_in("Glider")).rules.unwrap()[0].to_string(), "B3aijn/S2ae3jnr");
    let flashing = drawn("OO/O", "B012345678/S");
    let named = ["Block", "Pulsar", "Glider", "T ship", "Star Wars photon", "Gosper gun", "Space rake"].map(built_in);
    for pattern in
        named.into_iter().chain([flashing, drawn(GLIDER, "Life:T5,5"), drawn("OO", "B2/S34H"), drawn("OO", "B3/S1V")])
    {
        let does_the_same = |rule: &Rule| {
            let other = Pattern { rule: rule.clone(), ..pattern.clone() };
            (1..=8)
                .chain([60])
                .all(|generations| later(&other, generations).cells == later(&pattern, generations).cells)
        };
        let [fewest, most] = measures(&pattern).rules.unwrap();
        assert!(does_the_same(&fewest) && does_the_same(&most) && fewest != most, "{fewest} to {most}");
        for transition in fewest.transitions().into_iter().filter(|&transition| fewest.has_transition(transition, true))
        {
            assert!(
                !does_the_same(&fewest.toggled(transition, true).unwrap()),
                "{fewest} without S{}",
                transition.name()
            );
        }
    }
}

#[test]
fn a_ship_keeps_its_lane_and_timing_and_they_follow_a_shift_or_a_delay() {
    let lane = |pattern: &Pattern| Lane::near(pattern, pattern.cells.iter().next().unwrap().0, 0).unwrap();
    for (name, symmetry) in ["Glider", "Lightweight spaceship", "Weekender"]
        .into_iter()
        .flat_map(|name| Symmetry::ALL.map(|turn| (name, turn)))
    {
        let ship = Pattern { cells: built_in(name).cells.transformed(symmetry), ..Pattern::default() };
        let first = lane(&ship);
        assert_eq!(first.ship.to_lowercase(), name.to_lowercase());
        for generations in 1..9 {
            let again = lane(&later(&ship, generations));
            assert_eq!((again.number, again.timing), (first.number, first.timing), "{name} {symmetry:?}");
        }
        assert_eq!(lane(&Pattern { generation: 5, ..ship.clone() }).timing, first.timing + 5.0);
        let [dx, dy] = first.displacement.map(i64::signum);
        let to_the_right = lane(&Pattern { cells: ship.cells.translated(-dy, dx).unwrap(), ..ship });
        assert_eq!(to_the_right.number - first.number, (dx.abs() + dy.abs()).into());
    }
    assert_eq!(Lane::near(&built_in("Block"), Point::default(), 9), None);
}
