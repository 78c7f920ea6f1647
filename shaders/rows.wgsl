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
