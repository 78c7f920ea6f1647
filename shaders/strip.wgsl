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
