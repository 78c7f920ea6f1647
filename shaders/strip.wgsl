// How a step kernel finds its strip: in the list that schedule.wgsl has made, or by its number.

alias Counter = u32;

@group(0) @binding(5) var<storage, read_write> old_changes: array<Changes>;
@group(0) @binding(6) var<storage> strips: array<u32>;
@group(0) @binding(7) var<storage> dispatches: array<Dispatch>;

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
    old_changes[tile] = Changes(0u, 0u, 0u, 0u, 1u);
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
