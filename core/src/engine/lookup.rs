//! Looks up 256 cells at a time in a rule's truth table, with byte shuffles. It costs what a circuit of twenty gates
//! does, and isotropic and MAP rules need up to two hundred.
//!
//! Each of eight rounds handles one bit of every byte. The three cells of a cell's own row and the three above pick one
//! of 64 bytes, and the three below pick a bit of that byte.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u64x4};

use crate::life::TruthTable;

/// The 64 bytes in four parts, each twice over to fill a vector.
pub struct Lookup([[u8; 32]; 4]);

/// Some rows' western neighbours, and their eastern neighbours. Bit i is column i.
pub type Sides<S> = [u64x4<S>; 2];

impl Lookup {
    pub fn new(table: &TruthTable) -> Self {
        // Here the western cell of three is the lowest bit, and in the table it is the highest.
        let mirrored = |three: usize| (three & 1) << 2 | three & 2 | three >> 2;
        let lives = |above, level, below| table.get(mirrored(above) << 6 | mirrored(level) << 3 | mirrored(below));
        let byte = |index: usize| (0..8).map(|below| u8::from(lives(index >> 3, index & 7, below)) << below).sum();
        Self(std::array::from_fn(|part| std::array::from_fn(|place| byte(part * 16 + place % 16))))
    }

    #[inline(always)]
    pub fn lives<S: Simd>(&self, above: Sides<S>, level: Sides<S>, below: Sides<S>) -> u64x4<S> {
        const BITS: u64 = 0x8040_2010_0804_0201;
        let simd = level[0].simd;
        let mut lives = u8x32::splat(simd, 0);
        macro_rules! rounds {
            ($($bit:literal)*) => {$(
                // The three cells start at this bit of this side's bytes.
                let (side, first) = if $bit < 6 { (0, $bit) } else { (1, $bit % 6 + 4) };
                let lowest = if first < 3 { above[side] << (3 - first) } else { above[side] >> (first - 3) };
                let index = (level[side] >> first).to_bytes() & 7 | lowest.to_bytes() & 8;
                let second = (above[side] << (6 - first)).to_bytes().cast_signed().simd_lt(0);
                let third = (above[side] << (5 - first)).to_bytes().cast_signed().simd_lt(0);
                let low = second.select(self.part(simd, 1, index), self.part(simd, 0, index));
                let high = second.select(self.part(simd, 3, index), self.part(simd, 2, index));
                let bit = u64x4::splat(simd, BITS).to_bytes().swizzle_dyn_within_blocks((below[side] >> first).to_bytes() & 7);
                lives |= (third.select(high, low) & bit).simd_eq(bit).to_vector().cast_unsigned() & (1 << $bit);
            )*};
        }
        rounds!(0 1 2 3 4 5 6 7);
        u64x4::from_bytes(lives)
    }

    #[inline(always)]
    fn part<S: Simd>(&self, simd: S, part: usize, index: u8x32<S>) -> u8x32<S> {
        u8x32::load_array_ref(simd, &self.0[part]).swizzle_dyn_within_blocks(index)
    }
}
