//! Writes the parts of `shaders/step.wgsl` that depend on the shape, around a rule's stages.

use super::circuit_source::Rows;
use super::{KernelSpec, STRIPS, function};

const STEP: &str = include_str!("../../../../shaders/step.wgsl");

/// The statements of a stage, which make row y of the next generation. `odd` is all ones at an odd generation.
type Body = Vec<String>;

/// Each of the rule's phases, in the order that a pass meets them, has one body for all rows, or one each for even and
/// odd rows.
pub fn wgsl(rows: &Rows, phases: Vec<Vec<Body>>) -> String {
    let (spec, parities) = (rows.spec, phases[0].len());
    let mut parts = rows.head();
    parts.extend([format!("const STAGES: i32 = {};\n", spec.stages()), STRIPS.into(), STEP.into()]);
    for (phase, bodies) in phases.iter().enumerate() {
        for (parity, body) in bodies.iter().enumerate() {
            let name = stage_name(phase, parity);
            parts
                .push(function(&format!("{name}(above: Row, middle: Row, below: Row, y: i32, odd: u32) -> Row"), body));
        }
    }
    parts.extend((0..parities).map(|parity| through_stages(spec, [phases.len(), parities], parity)));
    parts.push(turn(spec, parities));
    parts.join("\n")
}

fn stage_name(phase: usize, parity: usize) -> String {
    format!("next_row{phase}_{parity}")
}

/// Hands row y, which has this `parity`, to the first stage, and each stage's result to the next.
fn through_stages(spec: &KernelSpec, [phases, parities]: [usize; 2], parity: usize) -> String {
    let (period, compares_early) = (spec.sleep_period() as usize, !spec.shape.compares_output());
    let earlier = if period == 2 { "above" } else { "middle" };
    let mut body = Vec::from_iter(compares_early.then(|| format!("let earlier = (*stages)[0].{earlier};")));
    for stage in 0..spec.stages() as usize {
        let (next, own) = (stage + 1, format!("(*stages)[{stage}]"));
        let odd = if stage % 2 == 0 { "slice.odd" } else { "~slice.odd" };
        let next_row = stage_name(stage % phases, (parity + next) % parities);
        body.push(format!("let row{next} = {next_row}({own}.above, {own}.middle, row{stage}, y - {next}, {odd});"));
        body.push(format!("{own} = Stage({own}.middle, row{stage});"));
        if compares_early && next == period {
            body.push(format!("changed |= differences(earlier, row{period}, y - {period});"));
        }
    }
    body.push(format!("if is_stored(y - DEPTH) {{ store_row(row{}, y - DEPTH); }}", spec.shape.depth));
    function(&format!("through_stages{parity}(stages: ptr<function, array<Stage, STAGES>>, row0: Row, y: i32)"), &body)
}

/// A turn starts at an even row.
fn turn(spec: &KernelSpec, parities: usize) -> String {
    let mut body = Vec::new();
    for row in 0..spec.shape.turn_rows {
        body.push(format!("through_stages{}(stages, load_row({row}), y + {row});", row as usize % parities));
        // Changes are seen some rows late, and strips and bands start at multiples of four.
        let lag = if spec.shape.compares_output() { spec.shape.depth } else { spec.sleep_period() };
        let ends_four = (row + 1) % spec.shape.turn_rows.min(4) == lag % spec.shape.turn_rows.min(4);
        body.extend(ends_four.then(|| format!("file_changes(y + {row} - {lag});")));
    }
    function("turn(stages: ptr<function, array<Stage, STAGES>>, y: i32)", &body)
}
