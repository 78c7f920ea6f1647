//! The neighbourhoods of wide rules: what each cell within the range counts for.

use std::fmt;

use crate::text::{excerpt, grouped};

/// The shapes that a letter names, with the longest range of each.
pub const SHAPES: [(char, &str, u32); 15] = [
    ('M', "Square", 500),
    ('N', "Diamond", 500),
    ('C', "Circle", 500),
    ('2', "Tight circle", 500),
    ('+', "Cross", 500),
    ('X', "Saltire", 500),
    ('*', "Star", 500),
    ('#', "Hash", 500),
    ('B', "Checkerboard", 500),
    ('D', "Aligned checkerboard", 500),
    ('H', "Hexagon", 500),
    ('A', "Asterisk", 500),
    ('3', "Tripod", 500),
    ('L', "Triangular", 250),
    ('G', "Gaussian", 50),
];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Stencil {
    range: u32,
    /// One of the [`SHAPES`], `@` or `W`.
    letter: char,
    /// What follows `@` or `W`, as it is printed.
    data: String,
    /// The weights of a custom or weighted neighbourhood, row by row.
    weights: Vec<i8>,
    /// What each state counts for. With none, only state 1 counts.
    state_weights: Vec<u8>,
    /// The sum of all weights.
    total: i64,
}

impl Stencil {
    /// `text` is what follows the N, in upper case.
    pub fn parse(text: &str, range: u32, states: u16) -> Result<Self, String> {
        let (letter, data) = (text.chars().next().unwrap_or(' '), text.get(1..).unwrap_or(""));
        let refuse = |cause: String| Err(format!("in N{}, {cause}", excerpt(text, 20)));
        let plain = data.replace(['H', 'L'], "");
        let (first, second) = plain.split_once(',').unwrap_or((&plain, ""));
        let digits = |text: &str| text.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect::<Option<Vec<_>>>();
        let cells = (2 * range as usize + 1).pow(2);
        let (weights, state_weights) = match (letter, digits(first).zip(digits(second))) {
            ('@' | 'W', None) => return refuse("there is something other than hexadecimal digits".into()),
            ('@' | 'W', _) if data.len() > plain.len() + 1 => return refuse("only one H or L may follow".into()),
            ('@', Some((digits, _))) if digits.len() != cells / 4 || plain.contains(',') => {
                return refuse(format!("range {range} needs {} hexadecimal digits", grouped(&(cells / 4))));
            }
            ('@', Some((digits, _))) => {
                let mut bits: Vec<_> = (0..cells - 1).map(|at| (digits[at / 4] >> (3 - at % 4) & 1) as i8).collect();
                bits.insert(cells / 2, 0);
                (bits, Vec::new())
            }
            ('W', Some((digits, _))) if ![cells, 2 * cells].contains(&digits.len()) => {
                return refuse(format!(
                    "range {range} needs {} weights, all of one digit or all of two",
                    grouped(&cells)
                ));
            }
            ('W', Some((_, by_state))) if plain.contains(',') && by_state.len() != usize::from(states) => {
                return refuse(format!("the weights of the states need one digit for each of the {states}"));
            }
            ('W', Some((digits, by_state))) => {
                let signed = |digits: &[u8]| {
                    let (value, sign) =
                        digits.iter().fold((0, 0), |(value, sign), digit| (value << 4 | digit, (sign << 4).max(8)));
                    if value & sign == 0 { value as i8 } else { -((value ^ sign) as i8) }
                };
                (digits.chunks(digits.len() / cells).map(signed).collect(), by_state)
            }
            _ => match SHAPES.iter().find(|shape| shape.0 == letter && data.is_empty()) {
                Some(&(.., most)) if range > most => return refuse(format!("the range is at most {most}")),
                Some(_) => Default::default(),
                None => {
                    let letters: String = SHAPES.iter().map(|shape| shape.0).collect();
                    return refuse(format!("the neighbourhood must be one of {letters}, or @ or W with its digits"));
                }
            },
        };
        let data = data.chars().map(|digit| if digit.is_ascii_hexdigit() { digit.to_ascii_lowercase() } else { digit });
        let mut stencil = Self { range, letter, data: data.collect(), weights, state_weights, total: 0 };
        stencil.total = stencil.offsets().map(|[dx, dy]| i64::from(stencil.weight(dx, dy))).sum();
        Ok(stencil)
    }

    pub fn range(&self) -> u32 {
        self.range
    }

    pub fn letter(&self) -> char {
        self.letter
    }

    pub fn total(&self) -> i64 {
        self.total
    }

    /// How far the neighbours lie across, and down.
    pub fn reach(&self) -> [i32; 2] {
        [self.range as i32 * if self.letter == 'L' { 2 } else { 1 }, self.range as i32]
    }

    /// Every place within reach, row by row.
    pub fn offsets(&self) -> impl Iterator<Item = [i32; 2]> + use<> {
        let [across, down] = self.reach();
        (-down..=down).flat_map(move |dy| (-across..=across).map(move |dx| [dx, dy]))
    }

    /// Whether it is upside down for every other cell.
    pub fn is_triangular(&self) -> bool {
        self.letter == 'L' || self.data.contains('L')
    }

    pub fn is_hexagonal(&self) -> bool {
        "HA3".contains(self.letter) || self.data.contains('H')
    }

    pub fn weighs_states(&self) -> bool {
        !self.state_weights.is_empty()
    }

    /// What a neighbour in this state counts for.
    pub fn value(&self, state: u8) -> u8 {
        self.state_weights.get(usize::from(state)).copied().unwrap_or((state == 1).into())
    }

    /// For a cell whose x + y is even. It is 0 out of reach.
    #[inline]
    pub fn weight(&self, dx: i32, dy: i32) -> i32 {
        let ([across, range], x, y) = (self.reach(), dx.abs(), dy.abs());
        let counts = match self.letter {
            _ if x > across || y > range => false,
            'G' => return (range + 1 - x) * (range + 1 - y),
            '@' | 'W' => return self.weights[((dy + range) * (2 * range + 1) + dx + range) as usize].into(),
            _ if x + y == 0 => false,
            'N' => x + y <= range,
            'C' => x * x + y * y <= range * range + range,
            '2' => x * x + y * y <= range * range,
            '+' => x * y == 0,
            'X' => x == y,
            '*' => x * y == 0 || x == y,
            '#' => x == 1 || y == 1,
            'B' => (x + y) % 2 == 1,
            'D' => (x + y) % 2 == 0,
            'H' => (dx - dy).abs() <= range,
            'A' => x * y == 0 || dx == dy,
            '3' => (dx == 0 && dy < 0) || (dy == 0 && dx < 0) || (dx == dy && dx > 0),
            'L' => x <= across - y + i32::from(dy < 0),
            _ => true,
        };
        counts.into()
    }
}

impl fmt::Display for Stencil {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "N{}{}", self.letter, self.data)
    }
}
