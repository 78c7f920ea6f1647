// Advances the awake strips by DEPTH generations, from one storage texture into the other.
//
// An invocation walks down a strip. Each row that it loads goes through a chain of stages, one for each generation.
// A stage remembers two rows, so the row it hands on is one higher than the row it was given:
//
//     load y -> stage 0 -> y - 1 -> stage 1 -> y - 2 -> ... -> store y - DEPTH
//
// The program appends the stages, and the loops that it unrolls: through_stages and turn. `lifescope shader` prints
// the whole.

struct Stage {
    above: Row,
    middle: Row,
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn step(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if !find_strip(strip_number(group.x, lane), WIDE) {
        return;
    }
    find_inside();
    var stages: array<Stage, STAGES>;
    for (var y = (first_row - STAGES) & -TURN_ROWS; y < first_row + i32(row_count) + STAGES; y += TURN_ROWS) {
        locate(y);
        turn(&stages, y);
    }
    report_changes(changed_bands, WIDE);
}
