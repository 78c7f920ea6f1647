const PLANES: i32 = 1;
const SLOT_BITS: u32 = 14u;
const WORKGROUP_SIZE: u32 = 64u;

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

// One bit for each band in which a cell will differ two generations later; or one, if the rule has no period 2.
struct Changes {
    anywhere: u32,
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

const WIDE = true;
const DEALT = false;
const DEPTH: i32 = 4;
const STAGES: i32 = 4;
const TURN_ROWS: i32 = 4;
const WAKE_DISTANCE: u32 = 6u;
const LINES: i32 = 1;
const WALLED = false;
const TRIMMED = false;

// The arguments of a slice's indirect dispatch, then how many strips it steps. schedule.wgsl fills it in,
// and step.wgsl reads it. Each says what a Counter is.
struct Dispatch {
    workgroups: Counter,
    height: u32,
    depth: u32,
    strips: Counter,
    tall_strips: Counter,
    short_strips: Counter,
}

// What all step kernels share: the two storage textures, and the list of strips that schedule.wgsl has made.

alias Counter = u32;

struct NewChanges {
    anywhere: atomic<u32>,
    near_west: atomic<u32>,
    near_east: atomic<u32>,
    uncounted: u32,
}

@group(0) @binding(0) var<uniform> slice: Slice;
@group(0) @binding(1) var source: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(2) var destination: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(3) var<storage> tiles: array<Tile>;
@group(0) @binding(4) var<storage> strips: array<u32>;
@group(0) @binding(5) var<storage> dispatches: array<Dispatch>;
@group(0) @binding(6) var<storage, read_write> changes: array<NewChanges>;
@group(0) @binding(7) var<storage, read_write> old_changes: array<Changes>;

// The strip: its tile, which half it starts in, and the rows to store.
var<private> slot: u32;
var<private> half: i32;
var<private> first_row: i32;
var<private> row_count: u32;

fn strip_number(group: u32, lane: u32) -> u32 {
    // A software driver gives each core one run of workgroups. Shuffled by a prime, each gets its share of tall strips.
    if WORKGROUP_SIZE < 32u && slice.unlisted == 0u {
        return group * 40507u % dispatches[slice.dispatch].workgroups * WORKGROUP_SIZE + lane;
    }
    return group * WORKGROUP_SIZE + lane;
}

// Says whether there is a strip with this number. A wide one has both halves.
fn find_strip(number: u32, spans_tile: bool) -> bool {
    if slice.unlisted != 0u {
        return find_unlisted_strip(number, spans_tile);
    }
    let dispatch = dispatches[slice.dispatch];
    if number >= dispatch.strips {
        return false;
    }
    // See `pack_strip` in schedule.wgsl.
    let strip = strips[select(arrayLength(&strips) - dispatch.strips + number, number, number < dispatch.tall_strips)];
    slot = strip >> 13u;
    half = select(i32(strip >> 12u) & 1, 0, spans_tile);
    first_row = i32((strip >> 6u) & 63u) * 4;
    row_count = ((strip & 63u) + 1u) * 4u;
    return true;
}

// Every row of every tile is stepped, so this does the little else that schedule.wgsl would have done.
fn find_unlisted_strip(number: u32, spans_tile: bool) -> bool {
    let half_bits = select(1u, 0u, spans_tile);
    let top = (number >> half_bits) * slice.strip_rows;
    let tile = top / u32(TILE);
    if tile >= slice.end_slot {
        return false;
    }
    // Nobody reads these now, and the next pass adds to them.
    old_changes[tile] = Changes(0u, 0u, 0u, 1u);
    changes[tile].uncounted = 1u;
    let rows_left = ((unpack_span(tiles[tile].rows).y + 7) & -8) - i32(top) % TILE;
    if tiles[tile].stepped == 0u || rows_left <= 0 {
        return false;
    }
    slot = tile;
    half = i32(number & half_bits);
    first_row = i32(top) % TILE;
    row_count = min(slice.strip_rows, u32(rows_left));
    return true;
}

// The bands with changes anywhere in the strip, near its west end, and near its east end.
fn report_changes(bands: vec3u, spans_tile: bool) {
    if bands.x != 0u {
        atomicOr(&changes[slot].anywhere, bands.x);
        atomicOr(&changes[slot].near_west, select(0u, bands.y, half == 0));
        atomicOr(&changes[slot].near_east, select(0u, bands.z, spans_tile || half == 1));
    }
}

// A line of cells in registers, and how each cell finds the cells beside it.
//
// One more word closes the line into a ring. Wrong cells spread from the seam in its middle at one a generation, so
// the strip itself stays right for 16:
//
//     ... strip's last word | 16 cells further east : 16 cells further west | strip's first word ...
//
// Deep kernels are DEALT: they deal the strip's cells out to its eight words like cards. A cell's neighbours are then
// at the same bit of the words beside it, and only the first word and the last need shifts.
//
//     word 0: cells 0, 8, 16, 24 in the lowest bit of each byte; 32, 40, 48, 56 in the next; ...
//     word 1: cells 1, 9, 17, 25 ...

// One bit plane of one row. `east` is used only if the strip is WIDE: 256 cells instead of 128.
struct Line {
    west: vec4u,
    east: vec4u,
    ring: u32,
}

// What cells need to know of the three cells on one side of them. The last word says whether any is a boundary.
alias Column = vec4u;

// Swaps the bits of `low` that are outside `mask` with the bits of `high` that are inside it.
fn exchange(low: vec4u, high: vec4u, mask: u32, by: u32) -> Line {
    let kept = vec4u(mask);
    return Line((low & kept) | ((high << vec4u(by)) & ~kept), ((low >> vec4u(by)) & kept) | (high & ~kept), 0u);
}

// Transposes each 8x8 square of words and bits, so a second call undoes the first.
fn dealt(line: Line) -> Line {
    if !DEALT {
        return line;
    }
    let fours = exchange(line.west, line.east, 0x0f0f0f0fu, 4u);
    let twos = exchange(vec4u(fours.west.xy, fours.east.xy), vec4u(fours.west.zw, fours.east.zw), 0x33333333u, 2u);
    let ones = exchange(vec4u(twos.west.xz, twos.east.xz), vec4u(twos.west.yw, twos.east.yw), 0x55555555u, 1u);
    return Line(
        vec4u(ones.west.x, ones.east.x, ones.west.z, ones.east.z),
        vec4u(ones.west.y, ones.east.y, ones.west.w, ones.east.w),
        line.ring,
    );
}

// Any cells of the line, any within WAKE_DISTANCE of its west end, and any within WAKE_DISTANCE of its east end.
fn any_cells(line: Line) -> vec3u {
    let all = any_bits(line.west) | select(0u, any_bits(line.east), WIDE);
    if DEALT {
        let bytes = ~0u >> (32u - (WAKE_DISTANCE + 7u) / 8u * 8u);
        return vec3u(all, all & bytes & 0x01010101u, all & reverseBits(bytes) & 0x80808080u);
    }
    return vec3u(all, line.west.x & (~0u >> (32u - WAKE_DISTANCE)), select(line.west.w, line.east.w, WIDE) & ~(~0u >> WAKE_DISTANCE));
}

// The columns beside a word's cells, from its own and those of the word on that side.
fn from_west(west: Column, own: Column) -> Column {
    return (own << vec4u(1u)) | (west >> vec4u(31u));
}

fn from_east(own: Column, east: Column) -> Column {
    return (own >> vec4u(1u)) | (east << vec4u(31u));
}

// The same for the first and last words of a dealt line, whose neighbours are in each other.
fn west_of_first(ring: Column, last: Column) -> Column {
    return (last << vec4u(8u)) | ((last >> vec4u(23u)) & vec4u(0xfeu)) | (ring >> vec4u(31u));
}

fn east_of_last(first: Column, ring: Column) -> Column {
    return (first >> vec4u(8u)) | ((first << vec4u(23u)) & vec4u(0x7f000000u)) | (ring << vec4u(31u));
}

// How the kernels for circuits load, clip, compare and store the rows of a strip.
//
// The program appends the rule's circuit, and load_row, store_row, differences and next_row, which go over every plane.

// The planes of the state, then any that the rule derives from them.
alias Row = array<Line, LINES>;

// The part of the strip that is inside the grid.
var<private> inside: Line;
var<private> inside_rows: vec2i;
// Where this turn's first row lies, and the texels beside it.
var<private> own_texel: vec2i;
var<private> west_texel: vec2i;
var<private> east_texel: vec2i;
// Cells that changed in this turn, and the bands in which any have so far.
var<private> changed: vec3u;
var<private> changed_bands: vec3u;

// Finds the tiles that hold row y. A turn never crosses from one row of tiles to the next.
fn locate(y: i32) {
    let slots = tiles[slot].around[1 + (y >> 8u)];
    let row = y & (TILE - 1);
    let last_half = select(half, 1, WIDE);
    own_texel = texel_at(slots.y, row, half);
    west_texel = texel_at(select(slots.x, slots.y, half == 1), row, 1 - half);
    east_texel = texel_at(select(slots.y, slots.z, last_half == 1), row, 1 - last_half);
}

fn load_line(row_in_turn: i32, plane: i32) -> Line {
    let along = vec2i(row_in_turn * 2 * PLANES + plane, 0);
    var line: Line;
    line.west = textureLoad(source, own_texel + along);
    if WIDE {
        line.east = textureLoad(source, own_texel + along + vec2i(PLANES, 0));
    }
    let further_east = textureLoad(source, east_texel + along).x;
    let further_west = textureLoad(source, west_texel + along).w;
    line.ring = (further_east & 0xffffu) | (further_west & 0xffff0000u);
    return dealt(line);
}

fn clipped(line: Line, y: i32) -> Line {
    let row = select(0u, ~0u, y >= inside_rows.x && y < inside_rows.y);
    return Line(line.west & inside.west & vec4u(row), line.east & inside.east & vec4u(row), line.ring & inside.ring & row);
}

// Beyond a dead edge nothing may live, even between two stages.
fn walled(line: Line, y: i32) -> Line {
    if WALLED {
        return clipped(line, y);
    }
    return line;
}

// Beyond a glued edge lie copies of cells, which are not this tile's to keep.
fn trimmed(line: Line, y: i32) -> Line {
    if TRIMMED {
        return clipped(line, y);
    }
    return line;
}

fn is_stored(y: i32) -> bool {
    return u32(y - first_row) < row_count;
}

fn store_line(untrimmed: Line, y: i32, plane: i32) {
    let line = dealt(trimmed(untrimmed, y));
    let texel = texel_at(slot, y, half) + vec2i(plane, 0);
    textureStore(destination, texel, line.west);
    if WIDE {
        textureStore(destination, texel + vec2i(PLANES, 0), line.east);
    }
}

fn difference(a: Line, b: Line, y: i32) -> vec3u {
    return any_cells(trimmed(Line(a.west ^ b.west, a.east ^ b.east, 0u), y));
}

// Files the changes seen since the last call under row y's band.
fn file_changes(y: i32) {
    let band = select(0u, 1u << (u32(y >> 3u) & 31u), is_stored(y));
    changed_bands |= select(vec3u(0u), vec3u(band), changed != vec3u(0u));
    changed = vec3u(0u);
}

fn find_inside() {
    if WALLED || TRIMMED {
        let columns = unpack_span(tiles[slot].columns) - half * 128;
        let further_east = columns_within(columns, select(128, 256, WIDE)).x & 0xffffu;
        let further_west = columns_within(columns, -32).x & 0xffff0000u;
        inside = dealt(Line(columns_within(columns, 0), columns_within(columns, 128), further_east | further_west));
        inside_rows = unpack_span(tiles[slot].rows);
    }
}

// Advances the awake strips by DEPTH generations, from one storage texture into the other.
//
// An invocation walks down a strip. Each row that it loads goes through a chain of stages, one for each generation.
// A stage remembers two rows, so the row it hands on is one higher than the row it was given:
//
//     load y -> stage 0 -> y - 1 -> stage 1 -> y - 2 -> ... -> store y - DEPTH
//
// The program appends the loops that it unrolls: through_stages and turn. `lifescope shader` prints the whole, and
// generated/life.wgsl is one such.

struct Stage {
    above: Row,
    middle: Row,
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn step(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if !find_strip(strip_number(group.x, lane), WIDE) {
        return;
    }
    find_inside();
    var stages: array<Stage, STAGES>;
    for (var y = (first_row - STAGES) & -TURN_ROWS; y < first_row + i32(row_count) + STAGES; y += TURN_ROWS) {
        locate(y);
        turn(&stages, y);
    }
    report_changes(changed_bands, WIDE);
}

// Rules that only count their eight neighbours: add each column of three cells once, then add three columns.

// The ones and the twos.
fn add_three(a: u32, b: u32, c: u32) -> vec2u {
    // Both forms give the carry; XOR is cheaper on Radeons, which share it with the ones, and OR on CPUs.
    let either = select(a ^ b, a | b, WORKGROUP_SIZE < 32u);
    return vec2u(a ^ b ^ c, (a & b) | (either & c));
}

fn column(above: u32, middle: u32, below: u32, boundaries: u32) -> Column {
    // Built on the sum of the two ends, which `lives` needs too.
    let ones = above ^ below;
    return Column(ones ^ middle, (above & below) | (ones & middle), 0u, boundaries);
}

fn lives(west: Column, above: u32, middle: u32, below: u32, east: Column) -> u32 {
    let low = add_three(west.x, east.x, above ^ below);
    let high = add_three(west.y, east.y, above & below);
    // The count is low.x + 2 (low.y + high.x) + 4 high.y.
    return rule(low.x, low.y, high.x, high.y, middle)[0];
}

fn rule(in0: u32, in1: u32, in2: u32, in3: u32, in4: u32) -> array<u32, 1> {
    let gate0 = in1 ^ in2;
    let gate1 = 0xffffffffu & ~in0;
    let gate2 = gate1 & ~in4;
    let gate3 = gate0 & ~gate2;
    let gate4 = gate3 & ~in3;
    return array(gate4);
}

fn complete(planes: array<Line, PLANES>) -> Row {
    return Row(planes[0]);
}

fn load_row(row_in_turn: i32) -> Row {
    return complete(array(load_line(row_in_turn, 0)));
}

fn store_row(row: Row, y: i32) {
    store_line(row[0], y, 0);
}

fn differences(a: Row, b: Row, y: i32) -> vec3u {
    return difference(a[0], b[0], y);
}

fn next_row(above: Row, middle: Row, below: Row, y: i32, odd: u32) -> Row {
    let column8 = column(above[0].ring, middle[0].ring, below[0].ring, 0u);
    let column0 = column(above[0].west.x, middle[0].west.x, below[0].west.x, 0u);
    let column1 = column(above[0].west.y, middle[0].west.y, below[0].west.y, 0u);
    let west0 = from_west(column8, column0);
    let east0 = from_east(column0, column1);
    let next0 = array(lives(west0, above[0].west.x, middle[0].west.x, below[0].west.x, east0));
    let column2 = column(above[0].west.z, middle[0].west.z, below[0].west.z, 0u);
    let west1 = from_west(column0, column1);
    let east1 = from_east(column1, column2);
    let next1 = array(lives(west1, above[0].west.y, middle[0].west.y, below[0].west.y, east1));
    let column3 = column(above[0].west.w, middle[0].west.w, below[0].west.w, 0u);
    let west2 = from_west(column1, column2);
    let east2 = from_east(column2, column3);
    let next2 = array(lives(west2, above[0].west.z, middle[0].west.z, below[0].west.z, east2));
    let column4 = column(above[0].east.x, middle[0].east.x, below[0].east.x, 0u);
    let west3 = from_west(column2, column3);
    let east3 = from_east(column3, column4);
    let next3 = array(lives(west3, above[0].west.w, middle[0].west.w, below[0].west.w, east3));
    let column5 = column(above[0].east.y, middle[0].east.y, below[0].east.y, 0u);
    let west4 = from_west(column3, column4);
    let east4 = from_east(column4, column5);
    let next4 = array(lives(west4, above[0].east.x, middle[0].east.x, below[0].east.x, east4));
    let column6 = column(above[0].east.z, middle[0].east.z, below[0].east.z, 0u);
    let west5 = from_west(column4, column5);
    let east5 = from_east(column5, column6);
    let next5 = array(lives(west5, above[0].east.y, middle[0].east.y, below[0].east.y, east5));
    let column7 = column(above[0].east.w, middle[0].east.w, below[0].east.w, 0u);
    let west6 = from_west(column5, column6);
    let east6 = from_east(column6, column7);
    let next6 = array(lives(west6, above[0].east.z, middle[0].east.z, below[0].east.z, east6));
    let west7 = from_west(column6, column7);
    let east7 = from_east(column7, column8);
    let next7 = array(lives(west7, above[0].east.w, middle[0].east.w, below[0].east.w, east7));
    let west8 = from_west(column7, column8);
    let east8 = from_east(column8, column0);
    let next8 = array(lives(west8, above[0].ring, middle[0].ring, below[0].ring, east8));
    return complete(array(walled(Line(vec4u(next0[0], next1[0], next2[0], next3[0]), vec4u(next4[0], next5[0], next6[0], next7[0]), next8[0]), y)));
}

fn through_stages(stages: ptr<function, array<Stage, STAGES>>, row0: Row, y: i32) {
    let earlier = (*stages)[0].above;
    let row1 = next_row((*stages)[0].above, (*stages)[0].middle, row0, y - 1, slice.odd);
    (*stages)[0] = Stage((*stages)[0].middle, row0);
    let row2 = next_row((*stages)[1].above, (*stages)[1].middle, row1, y - 2, ~slice.odd);
    (*stages)[1] = Stage((*stages)[1].middle, row1);
    changed |= differences(earlier, row2, y - 2);
    let row3 = next_row((*stages)[2].above, (*stages)[2].middle, row2, y - 3, slice.odd);
    (*stages)[2] = Stage((*stages)[2].middle, row2);
    let row4 = next_row((*stages)[3].above, (*stages)[3].middle, row3, y - 4, ~slice.odd);
    (*stages)[3] = Stage((*stages)[3].middle, row3);
    if is_stored(y - DEPTH) { store_row(row4, y - DEPTH); }
}

fn turn(stages: ptr<function, array<Stage, STAGES>>, y: i32) {
    through_stages(stages, load_row(0), y + 0);
    through_stages(stages, load_row(1), y + 1);
    file_changes(y + 1 - 2);
    through_stages(stages, load_row(2), y + 2);
    through_stages(stages, load_row(3), y + 3);
}

