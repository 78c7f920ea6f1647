//! The base case for a rule that is a decision tree, where the small squares do not serve: only the cells beside a change are looked up.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x32};

use super::leaf::{self, Plane};
use crate::engine::walker::{Sheet, Walker, plane_of, push_plane};

pub struct TreeKernel {
    walker: Arc<Walker>,
    now: Box<Sheet>,
    next: Box<Sheet>,
}

impl TreeKernel {
    pub fn new(walker: Arc<Walker>) -> Self {
        Self { walker, now: Sheet::new(), next: Sheet::new() }
    }

    pub fn step(&mut self, quadrants: [&[Plane]; 4], generations: usize, result: &mut [Plane]) {
        dispatch!(self.walker.level, simd => self.run(simd, quadrants, generations, result));
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, quadrants: [&[Plane]; 4], generations: usize, result: &mut [Plane]) {
        let Self { walker, now, next } = self;
        let mut fields = [leaf::Field::default(); 8];
        for (plane, field) in fields[..result.len()].iter_mut().enumerate() {
            *field = leaf::spread([0, 1, 2, 3].map(|quadrant| &quadrants[quadrant][plane]));
        }
        // Empty space stays empty, so at first it is as if all else had just appeared.
        let mut changed = [0_u32; 34];
        for row in 8 - generations..24 + generations {
            let mut cells = u8x32::splat(simd, 0);
            for field in fields[..result.len()].iter().rev() {
                cells = push_plane(cells, field[row % 4][row / 4]);
                changed[row + 1] |= field[row % 4][row / 4];
            }
            now.store(row, 0, cells);
            next.store(row, 0, cells);
        }
        let corners = if walker.has_corners { !0 } else { 0 };
        for margin in (0..generations).rev() {
            let (columns, rows) = (u32::MAX >> (16 - 2 * margin) << (8 - margin), 8 - margin..24 + margin);
            let (mut wanted, mut awake) = ([0; 32], 0_u32);
            for row in 0..32 {
                let upright = changed[row] | changed[row + 2];
                let level = changed[row + 1] | upright & corners;
                wanted[row] = (upright | level | level << 1 | level >> 1) & columns;
                awake |= u32::from(wanted[row] != 0 && rows.contains(&row)) << row;
            }
            changed = [0; 34];
            let mut left = awake;
            while left != 0 {
                let row = left.trailing_zeros() as usize;
                walker.step(now, next, row, 0, wanted[row]);
                left &= left - 1;
            }
            while awake != 0 {
                let row = awake.trailing_zeros() as usize;
                let cells = next.load(simd, row, 0);
                changed[row + 1] = !cells.simd_eq(now.load(simd, row, 0)).to_bitmask() as u32;
                now.store(row, 0, cells);
                awake &= awake - 1;
            }
        }
        for row in 0..16 {
            let cells = now.load(simd, row + 8, 0);
            for (index, plane) in result.iter_mut().enumerate() {
                plane[row % 4][row / 4] = (plane_of(cells, index) >> 8) as u16;
            }
        }
    }
}
