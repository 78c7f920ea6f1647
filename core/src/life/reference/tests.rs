use fastrand::Rng;

use super::*;
use crate::life::{Finder, Lattice, Rect, Topology};

/// The spelling under which bgolly 3.3 runs this rule as documented, if there is one.
fn for_bgolly(rule: &Rule) -> Option<Rule> {
    let text = rule.automaton().to_string();
    match rule.family() {
        Family::History(_) if text != "LifeHistory" => None,
        Family::Investigator(_) => None,
        // QuickLife reads a hexagonal MAP in another order.
        Family::TwoState(_) if text.starts_with("MAP") && rule.properties().lattice == Lattice::Hexagonal => {
            Rule::parse_on(&(text + "/2"), rule.topology(), &Finder::default())
                .ok()
                .filter(|rule| rule.automaton().golly_algorithm() == "Generations")
        }
        _ => Some(rule.clone()),
    }
}

#[test]
fn every_family_on_every_topology_evolves_as_in_bgolly() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..260 {
        let drawn = random_rule_of_golly(&mut rng).with_topology(random_topology(&mut rng, 12));
        let Some(rule) = for_bgolly(&drawn) else { continue };
        let start = random_grid(&mut rng, &rule, Rect::centred(12, 12));
        let (first, steps) = (rng.u64(..4), rng.u64(1..7));
        let ours = (first..first + steps).fold(start.clone(), |grid, generation| step(&grid, &drawn, generation));
        let file = bgolly::encode(&start, &rule.to_string(), first);
        assert_eq!(ours, bgolly::run(file.as_bytes(), &rule, steps).grid, "{steps} steps of\n{file}");
    }
}

#[test]
fn a_rule_and_its_reversal_evolve_as_negatives() {
    let mut rng = Rng::with_seed(4);
    let area = Rect::centred(11, 9);
    let negative_if = |negative: bool, grid: &CellMap| -> CellMap {
        let all = (area.left..=area.right).flat_map(|x| (area.top..=area.bottom).map(move |y| Point::new(x, y)));
        all.filter(|cell| grid.contains_key(cell) != negative).map(|cell| (cell, 1)).collect()
    };
    let true_evolution = |start: &CellMap, rule: &Rule| {
        let stored = negative_if(rule.automaton().background_is_live(0), start);
        negative_if(
            rule.automaton().background_is_live(5),
            &(0..5).fold(stored, |grid, generation| step(&grid, rule, generation)),
        )
    };
    for _ in 0..100 {
        let rule = random_rule(&mut rng).with_topology(Topology::torus(11, 9));
        let Some(reversed) = rule.reversed() else { continue };
        let start = random_grid(&mut rng, &rule, area);
        let mirrored = true_evolution(&negative_if(true, &start), &reversed);
        assert_eq!(negative_if(true, &mirrored), true_evolution(&start, &rule), "{rule}");
    }
}
