// One generation of a wide rule, from one storage texture into the other, in four passes over each patch.
//
//   sum_rows    copies the patch and its margin out of the tiles, as words of 32 cells with the count before each
//   sum_lines   sums those row sums again along diagonals or rows, for neighbourhoods with such edges
//   count       adds up each cell's taps (see engine/sums.rs), and notes whether it would be born or survive
//   advance     writes the next states
//
// `count` takes 32 cells at a time. A tap into the row sums is then one count and 32 bits, so it costs three loads.
// Going down a strip, only the taps that differ from the row above are added, which for a square are its four corners.
//
// The program puts constants in front, and appends wide_small.wgsl, `counted`, and the unrolled `add_row_taps`
// and `add_line_taps`.

struct WideSlice {
    // Invocations.
    first: u32,
    end: u32,
    // Where the pass's records start in `plan`.
    records: u32,
    odd: u32,
}

// A part of `numbers`.
struct List {
    start: u32,
    end: u32,
}

struct Test {
    // Pairs of a first sum and how many more; or with HAS_TABLES a bit for each sum from `first_sum` on.
    list: List,
    first_sum: u32,
    inversion: u32,
}

struct WideRule {
    // For birth and survival, at even and then at odd generations.
    tests: array<Test, 4>,
    // For cells whose x + y is even, and for the others. A tap is dx and a row as two 16-bit numbers, then its weight.
    row_taps: array<List, 2>,
    line_taps: array<List, 2>,
    // What the row taps differ by from one row to the next.
    sliding_taps: List,
    strip_rows: u32,
    numbers: array<u32>,
}

// Whole tiles sleep under a wide rule, so all their changes go in the first field.
struct NewChanges {
    west_half: atomic<u32>,
    east_half: u32,
    near_west: u32,
    near_east: u32,
    uncounted: u32,
}

@group(0) @binding(0) var<uniform> slice: WideSlice;
@group(0) @binding(1) var source: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(2) var destination: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(3) var<storage> rule: WideRule;
// Records of RECORD numbers, which gpu/engine/wide/plan.rs describes, and the stretches that they point to.
@group(0) @binding(4) var<storage> plan: array<u32>;
@group(0) @binding(5) var<storage, read_write> scratch: array<u32>;
@group(0) @binding(6) var<storage, read_write> changes: array<NewChanges>;

const RECORD = 8u;
const FOUR = vec4u(0u, 1u, 2u, 3u);

// The planes of 128 cells.
alias Cells = array<vec4u, PLANES>;
// A number for each of 32 cells.
alias Lanes = array<vec4u, 8>;

var<private> record_start: u32;

// Says which of its record's invocations this is.
fn find_record(invocation: u32, invocations: u32) -> u32 {
    record_start = slice.records + invocation / invocations * RECORD;
    return invocation % invocations;
}

fn field(index: u32) -> u32 {
    return plan[record_start + index];
}

fn load_cells(texel: vec2i) -> Cells {
    var cells = Cells();
    for (var plane = 0; plane < PLANES; plane++) {
        cells[plane] = textureLoad(source, texel + vec2i(plane, 0));
    }
    return cells;
}

