// Counts each tile that has been written since it was last counted: its population, its bounding box, a
// fingerprint, and the live cells in each of its 8x8 squares for the far view. One workgroup does one tile.

struct TileStats {
    // The population, and from bit 20 up the number of changed bands.
    totals: u32,
    // Left, top, right and bottom, a byte each.
    bounds: u32,
    fingerprint: u32,
    // The state of one occupied cell in each quarter, or 0, a byte each. They colour the tile from afar.
    some_states: u32,
}

@group(0) @binding(0) var source: texture_2d<u32>;
@group(0) @binding(1) var counts: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(2) var<storage> tiles: array<Tile>;
@group(0) @binding(3) var<storage, read_write> changes: array<Changes>;
@group(0) @binding(4) var<storage, read_write> stats: array<TileStats>;
// Only x is used.
@group(0) @binding(5) var<uniform> first_slot: vec4u;

// What one lane finds in its part of a tile.
struct Part {
    // The state of one occupied cell in each quarter, or 0.
    some_states: vec4u,
    // The corners of its cells' bounding box.
    first: vec2i,
    last: vec2i,
    population: u32,
    fingerprint: u32,
}

var<workgroup> parts: array<Part, WORKGROUP_SIZE>;

// A part is so many bands of one half of the tile.
const PART_BANDS = i32(2u * BANDS / WORKGROUP_SIZE);

fn count_each_byte(words: vec4u) -> vec4u {
    let pairs = words - ((words >> vec4u(1u)) & vec4u(0x55555555u));
    let nibbles = (pairs & vec4u(0x33333333u)) + ((pairs >> vec4u(2u)) & vec4u(0x33333333u));
    return (nibbles + (nibbles >> vec4u(4u))) & vec4u(0x0f0f0f0fu);
}

fn stirred(hash: vec4u, words: vec4u) -> vec4u {
    let product = (hash ^ words) * vec4u(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu);
    return (product ^ (product >> vec4u(15u))).yzwx;
}

fn first_cell(cells: vec4u) -> vec4u {
    let earlier = vec4u(0u, cells.x, cells.x | cells.y, cells.x | cells.y | cells.z);
    return select(vec4u(0u), cells & (vec4u(0u) - cells), earlier == vec4u(0u));
}

fn count_part(slot: u32, lane: u32) -> Part {
    let half = i32(lane % 2u);
    let first_band = i32(lane / 2u) * PART_BANDS;
    let inside = columns_within(unpack_span(tiles[slot].columns), half * 128);
    let rows = unpack_span(tiles[slot].rows);
    var population = vec4u(0u);
    var used_columns = vec4u(0u);
    var hash = vec4u(1u + lane);
    var top = TILE;
    var bottom = -1;
    var some_state = 0u;
    for (var band = first_band; band < first_band + PART_BANDS; band++) {
        var squares = vec4u(0u);
        for (var y = band * 8; y < band * 8 + 8; y++) {
            let cells = select(vec4u(0u), occupied(texel_at(slot, y, half)) & inside, y < rows.y);
            squares += count_each_byte(cells);
            population += countOneBits(cells);
            used_columns |= cells;
            hash = stirred(hash, cells);
            if PLANES > 1 {
                let one_cell = first_cell(cells);
                var state = 0u;
                for (var plane = 0; plane < PLANES; plane++) {
                    let bits = cells & textureLoad(source, texel_at(slot, y, half) + vec2i(plane, 0), 0);
                    hash = stirred(hash, bits);
                    state |= u32(any_bits(bits & one_cell) != 0u) << u32(plane);
                }
                some_state = select(some_state, state, state != 0u);
            }
            top = min(top, select(TILE, y, any_bits(cells) != 0u));
            bottom = max(bottom, select(-1, y, any_bits(cells) != 0u));
        }
        textureStore(counts, counts_at(slot, band, half), squares);
    }
    let words = half * 128 + vec4i(0, 32, 64, 96);
    let lefts = select(vec4i(TILE), words + vec4i(firstTrailingBit(used_columns)), used_columns != vec4u(0u));
    let rights = select(vec4i(-1), words + vec4i(firstLeadingBit(used_columns)), used_columns != vec4u(0u));
    let left = min(min(lefts.x, lefts.y), min(lefts.z, lefts.w));
    let right = max(max(rights.x, rights.y), max(rights.z, rights.w));
    let is_quarter = vec4i(half * 2 + first_band / 16) == vec4i(0, 1, 2, 3);
    let some_states = select(vec4u(0u), vec4u(some_state), is_quarter);
    let fingerprint = dot(stirred(hash, vec4u(lane)), vec4u(1u));
    return Part(some_states, vec2i(left, top), vec2i(right, bottom), dot(population, vec4u(1u)), fingerprint);
}

fn as_bytes(values: vec4u) -> u32 {
    return any_bits((values & vec4u(255u)) << vec4u(0u, 8u, 16u, 24u));
}

fn all_parts() -> TileStats {
    var whole = parts[0];
    for (var lane = 1u; lane < WORKGROUP_SIZE; lane++) {
        let part = parts[lane];
        whole.some_states = select(whole.some_states, part.some_states, part.some_states != vec4u(0u));
        whole.first = min(whole.first, part.first);
        whole.last = max(whole.last, part.last);
        whole.population += part.population;
        whole.fingerprint += part.fingerprint;
    }
    let bounds = as_bytes(vec4u(vec4i(whole.first, whole.last)));
    return TileStats(whole.population, bounds, whole.fingerprint, as_bytes(whole.some_states));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn count_tiles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = first_slot.x + group.x;
    let is_stepped = tiles[slot].stepped != 0u;
    let is_due = is_stepped && changes[slot].uncounted != 0u;
    if is_due {
        parts[lane] = count_part(slot, lane);
    }
    workgroupBarrier();
    if lane == 0u {
        var result = stats[slot];
        if is_due {
            result = all_parts();
            changes[slot].uncounted = 0u;
        }
        // A free slot counts as empty, since a new tile may have it by the time that this is read.
        let totals = (result.totals & 0xfffffu) | (countOneBits(changes[slot].west_half | changes[slot].east_half) << 20u);
        result.totals = select(0u, totals, is_stepped);
        stats[slot] = result;
    }
}
