// Advances the awake strips by one generation, from one storage texture into the other, under a table that is too large
// for a decision tree. `TableMatcher` in the core says how the table is laid out, and matches it in the same way.
//
// One cell may take thousands of turns of a loop, and a software driver ends all of an invocation's loops after 65,535.
// So a whole workgroup steps a strip of 128x4 cells, and each lane only two of them.
//
// The program puts the rule's constants in front, and appends neighbours_of.

// The bits of the cases for each entry and state, and after them the result of each case.
@group(1) @binding(0) var<storage> table: array<u32>;

const LANES = 256u;
const STRIP_CELLS = 512u;
const KEEPS_STATE = 256u;
const RESULTS = 9u * (STATES + 1u) * WORDS;

var<workgroup> next_states: array<u32, STRIP_CELLS>;

// The states of eight neighbours. A smaller ring is filled up with STATES.
struct Ring {
    first: vec4u,
    last: vec4u,
}

// One bit for each of the 256 sets of a ring's entries.
struct Sets {
    low: vec4u,
    high: vec4u,
}

// The cell may lie just outside the tile.
fn state_at(cell: vec2i) -> u32 {
    let within = cell & vec2i(TILE - 1);
    let texel = texel_at(tiles[slot].around[1 + (cell.y >> 8u)][1 + (cell.x >> 8u)], within.y, within.x >> 7u);
    var state = 0u;
    for (var plane = 0; plane < PLANES; plane++) {
        let word = textureLoad(source, texel + vec2i(plane, 0))[(within.x >> 5u) & 3];
        state |= ((word >> u32(within.x & 31)) & 1u) << u32(plane);
    }
    return state;
}

// For four pairs of an entry and a state, which of a word's cases accept that state there.
fn accepting(word: u32, entries: vec4u, states: vec4u) -> vec4u {
    let at = (entries * (STATES + 1u) + states) * WORDS + word;
    return vec4u(table[at.x], table[at.y], table[at.z], table[at.w]);
}

const FIRST_ENTRIES = vec4u(1u, 2u, 3u, 4u);
const LAST_ENTRIES = vec4u(5u, 6u, 7u, 8u);

fn all_bits(words: vec4u) -> u32 {
    return words.x & words.y & words.z & words.w;
}

fn fitting_in_order(word: u32, ring: Ring) -> u32 {
    return all_bits(accepting(word, FIRST_ENTRIES, ring.first) & accepting(word, LAST_ENTRIES, ring.last));
}

// For each of four entries, the cases in which it accepts any of four states.
fn meeting(word: u32, entries: vec4u, states: vec4u) -> vec4u {
    return accepting(word, entries, states.xxxx) | accepting(word, entries, states.yyyy)
        | accepting(word, entries, states.zzzz) | accepting(word, entries, states.wwww);
}

// The cases in which each entry accepts some neighbour.
fn candidates_in_any_order(word: u32, ring: Ring) -> u32 {
    let first = meeting(word, FIRST_ENTRIES, ring.first) | meeting(word, FIRST_ENTRIES, ring.last);
    let last = meeting(word, LAST_ENTRIES, ring.first) | meeting(word, LAST_ENTRIES, ring.last);
    return all_bits(first & last);
}

// Adds to each set one of the first seven entries that it lacks. Each mask is all ones if that entry may be added.
fn with_one_more(sets: vec4u, first: vec4u, last: vec4u) -> vec4u {
    return (((sets & vec4u(0x55555555u)) << vec4u(1u)) & first.xxxx)
        | (((sets & vec4u(0x33333333u)) << vec4u(2u)) & first.yyyy)
        | (((sets & vec4u(0x0f0f0f0fu)) << vec4u(4u)) & first.zzzz)
        | (((sets & vec4u(0x00ff00ffu)) << vec4u(8u)) & first.wwww)
        | ((sets << vec4u(16u)) & last.xxxx)
        | (vec4u(0u, sets.x, 0u, sets.z) & last.yyyy)
        | (vec4u(0u, 0u, sets.xy) & last.zzzz);
}

