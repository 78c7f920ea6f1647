//! A rule as plain numbers, which one kernel can run beside hundreds of others with nothing compiled.
//!
//! Each tap adds a power of two to a cell's index where one of its neighbours is set. The index picks an entry.

/// An index has this many binary digits.
pub const INDEX_DIGITS: u32 = 11;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleData {
    pub taps: Vec<Tap>,
    /// For even and for odd generations. Index 0 gives 0.
    pub entries: [Vec<u8>; 2],
    /// An entry says whether the cell lives, and one that does not decays as in Generations. Otherwise it is the next state.
    pub decays: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tap {
    pub reads: Reading,
    /// Less than 32 cells each way.
    pub offset: [i32; 2],
    pub digit: u32,
    /// Bit x + 2·y says whether it serves the cells whose coordinates leave the remainders x and y on division by 2.
    pub places: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Whether the neighbour is in state 1.
    Alive,
    /// One bit of the neighbour's state.
    Plane(u8),
    /// It is always set, so it tells the places apart.
    Always,
}

impl Tap {
    pub const EVERYWHERE: u8 = 0b1111;
    /// Where x + y is even.
    pub const EVEN_SUMS: u8 = 0b1001;

    pub fn alive(offset: [i32; 2], digit: u32) -> Self {
        Self { reads: Reading::Alive, offset, digit, places: Self::EVERYWHERE }
    }

    /// The two taps that count a neighbour of a triangle which points down, and its mirror image.
    pub fn of_triangles([dx, dy]: [i32; 2], digit: u32) -> [Self; 2] {
        [(dy, Self::EVEN_SUMS), (-dy, Self::EVERYWHERE ^ Self::EVEN_SUMS)]
            .map(|(dy, places)| Self { places, ..Self::alive([dx, dy], digit) })
    }
}

impl RuleData {
    /// A rule that decays. `lives` is given a generation and an index.
    pub fn new(taps: Vec<Tap>, digits: u32, lives: impl Fn(u64, usize) -> bool) -> Self {
        let entries = [0, 1].map(|generation| (0..1 << digits).map(|index| lives(generation, index).into()).collect());
        Self { taps, entries, decays: true }
    }
}
