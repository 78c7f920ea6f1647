// Draws the tiles of a wall straight from the texture that `wall.wgsl` has last written.

struct Wall {
    // The viewport's size, a slot's, and the part of that which shows its tile: all in pixels.
    size: vec2f,
    pitch: vec2f,
    shown: vec2f,
    pixels_a_cell: f32,
    columns: u32,
    // For each slot that is not empty: its number, its tile and the tile's planes.
    slots: array<vec4u, 256>,
}

@group(0) @binding(0) var<uniform> wall: Wall;
@group(0) @binding(1) var cells: texture_2d<u32>;
// A row of the states' colours for each tile.
@group(0) @binding(2) var palette: texture_2d<f32>;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) cell: vec2f,
    @location(1) @interpolate(flat, either) tile_and_planes: vec2u,
}

@vertex
fn corner(@builtin(vertex_index) vertex: u32) -> Corner {
    let slot = wall.slots[vertex / 6u];
    // Two triangles share a diagonal.
    let along = vec2f((vec2u(0x32u, 0x2cu) >> vec2u(vertex % 6u)) & vec2u(1u));
    let pixel = vec2f(vec2u(slot.x % wall.columns, slot.x / wall.columns)) * wall.pitch + along * wall.shown;
    let position = (2.0 * pixel / wall.size - 1.0) * vec2f(1.0, -1.0);
    return Corner(vec4f(position, 0.0, 1.0), 64.0 + (along - 0.5) * wall.shown / wall.pixels_a_cell, slot.yz);
}

fn bits_of(row: vec4u, columns: vec2u) -> vec2u {
    let first = select(row.xy, row.zw, columns.x >= 64u);
    let second = select(row.xy, row.zw, columns.y >= 64u);
    let words = select(vec2u(first.x, second.x), vec2u(first.y, second.y), (columns & vec2u(32u)) != vec2u(0u));
    return (words >> (columns & vec2u(31u))) & vec2u(1u);
}

// The sum of the colours of two cells of a row.
fn pair_at(tile_and_planes: vec2u, columns: vec2u, row: u32) -> vec4f {
    var states = vec2u(0u);
    for (var plane = 0u; plane < tile_and_planes.y; plane++) {
        states |= bits_of(textureLoad(cells, vec2u(128u * (1u + plane) + row, tile_and_planes.x), 0), columns) << vec2u(plane);
    }
    return textureLoad(palette, vec2u(states.x, tile_and_planes.x), 0) + textureLoad(palette, vec2u(states.y, tile_and_planes.x), 0);
}

// Four points of the pixel are averaged, so that a small tile loses few of its cells.
@fragment
fn tiles(corner: Corner) -> @location(0) vec4f {
    let spread = 0.25 / wall.pixels_a_cell;
    let first = vec2u(vec2i(floor(corner.cell - spread)) & vec2i(127));
    let second = vec2u(vec2i(floor(corner.cell + spread)) & vec2i(127));
    let columns = vec2u(first.x, second.x);
    return (pair_at(corner.tile_and_planes, columns, first.y) + pair_at(corner.tile_and_planes, columns, second.y)) / 4.0;
}
