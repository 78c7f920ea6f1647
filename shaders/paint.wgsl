// Draws the current texture as a picture of what is in view: one texel for each square of 2^level cells.
//
// The squares are fixed to the universe and every cell counts, so nothing shimmers. The program puts SOURCE and MODE
// in front, and whether squares are TINTED with the colours of their cells.

// Levels 0 to 2 read the cells, and 3 to 7 the counts of 8x8 cells. Anything else is sampled by the CPU.
const CELLS = 0;
const COUNTS = 1;
const SAMPLES = 2;

const PLAIN = 0;
const ACTIVITY = 1;
const AGE = 2;

// The palette's rows.
const STATE_COLOURS = 0;
const DENSITY_RAMP = 1;
const SETTLED_RAMP = 2;
const ACTIVITY_RAMP = 3;
const AGE_RAMP = 4;
const TRAIL_RAMP = 5;

struct Painting {
    // The picture's first square, counted from the first tile in `pages`.
    first_square: vec2i,
    // Where the grid ends, in cells from that tile.
    grid_end: vec2i,
    // A texel's place in the last picture is its own, scaled and then moved.
    past_offset: vec2f,
    past_size: vec2f,
    past_scale: f32,
    level: u32,
    // Cells along a square's side.
    side: f32,
    // The user's brightness, as a power of the shade.
    gamma: f32,
    // What is left of heat and of a trail since the last picture.
    cooling: f32,
    fading: f32,
    inverted: u32,
    multi_state: u32,
    // Whether this picture's generation is odd, and whether the last one's was.
    odd: vec2u,
    // In squares.
    size: vec2f,
    // The exposure: see exposure.rs.
    populations: vec3f,
    // That of a square which the last picture did not have.
    unseen_heat: f32,
    shades: vec2f,
    // 0 if the last value of this generation's parity is too old to compare with.
    trust: f32,
    company: f32,
}

@group(0) @binding(0) var<uniform> painting: Painting;
@group(0) @binding(1) var source: texture_2d<u32>;
// The slot of each tile in view; or for SAMPLES, the bits of each square's value.
@group(0) @binding(2) var pages: texture_2d<u32>;
@group(0) @binding(3) var palette: texture_2d<f32>;
// For each square of the last picture: its latest values at an even and an odd generation, its heat and its trail.
@group(0) @binding(4) var past: texture_2d<u32>;
// The cells; or for SAMPLES, each square's blended colour.
@group(0) @binding(5) var tints: texture_2d<u32>;

fn word_of(texel: vec4u, index: i32) -> u32 {
    let pair = select(texel.xy, texel.zw, (index & 2) != 0);
    return select(pair.x, pair.y, (index & 1) != 0);
}

fn read_cells(slot: u32, cell: vec2i) -> u32 {
    let within = cell & vec2i(TILE - 1);
    let first = texel_at(slot, within.y, within.x >> 7u);
    let size = min(vec2i(1i << painting.level), painting.grid_end - cell);
    let mask = low_bits(vec4i(size.x)).x << u32(cell.x & 31);
    var value = 0u;
    // Only one of these loops turns. A branch on a uniform has the trouble that `read_counts` describes.
    let state_rows = select(0, size.y, PLANES > 1 && painting.level == 0u);
    for (var plane = 0; plane < PLANES * state_rows; plane++) {
        value |= countOneBits(word_of(textureLoad(source, first + vec2i(plane, 0), 0), cell.x >> 5u) & mask) << u32(plane);
    }
    for (var row = state_rows; row < size.y; row++) {
        value += countOneBits(word_of(occupied(first + vec2i(row * 2 * PLANES, 0)), cell.x >> 5u) & mask);
    }
    return value;
}

fn read_counts(slot: u32, cell: vec2i) -> u32 {
    let within = cell & vec2i(TILE - 1);
    let bytes = 1i << (painting.level - 3u);
    // Eight cells across are one byte, so the cells' own columns give the mask.
    let mask = columns_within(vec2i(within.x, within.x + bytes * 8), within.x & 128);
    var pairs = vec4u(0u);
    // Always `bytes`. Given a bound that is uniform, lavapipe compiles the shader anew for each draw, and leaks it.
    let bands = min(bytes, (TILE - within.y) >> 3u);
    for (var band = 0; band < bands; band++) {
        let counts = textureLoad(source, counts_at(slot, (within.y >> 3u) + band, within.x >> 7u), 0) & mask;
        pairs += (counts & vec4u(0x00ff00ffu)) + ((counts >> vec4u(8u)) & vec4u(0x00ff00ffu));
    }
    let pair = pairs.x + pairs.y + pairs.z + pairs.w;
    return (pair & 0xffffu) + (pair >> 16u);
}

