//! Random rules, topologies and cells for property tests.

use fastrand::Rng;

use super::CellMap;
use crate::life::rule::{Neighbourhood, hensel_classes};
use crate::life::topology::Twist;
use crate::life::{COORDINATE_LIMIT, Cells, Finder, Origin, Point, Rect, Rule, RuleError, RuleText, SHAPES, Topology};

/// The rule that the text of a rule file defines.
pub fn rule_from(text: &str) -> Result<Rule, RuleError> {
    Rule::from_file(&RuleText::self_named(text, Origin::Text { first_line: 1 }), &Finder::default())
}

/// The text of a table with bound and free variables, under which empty space stays empty.
pub fn random_table(rng: &mut Rng) -> String {
    let square = "none permute rotate4 rotate4reflect reflect_horizontal";
    let (name, ring, symmetries) = [
        ("vonNeumann", 4, square.to_owned()),
        ("Moore", 8, format!("{square} rotate8 rotate8reflect")),
        ("hexagonal", 6, "none permute rotate2 rotate3 rotate6 rotate6reflect".into()),
        ("oneDimensional", 2, "none permute reflect".into()),
    ][rng.usize(..4)]
    .clone();
    let (states, symmetries) = ([2, 3, 3, 4, 5, 9, 40, 256][rng.usize(..8)], symmetries.split(' ').collect::<Vec<_>>());
    let symmetry = symmetries[rng.usize(..symmetries.len())];
    let mut text = format!("@RULE Drawn\n@TABLE\nn_states:{states}\nneighborhood:{name}\nsymmetries:{symmetry}\n");
    let state = |rng: &mut Rng| if rng.u8(..8) == 0 { states - 1 } else { rng.usize(..states.min(3)) };
    let list = |members: Vec<usize>| members.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
    (0..=ring).for_each(|place| text += &format!("var any{place}={{{}}}\n", list((0..states).collect())));
    for name in ["z", "B", "a"] {
        let mut members = vec![0, 1, states - 1];
        members.dedup();
        rng.shuffle(&mut members);
        text += &format!("var {name}={{{}}}\n", list(members));
    }
    text += &(list(vec![0; ring + 2]) + "\n");
    for _ in 0..rng.usize(3..12) {
        let mut entry = |place| match rng.usize(..ring + 4) {
            0 | 1 => ["z", "B", "a"][rng.usize(..3)].into(),
            2 | 3 => state(rng).to_string(),
            _ => format!("any{place}"),
        };
        let entries: Vec<_> = (0..=ring).map(&mut entry).collect();
        let bound = entries.iter().find(|entry| entry.len() == 1 && entry.starts_with(char::is_alphabetic));
        text += &format!("{},{}\n", entries.join(","), bound.cloned().unwrap_or_else(|| state(rng).to_string()));
    }
    text
}

/// A rule of any family and notation, on the unbounded plane.
pub fn random_rule(rng: &mut Rng) -> Rule {
    if rng.u8(..3) == 0 { random_rule_beyond_golly(rng) } else { random_rule_of_golly(rng) }
}

/// An isotropic hexagonal, Margolus, partitioned, triangular or alternating rule.
pub fn random_rule_beyond_golly(rng: &mut Rng) -> Rule {
    loop {
        let (family, states) = (rng.u8(..6), [2, 2, 2, 3, 5, 20][rng.usize(..6)]);
        let (suffix, most) =
            [("L", 12), ("LE", 3), ("LV", 9), ("LI", 6), ("LO", 6), ("LB", 9), ("LR", 3)][rng.usize(..7)];
        let half = |rng: &mut Rng| {
            let counts = |rng: &mut Rng, classes: Vec<String>, suffix: &str| {
                let mut list = || classes.iter().filter(|_| rng.u8(..5) < 2).cloned().collect::<String>();
                format!("B{}/S{}/C{states}{suffix}", list(), list())
            };
            match family {
                0 => counts(rng, hensel_classes(Neighbourhood::Hexagonal), "H"),
                1 => counts(rng, hensel_classes(Neighbourhood::Tripod), "HT"),
                2 => counts(rng, "0123456789XYZ"[..=most].chars().map(String::from).collect(), suffix),
                3 => format!("M{}", random_entries(rng)),
                4 => format!("2PCA4,{}", random_entries(rng)),
                _ => random_notation(rng).to_string(),
            }
        };
        let text = if family == 5 || rng.u8(..3) == 0 { format!("{}|{}", half(rng), half(rng)) } else { half(rng) };
        // Not every two halves go together.
        if let Ok(rule) = text.parse() {
            return rule;
        }
    }
}

