// Fills tiles with seeded random cells, exactly as core/src/life/soup.rs does. One workgroup fills one tile.

struct Recipe {
    keys: vec2u,
    size: vec2u,
    // The density, in 65,536ths, and 65,536ths of those more.
    share: u32,
    fine_share: u32,
}

struct Patch {
    // The tile's top left cell, counted from the soup's.
    corner: vec2i,
    slot: u32,
    // The size of the part to fill, which the grid's edge may cut short: width, then height from bit 16 up.
    extent: u32,
}

// No uniform, as it bounds a loop: lavapipe would compile the shader anew for each dispatch, and leak it.
@group(0) @binding(0) var<storage> recipe: Recipe;
@group(0) @binding(1) var<storage> patches: array<Patch>;
@group(0) @binding(2) var destination: texture_storage_2d<rgba32uint, write>;

fn scramble(seed: vec4u) -> vec4u {
    var bits = (seed ^ (seed >> vec4u(16u))) * 0x7feb352du;
    bits = (bits ^ (bits >> vec4u(15u))) * 0x846ca68bu;
    return bits ^ (bits >> vec4u(16u));
}

// Four words of row y, from the word in `column` on.
fn soup_words(column: i32, y: i32) -> vec4u {
    let columns = column + vec4i(0, 1, 2, 3);
    let row_key = scramble(vec4u(u32(y) ^ recipe.keys.x));
    let word_keys = scramble(vec4u(columns) + recipe.keys.y);
    var cells = vec4u(select(0u, ~0u, recipe.share > 0xffffu));
    let digits = (recipe.share << 16u) | recipe.fine_share;
    for (var place = countTrailingZeros(digits); place < 32u; place++) {
        let coins = scramble(scramble(row_key + (place ^ 16u) * 0x9e3779b9u) ^ word_keys);
        cells = select(cells & coins, cells | coins, ((digits >> place) & 1u) == 1u);
    }
    return select(vec4u(0u), cells & columns_within(vec2i(0, i32(recipe.size.x)), column * 32), u32(y) < recipe.size.y);
}

@compute @workgroup_size(64)
fn fill(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = patches[group.x];
    for (var part = i32(lane); part < 2 * TILE; part += 64) {
        let row = part / 2;
        let half = part % 2;
        let cell = tile.corner + vec2i(half * 128, row);
        // The soup's words need not line up with the tile's. Two shifts, because one of 32 would do nothing.
        let shift = vec4u(u32(cell.x & 31));
        let low = soup_words(cell.x >> 5u, cell.y) >> shift;
        let high = (soup_words((cell.x >> 5u) + 1, cell.y) << vec4u(1u)) << (31u - shift);
        let cells = (low | high) & columns_within(vec2i(0, i32(tile.extent & 0xffffu)), half * 128);
        textureStore(destination, texel_at(tile.slot, row, half), select(vec4u(0u), cells, row < i32(tile.extent >> 16u)));
    }
}
