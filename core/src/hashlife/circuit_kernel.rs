//! The base case for a rule that is made of circuits or formulas: all cells at once.

use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::Arc;

use bytemuck::cast;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8, u64x4};

use super::leaf::{self, Field, Plane};
use crate::engine::program::{Registers, add_three, conway};
use crate::engine::stages::{Lives, Stages};
use crate::life::circuit::Input;

pub struct CircuitKernel {
    phases: Arc<[Stages]>,
    reach: u32,
    registers: Box<Registers>,
}

impl CircuitKernel {
    pub fn new(phases: Arc<[Stages]>, reach: u32) -> Self {
        Self { phases, reach, registers: Registers::new() }
    }

    #[inline(always)]
    pub fn step(&mut self, quadrants: [&[Plane]; 4], generations: u32, phase: usize, result: &mut [Plane]) {
        let level = self.phases[0].level;
        if !matches!(&*self.phases, [only] if only.is_plain_life()) {
            return dispatch!(level, simd => self.any_rule(simd, quadrants, generations, phase, result));
        }
        dispatch!(level, simd => {
            let mut cells = Bits::new(simd, spread(quadrants, 0));
            for _ in 0..generations {
                cells = conway(count(cells));
            }
            result[0] = leaf::middle(&cells.field());
        });
    }

    #[inline(always)]
    fn any_rule<S: Simd>(
        &mut self,
        simd: S,
        quadrants: [&[Plane]; 4],
        generations: u32,
        phase: usize,
        result: &mut [Plane],
    ) {
        let (stages, registers, planes) = (&self.phases[0], &mut *self.registers, result.len());
        let counted = stages.counted_plane();
        let mut stored = [Field::default(); 10];
        for (plane, field) in stored[..planes].iter_mut().enumerate() {
            *field = spread(quadrants, plane);
            registers[plane as u8][0] = cast(*field);
        }
        if let Some(classify) = &stages.classify {
            classify.run::<S, 1>(simd, registers);
            stored[planes..]
                .iter_mut()
                .zip(&classify.outputs)
                .for_each(|(field, &output)| *field = cast(registers[output][0]));
        }
        for stages in self.phases.iter().cycle().skip(phase).take((generations / self.reach) as usize) {
            let (alive, first_plane) = (Bits::new(simd, stored[counted]), stages.lives.registers());
            match &stages.lives {
                Lives::Gathered(inputs, _) => {
                    for (register, &input) in (0..).zip(inputs) {
                        registers[register][0] = cast(gathered(simd, &stored, input));
                    }
                }
                Lives::Life => registers[0][0] = cast(conway(count(alive)).field()),
                Lives::Counted => {
                    (0..).zip(count(alive)).for_each(|(digit, bits)| registers[digit][0] = cast(bits.field()))
                }
                Lives::LookedUp(lookup) => {
                    let (north, south) = (alive.north(), alive.south());
                    for hand in 0..4 {
                        registers[0][0][hand] =
                            lookup.lives(north.sides(hand), alive.sides(hand), south.sides(hand)).to_array();
                    }
                }
            }
            (0..counted).for_each(|plane| registers[(first_plane + plane) as u8][0] = cast(stored[plane]));
            if let Some(boundaries) = stages.boundary_plane() {
                let boundary = Bits::new(simd, stored[boundaries]);
                let beside = boundary.west() | boundary | boundary.east();
                registers[(first_plane + planes) as u8][0] = cast((beside.north() | beside | beside.south()).field());
            }
            stages.step.run::<S, 1>(simd, registers);
            stored
                .iter_mut()
                .zip(&stages.step.outputs)
                .for_each(|(field, &output)| *field = cast(registers[output][0]));
        }
        for (plane, field) in result.iter_mut().zip(&stored) {
            *plane = leaf::middle(field);
        }
    }
}

#[inline(always)]
fn spread([nw, ne, sw, se]: [&[Plane]; 4], plane: usize) -> Field {
    leaf::spread([&nw[plane], &ne[plane], &sw[plane], &se[plane]])
}

/// The field's top left cell is at an even column and row.
#[inline(always)]
fn gathered<S: Simd>(simd: S, lines: &[Field], input: Input) -> Field {
    match input {
        Input::Cell { line, offset: [dx, dy] } => {
            let mut bits = Bits::new(simd, lines[line]);
            for _ in 0..dx.abs() {
                bits = if dx < 0 { bits.west() } else { bits.east() };
            }
            match dy {
                0 => bits.field(),
                1 => bits.south().field(),
                _ => bits.north().field(),
            }
        }
        Input::Parity { axis: 0, is_odd } => [[if is_odd { 0xaaaa_aaaa } else { 0x5555_5555 }; 8]; 4],
        Input::Parity { is_odd: true, .. } => [[0; 8], [!0; 8], [0; 8], [!0; 8]],
        Input::Parity { is_odd: false, .. } => [[!0; 8], [0; 8], [!0; 8], [0; 8]],
    }
}

/// The number of neighbours, as digits worth 1, 2, 2 and 4, and then the cell.
#[inline(always)]
fn count<S: Simd>(alive: Bits<S>) -> [Bits<S>; 5] {
    let (north, south) = (alive.north(), alive.south());
    let (column_ones, column_twos) = add_three(north, south, alive);
    let (ones, twos) = add_three(column_ones.west(), column_ones.east(), north ^ south);
    let (other_twos, fours) = add_three(column_twos.west(), column_twos.east(), north & south);
    [ones, twos, other_twos, fours, alive]
}

/// One bit for each cell of a [`Field`].
#[derive(Clone, Copy)]
struct Bits<S: Simd>([u32x8<S>; 4]);

impl<S: Simd> Bits<S> {
    #[inline(always)]
    fn new(simd: S, [a, b, c, d]: Field) -> Self {
        Self([a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)])
    }

    #[inline(always)]
    fn field(self) -> Field {
        let [a, b, c, d] = self.0;
        [a.to_array(), b.to_array(), c.to_array(), d.to_array()]
    }

    /// Each cell's western neighbour.
    #[inline(always)]
    fn west(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([a << 1, b << 1, c << 1, d << 1])
    }

    #[inline(always)]
    fn east(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([a >> 1, b >> 1, c >> 1, d >> 1])
    }

    /// One hand's western neighbours, and its eastern ones.
    #[inline(always)]
    fn sides(self, hand: usize) -> [u64x4<S>; 2] {
        [(self.0[hand] << 1).bitcast(), (self.0[hand] >> 1).bitcast()]
    }

    #[inline(always)]
    fn north(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([d.slide::<7>(d), a, b, c])
    }

    #[inline(always)]
    fn south(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([b, c, d, a.slide::<1>(a)])
    }
}

macro_rules! bitwise {
    ($($operator:ident::$method:ident),*) => {$(
        impl<S: Simd> $operator for Bits<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, Self([e, f, g, h]): Self) -> Self {
                let [a, b, c, d] = self.0;
                Self([a.$method(e), b.$method(f), c.$method(g), d.$method(h)])
            }
        }
    )*};
}

bitwise!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl<S: Simd> Not for Bits<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([!a, !b, !c, !d])
    }
}