/// Most are reversible, and some of them strobe.
fn random_entries(rng: &mut Rng) -> String {
    let mut entries: [u8; 16] = std::array::from_fn(|entry| entry as u8);
    match rng.u8(..4) {
        0 => entries[1..].iter_mut().for_each(|entry| *entry = rng.u8(..16)),
        1 => {
            entries.reverse();
            rng.shuffle(&mut entries[1..15]);
        }
        _ => rng.shuffle(&mut entries[1..]),
    }
    entries.map(|entry| entry.to_string()).join(",")
}

/// One that bgolly can judge.
pub fn random_rule_of_golly(rng: &mut Rng) -> Rule {
    match rng.u8(..12) {
        0 => rule_from(&random_table(rng)).unwrap(),
        1 => rule_from(&random_table(rng)).unwrap().matched_directly(),
        2 => ["JvN29", "Nobili32", "Hutton32", "WireWorld", "Langtons-Loops"][rng.usize(..5)].parse().unwrap(),
        _ => random_notation(rng),
    }
}

/// A rule that is built on the counts or arrangements of live neighbours.
pub fn random_notation(rng: &mut Rng) -> Rule {
    loop {
        let neighbourhood = if rng.bool() { Neighbourhood::Moore } else { Neighbourhood::OF_GOLLY[rng.usize(..3)] };
        let letter = ["", "H", "V"][neighbourhood as usize];
        let states = [3, 4, 5, 8, 9, 17, 100, 256][rng.usize(..8)];
        let (ending, counts_ending) = match rng.u8(..9) {
            0 | 1 => (format!("/{states}"), format!("/{states}{letter}")),
            2 | 3 => {
                let family = ["History", "History", "Super", "Investigator"][rng.usize(..4)];
                (family.into(), format!("{letter}{family}"))
            }
            _ => (String::new(), letter.into()),
        };
        let digits: Vec<String> = (0..=neighbourhood.size()).map(|count| count.to_string()).collect();
        let text = match rng.u8(..12) {
            0 => format!("W{}", rng.u8(..128) * 2),
            1 => ["Life", "LifeHistory"][rng.usize(..2)].into(),
            2 | 3 => {
                let length = [86, 22, 6][neighbourhood as usize];
                format!("MAP{}{ending}", (0..length).map(|_| rng.alphanumeric()).collect::<String>())
            }
            kind => {
                let classes = if kind < 7 && letter.is_empty() { hensel_classes(neighbourhood) } else { digits };
                let mut list = || classes.iter().filter(|_| rng.u8(..5) < 2).cloned().collect::<String>();
                format!("B{}/S{}{counts_ending}", list(), list())
            }
        };
        // Not every family may have B0.
        if let Ok(rule) = text.parse() {
            return rule;
        }
    }
}

/// A wide rule on any neighbourhood, under which a soup is likely to go on changing.
pub fn random_wide(rng: &mut Rng, range: u32) -> Rule {
    let (states, cells) = ([2, 2, 2, 3, 4, 7, 256][rng.usize(..7)], (2 * range as usize + 1).pow(2));
    let digits = |rng: &mut Rng, count: usize, of: &str| {
        (0..count).map(|_| char::from(of.as_bytes()[rng.usize(..of.len())])).collect::<String>()
    };
    let lattice = ["", "", "H", "L"][rng.usize(..4)];
    let neighbourhood = match rng.u8(..9) {
        0 => format!("@{}{lattice}", digits(rng, cells / 4, "0123456789abcdef")),
        1 => format!("W{}{lattice}", digits(rng, cells, "0112379")),
        2 => format!("W{},0{}{lattice}", digits(rng, 2 * cells, "00000128"), digits(rng, states - 1, "0112f")),
        _ => SHAPES[rng.usize(..SHAPES.len())].0.into(),
    };
    let blank: Rule = format!("R{range},C{states},S,B,N{neighbourhood}").parse().unwrap();
    let most = blank.wide().unwrap().most_count().max(1) / if neighbourhood.contains(',') { 8 } else { 1 };
    let has_b0 = states == 2 && !neighbourhood.contains(',') && rng.u8(..4) == 0;
    let mut list = |last: Option<u32>| {
        let spans = [1, 1, 2, 12][rng.usize(..4)];
        let span = |_| (rng.u32(..=most / 2).max(1), rng.u32(..=most / 3 / spans));
        let spans = (0..spans).map(span).map(|(low, more)| format!("{low}-{}", (low + more).min(most).max(low)));
        spans.chain(last.map(|count| count.to_string())).collect::<Vec<_>>().join(",")
    };
    let full = u32::try_from(blank.wide().unwrap().stencil.total()).ok().filter(|full| has_b0 && full % 3 == 0);
    format!("R{range},C{states},S{},B{},N{neighbourhood}", list(full), list(has_b0.then_some(0))).parse().unwrap()
}

