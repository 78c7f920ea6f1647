//! Steps a cell by matching a table's transitions directly, where a decision tree would be too large.
//!
//! The transitions are expanded into cases, in which every entry is a plain set of states. For each entry and state
//! there is a bit for each case that accepts it there, so 32 cases are tried at once. The first that fits wins.
//! `shaders/table_step.wgsl` does the same on the same words.

use std::hash::{Hash, Hasher};

/// The neighbours of a case. A smaller ring is filled up with a state that no cell has.
pub const RING: usize = 8;
/// The centre, and then the ring.
pub const ENTRIES: usize = RING + 1;
/// The result of a case under which a cell keeps its state.
pub const KEEPS_STATE: u32 = 256;

#[derive(PartialEq, Eq)]
pub struct TableMatcher {
    pub states: usize,
    /// The place of the centre, and then those of the ring.
    pub places: &'static [usize],
    /// The ring of a case may be laid on a cell's in any order.
    pub is_any_order: bool,
    /// For each entry and each state, the filler among them, a bit for each case.
    pub accepted: Vec<u32>,
    /// The new state of each case, or [`KEEPS_STATE`]. Cases that accept nothing round them up to whole words.
    pub results: Vec<u32>,
    /// The most cases whose order has to be checked for one cell.
    pub most_candidates: usize,
    /// The new state in empty space, which is by far the commonest question.
    pub in_empty_space: u8,
}

impl TableMatcher {
    pub fn planes(&self) -> usize {
        crate::life::planes_for((self.states - 1) as u8)
    }

    /// How many words hold a bit for each case.
    pub fn words(&self) -> usize {
        self.results.len() / 32
    }

    /// Where the words start of the cases whose `entry` accepts `state`.
    pub fn start_of(&self, entry: usize, state: usize) -> usize {
        (entry * (self.states + 1) + state) * self.words()
    }

    /// The new state of the middle one of nine cells.
    pub fn next(&self, nine: [u8; 9]) -> u8 {
        if nine == [0; 9] { self.in_empty_space } else { self.search(nine) }
    }

    /// As [`next`](Self::next), with no short cut.
    pub fn search(&self, nine: [u8; 9]) -> u8 {
        let state_at = |entry: usize| self.places.get(entry).map_or(self.states, |&place| nine[place].into());
        let cells: [usize; ENTRIES] = std::array::from_fn(state_at);
        let case = if self.is_any_order { self.first_in_any_order(cells) } else { self.first_in_order(cells) };
        let result = case.map_or(KEEPS_STATE, |case| self.results[case]);
        u8::try_from(result).unwrap_or(nine[self.places[0]])
    }

    fn cases(&self, entry: usize, state: usize) -> &[u32] {
        &self.accepted[self.start_of(entry, state)..][..self.words()]
    }

    fn first_in_order(&self, cells: [usize; ENTRIES]) -> Option<usize> {
        let cases: [_; ENTRIES] = std::array::from_fn(|entry| self.cases(entry, cells[entry]));
        (0..self.words()).find_map(|word| {
            let fitting = cases.iter().fold(u32::MAX, |fitting, cases| fitting & cases[word]);
            (fitting != 0).then(|| 32 * word + fitting.trailing_zeros() as usize)
        })
    }

    fn first_in_any_order(&self, [centre, ring @ ..]: [usize; ENTRIES]) -> Option<usize> {
        let cases: [[_; RING]; RING] = std::array::from_fn(|entry| ring.map(|state| self.cases(1 + entry, state)));
        for (word, &centred) in self.cases(0, centre).iter().enumerate() {
            // A case is a candidate if each of its entries accepts some neighbour.
            let mut candidates = centred;
            for of_entry in &cases {
                if candidates == 0 {
                    break;
                }
                candidates &= of_entry.iter().fold(0, |met, cases| met | cases[word]);
            }
            while candidates != 0 {
                let bit = candidates.trailing_zeros();
                let entries_for =
                    |cell: usize| (0..RING).map(|entry| (cases[entry][cell][word] >> bit & 1) << entry).sum();
                if each_can_have_its_own(std::array::from_fn(entries_for)) {
                    return Some(32 * word + bit as usize);
                }
                candidates &= candidates - 1;
            }
        }
        None
    }
}

/// Each cell has a bit for each entry that accepts it. By Hall's theorem, they can all be given different entries unless
/// some cells have fewer entries between them than they are.
fn each_can_have_its_own(entries: [u32; RING]) -> bool {
    let mut shared = [0; 1 << RING];
    for cells in 1..shared.len() {
        shared[cells] = shared[cells & (cells - 1)] | entries[cells.trailing_zeros() as usize];
        if shared[cells].count_ones() < cells.count_ones() {
            return false;
        }
    }
    true
}

impl Hash for TableMatcher {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.states, self.results.len()).hash(state);
    }
}
