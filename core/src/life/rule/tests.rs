use super::*;
use crate::life::reference::{self, CellMap, bgolly, random_notation, random_topology};
use crate::life::{Point, Symmetry};

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

#[test]
fn every_spelling_of_life_is_life() {
    for text in [
        "B3/S23",
        "b3s23",
        "S23/B3",
        "s23b3",
        "B3/23",
        "23/B3",
        "23/3",
        " B3 / S32 ",
        "B33_S23",
        "conway's LIFE",
        "Life:P0,0",
    ] {
        assert_eq!(rule(text), Rule::default(), "{text}");
    }
}

#[test]
fn spellings_that_golly_rejects_have_their_plain_meaning() {
    for text in ["B2/S345/C4", "S345/B2/C4", "B2/S345/G4", "g4b2s345", "G4/B2/S345", "StarWars"] {
        assert_eq!(rule(text).to_string(), "345/2/4", "{text}");
    }
    for (text, canonical) in [
        ("34/2H/3", "34/2/3H"),
        ("B22a", "B2/S"),
        ("b3s23history", "LifeHistory"),
        ("HighLifeHistory:t9", "B36/S23History:T9,9"),
        ("day and night", "B3678/S34678"),
        ("3-4 Life", "B34/S34"),
        ("2x2", "B36/S125"),
        ("conway--", "B3/S2-ei3"),
    ] {
        assert_eq!(rule(text).to_string(), canonical);
    }
}

#[test]
fn canonical_forms_are_those_of_bgolly() {
    let listed = "W30 w110:T20,0 B2kaceS4zwtrjqy B2ceik/S4cekainy b3s23v b2s34h B3 S23 / 3/B2 23/3/2 B2/S345/4 34/2/3H \
        MAPARZYeg== MAPARZYeg==/5 23/3:t30 23/3:T30+35,20 23/3:T30,20-23 23/3:T30+30,20 23/3:K30,20 23/3:K30*-3,20 \
        23/3:K31*+1,20 23/3:K30*+60,20 23/3:K30* 23/3:C30 23/3:S30 23/3:T0 23/3:T3000000000,5 23/3: 23/3:P30,";
    let mut rng = fastrand::Rng::with_seed(1);
    let drawn = (0..60).map(|_| random_notation(&mut rng).with_topology(random_topology(&mut rng, 40)));
    let drawn = drawn
        .filter(|rule| matches!(rule.family(), Family::TwoState(_) | Family::Generations(_)))
        .map(|rule| rule.to_string());
    for text in listed.split_whitespace().map(String::from).chain(drawn) {
        let saved = bgolly::run(format!("x = 1, y = 1, rule = {text}\no!\n").as_bytes(), &rule(&text), 0);
        assert_eq!(rule(&text).to_string(), saved.rule);
    }
}

#[test]
fn a_printed_rule_parses_back_to_itself() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let drawn = random_notation(&mut rng).with_topology(random_topology(&mut rng, 99));
        for original in drawn.reversed().into_iter().chain([drawn]) {
            assert_eq!(rule(&original.to_string()), original);
        }
    }
}

#[test]
fn errors_quote_the_rule_and_name_the_fault() {
    for (text, fault) in [
        ("B39/S23", "birth counts, a cell has 8 neighbours, so it cannot count 9"),
        ("B3/S27H", "survival counts, a cell has 6 neighbours"),
        ("B2z/S23", "\"z\" cannot follow 2, whose letters are aceikn"),
        ("B2-/S23", "minus"),
        ("B3/S23:Q9,9", "the grid after the colon"),
        ("23/3/257", "from 2 to 256"),
        ("23/03/4", "B0"),
        ("B03/S23History", "B0"),
        ("23/3/4Super", "two-state rule"),
        ("W31", "even number"),
        ("MAPabc", "86 characters"),
        ("23", "birth and survival"),
        ("B3/B4", "two sets of birth"),
        ("HihgLife", "did you mean \"HighLife\"?"),
        ("HighLife++", "did you mean \"HighLife\"?"),
        ("-Life", "did you mean \"Life\"?"),
        ("Blorp", "\"Rule:Blorp\""),
        ("M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14", "16 entries"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(&format!("\"{text}\"")) && message.contains(fault), "{message}");
    }
}

