//! John von Neumann's automaton of 29 states, and its extensions by Renato Nobili and Tim Hutton.

use std::sync::{Arc, LazyLock};
use std::{array, fmt};

use super::automaton::{Automaton, Ink, StateList};
use super::decision_tree::{DecisionTree, Reader, place};
use super::icons::Icons;
use super::logic::Logic;
use super::properties::Properties;
use crate::life::Symmetry;
use crate::life::circuit::Optimisation;

/// The centre, and then the directions in the order of the arrows' states. Each is a left turn from the one before.
const PLACES: [usize; 5] = [place::CENTRE, place::E, place::N, place::W, place::S];

const ORDINARY: u8 = 9;
const SPECIAL: u8 = 17;
/// What exciting an arrow adds to its state.
const EXCITED: u8 = 4;
const CONFLUENT: u8 = 25;

const STATES: StateList = StateList(&[
    ("Under construction", [255, 64, 48]),
    ("Under construction, 0", [255, 110, 40]),
    ("Under construction, 1", [255, 140, 40]),
    ("Under construction, 00", [255, 170, 50]),
    ("Under construction, 01", [255, 190, 70]),
    ("Under construction, 10", [255, 210, 90]),
    ("Under construction, 11", [255, 230, 110]),
    ("Under construction, 000", [255, 250, 130]),
    ("Ordinary arrow east", [90, 100, 255]),
    ("Ordinary arrow north", [104, 114, 255]),
    ("Ordinary arrow west", [118, 128, 255]),
    ("Ordinary arrow south", [132, 142, 255]),
    ("Ordinary arrow east, excited", [40, 220, 80]),
    ("Ordinary arrow north, excited", [60, 232, 96]),
    ("Ordinary arrow west, excited", [80, 244, 112]),
    ("Ordinary arrow south, excited", [100, 255, 128]),
    ("Special arrow east", [240, 60, 70]),
    ("Special arrow north", [244, 76, 86]),
    ("Special arrow west", [248, 92, 102]),
    ("Special arrow south", [252, 108, 118]),
    ("Special arrow east, excited", [200, 70, 255]),
    ("Special arrow north, excited", [208, 90, 255]),
    ("Special arrow west, excited", [216, 110, 255]),
    ("Special arrow south, excited", [224, 130, 255]),
    ("Confluent", [0, 200, 190]),
    ("Confluent, about to fire", [255, 160, 60]),
    ("Confluent, firing", [255, 255, 130]),
    ("Confluent, firing and about to fire", [255, 255, 255]),
    ("Crossing, firing across", [160, 240, 255]),
    ("Crossing, firing up or down", [190, 255, 200]),
    ("Crossing, firing both ways", [255, 220, 240]),
]);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum VonNeumann {
    Original,
    Nobili,
    Hutton,
}

#[derive(Clone, Copy, PartialEq)]
struct Arrow {
    direction: usize,
    is_special: bool,
    is_excited: bool,
}

impl Arrow {
    fn of(state: u8) -> Option<Self> {
        let offset = state.checked_sub(ORDINARY).filter(|_| state < CONFLUENT)?;
        Some(Self { direction: usize::from(offset % 4), is_special: offset >= 8, is_excited: offset & EXCITED != 0 })
    }

    fn state(self) -> u8 {
        ORDINARY + self.direction as u8 + 8 * u8::from(self.is_special) + EXCITED * u8::from(self.is_excited)
    }
}

/// All that a neighbour is to a cell, unless Hutton's arrow points at it.
#[derive(Clone, Copy, PartialEq)]
enum Neighbour {
    Inert,
    Firing,
    /// An arrow that does not point at the cell.
    Exit,
    Inward(Arrow),
}

impl Neighbour {
    fn of(state: u8, direction: usize) -> Self {
        match Arrow::of(state) {
            Some(arrow) if arrow.direction == (direction + 2) % 4 => Self::Inward(arrow),
            Some(_) => Self::Exit,
            None if matches!((state, direction % 2), (27 | 28 | 31, _) | (29, 0) | (30, 1)) => Self::Firing,
            None => Self::Inert,
        }
    }

    fn inward(self) -> Option<Arrow> {
        if let Self::Inward(arrow) = self { Some(arrow) } else { None }
    }
}

/// The neighbours, by direction.
struct Around([Neighbour; 4]);

impl Around {
    fn inward(&self) -> impl Iterator<Item = Arrow> {
        self.0.into_iter().filter_map(Neighbour::inward)
    }

    fn ordinary(&self) -> impl Iterator<Item = Arrow> {
        self.inward().filter(|arrow| !arrow.is_special)
    }

    /// Whether an excited arrow of this kind points in.
    fn has_signal(&self, is_special: bool) -> bool {
        self.inward().any(|arrow| arrow.is_excited && arrow.is_special == is_special)
    }

