//! Rule files, and the states of rules that have many.

use super::*;

/// Every cell in `state` moves one step east.
fn drift(state: u8) -> String {
    format!(
        "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0{state}0{state}\n{state}000\n"
    )
}

fn row(states: &[u8]) -> CellMap {
    (0..).zip(states).filter(|&(_, &state)| state != 0).map(|(x, &state)| (Point::new(x, 0), state)).collect()
}

#[test]
fn a_dropped_rule_is_installed_and_read_again_when_its_file_changes() {
    let folder = tempfile::tempdir().unwrap();
    let (mut viewer, path) = (stored_in(folder.path()), written(folder.path(), "work/Drift.rule", &drift(1)));
    viewer.act([TabAction::Open(Item::Text("#CXRLE Pos=0,0\nx = 1, y = 1, rule = Life:T40,40\no!".into()))]);
    viewer.act([TabAction::OpenPaths(vec![path.clone()]), TabAction::Step]);
    assert_eq!((viewer.status().rule.to_string(), viewer.cells()), ("Drift:T40,40".into(), row(&[0, 1])));
    let installed = || fs::read_to_string(folder.path().join("rules/Drift.rule")).unwrap();
    assert_eq!(installed(), drift(1));

    fs::write(&path, drift(1) + "01\n").unwrap();
    viewer.wait_until(|viewer| viewer.said().contains("line 8"));
    fs::write(&path, drift(2)).unwrap();
    viewer.wait_until(|viewer| viewer.status().rule.file().is_some_and(|file| file.text == drift(2)));
    viewer.act([TabAction::Step]);
    assert_eq!((viewer.cells(), installed()), (row(&[0, 1]), drift(2)));
    assert!(!viewer.said().contains("line 8"), "{}", viewer.said());
}

#[test]
fn a_hidden_tab_follows_edits_to_either_copy_of_a_rule_and_none_is_destroyed() {
    let folder = tempfile::tempdir().unwrap();
    let (mut viewer, original) = (stored_in(folder.path()), written(folder.path(), "work/Drift.rule", &drift(1)));
    viewer.act([TabAction::Drop(vec![original.clone()])]);
    viewer.act([Action::NewTab]);
    viewer.act([TabAction::SetRule(Rule::default())]);
    let copy = folder.path().join("rules/Drift.rule");
    let edits = [(&copy, drift(2)), (&original, drift(1) + "1020\n")];
    for (path, text) in &edits {
        fs::write(path, text).unwrap();
        viewer.wait_until(|viewer| viewer.tabs()[0].status().rule.file().is_some_and(|file| file.text == *text));
    }
    let kept = [copy.with_added_extension("old-1"), copy.clone()].map(|path| fs::read_to_string(path).unwrap());
    assert_eq!((kept, &viewer.status().rule), (edits.map(|(_, text)| text), &Rule::default()));
}

#[test]
fn a_pasted_rule_keeps_the_one_that_it_replaces() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = stored_in(folder.path());
    viewer.act([1, 2].map(|state| TabAction::Stamp(Item::Text(drift(state)))));
    let read = |name| fs::read_to_string(folder.path().join("rules").join(name)).unwrap();
    assert_eq!([read("Drift.rule.old-1"), read("Drift.rule")], [drift(1), drift(2)]);
    assert_eq!((viewer.status().rule.to_string(), viewer.editor().has_stamp()), ("Drift".into(), false));
}

#[test]
fn saved_patterns_and_autosaves_keep_their_rule_when_its_file_changes() {
    let folder = tempfile::tempdir().unwrap();
    let rule = written(folder.path(), "rules/Drift.rule", &drift(2));
    let mut viewer = stored_in(folder.path());
    viewer.act([TabAction::Open(Item::Text("x = 1, y = 1, rule = Drift\nB!".into()))]);
    let saved = ["a.rle", "a.mc"].map(|name| folder.path().join(name));
    viewer.act(saved.clone().map(TabAction::Save));
    viewer.draw(&[(3, 0)]);
    drop(viewer);
    fs::write(rule, drift(1)).unwrap();

    let mut viewer = stored_in(folder.path());
    viewer.act([Action::Answer(Answer::Recover)]);
    viewer.act([TabAction::Step]);
    assert_eq!(viewer.cells(), row(&[0, 2, 0, 1]));
    for path in saved {
        viewer.act([TabAction::OpenPaths(vec![path]), TabAction::Step]);
        assert_eq!(viewer.cells(), row(&[0, 2]));
    }
}

