//! Tools, the selection and the stamp.

use lifescope_core::life::Symmetry;

use super::*;
use crate::viewer::SoupRecipe;

fn clipboard(viewer: &mut Viewer) -> String {
    match viewer.take_requests().as_slice() {
        [Request::SetClipboard(text)] => text.clone(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_stroke_lands_exactly_far_from_the_origin_at_scale_two_and_undoes_as_one() {
    let (mut viewer, far) = (Viewer::for_tests(), 1 << 40);
    viewer.act([Resized([1600, 1200], 2.0)]);
    viewer.act([TabAction::GoTo(Point::new(far, -far))]);
    viewer.draw(&[(far, -far), (far + 2, -far), (far + 2, 1 - far)]);
    assert_eq!(viewer.cells(), grid_of(&[(far, -far), (far + 1, -far), (far + 2, -far), (far + 2, 1 - far)]));
    viewer.act([TabAction::Undo]);
    assert_eq!((viewer.cells().len(), viewer.minds_closing()), (0, false));
}

#[test]
fn a_cut_pastes_back_turned_where_its_ghost_was() {
    let mut viewer = showing(GLIDER);
    viewer.act([TabAction::SelectAll, TabAction::Cut]);
    let text = clipboard(&mut viewer);
    assert!(text.ends_with("bo$2bo$3o!\n") && viewer.cells().is_empty(), "{text}");
    let pointer = viewer.pixel((5, 5));
    viewer.act([
        TabAction::Stamp(Item::Text(text)),
        TabAction::Turn(Symmetry::Clockwise),
        TabAction::PointerMoved(pointer),
    ]);
    let squares = viewer.active().ghost().unwrap().squares;
    let ghost: CellMap = squares.iter().map(|&pixel| (viewer.camera().cell_at(pixel), 1)).collect();
    viewer.click((5, 5));
    assert_eq!(ghost, grid_of(&[(4, 4), (4, 5), (6, 5), (4, 6), (5, 6)]));
    assert_eq!((viewer.cells(), viewer.editor().has_stamp()), (ghost, false));
}

#[test]
fn dragging_the_selection_moves_its_cells_but_not_off_the_grid() {
    let mut viewer = showing("#CXRLE Pos=0,0\nx = 3, y = 1, rule = B3/S23:T20,20\n3o!");
    viewer.select((0, 0), (1, 1));
    viewer.drag(Tool::Select, &[(1, 1), (4, 5)]);
    viewer.act([TabAction::MoveSelection([6, 0])]);
    assert!(viewer.said().contains("would leave the grid"));
    viewer.act([TabAction::LandStamp]);
    assert_eq!(viewer.cells(), grid_of(&[(2, 0), (3, 4), (4, 4)]));
    assert_eq!(viewer.editor().selection(), Some(Rect { left: 3, top: 4, right: 4, bottom: 5 }));
}

#[test]
fn a_selection_is_identified_apart_from_what_surrounds_it() {
    let mut viewer = showing("x = 9, y = 3\nbo5b2o$2bo4b2o$3o!");
    viewer.select((-1, -1), (3, 3));
    viewer.act([TabAction::Identify]);
    assert_eq!(viewer.active().identified().unwrap().identity.apgcode.as_deref(), Some("xq4_153"));
}

#[test]
fn a_large_universe_is_read_in_bands_and_its_ghost_is_coarse() {
    let mut viewer = Viewer::for_tests();
    let rule = "B3/S23:T9000,9000".parse().unwrap();
    viewer.act([TabAction::NewSoup(SoupRecipe {
        texture: Default::default(),
        symmetry: Default::default(),
        size: [9000; 2],
        density: 0.002,
        seed: Some(3),
        rule,
    })]);
    assert!(viewer.status().bytes > 16 << 20);
    viewer.act([TabAction::Copy]);
    let text = clipboard(&mut viewer);
    let copied = Item::Text(text.clone()).read(&Default::default(), &Default::default());
    assert_eq!(copied.unwrap().pattern.cells, lifescope_core::life::Soup::new(9000, 9000, 0.002, 3).cells().unwrap());
    viewer.act([TabAction::Stamp(Item::Text(text))]);
    assert!((2000..20_000).contains(&viewer.active().ghost().unwrap().squares.len()));
}

#[test]
fn a_selection_floats_over_other_cells_and_its_box_follows_undo_and_redo() {
    let mut viewer = showing("2o2b2o$2o2b2o!");
    let (before, block) = (viewer.cells(), |left| Rect { left, top: 0, right: left + 1, bottom: 1 });
    viewer.select((0, 0), (1, 1));
    viewer.act(vec![TabAction::MoveSelection([1, 0]); 8]);
    assert_eq!((viewer.cells(), viewer.active().ghost().unwrap().squares.len()), (before.clone(), 4));
    viewer.act([TabAction::Deselect]);
    let after = grid_of(&[4, 5, 8, 9].map(|x| [(x, 0), (x, 1)]).concat());
    assert_eq!(viewer.cells(), after);
    viewer.act([TabAction::Undo]);
    assert_eq!((viewer.cells(), viewer.editor().selection()), (before, Some(block(0))));
    viewer.act([TabAction::Redo]);
    assert_eq!((viewer.cells(), viewer.editor().selection()), (after, Some(block(8))));
}

#[test]
fn a_cut_keeps_its_cells_unless_they_reach_the_clipboard() {
    let mut viewer = showing(GLIDER);
    viewer.act([TabAction::SelectAll]);
    viewer.send(TabAction::Cut);
    while viewer.take_requests().is_empty() {
        viewer.update(Instant::now());
    }
    viewer.act([Action::ClipboardWritten(false)]);
    assert_eq!(viewer.cells().len(), 5);

    // Far too much text for the clipboard.
    let nodes: String = (4..40).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let mut viewer = showing(&format!("[M2]\n.**$.**$\n{nodes}"));
    let population = viewer.status().population.clone();
    viewer.act([TabAction::SelectAll, TabAction::Cut]);
    assert!(viewer.said().contains("Cannot copy") && viewer.status().population == population, "{}", viewer.said());
}

#[test]
fn blank_margins_are_copied_and_clear_what_they_land_on() {
    let mut viewer = showing("x = 15, y = 5\n10b5o$10b5o$2bo7b5o$10b5o$10b5o!");
    viewer.select((0, 0), (4, 4));
    viewer.act([TabAction::Copy]);
    let text = clipboard(&mut viewer);
    assert!(text.ends_with("x = 5, y = 5, rule = B3/S23\n2$2bo!\n"), "{text}");
    viewer.act([Action::SetStampMode(lifescope_core::session::StampMode::Copy)]);
    viewer.act([TabAction::Stamp(Item::Text(text))]);
    viewer.click((12, 2));
    assert_eq!(viewer.cells(), grid_of(&[(2, 2), (12, 2)]));
}

#[test]
fn a_stamp_wraps_round_a_torus_and_warns_at_dead_edges() {
    for (grid, cells, warns) in [('T', &[(8, 0), (9, 0), (-10, 0)][..], false), ('P', &[(8, 0), (9, 0)], true)] {
        let mut viewer = showing(&format!("x = 0, y = 0, rule = B3/S23:{grid}20,20\n!"));
        viewer.act([TabAction::Stamp(Item::Text("3o!".into()))]);
        viewer.click((9, 0));
        assert_eq!((viewer.cells(), viewer.said().contains("1 of the stamp's cells")), (grid_of(cells), warns));
    }
}

#[test]
fn the_rule_of_a_paste_is_adopted_by_an_empty_universe_and_offered_to_any_other() {
    let (mut viewer, paste) =
        (Viewer::for_tests(), |rule| TabAction::Stamp(Item::Text(format!("x = 1, y = 1{rule}\no!"))));
    viewer.act([paste(", rule = 23/36")]);
    viewer.click((0, 0));
    viewer.act([paste(""), paste(", rule = HighLife")]);
    assert_eq!((viewer.status().rule.name(), viewer.said().contains("is for")), (Some("HighLife"), false));
    viewer.act([paste(", rule = Seeds")]);
    assert!(viewer.said().contains("is for Seeds, but this universe runs HighLife"), "{}", viewer.said());
    viewer.act([TabAction::UseOfferedRule]);
    assert_eq!((viewer.status().rule.name(), viewer.editor().has_stamp()), (Some("Seeds"), true));
}
