//! The bit layout of leaves, and of the square of four leaves that the kernel steps.
//!
//! Rows are dealt into four hands: row r is lane r / 4 of hand r % 4. A hand fills a vector register, and the rows
//! above and below a whole hand are in its neighbours, so stepping hardly moves anything between lanes.

use std::array;

pub const LEAF_LEVEL: u32 = 4;

/// One bit plane of 16×16 cells, as `[hand][lane]`. Bit i is column i.
pub type Plane = [[u16; 4]; 4];

/// One bit plane of 32×32 cells, likewise.
pub type Field = [[u32; 8]; 4];

pub const BLANK: Plane = [[0; 4]; 4];

pub fn from_rows(row: impl Fn(usize) -> u16) -> Plane {
    array::from_fn(|hand| array::from_fn(|lane| row(lane * 4 + hand)))
}

pub fn rows(plane: &Plane) -> [u64; 16] {
    array::from_fn(|row| plane[row % 4][row / 4].into())
}

/// The cells that are not in state 0.
pub fn occupied(planes: &[Plane]) -> Plane {
    from_rows(|row| planes.iter().fold(0, |any, plane| any | plane[row % 4][row / 4]))
}

pub fn population(planes: &[Plane]) -> u32 {
    let word = |hand: usize| planes.iter().fold(0, |any, plane| any | bytemuck::cast::<_, u64>(plane[hand]));
    (0..4).map(|hand| word(hand).count_ones()).sum()
}

#[inline(always)]
pub fn spread([nw, ne, sw, se]: [&Plane; 4]) -> Field {
    let mut field = [[0; 8]; 4];
    for hand in 0..4 {
        for lane in 0..4 {
            field[hand][lane] = u32::from(nw[hand][lane]) | u32::from(ne[hand][lane]) << 16;
            field[hand][lane + 4] = u32::from(sw[hand][lane]) | u32::from(se[hand][lane]) << 16;
        }
    }
    field
}

#[inline(always)]
pub fn middle(field: &Field) -> Plane {
    let mut plane = BLANK;
    for hand in 0..4 {
        for lane in 0..4 {
            plane[hand][lane] = (field[hand][lane + 2] >> 8) as u16;
        }
    }
    plane
}
