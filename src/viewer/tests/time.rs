//! Running, stepping and rewinding.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use lifescope_core::engine::EngineKind;

use super::*;
use crate::viewer::speed::Speed;

#[test]
fn with_no_source_a_soup_is_running() {
    let mut viewer = Viewer::settled(Setup { source: Source::DefaultSoup, paused: false, ..setup() });
    viewer.wait_until(|viewer| viewer.status().generation > 2 && viewer.active().picture().is_some());
    assert!(viewer.title().starts_with("Soup ") && viewer.title().ends_with(" · running — lifescope"));
    let bounds = viewer.status().bounds.unwrap();
    assert!(bounds.encloses(&viewer.camera().visible()) && viewer.active().minimap(viewer.settings()).is_some());
    assert_ne!(viewer.style().mode, viewer.settings().colour_mode);

    for scene in Vec::from_iter(viewer.scenes()).into_iter().filter(|&scene| scene != crate::viewer::Scene::Billion) {
        let before = viewer.active().timeline();
        viewer.send(TabAction::OpenScene(scene));
        viewer.wait_until(|viewer| viewer.active().timeline() != before && viewer.status().generation > 30);
        assert!(viewer.status().bounds.is_some() && !viewer.said().contains("Cannot"), "{scene:?}: {}", viewer.said());
    }
    viewer.act([TabAction::Open(Item::Text(GLIDER.into()))]);
    assert_eq!(viewer.style().mode, viewer.settings().colour_mode);
}

#[test]
fn the_title_and_the_picture_are_exact_after_a_pause() {
    let mut viewer = showing(GLIDER);
    viewer.send(TabAction::ToggleRun);
    viewer.wait_until(|viewer| viewer.status().generation > 5);
    viewer.act([TabAction::ToggleRun]);
    let generation = viewer.active().picture().unwrap().generation();
    assert_eq!(viewer.title(), format!("Glider · generation {generation} · population 5 · paused — lifescope"));
    assert_eq!(viewer.active().population_graph().last(), Some(&[generation as f64, 5.0]));
}

#[test]
fn paused_and_untouched_it_asks_for_nothing() {
    let woken = Arc::new(AtomicBool::new(false));
    let (flag, clock) = (woken.clone(), Clock::default());
    let mut viewer =
        Viewer::settled(Setup { wake: Arc::new(move || flag.store(true, SeqCst)), clock: clock.clone(), ..setup() });
    viewer.draw(&[(0, 0), (2, 0)]);
    viewer.act([TabAction::Step]);
    clock.skip(Duration::from_secs(3600));
    assert_eq!(viewer.simulation().next_waking(), None);
    assert!(viewer.simulation().take_events().is_empty());
    assert!(woken.load(SeqCst));
    assert_eq!(viewer.update(Instant::now()), None);
}

#[test]
fn steps_that_come_faster_than_they_are_done_all_count() {
    let mut viewer = showing(R_PENTOMINO);
    let start = viewer.cells();
    (0..40).for_each(|turn| viewer.send(if turn % 4 == 3 { TabAction::StepBack } else { TabAction::Step }));
    viewer.settle();
    assert_eq!(viewer.cells(), evolved(&start, &Rule::default(), 0..20));
}

#[test]
fn an_edit_made_while_running_is_replayed_at_its_generation() {
    let mut viewer = showing(R_PENTOMINO);
    viewer.send(TabAction::ToggleRun);
    viewer.wait_until(|viewer| viewer.status().generation > 3);
    viewer.draw(&[(-5, 1), (0, 1), (5, 1)]);
    let drawn = viewer.status().generation;
    viewer.wait_until(|viewer| viewer.status().generation > drawn + 3);
    viewer.act([TabAction::ToggleRun]);
    let (end, cells) = (viewer.status().generation, viewer.cells());
    viewer.act([TabAction::GoToGeneration(0)]);
    assert_eq!((viewer.status().timeline, viewer.cells().len()), ([0, end], 5));
    viewer.act([TabAction::GoToGeneration(end)]);
    assert_eq!(viewer.cells(), cells);
    viewer.act([TabAction::Reset, TabAction::GoToGeneration(end)]);
    assert_ne!(viewer.cells(), cells);
}

#[test]
fn a_jump_shows_progress_and_can_be_cancelled() {
    // On this torus a glider takes too long to come round, and HashLife cannot take it.
    let mut viewer = showing("x = 3, y = 3, rule = B3/S23:T1000003,1000033\nbo$2bo$3o!");
    viewer.send(TabAction::GoToGeneration(1 << 50));
    viewer.wait_until(|viewer| viewer.tasks().any(|task| task.progress.fraction() > 0.0));
    assert_eq!(viewer.tasks().next().unwrap().label, "Going to generation 1,125,899,906,842,624");
    let jump = viewer.tasks().next().unwrap().id;
    viewer.act([Action::CancelTask(jump)]);
    assert!((1..1 << 50).contains(&viewer.status().generation) && viewer.title().contains("paused"));
}

#[test]
fn a_jump_of_any_length_arrives_once_the_universe_has_settled() {
    let mut viewer = showing("x = 3, y = 1, rule = B3/S23:T20,20\n3o!");
    viewer.act([TabAction::GoToGeneration((1 << 50) + 1)]);
    assert_eq!(viewer.cells(), grid_of(&[(0, -1), (0, 0), (0, 1)]));
}

