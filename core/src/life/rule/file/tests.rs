use std::fs;
use std::path::Path;

use fastrand::Rng;

use super::*;
use crate::formats::{self, ReadOptions};
use crate::life::reference::{self, bgolly, random_grid, random_table, rule_from};
use crate::life::{Pattern, Rect, Rule, Topology};

const HEAD: &str = "@RULE Tiny\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n";

fn in_folder(folder: &Path) -> Finder {
    Finder { carried: Vec::new(), pattern_folder: None, folders: vec![folder.to_owned()], own_folder: None }
}

fn found(name: &str, finder: &Finder) -> RuleFile {
    finder.find(name).ok().flatten().unwrap_or_else(|| panic!("{name} was not found"))
}

impl RuleFile {
    fn tree(&self) -> &DecisionTree {
        let Compiled::Tree(tree) = self.compiled() else { panic!("{self} has no tree") };
        tree
    }
}

/// The new state for every input, over the places that the rule has.
fn function(rule: &RuleFile, places: &[usize]) -> Vec<u8> {
    let next = |case: usize| {
        let mut nine = [0; 9];
        (0..).zip(places).for_each(|(digit, &place)| nine[place] = (case / rule.states.pow(digit) % rule.states) as u8);
        rule.next(nine)
    };
    (0..rule.states.pow(places.len() as u32)).map(next).collect()
}

#[test]
fn random_tables_under_every_symmetry_evolve_as_in_bgolly() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..120 {
        let text = random_table(&mut rng);
        let rule = rule_from(&text).unwrap();
        let start = random_grid(&mut rng, &rule, Rect::centred(30, 30));
        let ours = (0..2).fold(start.clone(), |grid, generation| reference::step(&grid, &rule, generation));
        assert!(ours == bgolly::run(bgolly::encode(&start, "Drawn", 0).as_bytes(), &rule, 2).grid, "{text}");
    }
}

#[test]
fn the_built_in_tables_equal_the_published_ones_on_every_input() {
    for name in ["Banks-I", "Codd", "Langtons-Ant", "Langtons-Loops", "WireWorld"] {
        let (ours, theirs) = (built_in(name).unwrap(), found(name, &in_folder(&bgolly::rules_folder())));
        assert!(ours != theirs && ours.states == theirs.states, "{name}");
        assert!(function(&ours, theirs.tree().places()) == function(&theirs, theirs.tree().places()), "{name}");
    }
    // Golly has no file for this one. These are the published new states, with the centre's state changing fastest and
    // then those of N, E, S and W.
    let published = "\
        012000120000001110120110110000001020001120000110020201120020110110000210110201000\
        000001110001120020020000201001120000120101010000010000110000210020010000201000000\
        120110110020000201110210000110020201000010000210000000110201000201000000000000010";
    let ours = built_in("Serizawa").unwrap();
    assert!(function(&ours, ours.tree().places()).into_iter().eq(published.bytes().map(|digit| digit - b'0')));
}

#[test]
fn every_rule_of_golly_s_evolves_as_in_bgolly() {
    let (mut rng, finder) = (Rng::with_seed(8), in_folder(&bgolly::rules_folder()));
    let names = Rule::file_names(&finder);
    assert!(names.len() > 40);
    for name in names {
        let rule = Rule::parse_on(&name, Topology::UNBOUNDED, &finder).unwrap();
        assert!(matches!(found(&name, &finder).compiled(), Compiled::Tree(_)), "{name}");
        let start = random_grid(&mut rng, &rule, Rect::centred(40, 40));
        let theirs = bgolly::run(bgolly::encode(&start, &name, 0).as_bytes(), &rule, 1).grid;
        assert!(reference::step(&start, &rule, 0) == theirs, "{name}");
    }
}

#[test]
fn matching_a_table_directly_agrees_with_its_tree() {
    let mut rng = Rng::with_seed(9);
    for _ in 0..200 {
        let text = random_table(&mut rng);
        let rule = RuleFile::parse(&RuleText::self_named(&text, Origin::BuiltIn), &[]).unwrap();
        let Ok(tree) = compile::compile(rule.table().unwrap(), &Allowance::default()) else { continue };
        let (matcher, last) = (expand::expand(rule.table().unwrap()), rule.states - 1);
        for _ in 0..500 {
            let nine = std::array::from_fn(|_| [0, 0, 1, last.min(2), last][rng.usize(..5)] as u8);
            assert_eq!(matcher.next(nine), tree.next(nine), "{nine:?}\n{text}");
        }
    }
}

