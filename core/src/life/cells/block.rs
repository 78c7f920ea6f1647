//! Squares of 64×64 cells, held as bit planes.

use std::array;

/// One bit plane of 64×64 cells: indexed by row, and bit i is column i. Plane p holds bit p of the state.
pub type Block = [u64; 64];

pub const BLOCK_LEVEL: u32 = 6;
pub const EMPTY_BLOCK: Block = [0; 64];

/// The planes that hold every state up to `highest`. At least one.
pub fn planes_for(highest: u8) -> usize {
    highest.max(1).ilog2() as usize + 1
}

/// The cells of one row that are not in state 0.
pub fn occupied_row(planes: &[Block], row: usize) -> u64 {
    planes.iter().fold(0, |any, plane| any | plane[row])
}

pub fn occupied(planes: &[Block]) -> Block {
    match planes {
        [only] => *only,
        _ => array::from_fn(|row| occupied_row(planes, row)),
    }
}

/// The cells of one row that are in `state`, which the planes must be able to hold.
pub fn row_in_state(planes: &[Block], row: usize, state: u8) -> u64 {
    let agreeing = |(bit, plane): (usize, &Block)| if state >> bit & 1 == 1 { plane[row] } else { !plane[row] };
    planes.iter().enumerate().map(agreeing).fold(!0, |all, cells| all & cells)
}

pub fn state_at(planes: &[Block], column: usize, row: usize) -> u8 {
    planes.iter().rev().fold(0, |state, plane| state << 1 | (plane[row] >> column & 1) as u8)
}

pub fn max_state(planes: &[Block]) -> u8 {
    let mut candidates = [!0; 64];
    planes.iter().rev().fold(0, |state, plane| {
        let narrowed: Block = array::from_fn(|row| candidates[row] & plane[row]);
        let found = narrowed != EMPTY_BLOCK;
        if found {
            candidates = narrowed;
        }
        state << 1 | u8::from(found)
    })
}

/// Puts the given cells of one row in `state`, adding planes as needed.
#[inline]
pub fn paint(planes: &mut Vec<Block>, row: usize, cells: u64, state: u8) {
    let needed = (u8::BITS - state.leading_zeros()) as usize;
    if planes.len() < needed {
        planes.reserve_exact(needed - planes.len());
        planes.resize(needed, EMPTY_BLOCK);
    }
    for (bit, plane) in planes.iter_mut().enumerate() {
        plane[row] = if state >> bit & 1 == 1 { plane[row] | cells } else { plane[row] & !cells };
    }
}

/// The bits from `first` to `last`, both included and below 64.
#[inline]
pub fn bit_range(first: u64, last: u64) -> u64 {
    (!0 << first) & (!0 >> (63 - last))
}

/// One plane of the block that starts `dx` and `dy` cells into a square of four blocks.
pub fn shifted(quadrants: [&[Block]; 4], plane: usize, dx: usize, dy: usize) -> Block {
    let [nw, ne, sw, se] = quadrants.map(|planes| planes.get(plane).unwrap_or(&EMPTY_BLOCK));
    array::from_fn(|row| {
        let (west, east) = if row + dy < 64 { (nw, ne) } else { (sw, se) };
        let row = (row + dy) % 64;
        west[row] >> dx | east[row] << 1 << (63 - dx)
    })
}

/// Swaps rows with columns, by exchanging ever smaller off-diagonal squares.
pub fn transpose(block: &mut Block) {
    let mut mask = u64::from(u32::MAX);
    for side in [32, 16, 8, 4, 2, 1] {
        for row in (0..64).filter(|row| row & side == 0) {
            let differing = (block[row] >> side ^ block[row + side]) & mask;
            block[row] ^= differing << side;
            block[row + side] ^= differing;
        }
        mask ^= mask << (side / 2);
    }
}
