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
