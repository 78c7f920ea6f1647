//! Wide rules, which are Larger than Life and HROT: a cell lives by the count of its neighbours within a range.

mod catagolue;
mod notation;
mod stencil;
#[cfg(test)]
mod tests;

pub use self::notation::{is_wide_notation, parse};
pub use self::stencil::{SHAPES, Stencil};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct WideRule {
    pub stencil: Stencil,
    /// Those above 1 decay as in Generations.
    pub states: u16,
    /// A live cell adds 1 to its own count.
    pub counts_centre: bool,
    pub birth: Counts,
    pub survival: Counts,
    /// Birth and survival at odd generations, in the logic of an alternating rule.
    pub odd_counts: Option<[Counts; 2]>,
}

/// A set of counts, as inclusive spans in order, with gaps between them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Counts(Vec<[u32; 2]>);

impl Counts {
    pub fn new(mut spans: Vec<[u32; 2]>) -> Self {
        spans.sort_unstable();
        spans.dedup_by(|[low, high], [_, end]| (*low <= *end + 1).then(|| *end = *high.max(end)).is_some());
        Self(spans)
    }

    pub fn spans(&self) -> &[[u32; 2]] {
        &self.0
    }

    pub fn holds(&self, count: i64) -> bool {
        self.0.iter().any(|&[low, high]| (low.into()..=high.into()).contains(&count))
    }
}

impl WideRule {
    /// Refuses birth on no neighbours where Golly does, and makes it one that can be written.
    pub fn checked(self) -> Result<Self, String> {
        if self.birth.holds(0) && (self.states > 2 || self.stencil.weighs_states()) {
            return Err("in B, birth on 0 neighbours needs two states, with no weights for them".into());
        }
        let is_simple = self.birth.0.len() == 1 && self.survival.0.len() == 1 && !self.birth.holds(0);
        Ok(if is_simple { self } else { self.without_centre() })
    }

    /// The same rule, with a cell that does not count itself.
    pub fn without_centre(&self) -> Self {
        if !self.counts_centre {
            return self.clone();
        }
        let most = self.stencil.total() as u32;
        let lower = |&[low, high]: &[u32; 2]| Some([low.saturating_sub(1), high.checked_sub(1)?]);
        let possible = |&[low, high]: &[u32; 2]| (low <= most).then_some([low, high.min(most)]);
        Self {
            counts_centre: false,
            survival: Counts(self.survival.0.iter().filter_map(lower).collect()),
            birth: Counts(self.birth.0.iter().filter_map(possible).collect()),
            ..self.clone()
        }
    }

    /// The highest count that a cell can have.
    pub fn most_count(&self) -> u32 {
        let stencil = &self.stencil;
        let value = (0..self.states).map(|state| stencil.value(state as u8)).max().unwrap_or(1);
        let positive = || stencil.offsets().map(|[dx, dy]| stencil.weight(dx, dy).max(0) as u32).sum::<u32>();
        if stencil.letter() == 'W' {
            positive() * u32::from(value)
        } else {
            stencil.total() as u32 + u32::from(self.counts_centre)
        }
    }

    /// On another of the [`SHAPES`] or ranges, with birth and survival at the same shares of the neighbourhood.
    pub fn reshaped(&self, letter: char, range: u32) -> Result<Self, String> {
        let stencil = Stencil::parse(&letter.to_string(), range, self.states)?;
        let mut new = Self { stencil, ..self.clone() };
        let (most, ratio) = (new.most_count(), f64::from(new.most_count()) / f64::from(self.most_count().max(1)));
        let scaled = |count: u32| ((f64::from(count) * ratio).round() as u32).clamp(count.min(1), most);
        for counts in [&mut new.birth, &mut new.survival] {
            *counts = Counts::new(counts.0.iter().map(|span| span.map(scaled)).collect());
        }
        new.checked()
    }

    /// The bits that hold a state.
    pub fn planes(&self) -> usize {
        crate::life::planes_for((self.states - 1) as u8)
    }

    /// Birth, then survival.
    pub fn counts_at(&self, generation: u64) -> [&Counts; 2] {
        let odd_counts = self.odd_counts.as_ref().filter(|_| generation % 2 == 1);
        odd_counts.map_or([&self.birth, &self.survival], <[Counts; 2]>::each_ref)
    }

    /// Whether empty space is alive at this generation.
    pub fn is_inverted_at(&self, generation: u64) -> bool {
        self.birth.holds(0) && (self.survival.holds(self.stencil.total()) || generation % 2 == 1)
    }

    /// Whether empty space is alive at every other generation.
    pub fn flashes(&self) -> bool {
        self.is_inverted_at(0) != self.is_inverted_at(1)
    }

    pub fn least_side(&self) -> u32 {
        2 * self.stencil.reach()[0] as u32
    }
}
