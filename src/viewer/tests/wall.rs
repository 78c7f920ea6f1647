//! The wall of rules, reseeding, and running backwards.

use super::*;
use crate::viewer::{Scene, Setting, Sight, WallAction, WallKind};

impl Viewer {
    /// What the wall shows once it has taken an action and run a little.
    fn wall_after(&mut self, action: WallAction) -> Sight {
        self.send(Action::Wall(action));
        let sight = |viewer: &Self| viewer.wall().unwrap().sight();
        self.wait_until(|viewer| sight(viewer).generation > 0 || sight(viewer).problem.is_some());
        sight(self)
    }
}

#[test]
fn a_tile_becomes_the_middle_and_then_opens_in_a_tab() {
    let mut viewer = showing(GLIDER);
    let first = viewer.wall_after(WallAction::Toggle);
    let (life, tile) = (first.trials[0].clone(), first.trials[3].clone());
    assert!(life.rule.name() == Some("Life") && first.trials.len() == 35 && first.picture.is_some());
    assert_eq!(viewer.wall_after(WallAction::Centre(tile.clone())).trials[0].rule, tile.rule);
    assert_eq!(viewer.wall_after(WallAction::Back).trials[0].rule, life.rule);
    viewer.send(Action::Wall(WallAction::Open(tile.clone())));
    viewer.wait_until(|viewer| viewer.status().generation > 0);
    assert!(viewer.wall().is_none() && viewer.tabs().len() == 2 && viewer.status().rule.runs_like(&tile.rule));
}

#[test]
fn each_kind_of_wall_fills_and_that_of_stars_asks_for_some() {
    let mut viewer = showing(GLIDER);
    viewer.wall_after(WallAction::Toggle);
    for kind in [WallKind::Random, WallKind::Catalogue, WallKind::Densities] {
        let sight = viewer.wall_after(WallAction::Show(kind));
        assert!(sight.problem.is_none() && sight.trials.len() >= 35, "{kind:?}: {:?}", sight.problem);
    }
    assert!(viewer.wall_after(WallAction::Show(WallKind::Starred)).problem.unwrap().contains("No rule is starred"));
    viewer.send(Action::Set(viewer.settings().toggled_star(&"Seeds".parse().unwrap())));
    assert_eq!(viewer.wall_after(WallAction::Show(WallKind::Starred)).trials[0].rule.name(), Some("Seeds"));
}

#[test]
fn reseeding_keeps_the_rule_and_can_follow_each_death() {
    let (mut viewer, deadly) = (showing(GLIDER), "B/S".parse::<Rule>().unwrap());
    viewer.act([TabAction::SetRule(deadly.clone()), TabAction::Reseed]);
    assert!(viewer.cells().len() > 100 && viewer.status().rule.runs_like(&deadly));
    let timeline = viewer.active().timeline();
    viewer.send(Action::Set(Setting::ReseedOnDeath(true)));
    viewer.send(TabAction::ToggleRun);
    viewer.wait_until(|viewer| viewer.active().timeline() != timeline);
}

#[test]
fn the_scrambled_picture_runs_back_to_generation_0() {
    let mut viewer = Viewer::for_tests();
    viewer.send(TabAction::OpenScene(Scene::Unscrambling));
    viewer.wait_until(|viewer| viewer.status().generation > 0);
    let population = viewer.status().population.clone();
    viewer.send(TabAction::SetSpeed(crate::viewer::Speed::FLAT_OUT));
    viewer.wait_until(|viewer| viewer.status().generation == 0 && !viewer.active().is_running());
    assert_eq!(viewer.status().population, population);
}
