//! Writes the parts of `shaders/team_step.wgsl` that depend on the rule, which has two states and one circuit.

use lifescope_core::life::Circuits;

use super::circuit_source::{Rows, circuit};
use super::{KernelSpec, function};

const STEP: &str =
    concat!(include_str!("../../../../shaders/waking.wgsl"), "\n", include_str!("../../../../shaders/team_step.wgsl"));

pub fn wgsl(spec: &KernelSpec, logic: &Circuits) -> String {
    let (rows, phase, count) = (Rows::new(spec, None), &logic.phases[0], spec.shape.turn_rows as usize);
    let over_rows = |name: &str, statement: fn(String, String) -> String| {
        let body: Vec<_> = (0..count).map(|row| statement(format!("(*rows)[{row}]"), format!("top + {row}"))).collect();
        function(&format!("{name}(rows: ptr<function, Rows>, top: i32)"), &body)
    };
    let mut parts = rows.head();
    parts.extend([
        format!("const TEAM_LANES = {}u;", spec.shape.lanes),
        format!("const TOTALISTIC = {};", phase.is_totalistic),
        format!("const STROBES = {};\n", logic.strobes()),
        STEP.into(),
        circuit("rule", phase.lives_from_row_sums()),
        if phase.is_totalistic { next_row_by_counts(&rows) } else { next_row_by_arrangement(&rows) },
        over_rows("load_rows", |row, y| format!("locate({y}); {row} = load_row(0);")),
        advance_rows(count, phase.is_totalistic),
        over_rows("store_rows", |row, y| format!("if is_stored({y}) {{ store_row({row}, {y}); file_changes({y}); }}")),
    ]);
    parts.join("\n")
}

/// A function that applies the rule to each word of these lines.
fn next_row(rows: &Rows, parameters: &str, inputs: &[&str]) -> String {
    let next = |(number, word): (usize, &String)| {
        let arguments: Vec<_> = inputs.iter().map(|line| format!("{line}.{word}")).collect();
        format!("let next{number} = rule({})[0];", arguments.join(", "))
    };
    let mut body: Vec<_> = rows.words.iter().enumerate().map(next).collect();
    body.push(format!("return {};", rows.line(|word| format!("next{word}"))));
    function(&format!("next_row({parameters}) -> Line"), &body)
}

/// Both rows of a pair give `upper` and `lower` in the same order, so a compiler does their common gates once.
fn next_row_by_counts(rows: &Rows) -> String {
    let inputs = ["upper.ones", "upper.twos", "lower.ones", "lower.twos", "far.ones", "far.twos", "cells"];
    next_row(rows, "upper: Summed, lower: Summed, far: Summed, cells: Line", &inputs)
}

fn next_row_by_arrangement(rows: &Rows) -> String {
    let from_south = ["below", "middle", "above"];
    let cells = from_south
        .map(|row| [format!("east_of({row}.cells)"), format!("{row}.cells"), format!("west_of({row}.cells)")]);
    let sums = from_south.map(|row| [format!("{row}.ones"), format!("{row}.twos")]);
    let inputs: Vec<_> = cells.iter().flatten().chain(sums.iter().flatten()).map(String::as_str).collect();
    next_row(rows, "above: Summed, middle: Summed, below: Summed", &inputs)
}

/// One generation. `sums1` is of the lane's first row, so `sums0` is of the row above it.
fn advance_rows(count: usize, is_totalistic: bool) -> String {
    let cells = |row: usize| format!("in_phase((*rows)[{}][0], odd)", row - 1);
    // Reading sums back takes fewer registers and moves than keeping them.
    let own_sums = |row: usize| match is_totalistic {
        true if row == 1 => "offered(FIRST, lane)".into(),
        true if row == count => "offered(LAST, lane)".into(),
        _ => format!("summed({})", cells(row)),
    };
    let mut body = vec![
        format!("offer(LAST, lane, summed({}));", cells(count)),
        format!("offer(FIRST, lane, summed({}));", cells(1)),
        "workgroupBarrier();".into(),
        "let sums0 = offered(LAST, lane - 1u);".into(),
        format!("let sums1 = {};", own_sums(1)),
    ];
    for row in 1..=count {
        let (above, below) = (row - 1, row + 1);
        let sums_below = if row == count { "offered(FIRST, lane + 1u)".into() } else { own_sums(below) };
        let arguments = match is_totalistic {
            true if row % 2 == 1 => format!("sums{row}, sums{below}, sums{above}, {}", cells(row)),
            true => format!("sums{above}, sums{row}, sums{below}, {}", cells(row)),
            false => format!("sums{above}, sums{row}, sums{below}"),
        };
        body.push(format!("let sums{below} = {sums_below};"));
        body.push(format!("(*rows)[{above}][0] = walled(in_phase(next_row({arguments}), odd), top + {above});"));
    }
    body.push("workgroupBarrier();".into());
    function("advance_rows(rows: ptr<function, Rows>, top: i32, lane: u32, odd: u32)", &body)
}
