//! Seeded random cells. `shaders/soup.wgsl` computes the same words on the GPU.
//!
//! People store seeds, so what a seed gives must never change.

use super::{Block, Cells, CellsBuilder, EngineError, Point, Rect};

/// The most cells that are made on the CPU: 512 MiB of bits.
const MAX_CPU_CELLS: u64 = 1 << 32;

/// A lower density has 32 binary digits. The others have 16, which their seeds depend on.
const FINE_BELOW: f64 = 0.001;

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
    /// The density in 65,536ths, and 65,536ths of those more.
    pub share: u32,
    pub fine_share: u32,
}

impl Soup {
    pub fn new(width: u32, height: u32, density: f64, seed: u64) -> Self {
        Self { area: Rect::centred(width, height), density, seed }
    }

    pub fn recipe(&self) -> Recipe {
        let low = scramble(self.seed as u32 ^ 0x243f_6a88);
        let high = scramble((self.seed >> 32) as u32 ^ low.wrapping_add(0x85a3_08d3));
        let steps = self.density.clamp(0.0, 1.0) * 65_536.0;
        let whole =
            if self.density < FINE_BELOW { (steps * 65_536.0).round() as u64 } else { (steps.round() as u64) << 16 };
        Recipe { keys: [low, high], share: (whole >> 16) as u32, fine_share: whole as u32 & 0xffff }
    }

    /// The options that make it.
    pub fn command_line(&self) -> String {
        let Self { area, density, seed } = self;
        format!("--soup {}x{} --density {density} --seed {seed}", area.width(), area.height())
    }

    /// Fails if it is too large to make on the CPU.
    pub(super) fn check_size(&self) -> Result<(), EngineError> {
        let (width, height) = (self.area.width(), self.area.height());
        if width.div_ceil(64).saturating_mul(height.div_ceil(64)) > MAX_CPU_CELLS / 4096 {
            return Err(EngineError::TooLarge(format!(
                "a {width}x{height} soup is too large to make without the GPU; the largest that fits is 65536x65536"
            )));
        }
        Ok(())
    }

    pub fn cells(&self) -> Result<Cells, EngineError> {
        self.cells_in_planes(1)
    }

    /// With so many binary digits of each cell's state drawn, each as a soup of its own. The first has this one's seed.
    pub fn cells_in_planes(&self, planes: usize) -> Result<Cells, EngineError> {
        self.check_size()?;
        let soups =
            Vec::from_iter((0..planes as u64).map(|plane| Self { seed: self.seed ^ plane.reverse_bits(), ..*self }));
        let (width, height) = (self.area.width(), self.area.height());
        let mut builder = CellsBuilder::new(self.area.top_left());
        for row in 0..height.div_ceil(64) as i64 {
            for column in 0..width.div_ceil(64) as i64 {
                let corner = Point::new(self.area.left + column * 64, self.area.top + row * 64);
                builder.add_block(column, row, &Vec::from_iter(soups.iter().map(|soup| soup.block(corner))));
            }
        }
        Ok(builder.finish())
    }

    /// The 64×64 cells that start at `corner`.
    #[inline(always)]
    pub fn block(&self, corner: Point) -> Block {
        let (recipe, x, y) = (self.recipe(), corner.x - self.area.left, corner.y - self.area.top);
        let below = |count: i64| !u64::MAX.unbounded_shl(count.clamp(0, 64) as u32);
        let inside = |first: i64, length: u64| below(length as i64 - first) & !below(-first);
        let (columns, rows, shift) = (inside(x, self.area.width()), inside(y, self.area.height()), (x & 31) as u32);
        let mut block = [0; 64];
        for word in 0..2 + u32::from(shift > 0) {
            let words = recipe.words(((x >> 5) + i64::from(word)) as u32, y as u32);
            let (left, right) = ((word * 32).saturating_sub(shift), if word == 0 { shift } else { 0 });
            (0..64).for_each(|row| block[row] |= u64::from(words[row]) >> right << left);
        }
        (0..64).for_each(|row| block[row] &= columns * (rows >> row & 1));
        block
    }
}

impl Recipe {
    /// 32 cells of each of 64 rows. Each binary digit of the density, lowest first, halves the chance of life or of death.
    #[inline(always)]
    fn words(&self, column: u32, first_row: u32) -> [u32; 64] {
        let mut cells = [if self.share > 0xffff { u32::MAX } else { 0 }; 64];
        let word_key = scramble(column.wrapping_add(self.keys[1]));
        let digits = self.share << 16 | self.fine_share;
        for place in digits.trailing_zeros()..32 {
            let digit = place ^ 16;
            for (row, cells) in (0..).zip(&mut cells) {
                let row_key = scramble(first_row.wrapping_add(row) ^ self.keys[0]);
                let coins = scramble(scramble(row_key.wrapping_add(digit.wrapping_mul(0x9e37_79b9))) ^ word_key);
                *cells = if digits >> place & 1 == 1 { *cells | coins } else { *cells & coins };
            }
        }
        cells
    }
}

/// A one-to-one mix of 32 bits, with the constants of Chris Wellons's `lowbias32`.
#[inline(always)]
pub(super) fn scramble(mut bits: u32) -> u32 {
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
    fn a_very_thin_soup_has_its_density_too() {
        let population = Soup::new(8000, 5000, 0.000_005, 3).cells().unwrap().population().to_f64().unwrap();
        assert!((150.0..250.0).contains(&population), "{population}");
    }

    #[test]
    fn both_halves_of_the_seed_matter() {
        let cells = |seed| Soup::new(32, 32, 0.5, seed).cells().unwrap();
        assert!(cells(1) != cells(2) && cells(1) != cells(1 + (1 << 32)));
    }
}
