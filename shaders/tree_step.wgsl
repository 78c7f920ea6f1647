// Advances the awake strips by one generation, from one storage texture into the other, under a rule that is a decision
// tree. An invocation walks down a strip of 128 cells.
//
// The same bit of every byte of a plane's word is taken at once, which gives a word with four cells' states, eight
// columns apart. The next bit gives their eastern neighbours, so the eight bits of a byte cover the row.
//
// The program appends what depends on the rule: load_cells, store_cells, masked, with_states, differences, states_at and
// look_up. `lifescope shader --rule WireWorld` prints the whole.

// For each lookup, where the next node's branches start; for the last, the new state.
@group(1) @binding(0) var<storage> branches: array<u32>;

const BYTES = vec4u(0x01010101u);

// The planes of 128 cells.
alias Cells = array<vec4u, PLANES>;

struct Row {
    cells: Cells,
    // The states just west and just east of the strip.
    ends: vec2u,
}

// The states of one bit's cells in three rows.
struct Column {
    above: vec4u,
    middle: vec4u,
    below: vec4u,
}

fn load_row(y: i32) -> Row {
    let slots = tiles[slot].around[1 + (y >> 8u)];
    let row = y & (TILE - 1);
    let west = load_cells(texel_at(select(slots.x, slots.y, half == 1), row, 1 - half));
    let east = load_cells(texel_at(select(slots.y, slots.z, half == 1), row, 1 - half));
    return Row(load_cells(texel_at(slots.y, row, half)), vec2u(states_at(west, 7u).w >> 24u, states_at(east, 0u).x & 255u));
}

// The western neighbours of the first bit's cells are those of the last bit, a byte over.
fn west_of_first(row: Row) -> vec4u {
    let last = states_at(row.cells, 7u);
    return (last << vec4u(8u)) | vec4u(row.ends.x, last.xyz >> vec3u(24u));
}

fn east_of_last(row: Row) -> vec4u {
    let first = states_at(row.cells, 0u);
    return (first >> vec4u(8u)) | (vec4u(first.yzw, row.ends.y) << vec4u(24u));
}

fn states_east_of(row: Row, bit: u32) -> vec4u {
    return select(states_at(row.cells, (bit + 1u) & 7u), east_of_last(row), bit == 7u);
}

// Four states as 16-bit digits: the first and third, then the second and fourth.
fn digits(states: u32) -> vec2u {
    return vec2u(states, states >> 8u) & vec2u(0x00ff00ffu);
}

fn follow(nodes: vec4u, numbers: vec2u) -> vec4u {
    let at = nodes + vec4u(numbers & vec2u(0xffffu), numbers >> vec2u(16u));
    return vec4u(branches[at.x], branches[at.y], branches[at.z], branches[at.w]);
}

fn next_states(west: Column, own: Column, east: Column) -> vec4u {
    return vec4u(
        look_up(west.above.x, own.above.x, east.above.x, west.middle.x, own.middle.x, east.middle.x, west.below.x, own.below.x, east.below.x),
        look_up(west.above.y, own.above.y, east.above.y, west.middle.y, own.middle.y, east.middle.y, west.below.y, own.below.y, east.below.y),
        look_up(west.above.z, own.above.z, east.above.z, west.middle.z, own.middle.z, east.middle.z, west.below.z, own.below.z, east.below.z),
        look_up(west.above.w, own.above.w, east.above.w, west.middle.w, own.middle.w, east.middle.w, west.below.w, own.below.w, east.below.w),
    );
}

fn next_row(above: Row, middle: Row, below: Row) -> Cells {
    var west = Column(west_of_first(above), west_of_first(middle), west_of_first(below));
    var own = Column(states_at(above.cells, 0u), states_at(middle.cells, 0u), states_at(below.cells, 0u));
    var cells = Cells();
    for (var bit = 0u; bit < 8u; bit++) {
        let east = Column(states_east_of(above, bit), states_east_of(middle, bit), states_east_of(below, bit));
        cells = with_states(cells, next_states(west, own, east), bit);
        west = own;
        own = east;
    }
    return cells;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn step(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if !find_strip(strip_number(group.x, lane), false) {
        return;
    }
    // Beyond a dead edge nothing may live, and beyond a glued one lie copies, which are not this tile's to keep.
    let columns = select(vec4u(~0u), columns_within(unpack_span(tiles[slot].columns), half * 128), WALLED || TRIMMED);
    let end_row = unpack_span(tiles[slot].rows).y;
    var bands = vec3u(0u);
    for (var y = first_row; y < first_row + i32(row_count); y++) {
        let inside = select(vec4u(0u), columns, y < end_row);
        let middle = load_row(y);
        let cells = masked(next_row(load_row(y - 1), middle, load_row(y + 1)), inside);
        store_cells(texel_at(slot, y, half), cells);
        let changed = differences(cells, middle.cells) & inside;
        let where_changed = vec3u(any_bits(changed), changed.x << (32u - WAKE_DISTANCE), changed.w >> (32u - WAKE_DISTANCE));
        bands |= select(vec3u(0u), vec3u(1u << u32(y >> 3u)), where_changed != vec3u(0u));
    }
    report_changes(bands, false);
}
