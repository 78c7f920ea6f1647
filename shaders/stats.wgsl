// Counts each tile that has been written since it was last counted: its population, its bounding box, a
// fingerprint, and the live cells in each of its 8x8 squares for the far view. One invocation does one tile.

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
// The first slot to count, and the one past the last.
@group(0) @binding(5) var<uniform> slots: vec4u;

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

fn count_tile(slot: u32) -> TileStats {
    let columns = unpack_span(tiles[slot].columns);
    let rows = unpack_span(tiles[slot].rows);
    var population = vec4u(0u);
    var hash = vec4u(1u);
    var first = vec2i(TILE);
    var last = vec2i(-1);
    var some_states = vec4u(0u);
    for (var half = 0; half < 2; half++) {
        let inside = columns_within(columns, half * 128);
        var used_columns = vec4u(0u);
        for (var band = 0; band < i32(BANDS); band++) {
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
                    let is_quarter = vec4i(half * 2 + (y >> 7u)) == vec4i(0, 1, 2, 3);
                    some_states = select(some_states, vec4u(state), is_quarter & vec4<bool>(state != 0u));
                }
                first.y = min(first.y, select(TILE, y, any_bits(cells) != 0u));
                last.y = max(last.y, select(-1, y, any_bits(cells) != 0u));
            }
            textureStore(counts, counts_at(slot, band, half), squares);
        }
        let words = half * 128 + vec4i(0, 32, 64, 96);
        let lefts = select(vec4i(TILE), words + vec4i(firstTrailingBit(used_columns)), used_columns != vec4u(0u));
        let rights = select(vec4i(-1), words + vec4i(firstLeadingBit(used_columns)), used_columns != vec4u(0u));
        first.x = min(first.x, min(min(lefts.x, lefts.y), min(lefts.z, lefts.w)));
        last.x = max(last.x, max(max(rights.x, rights.y), max(rights.z, rights.w)));
    }
    let sides = vec4u(vec4i(first, last)) & vec4u(255u);
    return TileStats(dot(population, vec4u(1u)), any_bits(sides << vec4u(0u, 8u, 16u, 24u)), dot(hash, vec4u(1u)), any_bits(some_states << vec4u(0u, 8u, 16u, 24u)));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn count_tiles(@builtin(global_invocation_id) invocation: vec3u) {
    let slot = slots.x + invocation.x;
    if slot >= slots.y {
        return;
    }
    var result = stats[slot];
    if changes[slot].uncounted != 0u && tiles[slot].stepped != 0u {
        result = count_tile(slot);
        changes[slot].uncounted = 0u;
    }
    result.totals = (result.totals & 0xfffffu) | (countOneBits(changes[slot].anywhere) << 20u);
    stats[slot] = result;
}
