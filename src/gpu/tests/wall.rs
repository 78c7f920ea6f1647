//! Holds each tile of a wall equal to the naive reference.

use fastrand::Rng;
use lifescope_core::engine::wall_card::{TileOrder, WallCard};
use lifescope_core::survey::{Survey, Trial, planes_of};

use super::*;
use crate::gpu::WallKernel;

fn on_card(trials: &[Trial], seed: u64) -> Survey {
    let open =
        |orders: &[TileOrder]| Ok(Some(Box::new(WallKernel::new(&Gpu::for_tests(), orders)?) as Box<dyn WallCard>));
    Survey::new(trials.to_vec(), seed, open).unwrap()
}

#[test]
fn tiles_of_every_family_side_by_side_equal_the_reference() {
    let mut rng = Rng::with_seed(1);
    let draw = |case: u32| {
        if case.is_multiple_of(5) {
            reference::random_wide(&mut rng, 1 + case % 3)
        } else {
            reference::random_rule(&mut rng)
        }
    };
    let trials = Vec::from_iter((0..60).map(draw).map(|rule| Trial::of(&rule, None).unwrap()));
    assert!((40..60).contains(&trials.iter().filter(|trial| trial.rule.automaton().data().is_some()).count()));
    let mut survey = on_card(&trials, 5);
    for generations in [1, 4] {
        survey.advance(generations).unwrap();
    }
    for (trial, found) in trials.iter().zip(survey.cells().unwrap()) {
        let start = trial.soup(5).cells_in_planes(trial.rule.automaton().soup_planes()).unwrap().iter().collect();
        let expected = (0..5).fold(start, |cells, generation| reference::step(&cells, &trial.rule, generation));
        assert!(found == planes_of(&expected.into_iter().collect(), found.len()), "{}", trial.rule);
    }
}

#[test]
fn the_catalogue_has_the_same_cells_and_findings_on_the_card_after_it_has_gone_round_the_torus() {
    let trials = Trial::of_catalogue();
    let (mut card, mut processor) = (on_card(&trials, 2), Survey::new(trials.clone(), 2, |_| Ok(None)).unwrap());
    for survey in [&mut card, &mut processor] {
        survey.advance(131).unwrap();
    }
    for (trial, (found, expected)) in
        trials.iter().zip(card.cells().unwrap().into_iter().zip(processor.cells().unwrap()))
    {
        assert!(found == expected, "{}", trial.rule);
    }
    assert!(card.findings().eq(processor.findings()));
}