#[test]
fn tables_that_are_too_large_for_a_tree_evolve_as_in_bgolly() {
    let mut rng = Rng::with_seed(10);
    for rule in reference::large_tables() {
        let start = random_grid(&mut rng, &rule, Rect::centred(40, 40));
        assert!(matches!(*rule.logic(Optimisation::Quick).unwrap(), Logic::Table(_)));
        let mut universe = crate::universe::Universe::new(&pattern_of(&start, &rule), &Default::default()).unwrap();
        universe.advance(3).unwrap();
        let theirs = bgolly::run(bgolly::encode(&start, "Large", 0).as_bytes(), &rule, 3).grid;
        assert!(theirs != start && universe.snapshot().unwrap().cells == theirs.into_iter().collect());
    }
}

fn pattern_of(cells: &reference::CellMap, rule: &Rule) -> Pattern {
    Pattern::from_cells(rule, cells.clone()).unwrap()
}

#[test]
fn a_file_beside_a_pattern_outranks_the_catalogue_and_one_elsewhere_draws_a_warning() {
    let (beside, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let read = |rule: &str| {
        let path = beside.path().join("pattern.rle");
        fs::write(&path, format!("x = 1, y = 1, rule = {rule}\no!")).unwrap();
        let options = ReadOptions { finder: in_folder(elsewhere.path()), ..ReadOptions::default() };
        let loaded = formats::read_file(&path, &options, &Default::default()).unwrap();
        (loaded.pattern.rule.to_string(), loaded.warnings.concat())
    };
    assert_eq!(read("Coral"), ("B3/S45678".into(), String::new()));
    fs::write(elsewhere.path().join("Coral.rule"), HEAD).unwrap();
    assert!(read("Coral:T9,9").0 == "B3/S45678:T9,9" && read("Coral").1.contains("Coral.rule was passed over"));
    for name in ["Coral", "B3_S23"] {
        fs::write(beside.path().join(format!("{name}.rule")), HEAD).unwrap();
    }
    assert_eq!([read("Coral"), read("B3/S23")], ["Coral", "B3/S23"].map(|name| (name.into(), String::new())));
}

#[test]
fn a_file_of_colours_alone_restyles_a_family_in_any_spelling() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("LifeHistory.rule"), "@RULE LifeHistory\n@COLORS\n2 10 20 200").unwrap();
    let usual: Rule = "LifeHistory".parse().unwrap();
    for text in ["LifeHistory", "B3/S23History"] {
        let rule = Rule::parse_on(text, Topology::UNBOUNDED, &in_folder(folder.path())).unwrap();
        assert_eq!([rule.colour(1), rule.colour(2)], [usual.colour(1), Ink::own(2, [10, 20, 200], [48; 3])]);
        assert!(rule.runs_like(&usual));
    }
}

#[test]
fn a_label_makes_no_gradient_and_icons_may_name_their_colours() {
    for label in ["1-bit 2nd half", "1 2nd half", "2"] {
        let rule = rule_from(&format!("{HEAD}@COLORS\n1 255 0 0\n2 0 255 0 {label}")).unwrap();
        let expected = [[255, 0, 0], [0, 255, 0]].map(|colour| Ink::own(1, colour, [48; 3]));
        assert_eq!([rule.colour(1), rule.colour(2)], expected, "{label}");
    }
    let names = "\"a c black\"\n\"b c White\"\n\"c c light blue\"\n\"d c None\"\n\"e c plaid\"";
    let rule = rule_from(&format!("{HEAD}@ICONS\nXPM\n\"7 7 5 1\"\n{names}\n{}", "\"abcdeaa\"\n".repeat(7))).unwrap();
    assert_eq!(rule.automaton().icons().unwrap().of(1)[..5], [[0; 3], [255; 3], [173, 216, 230], [0; 3], [255; 3]]);
}

