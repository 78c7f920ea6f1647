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

const WIDE = true;
const DEALT = true;
const DEPTH: i32 = 16;
const TURN_ROWS: i32 = 9;
const COMPARES_OUTPUT = true;
const WAKE_DISTANCE: u32 = 16u;
const LINES: i32 = 1;
const WALLED = false;
const TRIMMED = false;

// What all step kernels share: the two storage textures, the tiles, and their changes.

struct NewChanges {
    west_half: atomic<u32>,
    east_half: atomic<u32>,
    near_west: atomic<u32>,
    near_east: atomic<u32>,
    uncounted: u32,
}

@group(0) @binding(0) var<uniform> slice: Slice;
@group(0) @binding(1) var source: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(2) var destination: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(3) var<storage> tiles: array<Tile>;
@group(0) @binding(4) var<storage, read_write> changes: array<NewChanges>;

// The strip: its tile, which half it starts in, and the rows to store.
var<private> slot: u32;
var<private> half: i32;
var<private> first_row: i32;
var<private> row_count: u32;

// The bands with changes anywhere in the strip, near its west end, and near its east end.
fn report_changes(bands: vec3u, spans_tile: bool) {
    if bands.x != 0u {
        atomicOr(&changes[slot].west_half, select(bands.y, bands.x, half == 0));
        atomicOr(&changes[slot].east_half, select(bands.z, bands.x, spans_tile || half == 1));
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

// Any cells of a line that is not dealt, any within WAKE_DISTANCE of its west end, and the same for its east end.
fn any_cells(line: Line) -> vec3u {
    let all = any_bits(line.west) | select(0u, any_bits(line.east), WIDE);
    return vec3u(all, line.west.x & (~0u >> (32u - WAKE_DISTANCE)), select(line.west.w, line.east.w, WIDE) & ~(~0u >> WAKE_DISTANCE));
}

// What lies beside a word's cells, from its own bits and those of the word on that side.
fn from_west(west: u32, own: u32) -> u32 {
    return (own << 1u) | (west >> 31u);
}

fn from_east(own: u32, east: u32) -> u32 {
    return (own >> 1u) | (east << 31u);
}

// The same for the first and last words of a dealt line, whose neighbours are in each other.
fn west_of_first(ring: u32, last: u32) -> u32 {
    return (last << 8u) | (((last >> 23u) & 0xfeu) | (ring >> 31u));
}

fn east_of_last(first: u32, ring: u32) -> u32 {
    return (first >> 8u) | ((first << 23u) & 0x7f000000u) | (ring << 31u);
}

// How the kernels for circuits load, clip, compare and store the rows of a strip.
//
// The program appends load_row, store_row and the like, which go over every plane.

// The planes of the state, then any that the rule derives from them.
alias Row = array<Line, LINES>;

// The part of the strip that is inside the grid. It is dealt if the strip is WALLED.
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

fn load_texels(first: vec2i) -> Line {
    var line: Line;
    line.west = textureLoad(source, first);
    if WIDE {
        line.east = textureLoad(source, first + vec2i(PLANES, 0));
    }
    return line;
}

fn load_line(row_in_turn: i32, plane: i32) -> Line {
    let along = vec2i(row_in_turn * 2 * PLANES + plane, 0);
    var line = load_texels(own_texel + along);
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
    let line = trimmed(dealt(untrimmed), y);
    let texel = texel_at(slot, y, half) + vec2i(plane, 0);
    if COMPARES_OUTPUT {
        changed |= difference(load_texels(texel), line, y);
    }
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
        inside = Line(columns_within(columns, 0), columns_within(columns, 128), further_east | further_west);
        if WALLED {
            inside = dealt(inside);
        }
        inside_rows = unpack_span(tiles[slot].rows);
    }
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

const TEAM_LANES = 32u;
const TOTALISTIC = true;
const STROBES = false;

// The changed bands in one row of three tiles, as far as they touch each half of the middle one.
fn changes_across(slots: vec3u) -> vec2u {
    let west = old_changes[slots.x].near_east | old_changes[slots.y].west_half;
    return vec2u(west, old_changes[slots.y].east_half | old_changes[slots.z].near_west);
}

// Advances whole tiles by DEPTH generations, from one storage texture into the other, with a team of lanes on each.
//
// A lane keeps TURN_ROWS rows in its registers from the load to the store, so depth costs no registers. In each
// generation it sums each of its rows once, and trades its first and last with the lanes above and below. The team holds
// DEPTH more rows on each side of the tile, which go wrong from the outside in, a row a generation.
//
// The program appends next_row, and the loops over a lane's rows: load_rows, advance_rows and store_rows.
// generated/life.wgsl is the whole for Life.

const GROUP_LANES = 64u;

@group(0) @binding(5) var<storage> old_changes: array<Changes>;

alias Rows = array<Row, TURN_ROWS>;

// A row, and for each of its cells how many are alive of it and the two beside it.
struct Summed {
    cells: Line,
    ones: Line,
    twos: Line,
}

// Each cell's western neighbour, in a dealt line.
fn west_of(line: Line) -> Line {
    let first = west_of_first(line.ring, line.east.w);
    let ring = from_west(line.east.w, line.ring);
    return Line(vec4u(first, line.west.xyz), vec4u(line.west.w, line.east.xyz), ring);
}

fn east_of(line: Line) -> Line {
    let last = east_of_last(line.west.x, line.ring);
    let ring = from_east(line.ring, line.west.x);
    return Line(vec4u(line.west.yzw, line.east.x), vec4u(line.east.yzw, last), ring);
}

fn even_words(line: Line) -> vec4u {
    return vec4u(line.west.xz, line.east.xz);
}

fn odd_words(line: Line) -> vec4u {
    return vec4u(line.west.yw, line.east.yw);
}

fn interleaved(even: vec4u, odd: vec4u, ring: u32) -> Line {
    return Line(vec4u(even.x, odd.x, even.y, odd.y), vec4u(even.z, odd.z, even.w, odd.w), ring);
}

fn summed(cells: Line) -> Summed {
    let west = west_of(cells);
    let east = east_of(cells);
    // An even word and the next are added once, for the sums of both.
    let either = even_words(cells) ^ odd_words(cells);
    let both = even_words(cells) & odd_words(cells);
    let before = even_words(west);
    let after = odd_words(east);
    let ring_ones = west.ring ^ east.ring ^ cells.ring;
    let ring_twos = ((west.ring | east.ring) & cells.ring) | (west.ring & east.ring);
    let ones = interleaved(either ^ before, either ^ after, ring_ones);
    return Summed(cells, ones, interleaved((either & before) | both, (either & after) | both, ring_twos));
}

// A rule with two phases is the same in the second, with live and dead exchanged. `odd` is then all ones.
fn in_phase(line: Line, odd: u32) -> Line {
    let mask = select(0u, odd, STROBES);
    return Line(line.west ^ vec4u(mask), line.east ^ vec4u(mask), line.ring ^ mask);
}

// Each lane's FIRST and LAST rows. A rule that only counts needs just their sums, and any other gets their cells.
const FIRST = 0u;
const LAST = 1u;
const TRADED_LINES = select(1u, 2u, TOTALISTIC);
var<workgroup> traded_words: array<array<vec4u, GROUP_LANES>, 4u * TRADED_LINES>;
var<workgroup> traded_rings: array<array<vec2u, GROUP_LANES>, 2>;

fn offer(end: u32, lane: u32, row: Summed) {
    let first = 2u * TRADED_LINES * end;
    if TOTALISTIC {
        traded_words[first][lane] = row.ones.west;
        traded_words[first + 1u][lane] = row.ones.east;
        traded_words[first + 2u][lane] = row.twos.west;
        traded_words[first + 3u][lane] = row.twos.east;
        traded_rings[end][lane] = vec2u(row.ones.ring, row.twos.ring);
    } else {
        traded_words[first][lane] = row.cells.west;
        traded_words[first + 1u][lane] = row.cells.east;
        traded_rings[end][lane].x = row.cells.ring;
    }
}

fn offered(end: u32, any_lane: u32) -> Summed {
    let first = 2u * TRADED_LINES * end;
    let lane = any_lane % GROUP_LANES;
    let line = Line(traded_words[first][lane], traded_words[first + 1u][lane], traded_rings[end][lane].x);
    if TOTALISTIC {
        let twos = Line(traded_words[first + 2u][lane], traded_words[first + 3u][lane], traded_rings[end][lane].y);
        return Summed(Line(), line, twos);
    }
    return summed(line);
}

// The slot of one of the slice's tiles, or the empty slot past its end.
fn slot_of(team: u32) -> u32 {
    return select(0u, slice.first_slot + team, slice.first_slot + team < slice.end_slot);
}

fn is_awake(tile: u32) -> bool {
    let far_bands = BANDS - (WAKE_DISTANCE + 7u) / 8u;
    let north = changes_across(tiles[tile].around[0]) >> vec2u(far_bands);
    let south = changes_across(tiles[tile].around[2]) << vec2u(far_bands);
    let bands = north | changes_across(tiles[tile].around[1]) | south;
    return (tiles[tile].stepped != 0u) & ((bands.x | bands.y | slice.wake_all) != 0u);
}

@compute @workgroup_size(GROUP_LANES)
fn step(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    // Every lane looks at both of the workgroup's tiles, so that all leave together, or all come to every barrier.
    let slots = vec2u(slot_of(2u * group.x), slot_of(2u * group.x + 1u));
    let are_awake = vec2(is_awake(slots.x), is_awake(slots.y));
    let is_second = lane >= TEAM_LANES;
    let has_work = select(are_awake.x, are_awake.y, is_second);
    slot = select(slots.x, slots.y, is_second);
    if lane % TEAM_LANES == 0u {
        atomicStore(&changes[slot].west_half, 0u);
        atomicStore(&changes[slot].east_half, 0u);
        atomicStore(&changes[slot].near_west, 0u);
        atomicStore(&changes[slot].near_east, 0u);
        changes[slot].uncounted |= u32(has_work);
    }
    if !any(are_awake) {
        return;
    }
    storageBarrier();

    find_inside();
    let top = i32(lane % TEAM_LANES) * TURN_ROWS - DEPTH;
    var rows: Rows;
    load_rows(&rows, top);
    for (var generation = 0; generation < DEPTH; generation++) {
        advance_rows(&rows, top, lane, select(slice.odd, ~slice.odd, generation % 2 == 1));
    }
    row_count = select(0u, u32(min((unpack_span(tiles[slot].rows).y + 7) & -8, TILE)), has_work);
    store_rows(&rows, top);
    report_changes(changed_bands, WIDE);
}

fn rule(in0: u32, in1: u32, in2: u32, in3: u32, in4: u32, in5: u32, in6: u32) -> array<u32, 1> {
    let gate0 = in0 & in2;
    let gate1 = gate0 ^ in1;
    let gate2 = gate1 ^ in3;
    let gate3 = gate0 | in3;
    let gate4 = gate2 & in1;
    let gate5 = in0 ^ in4;
    let gate6 = gate5 ^ in2;
    let gate7 = gate6 | in4;
    let gate8 = gate7 ^ in5;
    let gate9 = gate8 ^ gate2;
    let gate10 = gate7 & in5;
    let gate11 = gate10 | gate4;
    let gate12 = gate11 & gate3;
    let gate13 = gate12 | gate9;
    let gate14 = gate13 | gate6;
    let gate15 = gate14 | in6;
    let gate16 = gate15 ^ gate13;
    return array(gate16);
}

fn next_row(upper: Summed, lower: Summed, far: Summed, cells: Line) -> Line {
    let next0 = rule(upper.ones.west.x, upper.twos.west.x, lower.ones.west.x, lower.twos.west.x, far.ones.west.x, far.twos.west.x, cells.west.x)[0];
    let next1 = rule(upper.ones.west.y, upper.twos.west.y, lower.ones.west.y, lower.twos.west.y, far.ones.west.y, far.twos.west.y, cells.west.y)[0];
    let next2 = rule(upper.ones.west.z, upper.twos.west.z, lower.ones.west.z, lower.twos.west.z, far.ones.west.z, far.twos.west.z, cells.west.z)[0];
    let next3 = rule(upper.ones.west.w, upper.twos.west.w, lower.ones.west.w, lower.twos.west.w, far.ones.west.w, far.twos.west.w, cells.west.w)[0];
    let next4 = rule(upper.ones.east.x, upper.twos.east.x, lower.ones.east.x, lower.twos.east.x, far.ones.east.x, far.twos.east.x, cells.east.x)[0];
    let next5 = rule(upper.ones.east.y, upper.twos.east.y, lower.ones.east.y, lower.twos.east.y, far.ones.east.y, far.twos.east.y, cells.east.y)[0];
    let next6 = rule(upper.ones.east.z, upper.twos.east.z, lower.ones.east.z, lower.twos.east.z, far.ones.east.z, far.twos.east.z, cells.east.z)[0];
    let next7 = rule(upper.ones.east.w, upper.twos.east.w, lower.ones.east.w, lower.twos.east.w, far.ones.east.w, far.twos.east.w, cells.east.w)[0];
    let next8 = rule(upper.ones.ring, upper.twos.ring, lower.ones.ring, lower.twos.ring, far.ones.ring, far.twos.ring, cells.ring)[0];
    return Line(vec4u(next0, next1, next2, next3), vec4u(next4, next5, next6, next7), next8);
}

fn load_rows(rows: ptr<function, Rows>, top: i32) {
    locate(top + 0); (*rows)[0] = load_row(0);
    locate(top + 1); (*rows)[1] = load_row(0);
    locate(top + 2); (*rows)[2] = load_row(0);
    locate(top + 3); (*rows)[3] = load_row(0);
    locate(top + 4); (*rows)[4] = load_row(0);
    locate(top + 5); (*rows)[5] = load_row(0);
    locate(top + 6); (*rows)[6] = load_row(0);
    locate(top + 7); (*rows)[7] = load_row(0);
    locate(top + 8); (*rows)[8] = load_row(0);
}

fn advance_rows(rows: ptr<function, Rows>, top: i32, lane: u32, odd: u32) {
    offer(LAST, lane, summed(in_phase((*rows)[8][0], odd)));
    offer(FIRST, lane, summed(in_phase((*rows)[0][0], odd)));
    workgroupBarrier();
    let sums0 = offered(LAST, lane - 1u);
    let sums1 = offered(FIRST, lane);
    let sums2 = summed(in_phase((*rows)[1][0], odd));
    (*rows)[0][0] = walled(in_phase(next_row(sums1, sums2, sums0, in_phase((*rows)[0][0], odd)), odd), top + 0);
    let sums3 = summed(in_phase((*rows)[2][0], odd));
    (*rows)[1][0] = walled(in_phase(next_row(sums1, sums2, sums3, in_phase((*rows)[1][0], odd)), odd), top + 1);
    let sums4 = summed(in_phase((*rows)[3][0], odd));
    (*rows)[2][0] = walled(in_phase(next_row(sums3, sums4, sums2, in_phase((*rows)[2][0], odd)), odd), top + 2);
    let sums5 = summed(in_phase((*rows)[4][0], odd));
    (*rows)[3][0] = walled(in_phase(next_row(sums3, sums4, sums5, in_phase((*rows)[3][0], odd)), odd), top + 3);
    let sums6 = summed(in_phase((*rows)[5][0], odd));
    (*rows)[4][0] = walled(in_phase(next_row(sums5, sums6, sums4, in_phase((*rows)[4][0], odd)), odd), top + 4);
    let sums7 = summed(in_phase((*rows)[6][0], odd));
    (*rows)[5][0] = walled(in_phase(next_row(sums5, sums6, sums7, in_phase((*rows)[5][0], odd)), odd), top + 5);
    let sums8 = summed(in_phase((*rows)[7][0], odd));
    (*rows)[6][0] = walled(in_phase(next_row(sums7, sums8, sums6, in_phase((*rows)[6][0], odd)), odd), top + 6);
    let sums9 = offered(LAST, lane);
    (*rows)[7][0] = walled(in_phase(next_row(sums7, sums8, sums9, in_phase((*rows)[7][0], odd)), odd), top + 7);
    let sums10 = offered(FIRST, lane + 1u);
    (*rows)[8][0] = walled(in_phase(next_row(sums9, sums10, sums8, in_phase((*rows)[8][0], odd)), odd), top + 8);
    workgroupBarrier();
}

fn store_rows(rows: ptr<function, Rows>, top: i32) {
    if is_stored(top + 0) { store_row((*rows)[0], top + 0); file_changes(top + 0); }
    if is_stored(top + 1) { store_row((*rows)[1], top + 1); file_changes(top + 1); }
    if is_stored(top + 2) { store_row((*rows)[2], top + 2); file_changes(top + 2); }
    if is_stored(top + 3) { store_row((*rows)[3], top + 3); file_changes(top + 3); }
    if is_stored(top + 4) { store_row((*rows)[4], top + 4); file_changes(top + 4); }
    if is_stored(top + 5) { store_row((*rows)[5], top + 5); file_changes(top + 5); }
    if is_stored(top + 6) { store_row((*rows)[6], top + 6); file_changes(top + 6); }
    if is_stored(top + 7) { store_row((*rows)[7], top + 7); file_changes(top + 7); }
    if is_stored(top + 8) { store_row((*rows)[8], top + 8); file_changes(top + 8); }
}

