// Rules that depend on where the neighbours are: the circuit sees all nine cells.

fn column(above: u32, middle: u32, below: u32, boundaries: u32) -> Column {
    return Column(above, middle, below, boundaries);
}

fn lives(west: Column, above: u32, middle: u32, below: u32, east: Column) -> u32 {
    return rule(east.z, below, west.z, east.y, middle, west.y, east.x, above, west.x)[0];
}
