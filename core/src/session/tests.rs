use super::requests::*;
use super::*;
use crate::engine::EngineKind;
use crate::life::{Cells, Edit, Pattern, Point, Soup, Symmetry};

fn session_on(rle: &str, options: Options) -> Session {
    Session::of(Start::Pattern(Pattern::from_bytes(rle).unwrap()), &options, 1 << 24).unwrap()
}

fn dot(x: i64, y: i64) -> Operation {
    Operation::Edit(Edit::Over([(Point::new(x, y), 1)].into_iter().collect()))
}

fn cells(session: &mut Session) -> Cells {
    session.request(ReadCells(Rect::EVERYWHERE)).unwrap()
}

#[test]
fn an_edit_after_a_long_jump_lands_at_its_end_and_is_replayed_there() {
    let mut session = session_on("b2o$2o$bo!", Options::default());
    assert_eq!(session.request(GoTo(1 << 40)), Ok(1 << 40));
    session.request(Apply::from(dot(500, 0))).unwrap();
    let summary = session.request(Summarise).unwrap();
    assert_eq!((summary.generation, summary.population), (1 << 40, 117_u32.into()));
    let edited = cells(&mut session);
    assert_eq!(session.request(Step(-(1 << 41))), Ok(0));
    session.request(GoTo(1 << 40)).unwrap();
    assert_eq!(cells(&mut session), edited);
}

#[test]
fn a_batch_is_one_step_of_undo_and_so_are_batches_of_one_group() {
    let mut session = session_on("2o$2o!", Options::default());
    let group = Some(UndoGroup::fresh());
    for (row, group) in [(10, None), (20, group), (30, group)] {
        session.request(Apply { operations: (0..3).map(|x| dot(x, row)).collect(), group }).unwrap();
    }
    for (population, can_undo) in [(13_u32, true), (7, true), (4, false)] {
        assert_eq!(cells(&mut session).population(), population.into());
        assert_eq!(session.request(Undo), Ok(can_undo));
    }
}

#[test]
fn a_batch_that_fails_changes_nothing() {
    let mut session = session_on("b2o$2o$bo!", Options::default());
    session.request(Step(30)).unwrap();
    let before = cells(&mut session);
    let too_large = Operation::Fill(Soup::new(1 << 20, 1 << 20, 0.5, 1));
    assert!(session.request(Apply { operations: vec![dot(90, 90), too_large], group: None }).is_err());
    assert_eq!((cells(&mut session), session.generation()), (before, 30));
    assert_eq!(session.history().label(Direction::Undo, 30), Some("run"));
}

#[test]
fn the_selection_stays_on_the_grid_and_follows_the_undo_of_a_move() {
    let mut session = session_on("x = 2, y = 2, rule = B3/S23:T20,20\n2o$2o!", Options::default());
    session.request(Select(Some(Rect::EVERYWHERE))).unwrap();
    assert_eq!(session.selection(), Some(Rect::centred(20, 20)));
    let placement = Placement::new(Rect::centred(2, 2), Symmetry::Identity, [5, 0]).unwrap();
    session.request(Apply::from(Operation::Move(placement, 0))).unwrap();
    session.request(Undo).unwrap();
    assert_eq!(session.selection(), Some(placement.from));
}

#[test]
fn a_jump_that_fails_stops_at_an_exact_generation_and_the_next_request_is_served_there() {
    let options = Options::default().with_engine(EngineKind::Cpu).with_memory(200_000);
    let mut session = session_on("x = 2, y = 2, rule = B2/S\n2o$2o!", options);
    assert_eq!(session.request(GoTo(1 << 20)), Err(EngineError::MemoryBudget { budget: 200_000 }.into()));
    assert!(session.generation() > 100);
    assert_eq!(session.request(Read::new(Rect::EVERYWHERE)).unwrap().pattern.generation, session.generation());
}

#[test]
fn a_settled_universe_is_rewound_to_the_very_generation_where_it_settled() {
    use crate::life::reference;
    for seed in 0..6 {
        let rule: crate::Rule = "B3/S23:P24,20".parse().unwrap();
        let soup = Soup::new(12, 12, 0.1 + 0.06 * seed as f64, seed);
        let mut seen = vec![soup.cells().unwrap().iter().collect::<reference::CellMap>()];
        let first = loop {
            let next = reference::step(&seen[seen.len() - 1], &rule, 0);
            match seen.iter().position(|earlier| *earlier == next) {
                Some(first) => break first,
                None => seen.push(next),
            }
        };
        let period = Some((seen.len() - first) as u64).filter(|_| !seen[first].is_empty());
        let mut session = Session::of(Start::Soup { soup, rule }, &Options::default(), 1 << 24).unwrap();
        session.request(GoTo(1 << 30)).unwrap();
        assert_eq!(session.request(RewindToSettling::new(1 << 30, period)), Ok(first as u64), "seed {seed}");
        assert_eq!(cells(&mut session), seen[first].clone().into_iter().collect());
    }
}

