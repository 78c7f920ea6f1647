// Rules that depend on where the neighbours are: the circuit sees all nine cells.

alias Column = vec3u;

fn column(above: u32, middle: u32, below: u32) -> Column {
    return Column(above, middle, below);
}

fn lives(west: Column, own: Column, east: Column) -> u32 {
    return rule(
        from_east(own.z, east.z), own.z, from_west(west.z, own.z),
        from_east(own.y, east.y), own.y, from_west(west.y, own.y),
        from_east(own.x, east.x), own.x, from_west(west.x, own.x),
    )[0];
}
