//! Steps, phases, previews, figures and descriptions.

use lifescope_core::life::{About, Symmetry};
use lifescope_core::session::Figure;

use super::*;
use crate::viewer::{Setting, SoupRecipe, Speed};

const GUN: Item = Item::BuiltIn("Gosper glider gun");

fn previewed(viewer: &Viewer) -> CellMap {
    let squares = viewer.active().preview().into_iter().flatten().flat_map(|part| part.squares);
    squares.map(|pixel| (viewer.camera().cell_at(pixel), 1)).collect()
}

#[test]
fn a_gun_is_shown_only_at_multiples_of_its_period_even_when_paused() {
    let mut viewer = Viewer::for_tests();
    viewer.act([
        TabAction::Open(GUN),
        TabAction::PinEngine(crate::Engine::Gpu),
        TabAction::SelectAll,
        TabAction::StepByPeriod,
    ]);
    assert_eq!(viewer.active().speed().to_string(), "30 a frame");
    viewer.act([TabAction::LongStep, TabAction::ToggleRun]);
    viewer.wait_until(|viewer| {
        assert_eq!(viewer.status().generation % 30, 0);
        viewer.status().generation > 600
    });
    viewer.act([TabAction::ToggleRun, TabAction::Slower]);
    assert_eq!((viewer.status().generation % 30, viewer.active().speed().to_string()), (0, "30 × 30/s".into()));
    viewer.act([TabAction::Open(Item::Text(GLIDER.into()))]);
    assert_eq!(viewer.active().speed(), Speed::default());
    viewer.act([TabAction::StepByPeriod]);
    assert_eq!(viewer.active().speed().own_step(), Some(4));
}

#[test]
fn a_selection_advances_alone_and_goes_back_no_further_than_it_began() {
    let mut viewer = showing("x = 23, y = 3\nbo$2bo17b3o$3o!");
    let (before, rule) = (viewer.cells(), Rule::default());
    let (glider, blinker): (CellMap, CellMap) = before.iter().partition(|(cell, _)| cell.x < 10);
    viewer.select((0, 0), (2, 2));
    viewer.act([TabAction::Advance(1), TabAction::Advance(-1), TabAction::Advance(-1), TabAction::LandStamp]);
    assert_eq!((viewer.cells(), viewer.status().edited), (before.clone(), false));

    viewer.act(vec![TabAction::Advance(1); 9]);
    let later = evolved(&glider, &rule, 0..9);
    assert_eq!(
        CellMap::from_iter(viewer.active().ghost().unwrap().squares.iter().map(|&at| (viewer.camera().cell_at(at), 1))),
        later
    );
    viewer.act([TabAction::LandStamp, TabAction::ShrinkSelection]);
    assert_eq!((viewer.cells(), viewer.status().generation), (later.into_iter().chain(blinker).collect(), 0));
    assert_eq!(
        (viewer.editor().selection().unwrap().longer_side(), viewer.active().selected_population()),
        (3, Some(&5_u8.into()))
    );
    viewer.act([TabAction::Undo]);
    assert_eq!(viewer.cells(), before);
}

#[test]
fn the_preview_is_what_landing_and_running_give() {
    let mut viewer = showing(GLIDER);
    viewer.act([TabAction::SetZoom(4.0)]);
    viewer.act([Action::Set(Setting::PreviewGenerations(60))]);
    viewer.act([TabAction::Stamp(Item::Text(R_PENTOMINO.into()))]);
    viewer.act([TabAction::PointerMoved(viewer.pixel((9, 8)))]);
    let first = previewed(&viewer);
    viewer.act([
        TabAction::Nudge([1, 0]),
        TabAction::Advance(1),
        TabAction::Turn(Symmetry::Clockwise),
        TabAction::PointerLeft,
    ]);
    let (second, area) = (previewed(&viewer), viewer.active().preview_area().unwrap());
    viewer.act([TabAction::LandStamp, TabAction::GoToGeneration(60)]);
    assert!(viewer.active().preview().is_none() && first != second && !second.is_empty());
    assert_eq!(second, viewer.cells().into_iter().filter(|(cell, _)| area.contains(*cell)).collect());
}

#[test]
fn a_fill_stays_inside_a_rectangle_and_on_one_side_of_a_diagonal() {
    let mut viewer = Viewer::for_tests();
    viewer.drag(Tool::Figure(Figure::Rectangle), &[(0, 0), (20, 3), (6, 6)]);
    viewer.drag(Tool::Figure(Figure::Line), &[(0, 0), (6, 6)]);
    viewer.act([TabAction::SetTool(Tool::Fill)]);
    assert_eq!(viewer.cells().len(), 24 + 5);
    viewer.click((4, 1));
    let cells = viewer.cells();
    assert!(cells.len() == 24 + 5 + 10 && !cells.contains_key(&Point::new(1, 4)));
    viewer.act([TabAction::Undo, TabAction::Undo]);
    assert_eq!(viewer.cells().len(), 24);
}

