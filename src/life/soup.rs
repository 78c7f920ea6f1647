//! Seeded random cells. `shaders/soup.wgsl` computes the same words on the GPU.
//!
//! People store seeds, so what a seed gives must never change.

use super::{Cells, CellsBuilder, EngineError, Rect};

/// The most cells that are made on the CPU: 512 MiB of bits.
const MAX_CPU_CELLS: u64 = 1 << 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soup {
    pub area: Rect,
    /// The chance that a cell is alive.
    pub density: f64,
    pub seed: u64,
}

/// What a soup's words are computed from.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub keys: [u32; 2],
    /// The density, in 65,536ths.
    pub share: u32,
}

impl Soup {
    pub fn new(width: u32, height: u32, density: f64, seed: u64) -> Self {
        Self { area: Rect::centred(width, height), density, seed }
    }

    pub fn recipe(&self) -> Recipe {
        let low = scramble(self.seed as u32 ^ 0x243f_6a88);
        let high = scramble((self.seed >> 32) as u32 ^ low.wrapping_add(0x85a3_08d3));
        Recipe { keys: [low, high], share: (self.density.clamp(0.0, 1.0) * 65_536.0).round() as u32 }
    }

    pub fn cells(&self) -> Result<Cells, EngineError> {
        let (width, height) = (self.area.width(), self.area.height());
        if width.div_ceil(64).saturating_mul(height.div_ceil(64)) > MAX_CPU_CELLS / 4096 {
            return Err(EngineError::TooLarge(format!(
                "a {width}x{height} soup is too large to make without the GPU; the largest that fits is 65536x65536"
            )));
        }
        let recipe = self.recipe();
        let mut builder = CellsBuilder::new(self.area.top_left());
        for row in 0..height.div_ceil(64) {
            for column in 0..width.div_ceil(64) {
                let inside = u64::MAX >> (64 - (width - column * 64).min(64));
                let mut block = [0; 64];
                for (y, line) in (row * 64..height).zip(&mut block) {
                    let [west, east] = [0, 1].map(|half| u64::from(recipe.word(column as u32 * 2 + half, y as u32)));
                    *line = (west | east << 32) & inside;
                }
                builder.add_block(column as i64, row as i64, &[block]);
            }
        }
        Ok(builder.finish())
    }
}

impl Recipe {
    /// 32 cells of row `y`. Each binary digit of the density, lowest first, halves the chance of life or of death.
    fn word(&self, column: u32, y: u32) -> u32 {
        if self.share > 0xffff {
            return u32::MAX;
        }
        let row_key = scramble(y ^ self.keys[0]);
        let word_key = scramble(column.wrapping_add(self.keys[1]));
        (self.share.trailing_zeros()..16).fold(0, |cells, digit| {
            let coins = scramble(scramble(row_key.wrapping_add(digit.wrapping_mul(0x9e37_79b9))) ^ word_key);
            if self.share >> digit & 1 == 1 { cells | coins } else { cells & coins }
        })
    }
}

/// A one-to-one mix of 32 bits, with the constants of Chris Wellons's `lowbias32`.
fn scramble(mut bits: u32) -> u32 {
    bits = (bits ^ bits >> 16).wrapping_mul(0x7feb_352d);
    bits = (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
    bits ^ bits >> 16
}

#[cfg(test)]
mod tests {
    use num_traits::ToPrimitive;

    use super::*;

    #[test]
    fn a_soup_has_its_density_and_fills_its_area() {
        for density in [0.02, 0.375, 0.5, 1.0] {
            let soup = Soup::new(501, 400, density, 7);
            let cells = soup.cells().unwrap();
            assert!((cells.population().to_f64().unwrap() / 200_400.0 - density).abs() < 0.004, "{density}");
            assert_eq!(cells.bounds(), Some(Rect { left: -250, top: -200, right: 250, bottom: 199 }));
        }
        assert!(Soup::new(100, 100, 0.0, 7).cells().unwrap().is_empty());
    }

    #[test]
    fn both_halves_of_the_seed_matter() {
        let cells = |seed| Soup::new(32, 32, 0.5, seed).cells().unwrap();
        assert!(cells(1) != cells(2) && cells(1) != cells(1 + (1 << 32)));
    }
}
