//! Builds a pattern from cells, edits it as it runs, and prints part of it: `cargo run --release --example collision`

use lifescope::{Options, Pattern, Point, Rect, Rule, Universe};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let live = |(x, y)| (Point::new(x, y), 1);
    let glider = Pattern::from_cells(&Rule::default(), [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(live))?;
    let mut universe = Universe::new(&glider, &Options::default())?;
    universe.advance(40)?;

    // A block goes in the glider's way.
    universe.set_cells([(20, 22), (21, 22), (20, 23), (21, 23)].map(live))?;
    universe.advance(200)?;

    let remains = universe.read(Rect { left: 0, top: 0, right: 49, bottom: 49 })?;
    print!("{}", remains.to_rle()?);
    Ok(())
}