#[test]
fn a_rule_may_come_before_its_pattern() {
    for (start, end) in [("", ""), ("Try this:\n", ""), ("[code]", "[/code]\nand\n")] {
        let text = format!(
            "{start}{HEAD}# It ages.\n1,0,0,0,0,2\n{end}\n#N Dot\n#CXRLE Pos=4,5\nx = 1, y = 1, rule = Tiny\nA!"
        );
        let pattern = Pattern::from_bytes(&text).unwrap();
        assert_eq!(pattern.about.name.as_deref(), Some("Dot"), "{text}");
        assert!(pattern.about.comments.is_empty() && pattern.rule.states() == 3, "{text}");
        assert!(pattern.live_cells().eq([(crate::Point::new(4, 5), 1)]), "{text}");
    }
}

#[test]
fn a_text_that_only_starts_like_a_notation_is_not_misread() {
    let error = |text: &str| text.parse::<Rule>().unwrap_err().to_string();
    for name in ["4ColourSand", "B3Sandstorm", "W2Tracks"] {
        assert!(error(name).contains("no rule file has this name"), "{}", error(name));
    }
    for text in ["23/3/S4", "23/3/B4", "B3/23/S4"] {
        assert!(error(text).contains("the number of states comes last"), "{}", error(text));
    }
}

#[test]
fn a_fault_is_reported_with_its_line() {
    let tree = "@RULE Tiny\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n1 0 1\n";
    for (text, line, cause) in [
        (format!("{HEAD}0,1,0,0,1"), 6, "needs 6 entries"),
        (format!("{HEAD}# A remark\n\n0,1,0,0,3,1"), 8, "state 3 is too high"),
        (format!("{HEAD}0,a,0,0,0,1"), 6, "\"a\" is neither"),
        (format!("{HEAD}var a={{1,2}}\n0,1,0,0,0,a"), 7, "no cell of this line binds"),
        (format!("{HEAD}var a={{}}"), 6, "needs a name and members"),
        (format!("{HEAD}0,{{1,2}},0,0,0,1"), 6, "in braces"),
        (format!("{HEAD}002002\nn_states:2"), 7, "given twice"),
        (format!("{HEAD}002002\nneighborhood:Moore"), 7, "given twice"),
        (HEAD.replace("rotate4", "rotate6"), 5, "not a symmetry of vonNeumann"),
        (HEAD.replace(":3", ":257"), 3, "2 to 256"),
        (HEAD.replace("symmetries:rotate4\n", ""), 2, "symmetries:"),
        (HEAD.replace("@TABLE", "@TABEL"), 1, "no @TABLE or @TREE"),
        (HEAD.replace("Tiny", "a$b"), 1, "needs a name"),
        (format!("{tree}2 0 1"), 7, "node 1 is not defined"),
        (format!("{tree}3 0 0"), 7, "has level 1, not 2"),
        (format!("{tree}2 0 0"), 7, "the root"),
        (format!("{tree}2 0"), 7, "a level and then 2 numbers"),
        (tree.into(), 6, "promises 2 nodes"),
    ] {
        let error = rule_from(&text).unwrap_err();
        assert!(error.line == Some(line) && error.to_string().contains(cause), "{error:?}\n{text}");
    }
}

#[test]
fn bindings_are_never_listed_and_a_table_past_the_limit_is_refused() {
    let table = |symmetry: &str| {
        let members = (1..256).map(|state| state.to_string()).collect::<Vec<_>>().join(",");
        let variables = ["a", "b", "c", "d"].map(|name| format!("var {name}={{{members}}}\n")).concat();
        format!(
            "@RULE Wide\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:{symmetry}\n{variables}a,a,b,b,c,c,d,d,0,7"
        )
    };
    let rule = RuleFile::parse(&RuleText::self_named(&table("none"), Origin::BuiltIn), &[]).unwrap();
    assert_eq!([200, 201].map(|west| rule.next([0, 9, 50, west, 9, 50, 200, 3, 3])), [7, 9]);
    assert!(rule_from(&table("permute")).unwrap_err().to_string().contains("that of 16,777,216 branches"));
}