#[test]
fn a_version_2_autosave_opens() {
    let folder = tempfile::tempdir().unwrap();
    written(folder.path(), "autosave/work-1/work.json", include_str!("../../../tests/fixtures/autosave-v2/work.json"));
    let cells = include_bytes!("../../../tests/fixtures/autosave-v2/cells.blocks");
    fs::write(folder.path().join("autosave/work-1/cells.blocks"), cells).unwrap();
    let mut viewer = stored_in(folder.path());
    viewer.act([Action::Answer(Answer::Recover)]);
    assert_eq!(
        (viewer.status().rule.to_string(), viewer.cells()),
        ("Drift:T40,40".into(), row(&[0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]))
    );
}

#[test]
fn leaving_history_keeps_only_the_live_cells_and_can_be_undone() {
    let mut viewer = showing("x = 6, y = 1, rule = LifeHistory\nABCDEF!");
    viewer.act([TabAction::SetRule(Rule::default())]);
    assert_eq!(viewer.cells(), row(&[1, 0, 1, 0, 1]));
    viewer.act([TabAction::Undo, TabAction::SetRule("LifeSuper".parse().unwrap())]);
    assert_eq!(viewer.cells(), row(&[1, 2, 3, 4, 5, 6]));
}

#[test]
fn clearing_history_empties_the_trails_in_the_selection_or_everywhere() {
    let mut viewer = showing("x = 5, y = 1, rule = LifeHistory\nBABDF!");
    viewer.select((0, -1), (1, 1));
    viewer.act([TabAction::ClearHistory]);
    assert_eq!(viewer.cells(), row(&[0, 1, 2, 4, 6]));
    viewer.act([TabAction::Deselect, TabAction::ClearHistory]);
    assert_eq!(viewer.cells(), row(&[0, 1, 0, 4, 6]));
}

#[test]
fn the_dead_cells_of_a_history_stamp_neither_show_nor_land_in_plain_life() {
    let mut viewer = showing("x = 1, y = 1\no!");
    let stamp = Item::Text("x = 4, y = 1, rule = LifeHistory\nABCD!".into());
    viewer.act([TabAction::Stamp(stamp), TabAction::PointerMoved(viewer.pixel((2, 0)))]);
    assert_eq!(viewer.active().ghost().unwrap().squares.len(), 2);
    viewer.click((2, 0));
    assert_eq!(viewer.cells(), row(&[1, 0, 1]));
}

#[test]
fn the_state_under_the_pointer_is_told_and_can_be_picked_to_draw_with() {
    let mut viewer = showing("x = 3, y = 1, rule = WireWorld\nABC!");
    viewer.act([TabAction::SetTool(Tool::Pick), TabAction::PointerMoved(viewer.pixel((2, 0)))]);
    viewer.wait_until(|viewer| viewer.active().pointer_state() == Some(3));
    viewer.click((2, 0));
    viewer.click((0, 0));
    assert_eq!(viewer.cells(), row(&[3, 2, 3]));
}

#[test]
fn the_rules_that_a_slider_passes_through_undo_as_one_and_can_be_rewound() {
    let mut viewer = Viewer::for_tests();
    viewer.act([TabAction::Open(Item::BuiltIn("Bosco's bug")), TabAction::GoToGeneration(7)]);
    let (before, bosco, gesture) =
        (viewer.cells(), viewer.status().rule.clone(), lifescope_core::session::UndoGroup::fresh());
    let at = |range| bosco.with_wide(bosco.wide().unwrap().reshaped('C', range).unwrap());
    viewer.act([4, 7, 6].map(|range| TabAction::TuneRule(at(range), gesture)));
    viewer.act([TabAction::GoToGeneration(12), TabAction::StepBack]);
    assert_eq!(viewer.cells(), evolved(&before, &at(6), 7..11));
    // The step, the jump and the drag.
    viewer.act([TabAction::Undo, TabAction::Undo, TabAction::Undo]);
    assert_eq!((viewer.cells(), &viewer.status().rule), (before, &bosco));
}
