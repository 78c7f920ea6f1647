// Lists the strips that the next step must compute, and sizes its dispatch. One invocation looks at one tile.
//
// If nothing near a band has changed, it repeats, and the other texture already holds its next state. The band then
// sleeps.

alias Counter = atomic<u32>;

@group(0) @binding(0) var<uniform> slice: Slice;
@group(0) @binding(1) var<storage> tiles: array<Tile>;
@group(0) @binding(2) var<storage> old_changes: array<Changes>;
@group(0) @binding(3) var<storage, read_write> next_changes: array<Changes>;
@group(0) @binding(4) var<storage, read_write> strips: array<u32>;
@group(0) @binding(5) var<storage, read_write> dispatches: array<Dispatch>;

// For each half of the tile.
fn awake_bands(slot: u32) -> vec2u {
    let north = changes_across(tiles[slot].around[0]);
    let level = changes_across(tiles[slot].around[1]);
    let south = changes_across(tiles[slot].around[2]);
    var bands = level | vec2u(slice.wake_all);
    for (var by = vec2u(1u); by.x <= 4u; by += 1u) {
        let moved = (level << by) | (north >> (BANDS - by)) | (level >> by) | (south << (BANDS - by));
        bands |= select(vec2u(0u), moved, by.x <= slice.wake_bands);
    }
    return bands & low_bits(vec4i((unpack_span(tiles[slot].rows).y + 7) / 8)).xx;
}

// Rows go in fours: 19 bits of slot, 1 of half, 6 of first row and 6 of height.
fn pack_strip(slot: u32, half: u32, rows: vec2u) -> u32 {
    return (slot << 13u) | (half << 12u) | ((rows.x / 4u) << 6u) | ((rows.y - rows.x) / 4u - 1u);
}

// Cuts a run of rows into equal strips.
fn list_strips(slot: u32, half: u32, rows: vec2u) {
    let count = (rows.y - rows.x + slice.strip_rows - 1u) / slice.strip_rows;
    let height = ((rows.y - rows.x) / 4u + count - 1u) / count * 4u;
    let total = atomicAdd(&dispatches[slice.dispatch].strips, count) + count;
    atomicMax(&dispatches[slice.dispatch].workgroups, (total + slice.strips_a_group - 1u) / slice.strips_a_group);

    // Invocations that run together all take as long as the tallest strip, so short ones fill the list from its end.
    let is_tall = height * 2u > slice.strip_rows;
    let tall = atomicAdd(&dispatches[slice.dispatch].tall_strips, select(0u, count, is_tall));
    let short = atomicAdd(&dispatches[slice.dispatch].short_strips, select(count, 0u, is_tall));
    let first = select(arrayLength(&strips) - short - count, tall, is_tall);
    for (var strip = 0u; strip < count; strip++) {
        let top = rows.x + strip * height;
        strips[first + strip] = pack_strip(slot, half, vec2u(top, min(top + height, rows.y)));
    }
}

fn list_runs(slot: u32, half: u32, awake: u32) {
    // Each turn takes the first run of awake bands that is left, and lists what came before if the gap is wide.
    var bands = awake;
    var run = vec2u(firstTrailingBit(bands));
    for (var turn = 0u; turn < BANDS / 2u && bands != 0u; turn++) {
        let first = firstTrailingBit(bands);
        if first - run.y > slice.gap_bands {
            list_strips(slot, half, run * 8u);
            run.x = first;
        }
        let carried = bands + (1u << first);
        run.y = min(firstTrailingBit(carried), BANDS);
        bands &= carried;
    }
    if run.y > run.x {
        list_strips(slot, half, run * 8u);
    }
}

@compute @workgroup_size(64)
fn schedule(@builtin(global_invocation_id) invocation: vec3u) {
    let slot = slice.first_slot + invocation.x;
    if slot >= slice.end_slot {
        return;
    }
    let halves = select(vec2u(0u), awake_bands(slot), tiles[slot].stepped != 0u);
    next_changes[slot] = Changes(0u, 0u, 0u, 0u, next_changes[slot].uncounted | halves.x | halves.y);
    // A wide strip has both halves. Narrow ones sleep apart.
    let is_wide = slice.strips_across == 1u;
    list_runs(slot, 0u, halves.x | select(0u, halves.y, is_wide));
    list_runs(slot, 1u, select(halves.y, 0u, is_wide));
}
