//! The running sums of a wide rule, 32 at a time, in 16 bits or in 32. They wrap.

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u16x32, u32x16};
use num_traits::{WrappingAdd, WrappingSub};

pub trait Sum: bytemuck::Pod + WrappingAdd + WrappingSub + Into<u32> {
    /// A vector of 32 sums.
    type Vector<S: Simd>: Copy;

    /// The low bits of a number.
    fn wrapped(number: u32) -> Self;

    fn widened<S: Simd>(sums: u16x32<S>) -> Self::Vector<S>;

    fn stored<S: Simd>(sums: Self::Vector<S>) -> [Self; 32];

    fn loaded<S: Simd>(simd: S, sums: &[Self; 32]) -> Self::Vector<S>;

    /// `sums`, and `weight` times the `terms`.
    fn plus<S: Simd>(sums: Self::Vector<S>, terms: Self::Vector<S>, weight: u32) -> Self::Vector<S>;

    /// A bit for each sum that is from the span's first number to its second above that.
    fn within<S: Simd>(sums: Self::Vector<S>, span: [u32; 2]) -> u32;
}

/// For each of 32 cells, `before` and the number that are set up to and including it.
#[inline(always)]
pub fn running_sums<S: Simd>(simd: S, cells: u32, before: u32) -> u16x32<S> {
    const UP_TO: [u16; 16] =
        [1, 3, 7, 0xf, 0x1f, 0x3f, 0x7f, 0xff, 0x1ff, 0x3ff, 0x7ff, 0xfff, 0x1fff, 0x3fff, 0x7fff, !0];
    let (up_to, middle) = (u16x16::from_slice(simd, &UP_TO), before + (cells as u16).count_ones());
    let west = (up_to & cells as u16).count_ones() + before as u16;
    west.combine((up_to & (cells >> 16) as u16).count_ones() + middle as u16)
}

impl Sum for u16 {
    type Vector<S: Simd> = u16x32<S>;

    #[inline(always)]
    fn wrapped(number: u32) -> Self {
        number as Self
    }

    #[inline(always)]
    fn widened<S: Simd>(sums: u16x32<S>) -> u16x32<S> {
        sums
    }

    #[inline(always)]
    fn stored<S: Simd>(sums: u16x32<S>) -> [Self; 32] {
        sums.to_array()
    }

    #[inline(always)]
    fn loaded<S: Simd>(simd: S, sums: &[Self; 32]) -> u16x32<S> {
        u16x32::from_slice(simd, sums)
    }

    #[inline(always)]
    fn plus<S: Simd>(sums: u16x32<S>, terms: u16x32<S>, weight: u32) -> u16x32<S> {
        sums + terms * weight as Self
    }

    #[inline(always)]
    fn within<S: Simd>(sums: u16x32<S>, [first, more]: [u32; 2]) -> u32 {
        (sums - first as Self).simd_le(more as Self).to_bitmask() as u32
    }
}

impl Sum for u32 {
    type Vector<S: Simd> = [u32x16<S>; 2];

    #[inline(always)]
    fn wrapped(number: u32) -> Self {
        number
    }

    #[inline(always)]
    fn widened<S: Simd>(sums: u16x32<S>) -> Self::Vector<S> {
        sums.widen().into()
    }

    #[inline(always)]
    fn stored<S: Simd>([west, east]: Self::Vector<S>) -> [Self; 32] {
        bytemuck::cast([west.to_array(), east.to_array()])
    }

    #[inline(always)]
    fn loaded<S: Simd>(simd: S, sums: &[Self; 32]) -> Self::Vector<S> {
        [u32x16::from_slice(simd, &sums[..16]), u32x16::from_slice(simd, &sums[16..])]
    }

    #[inline(always)]
    fn plus<S: Simd>(sums: Self::Vector<S>, terms: Self::Vector<S>, weight: u32) -> Self::Vector<S> {
        [sums[0] + terms[0] * weight, sums[1] + terms[1] * weight]
    }

    #[inline(always)]
    fn within<S: Simd>([west, east]: Self::Vector<S>, [first, more]: [u32; 2]) -> u32 {
        ((west - first).simd_le(more).to_bitmask() | (east - first).simd_le(more).to_bitmask() << 16) as u32
    }
}
