// The layout that every pass shares. The program puts PLANES and SLOT_BITS in front of it.
//
// A tile is 256x256 cells, and fills part of one texture row. A texel holds 128 cells of one bit plane: bit i of
// word w is column 32w + i. Slots run down the texture, then start a new column of tiles. Slot 0 is always empty.
//
//     | row 0 west | row 0 east | row 1 west | row 1 east | ...     each part is PLANES texels

const TILE: i32 = 256;
// Sleep and the far view both work in bands of 8 rows.
const BANDS: u32 = 32u;

struct Tile {
    // Slots, row by row from the north-west; the middle one is this tile.
    around: array<vec3u, 3>,
    // The grid's first column and the one past its last, counted from this tile, as two signed 16-bit numbers.
    columns: i32,
    rows: i32,
    // Zero for a free slot, and for a tile that only holds copies of cells from across an edge.
    stepped: u32,
}

// One bit for each band in which a cell differs between a pass's input and its output. A shallow pass compares its input
// with two generations later instead; or with one, if the rule has no period 2.
struct Changes {
    // In each half of the tile, or close enough to it to matter.
    west_half: u32,
    east_half: u32,
    // Close enough to the tiles on each side.
    near_west: u32,
    near_east: u32,
    // Non-zero if the tile has been written since it was counted.
    uncounted: u32,
}

fn texel_at(slot: u32, row: i32, half: i32) -> vec2i {
    let across = i32(slot >> SLOT_BITS) * 2 * TILE + row * 2 + half;
    return vec2i(across * PLANES, i32(slot & ((1u << SLOT_BITS) - 1u)));
}

// The counts texture has a byte for every 8x8 cells, and so a texel for half a band.
fn counts_at(slot: u32, band: i32, half: i32) -> vec2i {
    return vec2i(i32((slot >> SLOT_BITS) * 2u * BANDS) + band * 2 + half, i32(slot & ((1u << SLOT_BITS) - 1u)));
}

fn unpack_span(span: i32) -> vec2i {
    return vec2i((span << 16u) >> 16u, span >> 16u);
}

// For each count, a word with that many of its lowest bits set.
fn low_bits(count: vec4i) -> vec4u {
    return select((vec4u(1u) << vec4u(clamp(count, vec4i(0), vec4i(31)))) - 1u, vec4u(~0u), count > vec4i(31));
}

// The cells of a texel that lie within a span of columns, given the texel's own first column.
fn columns_within(span: vec2i, first: i32) -> vec4u {
    let words = first + vec4i(0, 32, 64, 96);
    return low_bits(span.y - words) & ~low_bits(span.x - words);
}

fn any_bits(words: vec4u) -> u32 {
    return words.x | words.y | words.z | words.w;
}

// One dispatch's share of a pass.
struct Slice {
    first_slot: u32,
    end_slot: u32,
    // Which element of the dispatch buffer this slice fills and then runs.
    dispatch: u32,
    // Non-zero if the changes cannot be trusted, so that everything is stepped.
    wake_all: u32,
    // All ones if the pass starts at an odd generation.
    odd: u32,
    // Rows that one invocation steps at most; a power of two from 4 to 256.
    strip_rows: u32,
    // Strips across a tile: 1 or 2.
    strips_across: u32,
    // How many bands a change can matter across: at most 4.
    wake_bands: u32,
    // A gap of up to this many sleeping bands costs less to step than a new strip does to start.
    gap_bands: u32,
    strips_a_group: u32,
    // Non-zero if every tile is stepped whole, with no list of strips.
    unlisted: u32,
}
