//! Circuits that start from row sums: how many of a cell and the two beside it are alive, as ones and twos.
//!
//! A kernel that keeps several rows at hand works each sum out once, and uses it for three rows.

use super::Operation::{And, Or, Xor};
use super::polish::Problem;
use super::{Circuit, Operation, Search, Truth};

/// About a fifth of a second's worth.
const MOVES: usize = 20_000;

/// The best that far longer searches have found for Life: nine instructions a word, where three gates can be one.
#[rustfmt::skip]
const LIFE: [(Operation, usize, usize); 17] = [
    // Signals 9 to 13 serve both rows of the pair.
    (And, 2, 4), (Xor, 9, 3), (Xor, 10, 5), (Or, 9, 5), (And, 11, 3),
    (Xor, 2, 6), (Xor, 14, 4), (Or, 15, 6), (Xor, 16, 7), (Xor, 17, 11), (And, 16, 7), (Or, 19, 13), (And, 20, 12),
    (Or, 21, 18), (Or, 22, 15), (Or, 23, 8), (Xor, 24, 22),
];

/// The two constants, and then so many inputs.
fn given(inputs: usize) -> Vec<Truth> {
    let each = (0..inputs).map(|input| Truth::from_fn(|case| case >> input & 1 == 1));
    [Truth::NEVER, Truth::from_fn(|_| true)].into_iter().chain(each).collect()
}

impl Circuit {
    /// A rule that counts its neighbours. Bit n of `counts` says whether a dead cell, or a live one, lives with n.
    ///
    /// The inputs are the sums of a pair of rows, then that of the row beyond the cell's own, and last the cell. It may be
    /// in either row of the pair, so what depends on the pair alone is worked out once for both.
    pub fn of_counts_from_row_sums(counts: [u16; 2]) -> Self {
        if counts == [0b1000, 0b1100] {
            return Self { inputs: 7, gates: LIFE.into(), outputs: vec![Self::FIRST_INPUT + 7 + LIFE.len() - 1] };
        }
        let (pair, alive) = (|case: usize| (case & 3) + (case >> 2 & 3), |case: usize| case >> 6 & 1);
        let care = Truth::from_fn(|case| (alive(case)..=5 + alive(case)).contains(&pair(case)));
        let neighbours = |case: usize| (pair(case) + (case >> 4 & 3)).saturating_sub(alive(case));
        let wanted = Truth::from_fn(|case| counts[alive(case)] >> neighbours(case) & 1 == 1);
        let problem = Problem { given: &given(7), care, shared_inputs: 4 };
        let attempt = |seed| {
            let mut search = Search { signals: given(7), gates: Vec::new(), rng: fastrand::Rng::with_seed(seed) };
            let [upper_ones, upper_twos, lower_ones, lower_twos, far_ones, far_twos, alive] =
                std::array::from_fn(|input| Self::FIRST_INPUT + input);
            let [pair_ones, carry] = search.add([upper_ones, lower_ones, 0]);
            let [pair_twos, fours] = search.add([upper_twos, lower_twos, carry]);
            let [ones, carry] = search.add([pair_ones, far_ones, 0]);
            let [twos, other_fours] = search.add([pair_twos, far_twos, carry]);
            let mut order = vec![alive, ones, twos, fours, other_fours];
            search.rng.shuffle(&mut order);
            // The digits decide the rule, but a correction to a signal that was reused may need the inputs too.
            order.extend(Self::FIRST_INPUT..alive);
            let outputs = vec![search.build(wanted, care, &order)];
            Self { inputs: 7, gates: search.gates, outputs }.pruned()
        };
        let start = (1..100).map(attempt).fold(attempt(0), |a, b| std::cmp::min_by_key(a, b, |own| problem.cost(own)));
        problem.polish(start, MOVES)
    }

    /// This circuit of nine cells, with six more inputs to draw on: the sums of its cells 0 to 2, 3 to 5, and 6 to 8.
    pub fn with_row_sums(&self) -> Self {
        let digit =
            |input: usize| Truth::from_fn(|case| (case >> (input / 2 * 3) & 7).count_ones() >> (input % 2) & 1 == 1);
        let given: Vec<_> = given(9).into_iter().chain((0..6).map(digit)).collect();
        let mut start = Self { inputs: 15, gates: Vec::new(), outputs: Vec::new() };
        start.outputs = start.append(self, &Vec::from_iter(Self::FIRST_INPUT..Self::FIRST_INPUT + 9));
        Problem { given: &given, care: given[1], shared_inputs: 0 }.polish(start, MOVES)
    }
}

#[cfg(test)]
mod tests {
    use super::super::Optimisation;
    use super::super::tests::evaluate;
    use super::*;
    use crate::life::{Logic, Rule};

    /// The sums of the three rows of a neighbourhood, two bits each.
    fn sums(nine: usize) -> [usize; 3] {
        [0, 3, 6].map(|first| (nine >> first & 7).count_ones() as usize)
    }

    #[test]
    fn a_counting_rule_is_right_for_both_rows_of_a_pair() {
        let mut rng = fastrand::Rng::with_seed(1);
        let random = [(); 16].map(|()| [rng.u16(..512), rng.u16(..512)]);
        for counts in [[0b1000, 0b1100], [0, 0], [0, 511], [511, 511]].into_iter().chain(random) {
            let circuit = Circuit::of_counts_from_row_sums(counts);
            for nine in 0..512_usize {
                let ([above, own, below], alive) = (sums(nine), nine >> 4 & 1);
                let expected = u32::from(counts[alive] >> (nine & !16).count_ones() & 1);
                for [upper, lower, far] in [[own, below, above], [above, own, below]] {
                    assert_eq!(evaluate(&circuit, upper | lower << 2 | far << 4 | alive << 6), expected, "{counts:?}");
                }
            }
        }
    }

    #[test]
    fn row_sums_and_polish_leave_a_rule_as_it_is_and_take_a_third_of_its_gates() {
        let logic = "tlife".parse::<Rule>().unwrap().logic(Optimisation::Thorough).unwrap();
        let Logic::Circuits(circuits) = &*logic else { panic!("tlife is no circuit") };
        let (plain, polished) = (circuits.phases[0].lives(), circuits.phases[0].lives().with_row_sums());
        for nine in 0..512 {
            let [first, second, third] = sums(nine);
            assert_eq!(evaluate(&polished, nine | first << 9 | second << 11 | third << 13), evaluate(plain, nine));
        }
        assert!(polished.gates.len() * 3 <= plain.gates.len() * 2, "{} gates", polished.gates.len());
    }
}