#[test]
fn a_rule_with_no_suffix_keeps_the_grid() {
    let torus = Topology::torus(8, 9);
    assert_eq!(Rule::parse_on("HighLife", torus, &Finder::default()).unwrap().to_string(), "B36/S23:T8,9");
    assert_eq!(Rule::parse_on("HighLife:P0,0", torus, &Finder::default()).unwrap().to_string(), "B36/S23");
}

#[test]
fn reversal_gives_the_known_pairs() {
    assert_eq!(Rule::default().reversed(), Some(rule("AntiLife")));
    assert_eq!(rule("B3678/S23").reversed(), Some(rule("InverseLife")));
    assert_eq!(rule("W30").reversed().unwrap().reversed(), Some(rule("W30")));
    assert_eq!(rule("Star Wars").reversed(), None);
}

#[test]
fn counts_can_be_read_and_replaced() {
    assert_eq!(rule("B2/S34H").form(), Some(Form::Counts { counts: [0b100, 0b11000], most: 6, states: 2 }));
    assert_eq!(rule("tlife").form(), None);
    let of = |counts| Form::Counts { counts, most: 8, states: 3 };
    assert_eq!(rule("/2/3:T5").with_form(of([0b1000, 0b10])).unwrap().to_string(), "1/3/3:T5,5");
    assert!(rule("/2/3").with_form(of([1, 0])).is_err());
}

#[test]
fn each_catalogue_name_leads_to_its_own_rule_and_back() {
    assert!(catalogue().len() >= 40);
    for entry in catalogue() {
        for name in entry.aliases.iter().chain([&entry.name]) {
            assert_eq!(rule(name).name(), Some(entry.name.as_str()));
        }
        assert!(entry.density < 1.0 && (entry.density > 0.0) == entry.pattern.is_none(), "{}", entry.name);
    }
}

fn tree_of(rule: &Rule) -> Arc<DecisionTree> {
    let Logic::Tree(tree) = &*rule.logic(Optimisation::Quick).unwrap() else { panic!("{rule} has no tree") };
    tree.clone()
}

#[test]
fn von_neumann_s_trees_equal_their_definitions_on_every_input() {
    for name in ["jvn-29", "Nobili32", "HUTTON32"] {
        let (family, tree) = (von_neumann::VonNeumann::named(name).unwrap(), tree_of(&rule(name)));
        let states = tree.states();
        for case in 0..states.pow(5) {
            let [n, w, c, e, s] = [0, 1, 2, 3, 4].map(|digit| (case / states.pow(digit) % states) as u8);
            let nine = [0, n, 0, w, c, e, 0, s, 0];
            assert_eq!(tree.next(nine), family.next(nine), "{name}: {nine:?}");
        }
    }
}

#[test]
fn von_neumann_s_rules_equal_golly_s_on_cells_in_every_state() {
    let mut rng = fastrand::Rng::with_seed(5);
    for rule in ["JvN29", "Nobili32", "Hutton32"].map(rule) {
        let cells = (0..250_000).map(|at| (Point::new(at % 500, at / 500), rng.u16(..rule.states()) as u8));
        let start: CellMap = cells.filter(|&(_, state)| state != 0).collect();
        let theirs = bgolly::run(bgolly::encode(&start, &rule.to_string(), 0).as_bytes(), &rule, 1).grid;
        assert!(reference::step(&start, &rule, 0) == theirs, "{rule}");
    }
}

#[test]
fn von_neumann_s_arrows_and_crossings_turn_with_their_cells() {
    let rule = rule("Nobili32");
    let turned = |symmetry| [9, 14, 19, 24, 25, 29, 31].map(|state| rule.automaton().turned_state(state, symmetry));
    assert_eq!(turned(Symmetry::Clockwise), [12, 13, 18, 23, 25, 30, 31]);
    assert_eq!(turned(Symmetry::FlipX), [11, 14, 17, 24, 25, 29, 31]);
}

