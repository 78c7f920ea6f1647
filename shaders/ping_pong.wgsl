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
