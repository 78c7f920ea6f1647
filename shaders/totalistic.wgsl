// Rules that only count their eight neighbours: add each column of three cells once, then add three columns.

// The ones and the twos.
fn add_three(a: u32, b: u32, c: u32) -> vec2u {
    // Both forms give the carry; XOR is cheaper on Radeons, which share it with the ones, and OR on CPUs.
    let either = select(a ^ b, a | b, WORKGROUP_SIZE < 32u);
    return vec2u(a ^ b ^ c, (a & b) | (either & c));
}

fn column(above: u32, middle: u32, below: u32, boundaries: u32) -> Column {
    // Built on the sum of the two ends, which `lives` needs too.
    let ones = above ^ below;
    return Column(ones ^ middle, (above & below) | (ones & middle), 0u, boundaries);
}

fn lives(west: Column, above: u32, middle: u32, below: u32, east: Column) -> u32 {
    let low = add_three(west.x, east.x, above ^ below);
    let high = add_three(west.y, east.y, above & below);
    // The count is low.x + 2 (low.y + high.x) + 4 high.y.
    return rule(low.x, low.y, high.x, high.y, middle)[0];
}
