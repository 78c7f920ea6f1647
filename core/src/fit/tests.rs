use super::*;
use crate::identify::{Kind, identify};
use crate::life::{Edit, Point};
use crate::session::advanced;
use crate::universe::scratch;
use crate::{census, library};

fn built_in(name: &str) -> Pattern {
    library::find(name).unwrap().pattern()
}

fn later(pattern: &Pattern, generations: u64) -> Pattern {
    scratch::advanced(pattern, generations).unwrap()
}

/// The universe after each fit of a stamp that is held over a cell has landed.
fn fitted(pattern: &Pattern, stamp: &str, cell: Point, goal: Goal) -> Vec<Pattern> {
    let (cells, rule) = (built_in(stamp).cells, &pattern.rule);
    let held = Placement::centred_on(cells.bounds().unwrap(), Symmetry::Identity, cell).unwrap();
    let landed = |fit: Fit| {
        let stamp = advanced(&cells, rule, rule, 0, fit.generations).unwrap();
        Pattern {
            cells: pattern
                .cells
                .edited(&Edit::Erase(fit.erases.concat().into_iter().map(|cell| (cell, 1)).collect()))
                .edited(&Edit::Over(fit.placement.cells(&stamp, rule).unwrap())),
            ..pattern.clone()
        }
    };
    find(pattern, &cells, &held, &goal, &Progress::default()).unwrap().into_iter().map(landed).collect()
}

/// The middle of the glider that is furthest from the origin, some generations on.
fn head_of_stream(pattern: &Pattern, generations: u64) -> Point {
    let census =
        census::Census::take(&later(pattern, generations), &census::Places::Spaceships, MEMORY, &Progress::default());
    let census = census.unwrap();
    let places = census.objects().iter().flat_map(census::ObjectCount::places);
    places.max_by_key(|place| place.x.abs() + place.y.abs()).unwrap().moved([1, 1])
}

fn kind_and_period(pattern: &Pattern) -> (Kind, Option<u64>) {
    let identity = identify(pattern, &Progress::default()).unwrap();
    (identity.kind, identity.period)
}

#[test]
fn every_fit_of_an_eater_stops_a_stream_that_is_yet_to_come_or_is_passing() {
    let gun = built_in("Gosper gun");
    let on_lane = head_of_stream(&gun, 150);
    for (eater, generation) in [
        ("Eater 1", 0),
        ("Eater 1", 307),
        ("Eater 1", 322),
        ("Eater 2", 0),
        ("Eater 5", 60),
        ("Eater 1", 3),
        ("Eater 1", 14),
    ] {
        let fits = fitted(&later(&gun, generation), eater, on_lane.moved([2, -1]), Goal::Eats);
        assert!(!fits.is_empty(), "{eater} at {generation}");
        for fit in fits {
            // The gliders that had already passed fly off.
            let settled = later(&fit, 600);
            let near = Pattern { cells: settled.cells.clipped(Rect::centred(200, 200)), ..settled };
            assert_eq!(kind_and_period(&near), (Kind::Oscillator, Some(30)), "{eater} at {generation}");
        }
    }
}

#[test]
fn every_eater_and_reflector_of_the_library_can_be_fitted_to_a_glider() {
    let glider = built_in("Glider");
    for entry in library::entries().iter().filter(|entry| entry.category == "Eaters" || entry.is_reflector()) {
        let (goal, left) = if entry.is_reflector() { (Goal::Turns, 5_u8) } else { (Goal::Eats, 0) };
        let fits = fitted(&glider, entry.name, head_of_stream(&glider, 240), goal);
        assert!(!fits.is_empty(), "{}", entry.name);
        for fit in fits {
            // That is a multiple of every part's period.
            let part = fit.cells.edited(&Edit::Erase(glider.cells.clone()));
            assert_eq!(later(&fit, 960).cells.edited(&Edit::Xor(part)).population(), left.into(), "{}", entry.name);
        }
    }
}

