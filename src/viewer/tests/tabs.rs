//! Tabs, and closing them.

use lifescope_core::life::About;

use super::*;

fn names(viewer: &Viewer) -> Vec<&str> {
    viewer.tabs().iter().map(|tab| tab.status().document.name.as_str()).collect()
}

fn unsaved(viewer: &Viewer) -> Vec<String> {
    if let Some(Question::Unsaved { names, .. }) = viewer.question() { names.clone() } else { Vec::new() }
}

#[test]
fn each_tab_has_its_own_universe_history_and_camera_and_rests_while_hidden() {
    let mut viewer = showing(GLIDER);
    viewer.act([TabAction::SetZoom(3.0), TabAction::ToggleRun]);
    viewer.wait_until(|viewer| viewer.status().generation > 2);
    viewer.act([Action::NewTab]);
    viewer.act([TabAction::Open(Item::Text(R_PENTOMINO.into())), TabAction::GoToGeneration(10), TabAction::Undo]);
    assert_eq!((names(&viewer), viewer.active_place(), viewer.status().generation), (vec!["Glider", "R"], 1, 0));
    assert!(viewer.tabs().iter().all(|tab| !tab.status().is_moving()) && viewer.camera().zoom > 3.0);

    viewer.act([Action::CycleTabs(1)]);
    assert_eq!((viewer.camera().zoom, viewer.active().is_running(), viewer.active_place()), (3.0, true, 0));
    viewer.act([Action::NewTab]);
    viewer.act([0, 1].map(|place| Action::CloseTab(viewer.id(place))));
    assert_eq!(names(&viewer), ["R"]);
    viewer.act([Action::CloseTab(viewer.id(0))]);
    assert_eq!((viewer.take_requests(), names(&viewer)), (vec![], vec!["Untitled"]));
}

#[test]
fn a_drop_leaves_unsaved_work_in_its_tab_and_every_tab_is_autosaved() {
    let folder = tempfile::tempdir().unwrap();
    let (mut viewer, file) = (stored_in(folder.path()), written(folder.path(), "r.rle", R_PENTOMINO));
    viewer.draw(&[(0, 0), (2, 0)]);
    viewer.act([TabAction::Drop(vec![written(folder.path(), "bad.rle", "x = 3, y = 3\n%%%")])]);
    assert_eq!(names(&viewer), ["Untitled"]);
    viewer.act([TabAction::Drop(vec![file.clone()]), TabAction::Drop(vec![file])]);
    assert_eq!((names(&viewer), viewer.said()), (vec!["Untitled", "R"], "R has replaced R.\n".into()));
    viewer.draw(&[(9, 9)]);
    drop(viewer);

    let mut again = stored_in(folder.path());
    again.act([Action::Answer(Answer::Recover), Action::Answer(Answer::Recover)]);
    let mut populations: Vec<_> = again.tabs().iter().map(|tab| tab.status().population.to_string()).collect();
    populations.sort();
    assert_eq!(populations, ["3", "6"]);
}

#[test]
fn quitting_asks_once_and_saves_all_without_replacing_anything_else() {
    let folder = tempfile::tempdir().unwrap();
    let (file, bystander) = (written(folder.path(), "own.rle", GLIDER), written(folder.path(), "untitled.rle", "mine"));
    let mut viewer = Viewer::for_tests();
    viewer.draw(&[(0, 0)]);
    viewer.act([TabAction::NewEmpty]);
    viewer.draw(&[(0, 0), (1, 0)]);
    for row in [8, 9] {
        viewer.act([Action::NewTab]);
        viewer.act([TabAction::Open(Item::File(file.clone()))]);
        viewer.draw(&[(0, row), (row, row)]);
    }
    viewer.act([Action::NewTab, Action::Close]);
    assert_eq!(unsaved(&viewer), ["Untitled", "Untitled", "Glider", "Glider"]);
    viewer.act([Action::Answer(Answer::SaveAll(Some(folder.path().into())))]);
    assert_eq!(viewer.take_requests(), [Request::Close]);
    let population =
        |name: &str| Pattern::from_bytes(fs::read(folder.path().join(name)).unwrap()).unwrap().population();
    assert_eq!(
        ["untitled-2.rle", "untitled-3.rle", "own.rle", "own-2.rle"].map(population),
        [2_u8, 1, 14, 15].map(Into::into)
    );
    assert_eq!(fs::read_to_string(bystander).unwrap(), "mine");
}

#[test]
fn a_failed_save_stops_the_closing_and_discarding_leaves_no_autosave() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = stored_in(folder.path());
    viewer.draw(&[(0, 0)]);
    viewer.act([Action::NewTab]);
    viewer.act([TabAction::Describe(About { name: Some("Named".into()), ..About::default() })]);
    viewer.act([Action::CloseTab(viewer.id(1))]);
    assert_eq!(unsaved(&viewer), ["Named"]);
    viewer.act([
        Action::Answer(Answer::Cancel),
        Action::Close,
        Action::Answer(Answer::SaveAll(Some(folder.path().join("no")))),
    ]);
    assert!(viewer.take_requests().is_empty() && viewer.said().contains("untitled.rle"), "{}", viewer.said());
    viewer.act([Action::Close, Action::Answer(Answer::Discard)]);
    assert_eq!(viewer.take_requests(), [Request::Close]);
    drop(viewer);
    assert_eq!(recovered_from(folder.path()), []);
}

#[test]
fn tabs_share_one_memory_budget() {
    let options = Options::default().with_engine(crate::Engine::Cpu).with_memory(12 << 20);
    let mut viewer = Viewer::settled(Setup { options, ..setup() });
    let rule = "B3/S23:T4500,4500".parse().unwrap();
    let soup =
        TabAction::NewSoup(crate::viewer::SoupRecipe { size: [4500; 2], density: 0.3, rule, ..Default::default() });
    viewer.act([soup.clone()]);
    viewer.act([Action::NewTab]);
    viewer.act([soup.clone()]);
    assert!(viewer.said().contains("memory budget"), "{}", viewer.said());
    viewer.act([Action::CloseTab(viewer.id(0))]);
    viewer.act([soup]);
    assert_eq!((names(&viewer), viewer.said()), (vec!["Soup 4,500×4,500"], String::new()));
}