/// Any topology, with finite sides from 1 to `max_side`.
pub fn random_topology(rng: &mut Rng, max_side: u32) -> Topology {
    let (width, height) = (rng.u32(1..=max_side), rng.u32(1..=max_side));
    let shift = rng.i32(-(max_side as i32)..=max_side as i32);
    let (open_width, open_height) = if rng.bool() { (0, height) } else { (width, 0) };
    let twist = if rng.bool() { Twist::Width } else { Twist::Height };
    match rng.u8(..11) {
        0 => Topology::UNBOUNDED,
        1 => Topology::Plane { width, height },
        2 => Topology::Plane { width: open_width, height: open_height },
        3 => Topology::torus(width, height),
        4 => Topology::torus(open_width, open_height),
        5 => Topology::Torus { width, height, shift_x: shift, shift_y: 0 },
        6 => Topology::Torus { width, height, shift_x: 0, shift_y: shift },
        7 | 8 => Topology::Klein { width, height, twist, shifted: rng.bool() },
        9 => Topology::Cross { width, height },
        _ => Topology::Sphere { side: width },
    }
    .normalised()
}

/// A soup in the part of `area` that is on the rule's grid. Most of its cells are in state 1; the rest are in any.
pub fn random_grid(rng: &mut Rng, rule: &Rule, area: Rect) -> CellMap {
    let mut grid = CellMap::new();
    let Some(area) = area.intersection(&rule.topology().area()) else { return grid };
    for y in area.top..=area.bottom {
        for x in area.left..=area.right {
            match rng.u8(..10) {
                0..3 => grid.insert(Point::new(x, y), 1),
                3 => grid.insert(Point::new(x, y), rng.u16(1..rule.states()) as u8),
                _ => None,
            };
        }
    }
    grid
}

/// Small clumps of random states, where tiles and grids end.
pub fn clumps(rng: &mut Rng, rule: &Rule, count: usize) -> Cells {
    let area = rule.topology().area();
    let mut cells = Vec::new();
    for _ in 0..count {
        let mut spot = |first: i64, last: i64| match (first == -COORDINATE_LIMIT, rng.u8(..4)) {
            (true, _) => rng.i64(-1..=1) * 256,
            (false, 0) => first,
            (false, 1) => last,
            (false, 2) => (first + 128 * rng.i64(1..=2)).min(last),
            (false, _) => rng.i64(first..=last),
        };
        let (x, y) = (spot(area.left, area.right), spot(area.top, area.bottom));
        for _ in 0..150 {
            let state = if rng.bool() { 1 } else { rng.u16(1..rule.states()) as u8 };
            cells.push((Point::new(x + rng.i64(-9..=9), y + rng.i64(-9..=9)), state));
        }
    }
    cells.into_iter().filter(|&(cell, _)| area.contains(cell)).collect()
}

pub fn awkward_side(rng: &mut Rng) -> u32 {
    let sides = [1, 2, 3, 15, 17, 31, 32, 33, 127, 128, 129, 255, 256, 257, 260, 272, 289, 500, 512, 515, 2309];
    sides[rng.usize(..sides.len())]
}

/// Ordinary tables whose decision trees are too large: one for each way in which a table is matched.
pub fn large_tables() -> [Rule; 2] {
    let table = |states: usize, symmetry: &str, transitions: String| {
        let members = (1..states).map(|state| state.to_string()).collect::<Vec<_>>().join(",");
        let any: String = "abcdefg".chars().map(|name| format!("var {name}={{0,{members}}}\n")).collect();
        let head = format!("@RULE Large\n@TABLE\nn_states:{states}\nneighborhood:Moore\nsymmetries:{symmetry}");
        rule_from(&format!("{head}\n{any}var live={{{members}}}\n{transitions}")).unwrap()
    };
    let between_two =
        (1..32).map(|state| format!("0,{state},a,b,c,{state},d,e,f,{state}\n0,a,{state},b,c,d,{state},e,f,{state}\n"));
    let beside_two = "0,live,live,a,b,c,d,e,f,live\nlive,live,0,0,0,0,a,b,c,0\nlive,0,0,0,0,0,a,b,c,7\n";
    [table(32, "rotate4", between_two.collect()), table(256, "permute", beside_two.into())]
}
