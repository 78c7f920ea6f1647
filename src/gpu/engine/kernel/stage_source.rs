//! Writes the stages of `shaders/step.wgsl` for a rule of circuits. A stage makes a row of the next generation from three rows.
//!
//! It takes each column of three cells first, and then each column with the two beside it. The statements are written
//! out word by word, so that few values are live at a time. They call next to no functions, since a deep kernel holds
//! the stage dozens of times, and inlining took a driver longer than all the rest of compiling.

use lifescope_core::life::{Circuits, Phase};

use super::circuit_source::{Rows, gates};
use super::{KernelSpec, strip_source};
use crate::gpu::device::Dialect;

const THREE_ROWS: [&str; 3] = ["above", "middle", "below"];

pub fn wgsl(spec: &KernelSpec, logic: &Circuits, dialect: Dialect) -> String {
    let rows = Rows::new(spec, logic.states.as_ref().map(|states| &states.classify));
    let phases = &logic.phases[..1 + usize::from(logic.alternates())];
    let stage = |phase| Stage { rows: &rows, logic, phase, dialect, body: Vec::new(), columns: Vec::new() }.body();
    strip_source::wgsl(&rows, phases.iter().map(|phase| vec![stage(phase)]).collect())
}

struct Stage<'a> {
    rows: &'a Rows<'a>,
    logic: &'a Circuits,
    phase: &'a Phase,
    dialect: Dialect,
    body: Vec<String>,
    /// The words whose columns have been written.
    columns: Vec<usize>,
}

impl Stage<'_> {
    fn body(mut self) -> Vec<String> {
        let next: Vec<_> = (0..self.rows.words.len()).map(|word| self.next_planes(word)).collect();
        self.body.push(self.rows.stage_result(&next));
        self.body
    }

    /// Adds a statement, and returns the name of its value.
    fn define(&mut self, name: &str, word: usize, value: String) -> String {
        self.body.push(format!("let {name}{word} = {value};"));
        format!("{name}{word}")
    }

    /// The second phase of a rule that strobes is the first with live and dead exchanged.
    fn in_phase(&self, cells: String) -> String {
        if self.logic.strobes() { format!("({cells} ^ odd)") } else { cells }
    }

    /// Defines what is known of a word's columns, unless that has been done.
    fn column(&mut self, word: usize) {
        if self.columns.contains(&word) {
            return;
        }
        self.columns.push(word);
        let (Rows { words, planes, lines, .. }, logic) = (self.rows, self.logic);
        let (counted, field) = (if lines > planes { *planes } else { 0 }, &words[word]);
        let [above, middle, below] =
            THREE_ROWS.map(|row| self.define(row, word, self.in_phase(format!("{row}[{counted}].{field}"))));
        if self.phase.is_totalistic {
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
        let rows = self.rows;
        let mut defined = |column: usize| {
            self.column(column);
            format!("{name}{column}")
        };
        let [from_west, from_east] = [false, true].map(|is_east| rows.beside(word, is_east, &mut defined));
        self.column(word);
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
        if self.phase.is_totalistic {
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
        let (Rows { words, planes, .. }, logic) = (self.rows, self.logic);
        let inputs = self.neighbourhood(word);
        let (statements, lives) = gates(self.phase.lives(), &inputs, &format!("rule{word}_"));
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
