//! Writes the stages of `shaders/step.wgsl` for a rule of formulas.
//!
//! Even and odd rows get stages of their own, and in a dealt line each word holds only even or only odd columns. So most
//! of a Margolus rule's formula is gone before the driver sees it.

use lifescope_core::life::Formulas;
use lifescope_core::life::circuit::{Formula, Input};
use rustc_hash::FxHashSet;

use super::circuit_source::{Rows, gates};
use super::{KernelSpec, strip_source};

pub fn wgsl(spec: &KernelSpec, logic: &Formulas) -> String {
    let rows = Rows::new(spec, logic.classify.as_ref());
    let stage = |formula: &Formula, is_odd_row: bool| {
        Stage { rows: &rows, body: Vec::new(), defined: FxHashSet::default() }.body(formula, is_odd_row)
    };
    strip_source::wgsl(
        &rows,
        logic.phases.iter().map(|formula| vec![stage(formula, false), stage(formula, true)]).collect(),
    )
}

struct Stage<'a> {
    rows: &'a Rows<'a>,
    body: Vec<String>,
    defined: FxHashSet<String>,
}

impl Stage<'_> {
    fn body(mut self, formula: &Formula, is_odd_row: bool) -> Vec<String> {
        let (mut next, ring) = (Vec::new(), self.rows.words.len() - 1);
        for word in 0..=ring {
            let is_odd_column = (self.rows.is_dealt && word < ring).then_some(word % 2 == 1);
            let Formula { inputs, circuit, .. } = formula.at_parity([is_odd_column, Some(is_odd_row)]);
            let mut value = |input: Input| match input {
                Input::Cell { line, offset } => self.cells(line, offset, word),
                Input::Parity { is_odd: true, .. } => "0xaaaaaaaau".into(),
                Input::Parity { is_odd: false, .. } => "0x55555555u".into(),
            };
            let inputs = Vec::from_iter(inputs.into_iter().map(&mut value));
            let (statements, planes) = gates(&circuit, &inputs, &format!("rule{word}_"));
            self.body.extend(statements);
            next.push(planes);
        }
        self.body.push(self.rows.stage_result(&next));
        self.body
    }

    /// The name of the cells that lie at an offset from a word's.
    fn cells(&mut self, line: usize, [dx, dy]: [i32; 2], word: usize) -> String {
        let (rows, row) = (self.rows, ["above", "middle", "below"][(dy + 1) as usize]);
        if dx == 0 {
            return format!("{row}[{line}].{}", rows.words[word]);
        }
        let name = format!("{row}{line}_{}{}_{word}", if dx < 0 { "west" } else { "east" }, dx.abs());
        if self.defined.insert(name.clone()) {
            let value = rows.beside(word, dx > 0, |other| self.cells(line, [dx - dx.signum(), dy], other));
            self.body.push(format!("let {name} = {value};"));
        }
        name
    }
}
