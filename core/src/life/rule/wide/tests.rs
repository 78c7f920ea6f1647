use fastrand::Rng;

use crate::life::reference::{self, bgolly, random_grid, random_wide};
use crate::life::{Finder, Rect, Rule, Symmetry};

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

#[test]
fn each_notation_is_printed_in_the_oldest_form_that_can_hold_it() {
    for (text, printed) in [
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("r5, c2, m1, s34..58, b34..45, nm", "R5,C0,M1,S34..58,B34..45,NM"),
        ("R5,C2,S33-57,B34-45", "R5,C0,M0,S33..57,B34..45,NM"),
        ("R2,C3,S9,2,3-4,B,NM", "R2,C3,S2-4,9,B"),
        ("R3,C2,S2,B3,N+", "R3,C0,S2,B3,N+"),
        ("R1,C0,M1,S0..9,B0..9,NM", "R1,C0,S0-8,B0-8"),
        ("R1,C3,S2,B3,NW0F0101010,012L", "R1,C3,S2,B3,NW0f0101010,012L"),
    ] {
        assert_eq!(rule(text).to_string(), printed);
    }
    assert_eq!(rule("R5,C2,S33-57,B34-45").name(), Some("Bosco's rule"));
    let mut rng = Rng::with_seed(1);
    for range in (1..9).cycle().take(200) {
        let drawn = random_wide(&mut rng, range);
        assert_eq!(rule(&drawn.to_string()), drawn);
    }
}

#[test]
fn a_grid_is_raised_to_the_neighbourhood_as_in_golly() {
    for (suffix, grid) in [
        (":T50,4", ":T50,10"),
        (":P30,0", ":P30,10"),
        (":T0,0", ":T10,10"),
        (":P0,0", ":P10,10"),
        (":T", ":T400,400"),
        ("", ""),
    ] {
        let written = Rule::parse_written(&format!("5,34,45,34,58{suffix}"), &Finder::default()).unwrap();
        assert_eq!(written.topology().to_string(), grid);
    }
    assert!(rule("5,34,45,34,58:P0,0").topology().is_unbounded());
    assert_eq!(rule("R3,C2,S2,B3,NL:T5").topology().size(), [12, 12]);
    assert_eq!(rule("Bosco").with_topology(rule("Life:K50*,40").topology()), rule("Bosco:T50,40"));
}

#[test]
fn an_error_names_the_field_that_is_wrong() {
    for (text, fault) in [
        ("R501,C0,S1,B1", "in R501, the range must be from 1 to 500"),
        ("R2,C257,S1,B1", "in C257, the number of states"),
        ("R2,C0,M2,S1..2,B1..2,NM", "in M2"),
        ("R2,C0,B1,S1", "S, for survival, must come before \"B1\""),
        ("R2,C0,S1", "B, for birth, is missing"),
        ("R2,C0,S1,25,B1", "in S, for survival, \"25\" passes the highest count, which is 24"),
        ("R2,C0,S1,B5-3", "\"5-3\" runs backwards"),
        ("R2,C0,S1,B1x", "\"1X\" is not a count"),
        ("R2,C0,S1,B1,Q", "may follow B"),
        ("R2,C3,S1,B0", "birth on 0 neighbours needs two states"),
        ("R2,C0,S1,B1,NFC3", "in NFC3, the neighbourhood must be one of"),
        ("R2,C0,S1,B1,Né", "the neighbourhood must be one of"),
        ("R51,C0,S1,B1,NG", "in NG, the range is at most 50"),
        ("R2,C0,S1,B1,N@ff", "needs 6 hexadecimal digits"),
        ("R2,C0,S1,B1,NW12", "needs 25 weights"),
        ("R1,C3,S1,B1,NW111101111,01", "one digit for each of the 3"),
        ("R2,C0,S1,B1:K50*,50", "not on :K50*,50"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(fault), "{message}");
    }
}

#[test]
fn the_reference_evolves_as_bgolly_does() {
    let mut rng = Rng::with_seed(2);
    for case in 0..90 {
        let (range, shape, states, centre) =
            (rng.u32(1..6), ['M', 'N', 'C'][case % 3], [0, 0, 3, 9][rng.usize(..4)], rng.u8(..2));
        let most = rule(&format!("R{range},C0,S,B,N{shape}")).wide().unwrap().most_count();
        let mut span = || format!("{}..{}", rng.u32(1..=most / 3), rng.u32(most / 3..=most * 2 / 3));
        let text = format!("R{range},C{states},M{centre},S{},B{},N{shape}", span(), span());
        let rule = rule(&format!("{text}{}", ["", ":T23,17", ":P23,17", ":T2,3"][rng.usize(..4)]));
        let start = random_grid(&mut rng, &rule, Rect::centred(20, 20));
        let ours = (0..3).fold(start.clone(), |grid, generation| reference::step(&grid, &rule, generation));
        let theirs = bgolly::run(bgolly::encode(&start, &rule.to_string(), 0).as_bytes(), &rule, 3);
        assert!((ours, rule.to_string()) == (theirs.grid, theirs.rule), "{rule}");
    }
}

#[test]
fn a_wide_rule_of_range_one_equals_its_twin_among_the_nearest_neighbours() {
    let mut rng = Rng::with_seed(3);
    for (wide, near) in [
        ("R1,C0,M1,S1..5,B0..2,NM", "B012/S01234"),
        ("R1,C0,S2,8,B0,3-5", "B0345/S28"),
        ("R1,C4,S3-5,B2,N@ff", "345/2/4"),
        ("R1,C0,S3-4,B2,NH", "B2/S34H"),
        ("R1,C0,S4,6,B6,NW111101111,02", "B3/S23"),
        ("R1,C0,S5-6,B3,NW010101010301010101", "B3/S23"),
    ] {
        for grid in ["", ":P14,11"] {
            let rules = [wide, near].map(|text| rule(&format!("{text}{grid}")));
            let start = random_grid(&mut rng, &rules[0], Rect::centred(12, 12));
            let [ours, twin] =
                rules.map(|rule| (0..5).fold(start.clone(), |grid, at| reference::step(&grid, &rule, at)));
            assert!(ours == twin, "{wide}{grid}");
        }
    }
}

#[test]
fn reshaping_keeps_the_shares_of_the_neighbourhood_and_symmetry_follows_the_shape() {
    assert_eq!(
        rule("Bosco").wide().unwrap().reshaped('M', 10).unwrap().to_string(),
        "R10,C0,M1,S124..211,B124..164,NM"
    );
    let symmetries = |letter: char| {
        let rule = rule(&format!("R3,C0,S1,B1,N{letter}"));
        Symmetry::ALL.into_iter().filter(|&symmetry| rule.automaton().is_symmetric(symmetry)).count()
    };
    assert_eq!(['C', 'H', '3', 'L'].map(symmetries), [8, 4, 2, 1]);
}
