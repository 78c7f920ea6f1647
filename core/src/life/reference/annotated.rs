//! One cell's step under the families that add states to a two-state rule.

use super::index;
use crate::life::rule::{Neighbourhood, TruthTable};

pub struct Base {
    table: TruthTable,
    neighbourhood: Neighbourhood,
}

impl Base {
    pub fn new(table: TruthTable, neighbourhood: Neighbourhood) -> Self {
        Self { table, neighbourhood }
    }

    fn is_beside(&self, nine: [u8; 9], states: &[u8]) -> bool {
        (0..9).any(|place| self.neighbourhood.holds(place) && states.contains(&nine[place]))
    }

    /// History is this, with no state above 6.
    pub fn next_in_super(&self, nine: [u8; 9]) -> u8 {
        let (state, beside) = (nine[4], |states: &[u8]| self.is_beside(nine, states));
        let lives = self.table.get(index(nine, |state| state % 2 == 1));
        let parents = || (1..26).step_by(2).filter(|&parent| beside(&[parent])).collect::<Vec<_>>();
        if beside(&[6]) && (state == 7 || state == 8 || state >= 13) {
            return 0;
        }
        if state % 2 == 1 {
            let dead = [2, 4, 4, 8, 10, 12].get(usize::from(state / 2)).copied().unwrap_or(0);
            return if lives && !beside(&[6]) { state } else { dead };
        }
        match (lives, state) {
            (true, 4) => 3,
            (true, 6) => 6,
            (true, 8) => 7,
            (true, _) => match parents()[..] {
                [only @ (9..)] | [3, only @ (13..)] | [7, only @ (9 | 11)] => only,
                _ if beside(&[1, 3, 5, 9, 11]) => 1,
                _ => 13,
            },
            (_, 14) => 0,
            (_, 16) if beside(&[14]) || !parents().is_empty() => 14,
            (_, 24) if beside(&[14, 18]) || !parents().is_empty() => 18,
            (_, 18) if beside(&[22]) => 22,
            (_, 20) if beside(&[18]) => 18,
            (_, 22) if beside(&[20]) => 20,
            _ => state,
        }
    }

    pub fn next_in_investigator(&self, nine: [u8; 9]) -> u8 {
        let (state, beside) = (nine[4], |states: &[u8]| self.is_beside(nine, states));
        let lives = |also: [u8; 2]| {
            let counts = |state| [1, 2, 4, 6, 8, 10, 12, 15, 16].contains(&state) || also.contains(&state);
            self.table.get(index(nine, counts))
        };
        let swaps = [[6, 7], [10, 11], [12, 13], [19, 20]];
        match state {
            0 if beside(&[8, 9, 12, 13, 14]) => 1,
            0 if beside(&[15, 16]) && !beside(&[1]) => 0,
            0 => lives([17, 19]).into(),
            1 => (lives([18, 20]) && !beside(&[2, 3, 6, 7, 14, 16])).into(),
            _ => {
                swaps.iter().find(|pair| pair.contains(&state)).map_or(state, |[first, second]| first + second - state)
            }
        }
    }
}