#[test]
fn all_that_a_script_hands_over_is_one_step_of_undo_and_rewinds_truly() {
    let mut session = session_on("bo$2bo$3o!", Options::default());
    session.request(Step(8)).unwrap();
    let (given, group, timeline) = (session.request(Snapshot).unwrap(), UndoGroup::fresh(), TimelineId::fresh());
    let adopt = |origin: Option<&Pattern>, generations: u64| {
        let present = crate::universe::scratch::advanced(origin.unwrap_or(&given), generations).unwrap();
        Adopt { group, present, origin: origin.cloned(), document: None, timeline, is_edited: true }
    };
    let blinker = Pattern { generation: 8, ..Pattern::from_bytes("3o!").unwrap() };
    let later = Pattern { generation: 50, ..blinker.clone() };
    // It only runs, then it has edited what it was given, and last it has edited a later generation.
    for (origin, first_generation) in [(None, 0), (Some(&blinker), 0), (Some(&later), 50)] {
        let request = adopt(origin, 5);
        let present = request.present.clone();
        session.request(request).unwrap();
        assert_eq!((session.generation(), cells(&mut session)), (present.generation, present.cells));
        assert_eq!((session.history().undo_depth(), session.history().first_generation()), (2, first_generation));
        assert_eq!(session.history().timeline().is_unsaved(), origin.is_some());
        let (copy, options) = session.request(CopyTimeline).unwrap();
        let mut replay = Session::new(copy, present.generation - 5, &options, 0).unwrap();
        assert_eq!(cells(&mut replay), origin.unwrap_or(&given).cells);
    }
    session.request(Undo).unwrap();
    assert_eq!((session.generation(), cells(&mut session)), (8, given.cells));
}

fn scrambled(rule: &str, generation: u64) -> (Cells, Session) {
    let start = Pattern {
        cells: Soup::new(20, 20, 0.4, 1).cells().unwrap(),
        rule: rule.parse().unwrap(),
        ..Pattern::default()
    };
    let mut universe = crate::universe::scratch::universe(&start).unwrap();
    universe.advance(generation).unwrap();
    (start.cells, Session::of(Start::Pattern(universe.snapshot().unwrap()), &Options::default(), 1 << 24).unwrap())
}

#[test]
fn a_reversible_rule_goes_back_past_the_start_of_history_and_no_other_does() {
    for rule in ["Critters", "BBM:T38,30", "PCA_4:T31+2,29", "BBM|Rotations", "PCA_1|PCA_4:T40,40"] {
        let (picture, mut session) = scrambled(rule, 101);
        let noise = cells(&mut session);
        session.request(Step(-1)).unwrap();
        session.request(GoTo(0)).unwrap();
        assert_eq!((session.generation(), cells(&mut session)), (0, picture), "{rule}");
        session.request(GoTo(101)).unwrap();
        assert_eq!(cells(&mut session), noise, "{rule}");
    }
    for rule in ["Life", "Sand", "BBM:P38,30"] {
        assert_eq!(scrambled(rule, 101).1.request(GoTo(0)), Ok(101), "{rule}");
    }
}

#[test]
fn an_edit_is_carried_backwards_with_the_cells_and_undo_brings_the_old_past_back() {
    let (picture, mut session) = scrambled("Critters:T64,64", 0);
    session.request(GoTo(50)).unwrap();
    session.request(Apply::from(dot(30, 30))).unwrap();
    let edited = cells(&mut session);
    while session.generation() > 0 {
        session.request(PlayBackwards(Play { generations: 7, slice: Duration::MAX })).unwrap();
    }
    assert_eq!(cells(&mut session).population(), picture.population() + 1_u8);
    assert_eq!(session.history().unsaved(0).count(), 1);
    session.request(GoTo(50)).unwrap();
    assert_eq!(cells(&mut session), edited);
    while session.history().label(Direction::Undo, session.generation()) != Some("edit") {
        assert_eq!(session.request(Undo), Ok(true));
    }
    session.request(GoTo(0)).unwrap();
    assert_eq!(cells(&mut session), picture);
}

#[test]
fn a_stamp_goes_on_as_it_would_have_wherever_and_whenever_it_lands_or_else_says_why_not() {
    let shape = |cells: Cells| cells.bounds().map(|bounds| cells.translated(-bounds.left, -bounds.top).unwrap());
    let mut rng = fastrand::Rng::with_seed(1);
    for text in ["BBM", "Critters", "B4/S345L"].repeat(24) {
        let (taken_at, lands_at, symmetry) = (rng.u64(..2), rng.u64(..2), Symmetry::ALL[rng.usize(..8)]);
        let (_, mut source) = scrambled(text, taken_at);
        let (rule, stamp) = (source.universe().rule().clone(), cells(&mut source));
        let placement = Placement::new(stamp.bounds().unwrap(), symmetry, [rng.i64(-9..9), rng.i64(-9..9)]).unwrap();
        let mut target =
            session_on(&format!("#CXRLE Gen={lands_at}\nx = 0, y = 0, rule = {text}\n!"), Options::default());
        let (mode, generation) = (StampMode::Or, taken_at);
        target
            .request(Apply::from(Operation::Stamp(Stamping {
                cells: stamp,
                rule,
                generation,
                placement,
                mode,
                generations: 0,
                erases: Cells::default(),
            })))
            .unwrap();
        let has_warned = !target.take_notices().is_empty();
        for session in [&mut source, &mut target] {
            session.request(Step(6)).unwrap();
        }
        let is_alike = shape(cells(&mut source).transformed(symmetry)) == shape(cells(&mut target));
        assert_eq!(is_alike, !has_warned, "{text}, {symmetry:?}, from {taken_at} to {lands_at}");
    }
}
