//! A save never loses what a file holds, unless the user says so.

use super::*;
use crate::viewer::SaveDoubts;

fn opened(folder: &Path) -> (Viewer, PathBuf) {
    let (mut viewer, path) = (stored_in(folder), written(folder, "p.rle", GLIDER));
    viewer.act([TabAction::Open(Item::File(path.clone()))]);
    (viewer, path)
}

fn doubts(viewer: &Viewer) -> &SaveDoubts {
    let Some(Question::Save(doubts)) = viewer.question() else { panic!("it asks {:?}", viewer.question()) };
    doubts
}

/// The generation and the population that a file holds.
fn held(path: &Path) -> (u64, usize) {
    let pattern = Pattern::load(path).unwrap();
    (pattern.generation, pattern.live_cells().count())
}

#[test]
fn saving_another_generation_asks_and_each_answer_does_what_it_says() {
    let folder = tempfile::tempdir().unwrap();
    let ((mut viewer, path), other) = (opened(folder.path()), folder.path().join("later.rle"));
    let save = || TabAction::SaveToOwnFile(path.clone());
    viewer.draw(&[(9, -9)]);
    // The save is asked for before the jump has been seen.
    viewer.send(TabAction::GoToGeneration(1000));
    viewer.send(TabAction::Step);
    viewer.act([save()]);
    assert_eq!((doubts(&viewer).file_generation, doubts(&viewer).can_save_start), (0, true));
    viewer.act([Action::Answer(Answer::Cancel)]);
    assert_eq!(fs::read_to_string(&path).unwrap(), GLIDER);

    viewer.act([save()]);
    viewer.act([Action::Answer(Answer::SaveStart)]);
    assert_eq!((held(&path), viewer.status().generation, viewer.status().edited), ((0, 6), 1001, false));
    viewer.act([save()]);
    viewer.act([Action::Answer(Answer::Replace)]);
    viewer.act([save()]);
    assert_eq!((held(&path), viewer.question()), ((1001, 5), None));
    viewer.act([TabAction::Step, save()]);
    viewer.act([Action::Answer(Answer::Save(other.clone()))]);
    assert_eq!([held(&path), held(&other)], [(1001, 5), (1002, 5)]);
}

#[test]
fn a_file_that_has_changed_on_disk_is_not_replaced_unasked_even_on_closing() {
    let folder = tempfile::tempdir().unwrap();
    let (mut viewer, path) = opened(folder.path());
    assert!(viewer.can_close_at_once());
    viewer.draw(&[(9, 9)]);
    assert!(!viewer.can_close_at_once());
    fs::write(&path, R_PENTOMINO).unwrap();
    viewer.act([Action::Close, Action::Answer(Answer::SaveToOwnFile(path.clone()))]);
    assert!(doubts(&viewer).has_changed_on_disk && viewer.take_requests().is_empty());
    assert_eq!(fs::read_to_string(&path).unwrap(), R_PENTOMINO);
    viewer.act([Action::Answer(Answer::Replace)]);
    assert_eq!((held(&path), viewer.take_requests()), ((0, 6), vec![Request::Close]));

    viewer.act([TabAction::Step]);
    viewer.draw(&[(-9, -9)]);
    viewer.act([Action::Close, Action::Answer(Answer::SaveAll(None))]);
    assert_eq!([held(&path), held(&folder.path().join("p-2.rle"))], [(0, 6), (1, 6)]);
}

#[test]
fn of_two_saves_to_one_path_the_later_lands_last() {
    let folder = tempfile::tempdir().unwrap();
    let (mut viewer, path) = (Viewer::for_tests(), folder.path().join("soup.rle.gz"));
    let recipe = crate::viewer::SoupRecipe { size: [2000; 2], density: 0.5, ..Default::default() };
    viewer.act([TabAction::NewSoup(recipe), TabAction::SelectAll]);
    for action in [TabAction::Save(path.clone()), TabAction::ClearSelection, TabAction::Save(path.clone())] {
        viewer.send(action);
    }
    viewer.settle();
    assert_eq!((held(&path), viewer.status().edited), ((0, 0), false));
}

#[cfg(unix)]
#[test]
fn recovered_work_knows_its_file_by_an_absolute_path_and_whether_that_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    let here = std::env::current_dir().unwrap();
    let to_root: PathBuf = here.ancestors().skip(1).map(|_| "..").collect();
    let relative = &to_root.join(folder.path().strip_prefix("/").unwrap());
    opened(relative).0.draw(&[(9, 9)]);
    let mut viewer = stored_in(relative);
    viewer.act([Action::Answer(Answer::Recover)]);
    let path = viewer.status().document.own_file().unwrap().to_owned();
    assert_eq!(path, here.join(relative).join("p.rle"));
    viewer.act([TabAction::SaveToOwnFile(path.clone())]);
    assert_eq!((held(&path), viewer.question()), ((0, 6), None));
}

#[test]
fn an_old_autosave_never_replaces_a_file_unasked() {
    for is_absolute in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let bystander = written(folder.path(), "p.rle", GLIDER);
        let record = serde_json::json!({
            "version": 2, "name": "p.rle", "about": [null, null, []], "rule": "Life", "changes": [], "generation": 0,
            "start": { "pattern": { "generation": 0, "cells": { "runs": [[0, 0, 3, 1]] } } },
            "path": if is_absolute { &bystander } else { Path::new("p.rle") },
        });
        written(folder.path(), "autosave/work-1/work.json", &record.to_string());
        let mut viewer = stored_in(folder.path());
        viewer.act([Action::Answer(Answer::Recover)]);
        assert_eq!((viewer.cells().len(), viewer.status().document.own_file().is_some()), (3, is_absolute));
        viewer.act([TabAction::SaveToOwnFile(bystander)]);
        assert!(doubts(&viewer).has_changed_on_disk);
    }
}