    /// Whether an arrow at the centre is excited next. `heeds` says by which arrows it can be.
    fn excites(&self, centre: Arrow, heeds: impl Fn(Arrow) -> bool) -> bool {
        let mut others = (0..4).filter(|&direction| direction != centre.direction).map(|direction| self.0[direction]);
        others.any(|other| {
            other == Neighbour::Firing || other.inward().is_some_and(|arrow| arrow.is_excited && heeds(arrow))
        })
    }

    fn confluent(&self, state: u8) -> u8 {
        let is_charged = self.has_signal(false) && self.ordinary().all(|arrow| arrow.is_excited);
        CONFLUENT + u8::from(is_charged) + 2 * u8::from(matches!(state, 26 | 28))
    }

    fn crossing(&self) -> u8 {
        let on_axis = |axis| u8::from(self.ordinary().any(|arrow| arrow.is_excited && arrow.direction % 2 == axis));
        if self.has_signal(false) { 28 + on_axis(0) + 2 * on_axis(1) } else { CONFLUENT }
    }
}

impl VonNeumann {
    pub fn named(name: &str) -> Option<Self> {
        match &*name.to_ascii_lowercase() {
            "jvn29" | "jvn-29" => Some(Self::Original),
            "nobili32" | "jvn-32" => Some(Self::Nobili),
            "hutton32" | "modjvn-32" => Some(Self::Hutton),
            _ => None,
        }
    }

    /// The new state of the middle one of nine cells.
    pub fn next(self, nine: [u8; 9]) -> u8 {
        let (state, around) =
            (nine[place::CENTRE], Around(array::from_fn(|way| Neighbour::of(nine[PLACES[way + 1]], way))));
        let (ordinary, special) = (around.has_signal(false), around.has_signal(true));
        match Arrow::of(state) {
            Some(arrow) if self == Self::Hutton => hutton_arrow(arrow, nine[PLACES[arrow.direction + 1]], &around),
            Some(arrow) if if arrow.is_special { ordinary } else { special } => 0,
            Some(arrow) => Arrow { is_excited: around.excites(arrow, |_| true), ..arrow }.state(),
            None if state >= CONFLUENT && special => 0,
            None if state >= CONFLUENT => self.confluent(state, &around),
            None if self == Self::Hutton => hutton_construction(state, &around),
            None => match 2 * state + u8::from(ordinary || special) {
                unfinished @ ..9 => unfinished,
                finished => [11, 12, 17, 18, 19, 20, 25, 9, 10][usize::from(finished - 9)],
            },
        }
    }

    fn confluent(self, state: u8, around: &Around) -> u8 {
        let exits = around.0.iter().filter(|&&other| other == Neighbour::Exit).count();
        let is_crossed = |axis: usize| {
            [around.0[axis], around.0[axis + 2]].contains(&Neighbour::Exit)
                && around.ordinary().any(|arrow| arrow.direction % 2 == axis)
        };
        match self {
            Self::Hutton if state > 28 || state == CONFLUENT && exits == 2 && around.inward().count() == 2 => {
                around.crossing()
            }
            Self::Nobili if is_crossed(0) && is_crossed(1) => around.crossing(),
            // With nowhere to send it, a cell stores its signal.
            Self::Nobili if exits == 0 && state <= 28 && around.confluent(CONFLUENT) == CONFLUENT => state,
            _ => around.confluent(state),
        }
    }
}

fn hutton_construction(state: u8, around: &Around) -> u8 {
    let Some(signal) = around.inward().filter(|arrow| arrow.is_excited).min_by_key(|arrow| arrow.direction) else {
        return [0, 2, 4, 6, 8, 7, 17, 15, 8][usize::from(state)];
    };
    let turned = |kind: u8, turns: usize| kind + ((signal.direction + turns) % 4) as u8;
    match (state, around.has_signal(false)) {
        (0, false) | (8, false) => turned(ORDINARY, 0),
        (0..=3, is_ordinary) => 2 * state + u8::from(is_ordinary),
        (4, true) => turned(ORDINARY, 2),
        (4, false) => 8,
        (5, true) => signal.state() + 4,
        (5, false) => turned(ORDINARY, 3),
        (6, is_ordinary) => turned(SPECIAL, 1 + usize::from(is_ordinary)),
        (7, true) => CONFLUENT,
        (7, false) => turned(SPECIAL, 3),
        _ => turned(ORDINARY, 1),
    }
}

