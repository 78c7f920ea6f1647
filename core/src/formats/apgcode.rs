//! Catagolue's names for objects, such as `xq4_153`: a prefix, then strips five rows high, one digit a column.

use std::cmp::Ordering;

use super::draft::Draft;
use super::lines::{Line, Lines};
use super::{Loaded, ReadError};
use crate::life::{Automaton, HexSymmetry, Point, Symmetry, hex_symmetries};

const STRIP_ROWS: u64 = 5;

/// The longest gap that one `y` and its digit can hold.
const LONGEST_GAP: u64 = 39;

struct Code<'a> {
    /// The population that the prefix of a still life promises.
    population: Option<&'a str>,
    strips: &'a str,
    /// Catagolue's addresses put the rule after a slash.
    rule: Option<&'a str>,
}

fn split(text: &str) -> Option<Code<'_>> {
    let (code, rule) = text.split_once('/').map_or((text, None), |(code, rule)| (code, Some(rule)));
    let (prefix, strips) = code.split_once('_')?;
    let (kind, number) = prefix.split_at_checked(2)?;
    let is_valid = ["xs", "xp", "xq"].iter().any(|known| known.eq_ignore_ascii_case(kind))
        && !number.is_empty()
        && number.bytes().all(|byte| byte.is_ascii_digit())
        && !strips.is_empty()
        && strips.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_valid.then_some(Code { population: kind.eq_ignore_ascii_case("xs").then_some(number), strips, rule })
}

/// Whether the text is an apgcode that holds a picture. [`read_bytes`](super::read_bytes) reads it.
pub fn is_code(text: &str) -> bool {
    split(text).is_some()
}

/// `start` is the line of the code.
pub(super) fn read(mut lines: Lines, start: usize, mut draft: Draft) -> Result<Loaded, ReadError> {
    let found = lines.find(|line| line.number == start).and_then(|line| Some((line, split(line.text)?)));
    let (line, code) = found.ok_or_else(|| ReadError::at(start, "expected an apgcode"))?;
    read_strips(code.strips, line, &mut draft)?;
    let cells = draft.take_cells();
    if let Some(promised) = code.population.filter(|promised| promised.parse() != Ok(cells.population())) {
        let found = cells.population();
        return Err(line.error(format!(
            "the apgcode promises {promised} cells but holds {found}, so it is mistyped or cut short"
        )));
    }
    if let Some(rule) = code.rule {
        draft.set_rule(rule, start);
    }
    if let Some(other) = lines.find(|line| is_code(line.text)) {
        draft.warnings.push(format!("line {}: another apgcode is here; only the first was read", other.number));
    }
    draft.about.name = Some(line.text.to_owned());
    draft.finish("apgcode", cells)
}

fn read_strips(strips: &str, line: Line, draft: &mut Draft) -> Result<(), ReadError> {
    let (mut x, mut top) = (0, 0);
    let mut digits = strips.chars().filter_map(|digit| digit.to_digit(36));
    while let Some(digit) = digits.next() {
        match digit {
            0..32 => {
                for row in (0..STRIP_ROWS).filter(|row| digit >> row & 1 == 1) {
                    draft.add_run(x, top + i128::from(row), 1, 1, line.number)?;
                }
                x += 1;
            }
            32 => x += 2,
            33 => x += 3,
            34 => x += 4 + i128::from(digits.next().ok_or_else(|| line.error("the apgcode is cut short after \"y\""))?),
            _ => (x, top) = (0, top + i128::from(STRIP_ROWS)),
        }
    }
    Ok(())
}

/// What comes before the underscore.
pub fn prefix(period: u64, displacement: [i64; 2], population: u64) -> String {
    match (displacement, period) {
        ([0, 0], 1) => format!("xs{population}"),
        ([0, 0], _) => format!("xp{period}"),
        _ => format!("xq{period}"),
    }
}

/// Shorter strips first, then ASCII order.
pub fn canonical_order(a: &str, b: &str) -> Ordering {
    (a.len(), a).cmp(&(b.len(), b))
}

/// The orientations that a rule treats alike. An object may have thousands of phases, so they are worked out once.
pub struct Orientations {
    square: Vec<Symmetry>,
    hexagonal: Vec<HexSymmetry>,
}

impl Orientations {
    pub fn of(automaton: &dyn Automaton) -> Self {
        let square = Symmetry::ALL.into_iter().filter(|&symmetry| automaton.is_symmetric(symmetry));
        Self { square: square.collect(), hexagonal: hex_symmetries(automaton).collect() }
    }

    /// The canonical strips of some cells near the origin, and the cells in the orientation that gives them.
    pub fn shortest(&self, cells: &[Point]) -> Option<(String, Vec<Point>)> {
        let square = self.square.iter().map(|symmetry| Vec::from_iter(cells.iter().map(|&cell| symmetry.apply(cell))));
        let hexagonal = self.hexagonal.iter().map(|symmetry| cells.iter().map(|&cell| symmetry.apply(cell)).collect());
        square.chain(hexagonal).map(|cells| (encode(&cells), cells)).min_by(|a, b| canonical_order(&a.0, &b.0))
    }
}

/// The strips of the cells as they lie, with no prefix. The length grows with the bounding box, which must be modest.
pub fn encode(cells: &[Point]) -> String {
    let (lefts, tops) = (cells.iter().map(|cell| cell.x), cells.iter().map(|cell| cell.y));
    let Some((left, top)) = lefts.min().zip(tops.min()) else { return "0".into() };
    // Each cell's strip, its column, and its row within the strip are packed so that they sort in that order.
    let packed = |cell: &Point| {
        let (x, y) = (cell.x.abs_diff(left), cell.y.abs_diff(top));
        (y / STRIP_ROWS) << 32 | x << 3 | (y % STRIP_ROWS)
    };
    let mut cells: Vec<_> = cells.iter().map(packed).collect();
    cells.sort_unstable();
    let columns = cells.chunk_by(|a, b| a >> 3 == b >> 3).map(|column| {
        let rows: u64 = column.iter().map(|cell| 1 << (cell & 7)).sum();
        ((column[0] >> 32, (column[0] & 0xffff_ffff) >> 3), rows)
    });
    let digit = |value: u64| char::from_digit(value as u32, 36);
    let (mut code, mut current_strip, mut next_column) = (String::new(), 0, 0);
    for ((strip, column), value) in columns {
        while current_strip < strip {
            code.push('z');
            (current_strip, next_column) = (current_strip + 1, 0);
        }
        while next_column < column {
            let gap = (column - next_column).min(LONGEST_GAP);
            match gap {
                1 => code.push('0'),
                2 => code.push('w'),
                3 => code.push('x'),
                _ => code.extend(['y'].into_iter().chain(digit(gap - 4))),
            }
            next_column += gap;
        }
        code.extend(digit(value));
        next_column += 1;
    }
    code
}
