//! The pattern of the scene in which a picture unscrambles.

use lifescope_core::life::{About, EngineError, Pattern, Point, Rule, Topology};
use lifescope_core::universe::{Options, Universe};

const LETTERS: [&str; 7] = [
    "#.....###..#####..#####",
    "#......#...#......#....",
    "#......#...#......#....",
    "#......#...####...####.",
    "#......#...#......#....",
    "#......#...#......#....",
    "####..###..#......#####",
];

/// The cells along one dot of the letters.
const DOT: i64 = 12;
const GRID: [u32; 2] = [336, 200];
const GENERATIONS: u64 = 900;

/// It holds no trace of the picture but what the rule can undo.
pub fn pattern(rule: &Rule) -> Result<Pattern, EngineError> {
    let rule = rule.with_topology(Topology::torus(GRID[0], GRID[1]));
    let corner = Point::new(-DOT * LETTERS[0].len() as i64 / 2, -DOT * LETTERS.len() as i64 / 2);
    let is_inked = |x: i64, y: i64| LETTERS[(y / DOT) as usize].as_bytes()[(x / DOT) as usize] == b'#';
    let places = (0..-2 * corner.y).flat_map(|y| (0..-2 * corner.x).map(move |x| [x, y]));
    // Solid letters would keep their symmetry, and so never look like noise.
    let mut rng = fastrand::Rng::with_seed(1);
    let cells = places.filter(|&[x, y]| is_inked(x, y) && rng.u8(..10) > 0).map(|place| (corner.moved(place), 1));
    let mut universe = Universe::new(&Pattern::from_cells(&rule, cells)?, &Options::default())?;
    universe.advance(GENERATIONS)?;
    let about = About::named("A scrambled picture".into(), "Run it backwards to generation 0 to see it.".into());
    Ok(Pattern { about, ..universe.snapshot()? })
}