// At level 0 the cell's state, and above it the number of cells that are not in state 0.
fn value_at(texel: vec2i) -> f32 {
    if SOURCE == SAMPLES {
        return bitcast<f32>(textureLoad(pages, texel, 0).x);
    }
    let cell = (painting.first_square + texel) << vec2u(painting.level);
    let slot = textureLoad(pages, cell >> vec2u(8u), 0).x;
    if SOURCE == CELLS {
        return f32(read_cells(slot, cell));
    }
    return f32(read_counts(slot, cell));
}

fn shown(value: f32) -> f32 {
    return select(value, max(painting.side * painting.side - value, 0.0), painting.inverted != 0u);
}

fn ramp(row: i32, place: f32) -> vec4f {
    return textureLoad(palette, vec2i(i32(saturate(place) * 255.0 + 0.5), row), 0);
}

// The colour of the first occupied cell of a word at or after a column, going round.
fn colour_from(texel: vec2i, word: i32, cells: u32, column: u32) -> vec3f {
    let later = cells >> column << column;
    let bit = firstTrailingBit(select(later, cells, later == 0u)) & 31u;
    var state = 0u;
    for (var plane = 0; plane < PLANES; plane++) {
        state |= ((word_of(textureLoad(tints, texel + vec2i(plane, 0), 0), word) >> bit) & 1u) << u32(plane);
    }
    return textureLoad(palette, vec2i(i32(state), STATE_COLOURS), 0).rgb;
}

// The blend of a square's cells. Two of them stand for each word of a row.
fn tint_at(square: vec2i) -> vec3f {
    if SOURCE == SAMPLES {
        return unpack4x8unorm(textureLoad(tints, square, 0).x).rgb;
    }
    let cell = (painting.first_square + square) << vec2u(painting.level);
    let slot = textureLoad(pages, cell >> vec2u(8u), 0).x;
    let size = min(vec2i(1i << painting.level), painting.grid_end - cell);
    let span = min(u32(painting.side), 32u);
    var sum = vec4f(0.0);
    for (var y = cell.y; y < cell.y + size.y; y++) {
        let texel = texel_at(slot, y & (TILE - 1), (cell.x >> 7u) & 1);
        var row = vec4u(0u);
        for (var plane = 0; plane < PLANES; plane++) {
            row |= textureLoad(tints, texel + vec2i(plane, 0), 0);
        }
        row &= columns_within(vec2i(cell.x, cell.x + size.x), cell.x & -128);
        for (var x = cell.x; x < cell.x + size.x && any_bits(row) != 0u; x += 32) {
            let cells = word_of(row, x >> 5u);
            let columns = u32(x & 31) + (vec2u(u32(y) * 5u) + vec2u(0u, span / 2u)) % span;
            let both = colour_from(texel, x >> 5u, cells, columns.x) + colour_from(texel, x >> 5u, cells, columns.y);
            sum += vec4f(both, 2.0) * f32(countOneBits(cells));
        }
    }
    return sum.rgb / max(sum.a, 1.0);
}

// Where a square goes on the density ramp.
fn shade(value: f32) -> f32 {
    let stops = painting.populations;
    let along = saturate((log2(max(value, 1.0)) - stops.xy) / (stops.yz - stops.xy));
    let place = mix(mix(painting.shades.x, painting.shades.y, along.x), 1.0, along.y);
    return select(pow(max(place, 0.01), painting.gamma), 1.0, painting.level == 0u);
}

// How many of four squares nearby are occupied: few for a line or a speck, and all in a field.
fn company(square: vec2i) -> f32 {
    let last = vec2i(painting.size) - 1;
    var step = vec2i(4, 3);
    var count = 0.0;
    for (var turn = 0; turn < 4; turn++) {
        count += f32(shown(value_at(clamp(square + step, vec2i(0), last))) > 0.0);
        step = vec2i(-step.y, step.x);
    }
    return count;
}