#[test]
fn a_stream_is_sent_round_two_reflectors_into_an_eater() {
    for (gun, reflector, period) in [("Gosper gun", "Buckaroo", 30), ("Simkin gun", "Snark", 120)] {
        let mut machine = built_in(gun);
        for (part, goal, arrival) in
            [(reflector, Goal::Turns, 300), (reflector, Goal::Turns, 500), ("Eater 1", Goal::Eats, 650)]
        {
            assert_eq!(kind_and_period(&machine), (Kind::Gun, Some(period)), "{gun}");
            machine = fitted(&machine, part, head_of_stream(&machine, arrival), goal).swap_remove(0);
        }
        assert_eq!(kind_and_period(&machine), (Kind::Oscillator, Some(period)), "{gun}");
    }
}

#[test]
fn a_reflector_is_fitted_into_a_running_stream_by_erasing_what_is_in_its_way() {
    let gun = built_in("Gosper gun");
    let stopped = fitted(&later(&gun, 401), "Buckaroo", head_of_stream(&gun, 200), Goal::Turns);
    assert!(!stopped.is_empty());
    for fit in stopped {
        assert_eq!(kind_and_period(&fit), (Kind::Gun, Some(30)));
        let Point { x, y } =
            head_of_stream(&Pattern { cells: later(&fit, 900).cells.clipped(Rect::centred(300, 300)), ..fit }, 0);
        assert!(x.signum() != y.signum(), "the stream still leads to {x}, {y}");
    }
}

#[test]
fn a_snark_turns_one_glider_but_is_too_slow_for_a_stream_of_period_30() {
    for (source, is_turned) in [("Glider", true), ("Gosper gun", false)] {
        let source = built_in(source);
        assert_eq!(!fitted(&source, "Snark", head_of_stream(&source, 300), Goal::Turns).is_empty(), is_turned);
    }
}

#[test]
fn collisions_leave_nothing_or_what_is_asked_for() {
    for rule in ["Life", "LifeHistory", "Life:T300,300"] {
        let block = Pattern { rule: rule.parse().unwrap(), ..built_in("Block") };
        let fits = fitted(&block, "Glider", Point::new(-12, -12), Goal::Vanishes);
        assert!(!fits.is_empty() && fits.iter().all(|fit| later(fit, 400).plain_cells().is_empty()), "{rule}");
    }
    for wanted in ["Beehive", "xs4_33", "blinker"] {
        let fits = fitted(&built_in("Glider"), "Glider", Point::new(30, 0), Goal::Leaves(wanted.into()));
        let left = census::census(&later(&fits[0], 400)).unwrap();
        let [only] = left.objects() else { panic!("{}", left.list(9)) };
        assert!(only.count() == 1 && (only.apgcode() == wanted || only.label() == wanted.to_lowercase()), "{wanted}");
    }
}

#[test]
fn what_cannot_be_fitted_is_refused_with_the_cause() {
    let glider = built_in("Glider");
    let refusal = |pattern: &Pattern, stamp: &Cells, cell: Point| {
        let held = Placement::centred_on(stamp.bounds().unwrap(), Symmetry::Identity, cell).unwrap();
        find(pattern, stamp, &held, &Goal::Eats, &Progress::default()).unwrap_err().to_string()
    };
    assert!(refusal(&glider, &glider.cells, Point::default()).contains("still life or an oscillator"));
    assert!(refusal(&built_in("Bosco's bug"), &glider.cells, Point::default()).contains("nearest neighbours"));
    assert!(refusal(&glider, &Cells::filled(Rect::centred(300, 2), 1), Point::default()).contains("256 cells"));
    let far = Point::new(Rect::EVERYWHERE.right - 9, 0);
    assert_eq!(refusal(&glider, &built_in("Block").cells, far), EngineError::CoordinateLimit.to_string());
}
