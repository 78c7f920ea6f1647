//! Resizing and filling selections, measuring, making a stamp fit, and keeping stamps.

use lifescope_core::fit::Goal;
use lifescope_core::identify::Kind;

use super::*;
use crate::viewer::OWN_STAMPS;

fn close_up(item: Item) -> Viewer {
    let mut viewer = Viewer::for_tests();
    viewer.act([TabAction::Open(item), TabAction::SetZoom(8.0)]);
    viewer
}

fn text(rle: &str) -> Item {
    Item::Text(format!("#CXRLE Pos=0,0\nx = 0, y = 0\n{rle}"))
}

fn area(left: i64, top: i64, right: i64, bottom: i64) -> Option<Rect> {
    Some(Rect { left, top, right, bottom })
}

impl Viewer {
    fn shift_click(&mut self, cell: (i64, i64)) {
        let pixel = self.pixel(cell);
        self.act([TabAction::Press(pixel, Button::Shifted), TabAction::Release(pixel)]);
    }

    fn point_at(&mut self, cell: (i64, i64)) {
        self.act([TabAction::PointerMoved(self.pixel(cell))]);
    }

    fn measured(&self) -> String {
        Vec::from_iter(self.active().readouts().into_iter().map(|readout| readout.text)).join("\n")
    }
}

#[test]
fn edges_and_corners_resize_a_selection_and_leave_its_cells() {
    let mut viewer = close_up(text("bo$2bo$3o!"));
    let before = viewer.cells();
    viewer.select((0, 0), (9, 9));
    for (from, to, expected) in [
        ((9, 5), (12, 7), area(0, 0, 12, 9)),
        ((0, 0), (-2, 1), area(-2, 1, 12, 9)),
        ((5, 9), (5, -3), area(-2, -3, 12, 1)),
    ] {
        viewer.drag(Tool::Select, &[from, to]);
        assert_eq!(viewer.editor().selection(), expected);
    }
    for (cell, expected) in
        [((20, 8), area(-2, -3, 20, 8)), ((5, -9), area(-2, -9, 20, 8)), ((18, 0), area(-2, -9, 18, 8))]
    {
        viewer.shift_click(cell);
        assert_eq!(viewer.editor().selection(), expected);
    }
    assert_eq!((viewer.cells(), viewer.status().edited), (before, false));
}

#[test]
fn a_selection_is_inverted_and_tiled_and_what_is_outside_it_advances() {
    let mut viewer = close_up(text("o$bo9b3o!"));
    let start = viewer.cells();
    let mut after = |from, to, actions: &[TabAction]| {
        viewer.select(from, to);
        viewer.act(actions.iter().cloned());
        let cells = viewer.cells();
        viewer.act([TabAction::Undo]);
        assert_eq!(viewer.cells(), start);
        cells
    };
    let with_blinker = |cells: &[(i64, i64)]| grid_of(&[cells, &[(11, 1), (12, 1), (13, 1)]].concat());
    assert_eq!(after((0, 0), (1, 1), &[TabAction::InvertSelection]), with_blinker(&[(1, 0), (0, 1)]));
    assert_eq!(
        after((-1, 0), (2, 2), &[TabAction::TileSelection]),
        with_blinker(&[(0, 0), (2, 0), (-1, 1), (1, 1), (0, 2), (2, 2)])
    );
    let spaced = TabAction::Stamp(Item::Text("x = 3, y = 2\no!".into()));
    let tiles = [(0, 0), (1, 1), (0, 5), (3, 5), (6, 5), (0, 7), (3, 7), (6, 7)];
    assert_eq!(after((0, 5), (6, 7), &[spaced, TabAction::TileSelection]), with_blinker(&tiles));
    assert_eq!(
        after((0, 0), (1, 1), &[TabAction::AdvanceOutside]),
        grid_of(&[(0, 0), (1, 1), (12, 0), (12, 1), (12, 2)])
    );
}

#[test]
fn shift_keeps_a_stamp_and_what_is_held_says_how_far_it_has_gone() {
    let mut viewer = close_up(text("bo$2bo$3o!"));
    viewer.act([TabAction::Stamp(Item::BuiltIn("Blinker"))]);
    viewer.shift_click((11, 0));
    assert_eq!(viewer.measured(), "At 10, 0");
    viewer.click((11, 9));
    assert_eq!((viewer.cells().len(), viewer.editor().has_stamp()), (11, false));
    viewer.select((0, 0), (2, 2));
    viewer.act([TabAction::MoveSelection([3, -2]), TabAction::Advance(1)]);
    assert_eq!(viewer.measured(), "Moved by +3, −2 · advanced by 1");
}

