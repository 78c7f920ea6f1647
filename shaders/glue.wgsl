// Copies cells from across a glued edge to just outside the grid, so that the step needs no special case there.
//
// A pass cannot read and write one texture, so `gather` builds each affected texel in a buffer and `scatter` stores
// it. One invocation handles one texel, in every plane.

struct Seam {
    slot: u32,
    // Twice the row, plus the half.
    place: u32,
    first_run: u32,
    end_run: u32,
}

// Cells that are side by side in one word, both where they come from and where they go.
struct Run {
    slot: u32,
    // From the lowest bit: source column (8 bits), source row (8), column within the texel (7), length (6), and
    // one bit that keeps the seam awake.
    layout_bits: u32,
}

@group(0) @binding(0) var<storage> seams: array<Seam>;
@group(0) @binding(1) var<storage> runs: array<Run>;
// For each seam: its planes, then whether any source is changed.
@group(0) @binding(2) var<storage, read_write> gathered: array<vec4u>;
@group(0) @binding(3) var source: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(4) var<storage> changes: array<Changes>;
@group(0) @binding(5) var destination: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(6) var<storage, read_write> new_changes: array<array<atomic<u32>, 5>>;

const STRIDE = u32(PLANES) + 1u;

fn texel_of(seam: Seam) -> vec2i {
    return texel_at(seam.slot, i32(seam.place / 2u), i32(seam.place % 2u));
}

@compute @workgroup_size(64)
fn gather(@builtin(global_invocation_id) invocation: vec3u) {
    if invocation.x >= arrayLength(&seams) {
        return;
    }
    let seam = seams[invocation.x];
    var changed = 0u;
    for (var plane = 0; plane < PLANES; plane++) {
        var cells = textureLoad(source, texel_of(seam) + vec2i(plane, 0));
        for (var index = seam.first_run; index < seam.end_run; index++) {
            let run = runs[index];
            let column = run.layout_bits & 255u;
            let row = (run.layout_bits >> 8u) & 255u;
            let place = (run.layout_bits >> 16u) & 127u;
            let length = (run.layout_bits >> 23u) & 63u;
            let texel = textureLoad(source, texel_at(run.slot, i32(row), i32(column / 128u)) + vec2i(plane, 0));
            let word = any_bits(select(vec4u(0u), texel, vec4u(column / 32u % 4u) == vec4u(0u, 1u, 2u, 3u)));
            let mask = columns_within(vec2i(i32(place), i32(place + length)), 0);
            cells = (cells & ~mask) | (vec4u((word >> (column % 32u)) << (place % 32u)) & mask);
            let bands = select(changes[run.slot].west_half, changes[run.slot].east_half, column >= 128u);
            changed |= ((bands >> (row / 8u)) & 1u) | (run.layout_bits >> 29u);
        }
        gathered[invocation.x * STRIDE + u32(plane)] = cells;
    }
    gathered[invocation.x * STRIDE + u32(PLANES)].x = changed;
}

@compute @workgroup_size(64)
fn scatter(@builtin(global_invocation_id) invocation: vec3u) {
    if invocation.x >= arrayLength(&seams) {
        return;
    }
    let seam = seams[invocation.x];
    for (var plane = 0; plane < PLANES; plane++) {
        textureStore(destination, texel_of(seam) + vec2i(plane, 0), gathered[invocation.x * STRIDE + u32(plane)]);
    }
    if gathered[invocation.x * STRIDE + u32(PLANES)].x != 0u {
        let band = 1u << (seam.place / 16u);
        atomicOr(&new_changes[seam.slot][0], band);
        atomicOr(&new_changes[seam.slot][1], band);
        atomicOr(&new_changes[seam.slot][2], band);
        atomicOr(&new_changes[seam.slot][3], band);
    }
}