fn in_state(cells: Cells, state: u32) -> vec4u {
    var all = vec4u(~0u);
    for (var plane = 0; plane < PLANES; plane++) {
        all &= cells[plane] ^ vec4u(((state >> u32(plane)) & 1u) - 1u);
    }
    return all;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn sum_rows(@builtin(global_invocation_id) invocation: vec3u) {
    let line = find_record(slice.first + invocation.x, 256u * VALUE_BITS);
    if slice.first + invocation.x >= slice.end || line >= field(3u) * VALUE_BITS {
        return;
    }
    let row = i32(field(2u) + line / VALUE_BITS);
    let end = field(1u);
    var at = field(4u) + line * field(5u) * 2u;
    var word = 0u;
    var filled = 0u;
    var before = 0u;
    var last_word = 0u;
    for (var index = field(0u); index < end; index++) {
        // 19 bits of slot, 3 of word, 5 of first bit, and 5 of length less one.
        let stretch = plan[index];
        let texel = texel_at(stretch >> 13u, row, i32(stretch >> 12u) & 1);
        let words = counted(load_cells(texel), line % VALUE_BITS);
        let cells = any_bits(select(vec4u(0u), words, FOUR == vec4u((stretch >> 10u) & 3u)));
        word |= ((cells >> ((stretch >> 5u) & 31u)) & (~0u >> (31u - (stretch & 31u)))) << filled;
        filled += (stretch & 31u) + 1u;
        if filled == 32u {
            if IS_SMALL_RECTANGLE {
                scratch[at] = moved(vec2u(last_word, word), 31u - SMALL_REACH.x);
                last_word = word;
            } else {
                scratch[at] = before;
                scratch[at + 1u] = word;
                before += countOneBits(word);
            }
            at += 2u;
            word = 0u;
            filled = 0u;
        }
    }
}

// Only differences along a line are used, so a diagonal may wrap from one side of the patch to the other.
@compute @workgroup_size(WORKGROUP_SIZE)
fn sum_lines(@builtin(global_invocation_id) invocation: vec3u) {
    let line = find_record(slice.first + invocation.x, 256u) + field(6u);
    let size = vec2u(field(2u) * 32u, field(3u));
    let step = vec2u(field(4u), field(5u));
    if slice.first + invocation.x >= slice.end || line >= select(size.x, size.y, step.y == 0u) {
        return;
    }
    let rows = field(0u);
    let sums = field(1u);
    var cell = select(vec2u(line, 0u), vec2u(0u, line), step.y == 0u);
    var total = 0u;
    for (var left = select(size.y, size.x, step.y == 0u); left > 0u; left--) {
        let at = rows + (cell.y * (size.x / 32u) + cell.x / 32u) * 2u;
        total += scratch[at] + countOneBits(scratch[at + 1u] << (31u - (cell.x & 31u)));
        scratch[sums + cell.y * LINES * size.x + cell.x] = total;
        cell += step;
        cell.x -= select(0u, size.x, cell.x >= size.x);
    }
}

// Of the 32 cells: the words in a row of their patch, and where they are among its row sums and its line sums.
var<private> row_words: i32;
var<private> in_rows: i32;
var<private> in_lines: i32;

// The sum of the row taps for the cell before the 32, and how it changes from each cell to the next.
var<private> first_sum: u32;
var<private> steps: Lanes;
var<private> sums: Lanes;

// The count before the cell that a tap points at, and the 32 cells from there.
fn row_sums_at(packed_place: u32) -> vec2u {
    let place = unpack_span(i32(packed_place));
    let at = in_rows + (place.y * row_words + (place.x >> 5u)) * 2;
    let shift = u32(place.x) & 31u;
    let low = scratch[at + 1];
    return vec2u(scratch[at] + countOneBits(low & ~(~0u << shift)), (low >> shift) | ((scratch[at + 3] << 1u) << (31u - shift)));
}

fn add_row_tap(index: u32, end: u32) {
    let found = row_sums_at(rule.numbers[min(index, end - 2u)]);
    let weight = select(0u, rule.numbers[min(index, end - 2u) + 1u], index < end);
    first_sum += weight * found.x;
    for (var four = 0u; four < 8u; four++) {
        steps[four] += select(vec4u(0u), vec4u(weight), (vec4u(found.y) & (vec4u(1u) << (FOUR + 4u * four))) != vec4u(0u));
    }
}

fn in_nibbles(cells: u32) -> vec4u {
    return (vec4u(cells) >> FOUR) & vec4u(0x11111111u);
}

// The sliding taps of a rectangle, which are worth 1, -1, -1 and 1. Eight cells are added at once.
fn add_corners(places: vec4u) {
    let a = row_sums_at(places.x);
    let b = row_sums_at(places.y);
    let c = row_sums_at(places.z);
    let d = row_sums_at(places.w);
    first_sum += a.x - b.x - c.x + d.x;
    let two_more = in_nibbles(a.y) + in_nibbles(~b.y) + in_nibbles(~c.y) + in_nibbles(d.y);
    for (var four = 0u; four < 8u; four++) {
        steps[four] += ((two_more >> vec4u(4u * four)) & vec4u(15u)) - 2u;
    }
}

fn add_line_tap(index: u32, end: u32) {
    let place = unpack_span(i32(rule.numbers[min(index, end - 2u)]));
    let weight = select(0u, rule.numbers[min(index, end - 2u) + 1u], index < end);
    let first = in_lines + place.y * row_words * 32 + place.x;
    for (var four = 0; four < 8; four++) {
        let at = first + 4 * four;
        sums[four] += weight * vec4u(scratch[at], scratch[at + 1], scratch[at + 2], scratch[at + 3]);
    }
}

fn span_at(index: u32) -> vec2u {
    return vec2u(rule.numbers[index], rule.numbers[index + 1u]);
}

fn within(span: vec2u) -> vec4u {
    var bits = vec4u(0u);
    for (var four = 0u; four < 8u; four++) {
        bits |= select(vec4u(0u), vec4u(1u) << (FOUR + 4u * four), sums[four] - span.x <= vec4u(span.y));
    }
    return bits;
}

fn passed(test: Test, first_span: vec2u) -> u32 {
    var bits = vec4u(0u);
    if HAS_ONE_SPAN {
        bits = within(first_span);
    } else if HAS_TABLES {
        for (var four = 0u; four < 8u; four++) {
            let bit = min(sums[four] - test.first_sum, vec4u((test.list.end - test.list.start) * 32u - 1u));
            let at = test.list.start + bit / 32u;
            let words = vec4u(rule.numbers[at.x], rule.numbers[at.y], rule.numbers[at.z], rule.numbers[at.w]);
            bits |= ((words >> (bit % 32u)) & vec4u(1u)) << (FOUR + 4u * four);
        }
    } else {
        for (var index = test.list.start; index < test.list.end; index += 2u) {
            bits |= within(span_at(index));
        }
    }
    return any_bits(bits) ^ test.inversion;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn count(@builtin(global_invocation_id) invocation: vec3u) {
    let strip_rows = rule.strip_rows;
    let strip = find_record(slice.first + invocation.x, 8u * max(256u / strip_rows, 1u));
    let word = strip % 8u;
    let first_row = strip / 8u * strip_rows;
    if slice.first + invocation.x >= slice.end || word * 32u >= field(5u) || first_row >= field(6u) {
        return;
    }
    row_words = i32(field(4u));
    in_rows = i32(field(1u) + (first_row * VALUE_BITS * field(4u) + word) * 2u);
    in_lines = i32(field(2u) + (first_row * LINES * field(4u) + word) * 32u);
    var result = field(3u) + (first_row * 8u + word) * 2u;
    let odd_cells = 0xaaaaaaaau >> ((field(7u) + first_row) & 1u);
    let birth = rule.tests[slice.odd * 2u];
    let survival = rule.tests[slice.odd * 2u + 1u];
    if IS_SMALL_RECTANGLE {
        count_small_rectangle(i32(min(strip_rows, field(6u) - first_row)), result, birth, survival);
        return;
    }
    let spans = vec4u(span_at(birth.list.start), span_at(survival.list.start));
    let sliding = rule.sliding_taps;
    let corners = vec4u(span_at(sliding.start).x, span_at(sliding.start + 2u).x, span_at(sliding.start + 4u).x, span_at(sliding.start + 6u).x);
    var row_taps = rule.row_taps[0];
    var line_taps = rule.line_taps[0];
    var verdicts = vec2u(0u);
    if IS_RECTANGLE {
        add_row_taps(row_taps);
    }
    // A triangular rule has strips of one row, and takes two turns for it.
    let turns = select(min(strip_rows, field(6u) - first_row), 2u, IS_TRIANGULAR);
    for (var turn = 0u; turn < turns; turn++) {
        if !IS_RECTANGLE {
            add_row_taps(row_taps);
        }
        var sum = first_sum;
        for (var four = 0; four < 8; four++) {
            sums[four].x = sum + steps[four].x;
            sums[four].y = sums[four].x + steps[four].y;
            sums[four].z = sums[four].y + steps[four].z;
            sums[four].w = sums[four].z + steps[four].w;
            sum = sums[four].w;
        }
        if LINES > 0u {
            add_line_taps(line_taps);
        }
        let kept = select(0u, ~odd_cells, IS_TRIANGULAR && turn == 1u);
        verdicts = (verdicts & vec2u(kept)) | (vec2u(passed(birth, spans.xy), passed(survival, spans.zw)) & vec2u(~kept));
        scratch[result] = verdicts.x;
        scratch[result + 1u] = verdicts.y;
        if IS_TRIANGULAR {
            row_taps = rule.row_taps[1];
            line_taps = rule.line_taps[1];
            first_sum = 0u;
            steps = Lanes();
        } else {
            row_taps = sliding;
            in_rows += row_words * i32(VALUE_BITS) * 2;
            in_lines += row_words * i32(LINES) * 32;
            result += 16u;
        }
        if IS_RECTANGLE {
            add_corners(corners);
        }
    }
}

fn verdicts_from(at: u32) -> vec4u {
    return vec4u(scratch[at], scratch[at + 2u], scratch[at + 4u], scratch[at + 6u]);
}

// An invocation takes one band of half a tile.
@compute @workgroup_size(WORKGROUP_SIZE)
fn advance(@builtin(global_invocation_id) invocation: vec3u) {
    let part = find_record(slice.first + invocation.x, 2u * BANDS);
    if slice.first + invocation.x >= slice.end {
        return;
    }
    let slot = field(0u);
    let results = field(3u) + part % 2u * 8u;
    let columns = columns_within(vec2i(0, i32(field(5u))), i32(part % 2u) * 128);
    var changed = vec4u(0u);
    for (var row = part / 2u * 8u; row < min(part / 2u * 8u + 8u, field(6u)); row++) {
        let texel = texel_at(slot, i32(row), i32(part % 2u));
        let cells = load_cells(texel);
        let at = results + row * 16u;
        let births = verdicts_from(at);
        var survivals = births;
        if !IS_SMALL_RECTANGLE {
            survivals = verdicts_from(at + 1u);
        }
        let born = in_state(cells, 0u) & columns & births;
        let stays = in_state(cells, 1u) & survivals;
        // Every other cell that is not empty counts up, and from the last state goes to 0.
        var carry = ~(in_state(cells, 0u) | stays);
        let ends = carry & in_state(cells, STATES - 1u);
        changed |= born | carry;
        for (var plane = 0; plane < PLANES; plane++) {
            let bits = ((cells[plane] ^ carry) & ~ends) | select(vec4u(0u), born, plane == 0);
            textureStore(destination, texel + vec2i(plane, 0), bits);
            carry &= cells[plane];
        }
    }
    changes[slot].uncounted = 1u;
    if any_bits(changed) != 0u {
        atomicOr(&changes[slot].west_half, 1u << (part / 2u));
    }
}

// Changes add up until this pass, which has an invocation for each slot.
@compute @workgroup_size(WORKGROUP_SIZE)
fn forget_changes(@builtin(global_invocation_id) invocation: vec3u) {
    if slice.first + invocation.x < slice.end {
        atomicStore(&changes[slice.first + invocation.x].west_half, 0u);
        changes[slice.first + invocation.x].east_half = 0u;
    }
}