#[test]
fn what_is_drawn_from_far_out_is_traced_and_counted() {
    let mut viewer = Viewer::for_tests();
    viewer.act([TabAction::SetZoom(1.0 / 44.0)]);
    viewer.draw(&[(-4000, 0), (4400, 0)]);
    let count = lifescope_core::text::grouped(&viewer.cells().len());
    assert_eq!((viewer.measured(), viewer.active().trace().is_some()), (format!("{count} cells drawn"), true));
    viewer.act([TabAction::Undo]);
    assert!(viewer.active().trace().is_none());
}

#[test]
fn the_pointer_and_the_ruler_read_lanes_and_timing() {
    let mut viewer = close_up(Item::BuiltIn("Gosper gun"));
    viewer.act([TabAction::GoToGeneration(150)]);
    let cells = viewer.cells();
    let lowest = |above: i64| {
        cells.keys().filter(|cell| cell.y < above).max_by_key(|cell| cell.y).map(|cell| (cell.x, cell.y)).unwrap()
    };
    let (first, second) = (lowest(i64::MAX), lowest(lowest(i64::MAX).1 - 4));
    viewer.point_at(first);
    assert!(viewer.measured().starts_with("glider going south-east · lane "), "{}", viewer.measured());
    viewer.drag(Tool::Ruler, &[first, second]);
    viewer.settle();
    assert!(viewer.measured().ends_with("Difference: lane 0 · timing +30"), "{}", viewer.measured());
    viewer.drag(Tool::Ruler, &[(-20, 20), (-17, 16)]);
    viewer.settle();
    assert_eq!(viewer.measured(), "+3, −4 · 5.0 long · spans 4 × 5");
}

#[test]
fn one_key_puts_an_eater_on_a_stream_and_the_next_shows_another_way() {
    let mut viewer = close_up(Item::BuiltIn("Gosper gun"));
    let corner = viewer.status().bounds.unwrap().top_left();
    viewer.act([TabAction::Stamp(Item::BuiltIn("Eater 1")), TabAction::Turn(lifescope_core::life::Symmetry::FlipX)]);
    viewer.point_at((corner.x + 42, corner.y + 25));
    viewer.act([TabAction::StepFit(1), TabAction::StepFit(1), TabAction::StepFit(1), TabAction::StepFit(-1)]);
    assert_eq!(viewer.active().fits().unwrap().place()[0], 2);
    viewer.click((corner.x, corner.y + 20));
    viewer.act([TabAction::Identify]);
    let identity = &viewer.active().identified().unwrap().identity;
    assert_eq!((identity.kind, identity.period), (Kind::Oscillator, Some(30)));

    viewer.act([TabAction::Stamp(Item::BuiltIn("Block")), TabAction::SetGoal(Goal::Turns), TabAction::StepFit(1)]);
    assert!(viewer.said().contains("turns no stream") && viewer.active().fits().is_none(), "{}", viewer.said());
}

#[test]
fn a_fit_into_a_running_stream_erases_the_gliders_in_its_way_in_the_same_step_of_undo() {
    let mut viewer = close_up(Item::BuiltIn("Gosper gun"));
    let corner = viewer.status().bounds.unwrap().top_left();
    viewer.act([TabAction::GoToGeneration(307), TabAction::Stamp(Item::BuiltIn("Eater 2"))]);
    viewer.point_at((corner.x + 42, corner.y + 28));
    let before = viewer.cells();
    viewer.act([TabAction::StepFit(1)]);
    let erased = viewer.active().fits().unwrap().current().erases.len();
    viewer.act([TabAction::LandStamp]);
    assert!(erased > 0 && viewer.cells().len() == before.len() + 19 - 5 * erased);
    viewer.act([TabAction::Undo]);
    assert_eq!(viewer.cells(), before);
}

#[test]
fn stamps_are_kept_without_replacing_each_other_and_can_be_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = stored_in(folder.path());
    viewer.act([TabAction::Open(text("bo$2bo$3o!"))]);
    viewer.act(["../Mine", "../Mine"].map(|name| TabAction::KeepStamp(name.into())));

    let mut viewer = stored_in(folder.path());
    viewer.act([Action::ScanLibrary]);
    let kept = |viewer: &Viewer| {
        Vec::from_iter(
            viewer.library().search(OWN_STAMPS).into_iter().filter(|listing| listing.category == OWN_STAMPS).cloned(),
        )
    };
    let [first, second] = &kept(&viewer)[..] else { panic!("{:?}", kept(&viewer)) };
    assert!(first.name.starts_with("---Mine") && second.name.starts_with("---Mine"));
    viewer.act([TabAction::Stamp(first.item.clone()), TabAction::LandStamp]);
    viewer.act([Action::RemoveStamp(first.item.path().unwrap().into())]);
    assert_eq!((viewer.cells().len(), kept(&viewer)), (5, vec![second.clone()]));
}
