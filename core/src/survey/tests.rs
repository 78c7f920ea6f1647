use super::*;
use crate::identify::{Kind, identify};
use crate::life::{Pattern, Rule};

fn surveyed(rules: &[&str], in_steps_of: u64) -> Vec<Findings> {
    let trials = rules.iter().map(|rule| Trial::of(&rule.parse().unwrap(), None).unwrap());
    let mut survey = Survey::new(trials.collect(), DEFAULT_SEED, |_| Ok(None)).unwrap();
    while survey.generation() < LAST_GENERATION {
        survey.advance(in_steps_of.min(LAST_GENERATION - survey.generation())).unwrap();
    }
    survey.findings().cloned().collect()
}

#[test]
fn well_known_rules_meet_their_well_known_fates_however_the_run_is_cut_up() {
    let rules = ["B/S", "Life", "HighLife", "LifeHistory", "Seeds", "Maze", "B34/S23"];
    let findings = surveyed(&rules, LAST_GENERATION);
    let fates = Vec::from_iter(findings.iter().map(|found| found.fate.unwrap().to_string()));
    assert_eq!(fates, ["dies", "settles", "settles", "settles", "explodes", "explodes", "explodes"]);
    assert!(findings[1].ships.iter().any(|ship| ship.apgcode.as_deref() == Some("xq4_153")));
    assert_eq!(surveyed(&rules, 7), findings);
}

#[test]
fn every_ship_that_is_reported_is_one() {
    let rules = ["Life", "tlife", "Seeds", "Brian's Brain", "Star Wars", "Morley", "Bosco", "Jelly", "B01245/S01245"];
    let mut count = 0;
    for (rule, findings) in rules.into_iter().zip(surveyed(&rules, LAST_GENERATION)) {
        let rule: Rule = rule.parse().unwrap();
        for Ship { apgcode, period, .. } in findings.ships {
            let options = crate::formats::ReadOptions { rule: Some(rule.to_string()), ..Default::default() };
            let code = apgcode.clone().unwrap();
            let pattern: Pattern =
                crate::formats::read_bytes(code.as_bytes(), "", &options, &Default::default()).unwrap().pattern;
            let identity = identify(&pattern, &Default::default()).unwrap();
            assert_eq!(
                (identity.kind, identity.period, identity.apgcode),
                (Kind::Spaceship, Some(period), apgcode),
                "{rule}"
            );
            count += 1;
        }
    }
    assert!(count >= 8, "{count}");
}

#[test]
fn blocks_make_ships_too() {
    let [critters] = &surveyed(&["Critters"], LAST_GENERATION)[..] else { panic!() };
    assert!(
        critters.ships.iter().any(|ship| (ship.period, ship.distance, ship.cells) == (4, [2, 0], 4)),
        "{critters:?}"
    );
}