/// `target` is the state that the arrow points at.
fn hutton_arrow(arrow: Arrow, target: u8, around: &Around) -> u8 {
    let (state, ordinary, special) = (arrow.state(), around.has_signal(false), around.has_signal(true));
    let is_fed = around.excites(arrow, |other| other.is_special == arrow.is_special);
    let has_ordinary = around.ordinary().next().is_some();
    match (arrow.is_special, arrow.is_excited, target) {
        (false, ..) if special => 0,
        (false, _, 8 | 17..=20) | (false, true, 4) | (false, false, 5) if is_fed => 0,
        (false, true, 7) => is_fed.into(),
        (false, true, 0..=3) if !is_fed => state + 8,
        (true, true, 0) => {
            if special {
                state
            } else {
                state - EXCITED
            }
        }
        (true, true, 1..=4) if has_ordinary => {
            if ordinary {
                state - 8
            } else {
                state
            }
        }
        (true, true, 5..=8) if has_ordinary && !ordinary => state - 12,
        (true, ..) if ordinary => 0,
        _ => Arrow { is_excited: is_fed, ..arrow }.state(),
    }
}

/// Tries one state of each kind for each neighbour.
struct Sampling {
    rule: VonNeumann,
    /// For each direction, and whether Hutton's arrow points that way: the lowest state of each state's kind.
    kinds: [[[u8; 32]; 2]; 4],
}

impl Sampling {
    fn new(rule: VonNeumann) -> Self {
        let kind = |state: u8, direction: usize, is_target: bool| {
            (Neighbour::of(state, direction), is_target.then_some((state.min(ORDINARY), (17..=20).contains(&state))))
        };
        let lowest = |state: u8, direction, is_target| {
            (0..state)
                .find(|&lower| kind(lower, direction, is_target) == kind(state, direction, is_target))
                .unwrap_or(state)
        };
        let kinds = array::from_fn(|way| {
            [false, true].map(|is_target| array::from_fn(|state| lowest(state as u8, way, is_target)))
        });
        Self { rule, kinds }
    }
}

impl Reader for Sampling {
    type Memory = [u8; 9];

    fn class(&self, nine: &[u8; 9], level: usize, state: u8) -> u8 {
        let Some(direction) = level.checked_sub(1) else { return state };
        let is_target = self.rule == VonNeumann::Hutton
            && Arrow::of(nine[place::CENTRE]).is_some_and(|arrow| arrow.direction == direction);
        self.kinds[direction][usize::from(is_target)][usize::from(state)]
    }

    fn read(&self, nine: &[u8; 9], level: usize, state: u8) -> [u8; 9] {
        let mut nine = *nine;
        nine[PLACES[level]] = state;
        nine
    }

    fn result(&self, nine: &[u8; 9]) -> u32 {
        self.rule.next(*nine).into()
    }
}

fn icon(state: u8, [x, y]: [f32; 2]) -> f32 {
    f32::from(match (Arrow::of(state), state) {
        (Some(arrow), _) => {
            let [along, across] = [[x, y], [-y, x], [-x, y], [y, x]][arrow.direction];
            (along > -0.9 && along < 0.2 && across.abs() < 0.24) || (along >= 0.0 && along + across.abs() * 1.2 < 0.95)
        }
        (_, ..ORDINARY) => x.hypot(y) < 0.75,
        (_, 29..) => x.abs().max(y.abs()) < 0.9 && (state != 30 && y.abs() < 0.3 || state != 29 && x.abs() < 0.3),
        _ => x.abs() + y.abs() < 0.95,
    })
}

impl fmt::Display for VonNeumann {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(["JvN29", "Nobili32", "Hutton32"][*self as usize])
    }
}

impl Automaton for VonNeumann {
    fn states(&self) -> u16 {
        if *self == Self::Original { 29 } else { 32 }
    }

    fn properties(&self) -> Properties {
        Properties::LIFE
    }

    fn turned_state(&self, state: u8, symmetry: Symmetry) -> u8 {
        let turned = |way: usize| {
            PLACES[1..].iter().position(|&place| place == symmetry.moved_place(PLACES[way + 1])).unwrap_or(way)
        };
        match (Arrow::of(state), state) {
            (Some(arrow), _) => Arrow { direction: turned(arrow.direction), ..arrow }.state(),
            (_, 29 | 30) => 29 + turned(usize::from(state - 29)) as u8 % 2,
            _ => state,
        }
    }

    /// What a signal constructs depends on the compass.
    fn is_symmetric(&self, symmetry: Symmetry) -> bool {
        symmetry == Symmetry::Identity
    }

    fn colour(&self, state: u8) -> Ink {
        STATES.colour(state)
    }

    fn icons(&self) -> Option<&Icons> {
        static ICONS: LazyLock<Icons> = LazyLock::new(|| Icons::drawn(31, icon));
        Some(&ICONS)
    }

    fn state_name(&self, state: u8) -> Option<&str> {
        STATES.name(state)
    }

    fn golly_algorithm(&self) -> &'static str {
        "JvN"
    }

    fn compile(&self, _: Optimisation) -> Logic {
        Logic::Tree(Arc::new(DecisionTree::of(&Sampling::new(*self), [0; 9], self.states().into(), &PLACES)))
    }
}
