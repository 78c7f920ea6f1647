//! Writes `next_row` for `shaders/step.wgsl`: one stage, which makes a row of the next generation from three rows.
//!
//! It takes each column of three cells first, and then each column with the two beside it. The statements are written
//! out word by word, so that few values are live at a time. They call next to no functions, since a deep kernel holds
//! the stage dozens of times, and inlining took a driver longer than all the rest of compiling.

use super::circuit_source::{Rows, gates};
use super::{each, function};
use crate::gpu::device::Dialect;

const THREE_ROWS: [&str; 3] = ["above", "middle", "below"];

/// Row y of the next generation. `odd` is all ones at an odd generation.
pub fn next_row(rows: &Rows, dialect: Dialect) -> String {
    let mut stage = Stage { rows, dialect, body: Vec::new(), columns: Vec::new() };
    let next: Vec<_> = (0..rows.words.len()).map(|word| stage.next_planes(word)).collect();
    let plane = |plane: usize| format!("walled({}, y)", rows.line(|word| next[word][plane].clone()));
    stage.body.push(format!("return complete(array({}));", each(rows.planes, plane, ", ")));
    function("next_row(above: Row, middle: Row, below: Row, y: i32, odd: u32) -> Row", &stage.body)
}

struct Stage<'a> {
    rows: &'a Rows<'a>,
    dialect: Dialect,
    body: Vec<String>,
    /// The words whose columns have been written.
    columns: Vec<usize>,
}

impl Stage<'_> {
    /// Adds a statement, and returns the name of its value.
    fn define(&mut self, name: &str, word: usize, value: String) -> String {
        self.body.push(format!("let {name}{word} = {value};"));
        format!("{name}{word}")
    }

    /// The second phase of a rule is the first with live and dead exchanged.
    fn in_phase(&self, cells: String) -> String {
        if self.rows.logic.phases.len() == 2 { format!("({cells} ^ odd)") } else { cells }
    }

    /// Defines what is known of a word's columns, unless that has been done.
    fn column(&mut self, word: usize) {
        if self.columns.contains(&word) {
            return;
        }
        self.columns.push(word);
        let Rows { logic, words, planes, lines, .. } = self.rows;
        let (counted, field) = (if lines > planes { *planes } else { 0 }, &words[word]);
        let [above, middle, below] =
            THREE_ROWS.map(|row| self.define(row, word, self.in_phase(format!("{row}[{counted}].{field}"))));
        if logic.phases[0].is_totalistic {
            let either = self.define("either", word, format!("{above} ^ {below}"));
            let both = self.define("both", word, format!("{above} & {below}"));
            self.define("ones", word, format!("{either} ^ {middle}"));
            self.define("twos", word, format!("{both} | ({either} & {middle})"));
        }
        if logic.has_boundaries() {
            self.define(
                "boundaries",
                word,
                THREE_ROWS.map(|row| format!("{row}[{}].{field}", counted + 1)).join(" | "),
            );
        }
    }

    /// One of a column's values, for the cells west and east of a word's.
    fn beside(&mut self, name: &str, word: usize) -> [String; 2] {
        let (count, is_dealt) = (self.rows.words.len(), self.rows.is_dealt);
        let (west, east) = ((word + count - 1) % count, (word + 1) % count);
        let needed = match word {
            0 if is_dealt => [8, 7, 1],
            7 if is_dealt => [6, 0, 8],
            _ => [west, word, east],
        };
        needed.into_iter().chain([word]).for_each(|column| self.column(column));
        let [from_west, from_east] = match word {
            0 if is_dealt => [format!("west_of_first({name}8, {name}7)"), format!("{name}1")],
            7 if is_dealt => [format!("{name}6"), format!("east_of_last({name}0, {name}8)")],
            1..7 if is_dealt => return [format!("{name}{west}"), format!("{name}{east}")],
            _ => [format!("from_west({name}{west}, {name}{word})"), format!("from_east({name}{word}, {name}{east})")],
        };
        [self.define(&format!("west_{name}"), word, from_west), self.define(&format!("east_{name}"), word, from_east)]
    }

    /// The sum and the carry of one digit of the columns beside a word, and that of the cells above and below.
    fn add_beside(&mut self, digit: &str, own_digit: &str, word: usize) -> [String; 2] {
        let ([west, east], own) = (self.beside(digit, word), format!("{own_digit}{word}"));
        // Both give the carry. XOR is cheaper on Radeons, which share it with the sum, and OR on processors.
        let either = if self.dialect.is_for_software() { '|' } else { '^' };
        [
            self.define(&format!("{digit}_sum"), word, format!("{west} ^ {east} ^ {own}")),
            self.define(
                &format!("{digit}_carry"),
                word,
                format!("({west} & {east}) | (({west} {either} {east}) & {own})"),
            ),
        ]
    }

    /// The inputs of [`Phase::lives`](lifescope_core::life::Phase::lives).
    fn neighbourhood(&mut self, word: usize) -> Vec<String> {
        if self.rows.logic.phases[0].is_totalistic {
            let digits = [self.add_beside("ones", "either", word), self.add_beside("twos", "both", word)];
            return digits.into_iter().flatten().chain([format!("middle{word}")]).collect();
        }
        let from_south_east = |row: &str| {
            let [west, east] = self.beside(row, word);
            [east, format!("{row}{word}"), west]
        };
        THREE_ROWS.into_iter().rev().flat_map(from_south_east).collect()
    }

    /// An expression for each plane of a word of the next row.
    fn next_planes(&mut self, word: usize) -> Vec<String> {
        let Rows { logic, words, planes, .. } = self.rows;
        let inputs = self.neighbourhood(word);
        let (statements, lives) = gates(logic.phases[0].lives(), &inputs, &format!("rule{word}_"));
        self.body.extend(statements);
        let Some(states) = &logic.states else { return lives.into_iter().map(|lives| self.in_phase(lives)).collect() };
        let mut inputs: Vec<_> =
            (0..*planes).map(|plane| format!("middle[{plane}].{}", words[word])).chain(lives).collect();
        if logic.has_boundaries() {
            let [west, east] = self.beside("boundaries", word);
            inputs.push(self.define("near_boundary", word, format!("{west} | boundaries{word} | {east}")));
        }
        let (statements, next) = gates(&states.next, &inputs, &format!("state{word}_"));
        self.body.extend(statements);
        next
    }
}
