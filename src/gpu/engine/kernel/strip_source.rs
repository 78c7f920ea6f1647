//! Writes the parts of `shaders/step.wgsl` that depend on the rule and the shape.

use lifescope_core::life::Circuits;

use super::circuit_source::Rows;
use super::stage_source::next_row;
use super::{KernelSpec, STRIPS, function};
use crate::gpu::device::Dialect;

const STEP: &str = include_str!("../../../../shaders/step.wgsl");

pub fn wgsl(spec: &KernelSpec, logic: &Circuits, dialect: Dialect) -> String {
    let rows = Rows::new(spec, logic);
    let mut parts = rows.head();
    parts.extend([
        format!("const STAGES: i32 = {};\n", spec.stages()),
        STRIPS.into(),
        STEP.into(),
        next_row(&rows, dialect),
        through_stages(spec),
        turn(spec),
    ]);
    parts.join("\n")
}

/// Hands row y to the first stage, and each stage's result to the next.
fn through_stages(spec: &KernelSpec) -> String {
    let (period, compares_early) = (spec.sleep_period(), !spec.shape.compares_output());
    let earlier = if period == 2 { "above" } else { "middle" };
    let mut body = Vec::from_iter(compares_early.then(|| format!("let earlier = (*stages)[0].{earlier};")));
    for stage in 0..spec.stages() {
        let (next, own) = (stage + 1, format!("(*stages)[{stage}]"));
        let odd = if stage % 2 == 0 { "slice.odd" } else { "~slice.odd" };
        body.push(format!("let row{next} = next_row({own}.above, {own}.middle, row{stage}, y - {next}, {odd});"));
        body.push(format!("{own} = Stage({own}.middle, row{stage});"));
        if compares_early && next == period {
            body.push(format!("changed |= differences(earlier, row{period}, y - {period});"));
        }
    }
    body.push(format!("if is_stored(y - DEPTH) {{ store_row(row{}, y - DEPTH); }}", spec.shape.depth));
    function("through_stages(stages: ptr<function, array<Stage, STAGES>>, row0: Row, y: i32)", &body)
}

fn turn(spec: &KernelSpec) -> String {
    let mut body = Vec::new();
    for row in 0..spec.shape.turn_rows {
        body.push(format!("through_stages(stages, load_row({row}), y + {row});"));
        // Changes are seen some rows late, and strips and bands start at multiples of four.
        let lag = if spec.shape.compares_output() { spec.shape.depth } else { spec.sleep_period() };
        let ends_four = (row + 1) % spec.shape.turn_rows.min(4) == lag % spec.shape.turn_rows.min(4);
        body.extend(ends_four.then(|| format!("file_changes(y + {row} - {lag});")));
    }
    function("turn(stages: ptr<function, array<Stage, STAGES>>, y: i32)", &body)
}