fn weighted(value: f32, square: vec2i) -> f32 {
    if SOURCE == CELLS || value * painting.company == 0.0 {
        return value;
    }
    return value * exp2(painting.company * company(square));
}

// One reading for the exposure, from a scattered place.
@fragment
fn meter(@builtin(position) position: vec4f) -> @location(0) u32 {
    let scatter = fract(vec2f(0.7549, 0.5698) * (position.x * 7.0 + position.y * 31.0));
    let place = vec2i((floor(position.xy) + scatter) / vec2f(128.0, 96.0) * painting.size);
    let square = min(place, vec2i(painting.size) - 1);
    return (bitcast<u32>(shown(value_at(square))) & ~7u) | u32(company(square));
}

@fragment
fn plain(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let value = shown(value_at(vec2i(position.xy)));
    let place = shade(weighted(value, vec2i(position.xy)));
    let is_state = painting.level == 0u || value == 0.0;
    if TINTED && value > 0.0 {
        return vec4f(mix(ramp(STATE_COLOURS, 0.0).rgb, tint_at(vec2i(position.xy)), saturate(0.3 + place)), 0.0);
    }
    let colour = ramp(select(DENSITY_RAMP, STATE_COLOURS, is_state), select(place, value / 255.0, is_state));
    // The presenter finds a cell's icon by its alpha.
    return vec4f(colour.rgb, value / 255.0);
}

struct Remembered {
    @location(0) colour: vec4f,
    @location(1) memory: vec4u,
}

@fragment
fn with_memory(@builtin(position) position: vec4f) -> Remembered {
    let stored = value_at(vec2i(position.xy));
    let value = shown(stored);
    let now = u32(min(stored, 4e9)) & 0xffffu;

    let place = position.xy * painting.past_scale + painting.past_offset;
    let was_seen = all(place >= vec2f(0.0)) && all(place < painting.past_size);
    let unseen = vec4u(0u, 0u, u32(painting.unseen_heat * 65535.0), 0u);
    let memory = select(unseen, textureLoad(past, vec2i(place * f32(was_seen)), 0), was_seen);
    let earlier = select(vec2u(now), memory.xy, was_seen && painting.past_scale == 1.0);

    // Comparing generations of the same parity keeps blinkers from counting as activity.
    let gaps = abs(((vec2i(earlier) - i32(now)) << vec2u(16u)) >> vec2u(16u));
    let gap = select(gaps.xx, gaps.yy, painting.odd != vec2u(0u));
    // Chaos changes a square's population by about its square root.
    var stimulus = saturate(f32(gap.x) * inverseSqrt(clamp(value, 1.0, 4096.0))) * painting.trust;
    if MODE == AGE && painting.level == 0u {
        stimulus = f32(gap.y != 0);
    }
    // After zooming in, empty squares inherit nothing, or the coarser squares would show as blocks.
    let left = vec2f(memory.zw) / 65535.0 * f32(value > 0.0 || painting.past_scale >= 1.0);
    let heat = max(stimulus, left.x * painting.cooling);
    let trail = select(left.y * painting.fading, 1.0, value > 0.0);

    let light = shade(weighted(value, vec2i(position.xy)));
    var colour: vec4f;
    if MODE == ACTIVITY {
        let settled = select(ramp(STATE_COLOURS, 0.0), ramp(SETTLED_RAMP, light), value > 0.0);
        let glow = select(heat * heat * 0.3, smoothstep(0.04, 0.5, heat), value > 0.0);
        colour = mix(settled, ramp(ACTIVITY_RAMP, select(0.0, heat * heat * (0.5 + light), value > 0.0)), glow);
    } else {
        let dead = ramp(TRAIL_RAMP, trail);
        let own = select(ramp(AGE_RAMP, 1.0 - heat), ramp(STATE_COLOURS, value / 255.0), painting.multi_state != 0u && painting.level == 0u);
        colour = select(dead, mix(ramp(STATE_COLOURS, 0.0), own, mix(0.4, 1.0, light)), value > 0.0);
    }
    let values = select(vec2u(now, earlier.y), vec2u(earlier.x, now), painting.odd.x != 0u);
    return Remembered(colour, vec4u(values, vec2u(vec2f(heat, trail) * 65535.0)));
}
