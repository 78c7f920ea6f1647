//! Writes the parts of `shaders/tree_step.wgsl` that depend on the rule: the lookups, and the loops over planes.

use lifescope_core::life::{DecisionTree, FlatTree};
use lifescope_core::tiles::Edges;

use super::{KernelSpec, PING_PONG, STRIPS, each, function};

const STEP: &str = include_str!("../../../../shaders/tree_step.wgsl");

/// A group's number must fit in 16 bits.
pub fn flattened(tree: &DecisionTree) -> FlatTree {
    tree.flattened(1 << 16)
}

pub fn wgsl(spec: &KernelSpec, tree: &DecisionTree) -> String {
    let planes = tree.planes();
    let plane_by_plane = |text: &str, separator| each(planes, |plane| text.replace('#', &plane.to_string()), separator);
    let whole =
        |signature: &str, text: &str| function(signature, &[format!("return Cells({});", plane_by_plane(text, ", "))]);
    let merged =
        |signature: &str, text: &str| function(signature, &[format!("return {};", plane_by_plane(text, " | "))]);
    [
        format!("const WALLED = {};", spec.edges == Edges::Walled),
        format!("const TRIMMED = {};", spec.edges == Edges::Trimmed),
        format!("const WAKE_DISTANCE: u32 = {}u;\n", spec.wake_distance()),
        PING_PONG.into(),
        STRIPS.into(),
        STEP.into(),
        whole("load_cells(texel: vec2i) -> Cells", "textureLoad(source, texel + vec2i(#, 0))"),
        function(
            "store_cells(texel: vec2i, cells: Cells)",
            &[plane_by_plane("textureStore(destination, texel + vec2i(#, 0), cells[#]);", "\n    ")],
        ),
        whole("masked(cells: Cells, mask: vec4u) -> Cells", "cells[#] & mask"),
        whole(
            "with_states(cells: Cells, states: vec4u, bit: u32) -> Cells",
            "cells[#] | (((states >> vec4u(#u)) & BYTES) << vec4u(bit))",
        ),
        merged("differences(a: Cells, b: Cells) -> vec4u", "(a[#] ^ b[#])"),
        merged("states_at(cells: Cells, bit: u32) -> vec4u", "(((cells[#] >> vec4u(bit)) & BYTES) << vec4u(#u))"),
        look_up(tree),
    ]
    .join("\n")
}

fn look_up(tree: &DecisionTree) -> String {
    let mut body = vec!["var nodes = vec4u(0u);".to_owned()];
    for places in flattened(tree).groups {
        let digit =
            |at: usize| format!("digits(cell{}) * {}u", places[at], tree.states().pow((places.len() - 1 - at) as u32));
        body.push(format!("nodes = follow(nodes, {});", each(places.len(), digit, " + ")));
    }
    body.push("return any_bits(nodes << vec4u(0u, 8u, 16u, 24u));".into());
    function(&format!("look_up({}) -> u32", each(9, |place| format!("cell{place}: u32"), ", ")), &body)
}
