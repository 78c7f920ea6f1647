// Advances every tile of a wall by one generation, from one storage texture into the other. Each tile has a rule of its
// own, which is data: see `RuleData`. An invocation steps one row of a tile.
//
// A texel is one row of a torus of 128x128 cells. A row of the texture is one tile:
//
//     | 128 rows of the cells in state 1 | 128 rows of plane 0 | 128 rows of plane 1 | ...
//
// The program puts WORKGROUP_SIZE and INDEX_DIGITS in front.

const SIDE = 128u;
// The line of a tap that is always set.
const ALWAYS = 15u;
const BYTES = vec4u(0x01010101u);

struct WallTile {
    // Where its taps lie among the words.
    first_tap: u32,
    end_tap: u32,
    // The byte of the words at which its entries start, for even and for odd generations.
    entries: vec2u,
    // 0 for a tile that the processor steps.
    planes: u32,
    // The last state of a rule that decays, and otherwise 0.
    last_state: u32,
}

@group(0) @binding(0) var<uniform> is_odd: u32;
@group(0) @binding(1) var source: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(2) var destination: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(3) var<storage> tiles: array<WallTile>;
@group(0) @binding(4) var<storage> words: array<u32>;

// The binary digits of each cell's index.
var<private> digits: array<vec4u, INDEX_DIGITS>;

fn texel(place: vec2u, line: u32) -> vec2u {
    return vec2u(line * SIDE + place.x % SIDE, place.y);
}

fn filled(is_set: bool) -> vec4u {
    return vec4u(select(0u, ~0u, is_set));
}

// For each cell, the one that lies dx further east round the torus.
fn moved(cells: vec4u, dx: i32) -> vec4u {
    let by = u32(dx & 31);
    let low = select(cells, cells.wxyz, dx < 0);
    let high = select(cells.yzwx, cells, dx < 0);
    return (low >> vec4u(by)) | ((high << vec4u(1u)) << vec4u(31u - by));
}

// From its lowest bits, a tap has 8 of dx, 8 of dy, and 4 each of its line, its digit and its places.
fn add_taps(tile: WallTile, place: vec2u) {
    var cells = vec4u(0u);
    var loaded = ~0u;
    for (var number = tile.first_tap; number < tile.end_tap; number++) {
        let tap = words[number];
        let line = (tap >> 16u) & 15u;
        // Taps that read the same row follow each other.
        if (tap & 0xfff00u) != loaded {
            loaded = tap & 0xfff00u;
            let row = vec2u(place.x + ((tap >> 8u) & 255u), place.y);
            cells = textureLoad(source, texel(row, select(line, 0u, line == ALWAYS))) | filled(line == ALWAYS);
        }
        let places = tap >> (24u + 2u * (place.x & 1u));
        let served = vec4u(((places & 1u) * 0x55555555u) | ((places & 2u) * 0x55555555u));
        let addend = moved(cells, i32(tap << 24u) >> 24u) & served;
        var carry = vec4u(0u);
        for (var digit = 0u; digit < INDEX_DIGITS; digit++) {
            carry = select(carry, addend, digit == ((tap >> 20u) & 15u));
            let sum = digits[digit] ^ carry;
            carry &= digits[digit];
            digits[digit] = sum;
        }
    }
}

fn byte_at(at: u32) -> u32 {
    return (words[at >> 2u] >> (8u * (at & 3u))) & 255u;
}

fn bytes_at(at: vec4u) -> vec4u {
    return vec4u(byte_at(at.x), byte_at(at.y), byte_at(at.z), byte_at(at.w));
}

// The four low bits of each cell's entry. The same bit of every byte is taken at once.
fn look_up(first_entry: u32) -> array<vec4u, 4> {
    var planes = array<vec4u, 4>();
    for (var bit = 0u; bit < 8u; bit++) {
        var low = vec4u(0u);
        var high = vec4u(0u);
        for (var digit = 0u; digit < 8u; digit++) {
            low |= ((digits[digit] >> vec4u(bit)) & BYTES) << vec4u(digit);
        }
        for (var digit = 8u; digit < INDEX_DIGITS; digit++) {
            high |= ((digits[digit] >> vec4u(bit)) & BYTES) << vec4u(digit - 8u);
        }
        var entries = vec4u(0u);
        for (var shift = 0u; shift < 32u; shift += 8u) {
            let index = ((low >> vec4u(shift)) & vec4u(255u)) | (((high >> vec4u(shift)) & vec4u(255u)) << vec4u(8u));
            entries |= bytes_at(first_entry + index) << vec4u(shift);
        }
        for (var plane = 0u; plane < 4u; plane++) {
            planes[plane] |= ((entries >> vec4u(plane)) & BYTES) << vec4u(bit);
        }
    }
    return planes;
}

// A cell that is dead or alive lives if its entry says so. Any other that is not dead counts up, and then goes to 0.
fn decay(tile: WallTile, place: vec2u, would_live: vec4u) {
    var occupied = vec4u(0u);
    var is_last = vec4u(~0u);
    for (var plane = 0u; plane < tile.planes; plane++) {
        let bits = textureLoad(source, texel(place, 1u + plane));
        occupied |= bits;
        is_last &= bits ^ filled(((tile.last_state >> plane) & 1u) == 0u);
    }
    let lives = would_live & (textureLoad(source, texel(place, 0u)) | ~occupied);
    let ages = occupied & ~lives & ~is_last;
    var carry = ages;
    for (var plane = 0u; plane < tile.planes; plane++) {
        let bits = textureLoad(source, texel(place, 1u + plane));
        textureStore(destination, texel(place, 1u + plane), ((bits ^ carry) & ages) | (lives & filled(plane == 0u)));
        carry &= bits;
    }
    textureStore(destination, texel(place, 0u), lives);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn step(@builtin(global_invocation_id) invocation: vec3u) {
    let place = invocation.xy;
    let tile = tiles[place.y];
    if tile.planes == 0u {
        return;
    }
    add_taps(tile, place);
    let planes = look_up(select(tile.entries.x, tile.entries.y, is_odd != 0u));
    if tile.last_state != 0u {
        decay(tile, place, planes[0]);
        return;
    }
    for (var plane = 0u; plane < 4u; plane++) {
        textureStore(destination, texel(place, 1u + plane), planes[plane]);
    }
}
