//! Loads a pattern, runs it, looks at it and saves it: `cargo run --release --example acorn -- ash.rle`

use lifescope::{Options, Pattern, Universe};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let acorn = Pattern::from_bytes("x = 7, y = 3\nbo$3bo$2o2b3o!")?;
    let mut universe = Universe::new(&acorn, &Options::default())?;
    universe.advance(5206)?;

    let ash = universe.snapshot()?;
    println!("generation {}: {} cells within {:?}", ash.generation(), ash.population(), ash.bounds());
    if let Some(path) = std::env::args_os().nth(1) {
        ash.save(path)?;
    }
    Ok(())
}