// The sets of a case's entries that can be taken, once one more neighbour has taken one.
fn after_neighbour(sets: Sets, case_number: u32, state: u32) -> Sets {
    let bit = vec4u(case_number & 31u);
    let first = ((accepting(case_number >> 5u, FIRST_ENTRIES, vec4u(state)) >> bit) & vec4u(1u)) * ~0u;
    let last = ((accepting(case_number >> 5u, LAST_ENTRIES, vec4u(state)) >> bit) & vec4u(1u)) * ~0u;
    return Sets(with_one_more(sets.low, first, last), with_one_more(sets.high, first, last) | (sets.low & last.wwww));
}

fn after_four(sets: Sets, case_number: u32, states: vec4u) -> Sets {
    let after_two = after_neighbour(after_neighbour(sets, case_number, states.x), case_number, states.y);
    return after_neighbour(after_neighbour(after_two, case_number, states.z), case_number, states.w);
}

// Whether every neighbour can have an entry of its own.
fn fits_in_any_order(case_number: u32, ring: Ring) -> bool {
    let none_taken = Sets(vec4u(1u, 0u, 0u, 0u), vec4u(0u));
    return after_four(after_four(none_taken, case_number, ring.first), case_number, ring.last).high.w != 0u;
}

// Each turn of the loop tries a new word, or one more candidate of the last.
fn result_for(centre: u32, ring: Ring) -> u32 {
    var next_word = 0u;
    var candidates = 0u;
    while candidates != 0u || next_word < WORDS {
        if candidates == 0u {
            candidates = table[centre * WORDS + next_word];
            if ANY_ORDER {
                candidates &= candidates_in_any_order(next_word, ring);
            } else {
                candidates &= fitting_in_order(next_word, ring);
            }
            next_word++;
        }
        if candidates != 0u {
            let case_number = 32u * (next_word - 1u) + firstTrailingBit(candidates);
            if !ANY_ORDER || fits_in_any_order(case_number, ring) {
                return table[RESULTS + case_number];
            }
            candidates &= candidates - 1u;
        }
    }
    return KEEPS_STATE;
}

fn next_state(cell: vec2i) -> u32 {
    let centre = state_at(cell);
    let ring = neighbours_of(cell);
    if centre == 0u && all(ring.first == EMPTY_RING.first) && all(ring.last == EMPTY_RING.last) {
        return IN_EMPTY_SPACE;
    }
    let result = result_for(centre, ring);
    return select(result, centre, result == KEEPS_STATE);
}

// Packs one row of the strip into its planes.
fn store_row(row: u32) {
    let y = first_row + i32(row);
    // Beyond a dead edge nothing may live, and beyond a glued one lie copies, which are not this tile's to keep.
    let columns = select(vec4u(~0u), columns_within(unpack_span(tiles[slot].columns), half * 128), WALLED || TRIMMED);
    let inside = select(vec4u(0u), columns, y < unpack_span(tiles[slot].rows).y);
    var changed = vec4u(0u);
    for (var plane = 0; plane < PLANES; plane++) {
        var cells = vec4u(0u);
        for (var bit = 0u; bit < 32u; bit++) {
            let at = row * 128u + bit;
            let states = vec4u(next_states[at], next_states[at + 32u], next_states[at + 64u], next_states[at + 96u]);
            cells |= ((states >> vec4u(u32(plane))) & vec4u(1u)) << vec4u(bit);
        }
        let texel = texel_at(slot, y, half) + vec2i(plane, 0);
        textureStore(destination, texel, cells & inside);
        changed |= (cells ^ textureLoad(source, texel)) & inside;
    }
    let where_changed = vec3u(any_bits(changed), changed.x << (32u - WAKE_DISTANCE), changed.w >> (32u - WAKE_DISTANCE));
    report_changes(select(vec3u(0u), vec3u(1u << u32(y >> 3u)), where_changed != vec3u(0u)), false);
}

@compute @workgroup_size(LANES)
fn step(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let has_strip = find_strip(group.x, false);
    if has_strip {
        for (var cell = lane; cell < STRIP_CELLS; cell += LANES) {
            next_states[cell] = next_state(vec2i(half * 128 + i32(cell & 127u), first_row + i32(cell >> 7u)));
        }
    }
    workgroupBarrier();
    if has_strip && lane < row_count {
        store_row(lane);
    }
}
