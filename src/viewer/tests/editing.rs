//! Tools, the selection and the stamp.

use super::*;
use crate::viewer::{SoupRecipe, Turn};

fn clipboard(viewer: &mut Viewer) -> String {
    match viewer.take_requests().as_slice() {
        [Request::SetClipboard(text)] => text.clone(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_stroke_lands_exactly_far_from_the_origin_at_scale_two_and_undoes_as_one() {
    let (mut viewer, far) = (Viewer::for_tests(), 1 << 40);
    viewer.act([Action::Resize { size: [1600, 1200], scale: 2.0 }, Action::GoTo(Point::new(far, -far))]);
    viewer.draw(&[(far, -far), (far + 2, -far), (far + 2, 1 - far)]);
    assert_eq!(viewer.cells(), grid_of(&[(far, -far), (far + 1, -far), (far + 2, -far), (far + 2, 1 - far)]));
    viewer.act([Action::Undo]);
    assert_eq!((viewer.cells().len(), viewer.minds_closing()), (0, false));
}

#[test]
fn a_cut_pastes_back_turned_where_its_ghost_was() {
    let mut viewer = showing(GLIDER);
    viewer.act([Action::SelectAll, Action::Cut]);
    let text = clipboard(&mut viewer);
    assert!(text.ends_with("bo$2bo$3o!\n") && viewer.cells().is_empty(), "{text}");
    let pointer = viewer.pixel((5, 5));
    viewer.act([Action::Stamp(Item::Text(text)), Action::Turn(Turn::Clockwise), Action::PointerMoved(pointer)]);
    let squares = viewer.ghost().unwrap().squares;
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
    viewer.act([Action::MoveSelection([6, 0])]);
    assert!(viewer.said().contains("would leave the grid"));
    assert_eq!(viewer.cells(), grid_of(&[(2, 0), (3, 4), (4, 4)]));
    assert_eq!(viewer.editor().selection(), Some(Rect { left: 3, top: 4, right: 4, bottom: 5 }));
}

#[test]
fn a_selection_is_identified_apart_from_what_surrounds_it() {
    let mut viewer = showing("x = 9, y = 3\nbo5b2o$2bo4b2o$3o!");
    viewer.select((-1, -1), (3, 3));
    viewer.act([Action::Identify]);
    assert!(viewer.said().contains("spaceship") && viewer.said().contains("xq4_153"), "{}", viewer.said());
}

#[test]
fn a_large_universe_is_read_in_bands_and_its_ghost_is_coarse() {
    let mut viewer = Viewer::for_tests();
    let rule = "B3/S23:T9000,9000".parse().unwrap();
    viewer.act([Action::NewSoup(SoupRecipe { size: [9000; 2], density: 0.002, seed: Some(3), rule })]);
    assert!(viewer.status().bytes > 16 << 20);
    viewer.act([Action::Copy]);
    let text = clipboard(&mut viewer);
    let copied = Item::Text(text.clone()).read(&Default::default(), &Default::default());
    assert_eq!(copied.unwrap().pattern.cells, crate::life::Soup::new(9000, 9000, 0.002, 3).cells().unwrap());
    viewer.act([Action::Stamp(Item::Text(text))]);
    assert!((2000..20_000).contains(&viewer.ghost().unwrap().squares.len()));
}