#[test]
fn each_place_outranks_the_next_and_exact_case_outranks_any() {
    let (first, second) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let with_states = |states: u8| HEAD.replace(":3", &format!(":{states}"));
    let mut finder = Finder { own_folder: Some(second.path().into()), ..in_folder(first.path()) };
    let states = |name: &str, finder: &Finder| Rule::parse_on(name, Topology::UNBOUNDED, finder).unwrap().states();
    assert_eq!([states("WireWorld", &finder), states("devore", &finder)], [4, 8]);
    fs::write(second.path().join("wireworld.rule"), with_states(5)).unwrap();
    assert_eq!([states("WireWorld", &finder), states("Wire World", &finder)], [5, 5]);
    fs::write(first.path().join("WireWorld.table"), with_states(6).split_once("@TABLE").unwrap().1).unwrap();
    assert_eq!(states("WireWorld", &finder), 6);
    fs::write(first.path().join("Life.rule"), with_states(7)).unwrap();
    assert_eq!(states("Life", &finder), 2);
    let carried = [("LIFE.rule", 8), ("Life.rule", 9)];
    finder = finder.carrying(
        carried.map(|(name, states)| RuleText::new(name, &with_states(states), Origin::Archive(name.into()))),
    );
    assert_eq!([states("Life", &finder), states("life", &finder)], [9, 8]);
}

#[test]
fn a_name_never_leads_out_of_a_folder_and_a_missing_rule_says_where_it_was_sought() {
    let outer = tempfile::tempdir().unwrap();
    let inner = outer.path().join("inner");
    fs::create_dir(&inner).unwrap();
    fs::write(outer.path().join("Tiny.rule"), HEAD).unwrap();
    let parse = |name: &str| Rule::parse_on(name, Topology::UNBOUNDED, &in_folder(&inner));
    assert!(parse(&outer.path().join("Tiny").display().to_string()).is_err());
    let error = parse("../Tiny").unwrap_err().to_string();
    assert!(
        error.contains(&format!("{}, the built-in rules", inner.display())) && error.contains("LifeWiki"),
        "{error}"
    );
}

#[test]
fn the_look_is_gathered_from_a_restyling_file_the_rule_s_own_and_a_shared_one() {
    let (first, second) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let icon =
        format!("\"7 7 2 1\"\n\". c #000000\"\n\"A c #FFFF80800000\"\n\"A......\"\n{}", "\".......\"\n".repeat(6));
    fs::write(first.path().join("Tiny-2.rule"), "@RULE Tiny-2\n@COLORS\n0 0 0 10 10 20\n1 9 8 7 dark\n99 1 1 1")
        .unwrap();
    fs::write(second.path().join("Tiny-2.rule"), format!("{HEAD}@COLORS\n1 1 1 1\n@NAMES\n2 Tail \x1b[2J")).unwrap();
    fs::write(
        second.path().join("Tiny-shared.rule"),
        format!("@RULE Tiny-shared\n@NAMES\n1 Head\n@ICONS\nXPM\n{icon}"),
    )
    .unwrap();
    let rule = found("Tiny-2", &Finder { own_folder: Some(second.path().into()), ..in_folder(first.path()) });
    // Its own text alone gives the same rule.
    for rule in [&RuleFile::parse(rule.text(), &[rule.text()]).unwrap(), &rule] {
        assert_eq!(rule.colours.as_deref(), Some(&[[48; 3], [9, 8, 7], [10, 10, 20]][..]));
        assert_eq!([1, 2].map(|state| rule.state_name(state)), [None, Some("Tail \u{fffd}[2J")]);
        assert_eq!(rule.icons().unwrap().of(2)[..2], [[255, 128, 0], [0; 3]]);
    }
}

#[test]
fn a_table_is_as_symmetric_as_it_says() {
    let symmetries = |text: &str| {
        let rule = rule_from(text).unwrap();
        Symmetry::ALL.into_iter().filter(|&symmetry| rule.automaton().is_symmetric(symmetry)).count()
    };
    assert_eq!(
        ["none", "reflect_horizontal", "rotate4", "permute"].map(|name| symmetries(&HEAD.replace("rotate4", name))),
        [1, 2, 4, 8]
    );
    assert_eq!(symmetries(&HEAD.replace("vonNeumann", "hexagonal").replace("rotate4", "rotate6reflect")), 4);
}
