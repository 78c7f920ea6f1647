// Rules that only count their eight neighbours: add each column of three cells once, then add three columns.

struct Sum {
    ones: u32,
    twos: u32,
}

struct Column {
    cells: u32,
    // The cells above and below, and all three.
    ends: Sum,
    whole: Sum,
}

fn add_three(a: u32, b: u32, c: u32) -> Sum {
    return Sum(a ^ b ^ c, (a & b) | ((a ^ b) & c));
}

fn column(above: u32, middle: u32, below: u32) -> Column {
    return Column(middle, Sum(above ^ below, above & below), add_three(above, below, middle));
}

fn lives(west: Column, own: Column, east: Column) -> u32 {
    let low = add_three(
        from_west(west.whole.ones, own.whole.ones),
        from_east(own.whole.ones, east.whole.ones),
        own.ends.ones,
    );
    let high = add_three(
        from_west(west.whole.twos, own.whole.twos),
        from_east(own.whole.twos, east.whole.twos),
        own.ends.twos,
    );
    // The count is low.ones + 2 (low.twos + high.ones) + 4 high.twos.
    return rule(low.ones, low.twos, high.ones, high.twos, own.cells)[0];
}