#[test]
fn hashlife_runs_at_powers_of_two_and_steps_back_by_one() {
    let mut viewer = showing(GLIDER);
    viewer.act([
        TabAction::PinEngine(EngineKind::HashLife),
        TabAction::SetSpeed(Speed::nearest(6e13)),
        TabAction::ToggleRun,
    ]);
    viewer.wait_until(|viewer| viewer.status().generation > 1 << 42 && viewer.status().skipping.is_some());
    viewer.act([TabAction::GoToGeneration((4 << 40) + 1), TabAction::StepBack]);
    let corner = 1 << 40;
    assert_eq!(viewer.status().bounds, Some(Rect { left: corner, top: corner, right: corner + 2, bottom: corner + 2 }));
    assert_eq!(viewer.status().engine, Some(EngineKind::HashLife));
}

#[test]
fn a_full_history_says_how_far_back_it_reaches_and_is_right_from_there() {
    let mut viewer = Viewer::for_tests();
    viewer.simulation().command(Command::Share(Share { history: 100_000, reserved: 0 }));
    let mut states = Vec::new();
    for turn in 0..40 {
        viewer.draw(&[(turn % 7 - 3, -2), (turn % 5, 3)]);
        states.push(viewer.cells());
        viewer.checkpoint();
        viewer.act([TabAction::Step]);
    }
    let first = viewer.status().timeline[0];
    assert!((1..40).contains(&first) && viewer.said().contains(&format!("reaches back to generation {first},")));
    assert!(viewer.minds_closing());
    for generation in (0..40).rev() {
        viewer.act([TabAction::StepBack]);
        assert_eq!(viewer.cells(), states[generation.max(first as usize)]);
    }
    while viewer.status().undo.is_some() {
        viewer.act([TabAction::Undo]);
        assert!(viewer.status().generation >= first);
    }
}

#[test]
fn the_user_is_told_when_a_bounded_universe_dies_out_or_settles() {
    let mut viewer = showing("x = 2, y = 1, rule = B3/S23:T20,20\n2o!");
    viewer.act([TabAction::Step]);
    assert!(viewer.said().contains("Everything has died out by generation 1."));
    viewer.act([TabAction::Open(Item::Text("x = 4, y = 1, rule = B3/S23:T20,20\n4o!".into())), TabAction::ToggleRun]);
    viewer.wait_until(|viewer| viewer.said().contains("has settled"));
    assert_eq!(viewer.status().population, 6_u32.into());
}

#[test]
fn reversing_the_rule_is_undone_like_any_change() {
    let mut viewer = showing(GLIDER);
    viewer.act([TabAction::ReverseRule]);
    assert_eq!(viewer.status().rule.to_string(), "B0123478/S01234678");
    viewer.act([TabAction::Undo]);
    assert_eq!((&viewer.status().rule, viewer.status().redo), (&Rule::default(), Some("rule change")));
}

#[test]
fn the_switch_pauses_once_when_the_universe_settles_or_dies() {
    let mut viewer = Viewer::for_tests();
    viewer.act([Action::Set(crate::viewer::Setting::PauseWhenSettled(true))]);
    viewer.act([TabAction::Open(Item::BuiltIn("Pulsar"))]);
    viewer.send(TabAction::ToggleRun);
    viewer.wait_until(|viewer| !viewer.active().is_running());
    viewer.settle();
    assert!(viewer.said().contains("at generation 0: it repeats every 3 generations"), "{}", viewer.said());
    let paused_at = viewer.status().generation;
    viewer.send(TabAction::ToggleRun);
    viewer.wait_until(|viewer| viewer.status().generation > paused_at + 20 && viewer.status().period.is_some());

    viewer.act([TabAction::ToggleRun, TabAction::Open(Item::Text("o$bo$2bo!".into()))]);
    viewer.send(TabAction::ToggleRun);
    viewer.wait_until(|viewer| !viewer.active().is_running());
    viewer.settle();
    assert!(viewer.said().contains("Everything has died out at generation 2."), "{}", viewer.said());
}

#[test]
fn at_full_speed_the_switch_still_stops_at_the_generation_where_it_settled() {
    let mut viewer = showing("x = 3, y = 3, rule = B3/S23:P60,60\nb2o$2o$bo!");
    let (rule, mut seen) = (viewer.status().rule.clone(), vec![viewer.cells()]);
    while seen.len() < 3 || seen[seen.len() - 1] != seen[seen.len() - 3] {
        seen.push(evolved(&seen[seen.len() - 1], &rule, 0..1));
    }
    viewer.act([Action::Set(crate::viewer::Setting::PauseWhenSettled(true))]);
    viewer.act([TabAction::SetSpeed(Speed::FLAT_OUT)]);
    // It stops again after a reset.
    for _ in 0..2 {
        viewer.send(TabAction::ToggleRun);
        viewer.wait_until(|viewer| !viewer.active().is_running());
        viewer.settle();
        assert_eq!(viewer.status().generation, seen.len() as u64 - 3);
        viewer.act([TabAction::Reset]);
    }
}
