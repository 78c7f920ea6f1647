// `count` for a small rectangle, such as that of Bosco's rule. Every sum is under 128, so a word holds four of them.
//
// sum_rows has moved each row east by one more than the reach, and kept no counts. Two words then hold every cell that
// 32 cells can see in that row. The rectangle's rows stay in registers, so each is loaded once, and the cells' own states
// are at hand: one verdict a cell is stored.

const EACH_BYTE = 0x01010101u;

// A number for each of 32 cells: that of cell 8b + j is byte b of word j. A byte may borrow from the next for a while.
struct Bytes {
    low: vec4u,
    high: vec4u,
}

const WIDTH = 2u * SMALL_REACH.x + 1u;
const HEIGHT = 2u * SMALL_REACH.y + 1u;

// The 32 cells of two words that start so far into the first.
fn moved(words: vec2u, by: u32) -> u32 {
    return (words.x >> by) | (words.y << (32u - by));
}

// The cells of a row that the cell before the 32 can see.
fn count_before(words: vec2u) -> u32 {
    return countOneBits(words.x << (32u - WIDTH));
}

// How that changes from each cell to the next, plus 1, in the nibbles of four words.
fn rises_plus_one(words: vec2u) -> vec4u {
    return in_nibbles(moved(words, WIDTH)) + in_nibbles(~words.x);
}

// A bit for each of the sums that lies within a span.
fn bytes_within(sums: Bytes, span: vec2u) -> u32 {
    // Adding these sets a byte's top bit if it has reached the span, and if it has passed it.
    let reaches = (128u - span.x) * EACH_BYTE;
    let passes = (127u - span.x - span.y) * EACH_BYTE;
    let tops = vec4u(EACH_BYTE << 7u);
    let low = ((sums.low + reaches) ^ (sums.low + passes)) & tops;
    let high = ((sums.high + reaches) ^ (sums.high + passes)) & tops;
    return any_bits(((low >> vec4u(4u)) | high) >> (3u - FOUR));
}

fn running_totals(words: vec4u, before: u32) -> vec4u {
    let first = before + words.x;
    let second = first + words.y;
    return vec4u(first, second, second + words.z, second + words.z + words.w);
}

// Goes down so many rows, and stores the verdicts of each from `first_result` on.
fn count_small_rectangle(rows: i32, first_result: u32, birth: Test, survival: Test) {
    let spans = vec4u(span_at(birth.list.start), span_at(survival.list.start));
    var at = in_rows - i32(SMALL_REACH.y) * 2 * row_words;
    // The lowest first. There is room for the tallest rectangle, and a compiler drops the rest.
    var held = array<vec2u, 11>();
    // The sum for the cell before the 32, and how it changes from each cell to the next.
    var before = 0u;
    var rises = Bytes();
    for (var row = 1 - i32(HEIGHT); row < rows; row++) {
        let entering = vec2u(scratch[at], scratch[at + 2]);
        let leaving = held[HEIGHT - 1u];
        held = array(entering, held[0], held[1], held[2], held[3], held[4], held[5], held[6], held[7], held[8], held[9]);
        at += 2 * row_words;

        before += count_before(entering) - count_before(leaving);
        let two_more = rises_plus_one(entering) + rises_plus_one(~leaving);
        rises.low += (two_more & vec4u(15u * EACH_BYTE)) - 2u * EACH_BYTE;
        rises.high += ((two_more >> vec4u(4u)) & vec4u(15u * EACH_BYTE)) - 2u * EACH_BYTE;
        if row >= 0 {
            let low = running_totals(rises.low, 0u);
            let high = running_totals(rises.high, low.w);
            // Each byte starts from where the bytes below it end.
            let starts = (before + (high.w << 8u)) * EACH_BYTE;
            let sums = Bytes(low + starts, high + starts);
            let alive = moved(held[SMALL_REACH.y], SMALL_REACH.x + 1u);
            let born = bytes_within(sums, spans.xy) ^ birth.inversion;
            let survives = bytes_within(sums, spans.zw) ^ survival.inversion;
            scratch[first_result + 16u * u32(row)] = (born & ~alive) | (survives & alive);
        }
    }
}