#[test]
fn the_trees_of_annotated_rules_equal_the_reference() {
    let mut rng = fastrand::Rng::with_seed(6);
    for base in ["Life", "B2-a3/S12", "B12/S34H", "B13/S13V", "B0123478/S01234678"] {
        for rule in ["Super", "Investigator"].map(|family| rule(&format!("{base}{family}"))) {
            let tree = tree_of(&rule);
            for _ in 0..4000 {
                // A few states at a time, since inheritance needs parents that agree.
                let few = [0, 0, rng.u16(..rule.states()), rng.u16(..rule.states()), rng.u16(..rule.states())];
                let nine = [(); 9].map(|()| few[rng.usize(..5)] as u8);
                let cells = (0..).zip(nine).map(|(at, state)| (Point::new(at % 3, at / 3), state));
                let next = reference::step(&cells.filter(|&(_, state)| state != 0).collect(), &rule, 0);
                assert_eq!(tree.next(nine), next.get(&Point::new(1, 1)).copied().unwrap_or(0), "{rule}: {nine:?}");
            }
        }
    }
}

#[test]
fn a_boundary_kills_only_over_the_base_rule_s_neighbourhood() {
    let survives = |text: &str, boundary: usize| {
        let mut nine = [0, 0, 0, 0, 1, 0, 0, 0, 0];
        nine[boundary] = 6;
        tree_of(&rule(text)).next(nine) == 1
    };
    assert_eq!([0, 1, 2, 6].map(|place| survives("B2/S0HHistory", place)), [false, false, true, true]);
    assert_eq!([0, 1, 2, 3].map(|place| survives("B2/S0VHistory", place)), [true, false, true, false]);
}

#[test]
fn only_live_cells_stay_alive_among_life_history_and_super() {
    let adopted =
        |from: &str, to: &str| rule(to).adopted_states(&rule(from))[..rule(from).states().min(11).into()].to_vec();
    assert_eq!(adopted("LifeHistory", "Life"), [0, 1, 0, 1, 0, 1, 0]);
    assert_eq!(adopted("LifeHistory", "B36/S23Super"), [0, 1, 2, 3, 4, 5, 6]);
    assert_eq!(adopted("LifeSuper", "LifeHistory"), [0, 1, 2, 3, 4, 5, 6, 1, 0, 1, 0]);
    assert_eq!(adopted("LifeSuper", "Star Wars"), [0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0]);
    assert_eq!(adopted("LifeInvestigator", "LifeHistory"), [0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    assert_eq!(adopted("Star Wars", "Brian's Brain"), [0, 1, 2, 1]);
}

#[test]
fn the_families_that_golly_lacks_have_one_form_each() {
    const BBM: &str = "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15";
    for (text, canonical) in [
        ("b2os2m34h", "B2o/S2m34H"),
        ("g4b2-ps2-o3-mph", "2mp3o/2om/4H"),
        ("b1s02ht", "B1/S02HT"),
        ("Hex Life", "B2o3m56/S2om4oH"),
        ("hexlife", "B3o/S234mp6H"),
        ("MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15", BBM),
        ("model_1", "2PCA4,0,4,8,3,1,10,6,7,2,9,5,11,12,13,14,15"),
        ("b4s345lb", "B4/S345LB"),
        ("B4X/S345/C4L", "345/4X/4L"),
        ("Life | HighLife:T9,9", "B3/S23|B36/S23:T9,9"),
        ("JellyHistory", "B3/S135|B2/S5History"),
        ("HighLife|LifeHistory", "B36/S23|LifeHistory"),
        ("g3r2b7t8s7t10", "R2,C3,M1,S7..10,B7..8,NM"),
        ("r2b0000c0s0003f0z", "R2,C0,S0,5-10,B7-8"),
    ] {
        assert_eq!(rule(text).to_string(), canonical);
        assert_eq!(rule(canonical), rule(text));
    }
}

#[test]
fn a_bad_rule_of_those_families_is_told_its_cause() {
    for (text, cause) in [
        ("M0,1,2", "16 entries, and has 3"),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,16", "\"16\" is not"),
        ("M15,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "the last must be 0"),
        ("BBM:T30+1,30", "must be even"),
        ("2PCA4,1,4,8,3,1,10,6,7,2,9,5,11,12,13,14,15", "first entry must be 0"),
        ("B4/S3LE", "3 neighbours, so it cannot count 4"),
        ("B4a/S3L", "\"A\" is not a digit"),
        ("B4/S3LHistory", "History can only follow"),
        ("Life|Critters", "same family"),
        ("Life|B2/S34H", "same family"),
        ("Critters|Tron", "fill an empty block"),
        ("Life|WireWorld", "rule file"),
        ("Life|Life|Life", "two halves"),
        ("Life|B9/S", "in the second half"),
        ("r2b00c0s0003f0", "6 hexadecimal digits after b"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