#[test]
fn a_forum_post_of_a_selection_opens_again_with_the_description() {
    let mut viewer = showing("x = 23, y = 3\nbo$2bo17b3o$3o!");
    let about = About {
        name: Some("Mine".into()),
        author: Some("Me".into()),
        comments: vec!["Ends with [/code]".into()],
        ..About::default()
    };
    viewer.select((0, 0), (2, 2));
    viewer.act([TabAction::Describe(about), TabAction::CopyAsPost]);
    assert!(viewer.title().starts_with("Mine ·") && viewer.status().edited);
    let [Request::SetClipboard(post)] = &viewer.take_requests()[..] else { panic!("nothing was copied") };
    assert!(post.starts_with("[code]\n") && post.matches("[/code]").count() == 1, "{post}");
    let pasted = Pattern::from_bytes(post).unwrap();
    assert_eq!((pasted.name(), pasted.author(), pasted.population()), (Some("Mine"), Some("Me"), 5_u8.into()));
}

#[test]
fn reset_restores_the_opening_view() {
    let mut viewer = showing(R_PENTOMINO);
    let opening = viewer.camera();
    viewer.act([TabAction::GoToGeneration(900), TabAction::Fit, TabAction::Reset]);
    assert_eq!(viewer.camera(), opening);

    viewer.act([TabAction::GoTo(Point::new(500, 0))]);
    viewer.draw(&[(500, 0), (502, 0)]);
    let building = viewer.camera();
    viewer.act([TabAction::GoToGeneration(900), TabAction::Fit, TabAction::Reset]);
    assert_eq!(viewer.camera(), building);
}

#[test]
fn errors_go_when_their_cause_does() {
    let (mut viewer, folder) = (showing(GLIDER), tempfile::tempdir().unwrap());
    viewer.act([TabAction::Save(folder.path().join("no/glider.rle")), TabAction::Step]);
    assert!(viewer.said().contains("glider.rle"));
    viewer.act([TabAction::Save(folder.path().join("fine.rle"))]);
    assert!(!viewer.said().contains("glider.rle"), "{}", viewer.said());

    viewer.act([TabAction::SetZoom(0.01), TabAction::SetTool(Tool::Fill)]);
    viewer.click((500, 500));
    assert!(viewer.said().contains("Cannot finish the fill"), "{}", viewer.said());
    viewer.act([TabAction::SetZoom(8.0)]);
    viewer.click((20, 20));
    assert!(!viewer.said().contains("Cannot"), "{}", viewer.said());
}

#[test]
fn activity_is_right_in_the_first_picture_after_a_jump_or_a_change_of_mode() {
    use crate::theme::ColourMode;
    let glows = |viewer: &Viewer, area: Rect| {
        let camera = viewer.camera();
        let presenter = crate::gpu::Presenter::new(&Gpu::for_tests(), wgpu::TextureFormat::Rgba8Unorm);
        let pixels = presenter.capture(&camera, &viewer.style(), viewer.active().picture().unwrap()).unwrap();
        let place = |index: usize| Pixel([(index % 800) as f64, (index / 800) as f64]);
        pixels
            .chunks(4)
            .enumerate()
            .any(|(index, pixel)| pixel[0] > pixel[2] && area.contains(camera.cell_at(place(index))))
    };
    for jump_first in [false, true] {
        let mut viewer = Viewer::for_tests();
        viewer.act([TabAction::Open(Item::BuiltIn("Pulsar")), TabAction::SetZoom(4.0)]);
        let pulsar = viewer.status().bounds.unwrap();
        viewer.draw(&[(40, 0), (41, 0), (41, 1)]);
        let mut actions = [
            Action::Set(Setting::ColourMode(ColourMode::Activity)),
            TabAction::GoToGeneration(3000).addressed(&viewer),
        ];
        actions.rotate_left(jump_first.into());
        viewer.act(actions);
        assert_eq!(
            (glows(&viewer, pulsar), glows(&viewer, Rect { left: 30, top: -5, right: 50, bottom: 5 })),
            (true, false)
        );
        assert_eq!(viewer.status().generation, 3000);
    }
}

#[test]
fn the_minimap_finishes_adapting_while_paused_although_the_view_has_no_need_to() {
    let mut viewer = Viewer::for_tests();
    let recipe = SoupRecipe {
        texture: Default::default(),
        symmetry: Default::default(),
        size: [1024; 2],
        density: 0.5,
        seed: Some(1),
        rule: Rule::default(),
    };
    viewer.act([
        TabAction::NewSoup(recipe),
        TabAction::GoToGeneration(0),
        TabAction::SetZoom(4.0),
        TabAction::GoToGeneration(500),
    ]);
    viewer.wait_until(|viewer| {
        viewer
            .active()
            .minimap(viewer.settings())
            .is_some_and(|inset| inset.picture.generation() == 500 && !inset.picture.is_adapting())
    });
}
