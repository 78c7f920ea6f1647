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
