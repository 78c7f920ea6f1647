// The changed bands in one row of three tiles, as far as they touch each half of the middle one.
fn changes_across(slots: vec3u) -> vec2u {
    let west = old_changes[slots.x].near_east | old_changes[slots.y].west_half;
    return vec2u(west, old_changes[slots.y].east_half | old_changes[slots.z].near_west);
}
