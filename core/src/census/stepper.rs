//! Runs bitmaps alone, on the CPU engine's kernel, to see what they become and when they repeat.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bitmap::Bitmap;
use crate::cpu::BitmapStepper;
use crate::formats::apgcode::Orientations;
use crate::life::{EngineError, Point, Rule, Topology, TruthTable, reference};

/// Nothing larger is followed. It is also the most that an apgcode is given for.
pub const LARGEST: u64 = 1024;

pub struct Stepper {
    pub orientations: Orientations,
    /// 2, or as many as a Generations rule has.
    pub states: u16,
    /// The rule, but a cell that has died stays in state 2.
    pub recording_rule: Rule,
    /// One for each phase of the rule.
    pub tables: Vec<TruthTable>,
    kernel: BitmapStepper,
    /// Where the cells lie that a cell acts on, or that act on it.
    pub neighbours: Vec<[i64; 2]>,
}

/// The place of one of nine cells, counted row by row.
pub fn offset(place: usize) -> [i64; 2] {
    [place as i64 % 3 - 1, place as i64 / 3 - 1]
}

impl Stepper {
    pub fn new(rule: &Rule) -> Result<Self, EngineError> {
        let (rule, automaton) = (rule.with_topology(Topology::UNBOUNDED), rule.automaton());
        let states = if automaton.has_dying_states() { automaton.states() } else { 2 };
        let has_known_states = automaton.states() == states || automaton.annotates();
        let properties = rule.properties();
        if !has_known_states || properties.reach > 1 || properties.space_period > 1 || automaton.is_born_from_nothing()
        {
            return Err(EngineError::Unsupported(format!(
                "a census needs a two-state or Generations rule of the nearest neighbours, which {automaton} is not"
            )));
        }
        let tables: Vec<_> = (0..properties.time_period).map(|phase| table_of(&rule, phase)).collect();
        let matters = |place: usize| {
            tables.iter().any(|table| (0..512).any(|index| table.get(index) != table.get(index ^ 1 << place)))
        };
        let neighbours = (0..9).filter(|&place| place != 4 && (matters(place) || matters(8 - place))).map(offset);
        Ok(Self {
            states,
            neighbours: neighbours.collect(),
            orientations: Orientations::of(automaton),
            recording_rule: Rule::recording(&tables),
            kernel: BitmapStepper::new(&tables),
            tables,
        })
    }

    /// Every period is a multiple of this.
    pub fn cycle(&self) -> u64 {
        self.tables.len() as u64
    }

    /// `nine` has a bit for each of the nine cells. The first, row by row, is the lowest.
    pub fn lives(&self, nine: usize, generation: u64) -> bool {
        let index = nine.reverse_bits() >> (usize::BITS - 9);
        self.tables[(generation % self.cycle()) as usize].get(index)
    }

    /// In the same rectangle. Cells on its border, and bits past it, are right only if the border was empty.
    pub fn step(&self, cells: &Bitmap, generation: u64) -> Bitmap {
        if self.states > 2 {
            return self.step_with_ages(cells, generation);
        }
        Bitmap { area: cells.area, bits: self.kernel.step(&cells.bits, cells.words(), generation), ages: Vec::new() }
    }

    /// How many binary digits the age of a cell has.
    pub fn age_digits(&self) -> usize {
        (u16::BITS - (self.states - 2).leading_zeros()) as usize
    }

    fn step_with_ages(&self, cells: &Bitmap, generation: u64) -> Bitmap {
        let mut ages = cells.ages.clone();
        ages.resize(self.age_digits(), vec![0; cells.bits.len()]);
        let dying_at = |index: usize| ages.iter().fold(0, |any, digits| any | digits[index]);
        let dying = Vec::from_iter((0..cells.bits.len()).map(dying_at));
        let alive = Vec::from_iter(cells.bits.iter().zip(&dying).map(|(occupied, dying)| occupied & !dying));
        let (mut bits, last_age) = (self.kernel.step(&alive, cells.words(), generation), self.states - 2);
        for (index, word) in bits.iter_mut().enumerate() {
            let lives = *word & !dying[index];
            let has_digit = |(place, digits): (usize, &Vec<u64>)| match last_age >> place & 1 {
                1 => digits[index],
                _ => !digits[index],
            };
            let expires = ages.iter().enumerate().map(has_digit).fold(u64::MAX, |all, digit| all & digit);
            let mut carry = cells.bits[index] & !lives & !expires;
            *word = lives | carry;
            for digits in &mut ages {
                (digits[index], carry) = ((digits[index] ^ carry) & !expires, digits[index] & carry);
            }
        }
        Bitmap { area: cells.area, bits, ages }
    }

    /// The next generation of cells that are alone on the plane, trimmed. None if they die.
    pub fn step_alone(&self, cells: &Bitmap, generation: u64) -> Option<Bitmap> {
        self.step(&cells.framed(cells.area.grown(1)), generation).trimmed()
    }

    /// Trimmed cells and the generations after them, until they die or grow too large.
    pub fn phases(&self, cells: Bitmap, mut generation: u64) -> impl Iterator<Item = Bitmap> {
        let next = move |cells: &Bitmap| {
            generation += 1;
            self.step_alone(cells, generation - 1)
        };
        std::iter::successors(Some(cells), next).take_while(|cells| cells.area.longer_side() <= LARGEST)
    }

    /// The period and displacement of trimmed cells, if their shape comes back in time when they are left alone.
    pub fn repeat(&self, cells: &Bitmap, generation: u64, longest: u64) -> Option<(u64, [i64; 2])> {
        let mut later = (0..=longest).zip(self.phases(cells.clone(), generation)).skip(1);
        let (period, again) = later.find(|(time, later)| time % self.cycle() == 0 && later.has_shape_of(cells))?;
        Some((period, [again.area.left - cells.area.left, again.area.top - cells.area.top]))
    }

    /// If the cells soon become something that repeats, that thing as it would be now.
    pub fn completed(&self, cells: &Bitmap, generation: u64, longest: u64) -> Option<Bitmap> {
        let (mut first_seen, mut phases) = (FxHashMap::default(), Vec::<Bitmap>::new());
        for (time, phase) in (0..=longest as usize).zip(self.phases(cells.clone(), generation)) {
            if let Some(first) = first_seen
                .insert((FxBuildHasher.hash_one((&phase.bits, &phase.ages)), time as u64 % self.cycle()), time)
            {
                let (periods, before) = (first.div_ceil(time - first), phases[first].area);
                let back =
                    [before.left - phase.area.left, before.top - phase.area.top].map(|step| step * periods as i64);
                let later = phases.swap_remove(periods * (time - first));
                let corner = later.area.top_left().moved(back);
                return Some(later.moved_to(corner));
            }
            phases.push(phase);
        }
        None
    }
}

/// Asks the reference, so that the rule may be of any family.
fn table_of(rule: &Rule, generation: u64) -> TruthTable {
    let middle = |index: usize| Point::new(4 * (index as i64 % 32), 4 * (index as i64 / 32));
    let cells = |index: usize| {
        let places = (0..9).filter(move |place| index >> (8 - place) & 1 == 1);
        places.map(move |place| (middle(index).moved(offset(place)), 1))
    };
    let next = reference::step(&(0..512).flat_map(cells).collect(), rule, generation);
    TruthTable::from_fn(|index| next.get(&middle(index)).is_some_and(|&state| rule.automaton().plain_state(state) == 1))
}
