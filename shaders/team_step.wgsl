// Advances whole tiles by DEPTH generations, from one storage texture into the other, with a team of lanes on each.
//
// A lane keeps TURN_ROWS rows in its registers from the load to the store, so depth costs no registers. Before each
// generation it trades its first and last rows with the lanes above and below. The team holds DEPTH more rows on each
// side of the tile, which go wrong from the outside in, a row a generation.
//
// The program appends the loops over a lane's rows: load_rows, advance_rows, compare_rows and store_rows.

const GROUP_LANES = 64u;

alias Rows = array<Row, TURN_ROWS>;

var<workgroup> first_rows: array<Row, GROUP_LANES>;
var<workgroup> last_rows: array<Row, GROUP_LANES>;

fn row_above(lane: u32) -> Row {
    return last_rows[(lane - 1u) % GROUP_LANES];
}

fn row_below(lane: u32) -> Row {
    return first_rows[(lane + 1u) % GROUP_LANES];
}

@compute @workgroup_size(GROUP_LANES)
fn step(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    // A team with no strip stores no rows, but must come to every barrier.
    _ = find_strip((group.x * GROUP_LANES + lane) / TEAM_LANES, WIDE);
    find_inside();
    let top = i32(lane % TEAM_LANES) * TURN_ROWS - DEPTH;
    var rows: Rows;
    load_rows(&rows, top);
    for (var generation = 0; generation < DEPTH; generation++) {
        first_rows[lane] = rows[0];
        last_rows[lane] = rows[TURN_ROWS - 1];
        workgroupBarrier();
        advance_rows(&rows, top, lane, select(slice.odd, ~slice.odd, generation % 2 == 1));
        workgroupBarrier();
        if generation + 1 == SLEEP_PERIOD {
            // This is `top`. Written so, a compiler cannot keep the addresses of the first loads in registers for it.
            compare_rows(&rows, top + generation + 1 - SLEEP_PERIOD);
        }
    }
    store_rows(&rows, top);
    report_changes(changed_bands, WIDE);
}
