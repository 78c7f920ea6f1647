//! Reads a `@TABLE` section.

use rustc_hash::FxHashMap;

use super::text::{Fault, Line, leading_number};
use crate::life::Symmetry;
use crate::life::rule::decision_tree::place::{CENTRE, E, N, NE, NW, S, SE, SW, W};
use crate::text::excerpt;

pub struct Table {
    pub states: usize,
    /// The centre, and then the ring of neighbours.
    pub places: &'static [usize],
    pub arrangements: Arrangements,
    /// The members of each variable, in the order given.
    pub variables: Vec<Variable>,
    pub transitions: Vec<Transition>,
}

pub struct Variable {
    pub name: String,
    pub members: Vec<u8>,
}

/// The ways in which a transition's ring may be laid on a cell's.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrangements {
    Turns { count: usize, reflected: bool },
    AnyOrder,
}

/// An entry for each place, and then the new state.
pub type Transition = Vec<Entry>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    State(u8),
    Variable(usize),
}

const fn turns(count: usize, reflected: bool) -> Arrangements {
    Arrangements::Turns { count, reflected }
}

type Symmetries = &'static [(&'static str, Arrangements)];

const ALWAYS: Symmetries = &[("none", turns(1, false)), ("permute", Arrangements::AnyOrder)];
const SQUARE: Symmetries = &[
    ("rotate4", turns(4, false)),
    ("rotate4reflect", turns(4, true)),
    ("reflect_horizontal", turns(1, true)),
    ("rotate8", turns(8, false)),
    ("rotate8reflect", turns(8, true)),
];
const HEXAGONAL: Symmetries = &[
    ("rotate2", turns(2, false)),
    ("rotate3", turns(3, false)),
    ("rotate6", turns(6, false)),
    ("rotate6reflect", turns(6, true)),
];
const NEIGHBOURHOODS: [(&str, &[usize], Symmetries); 4] = [
    ("vonNeumann", &[CENTRE, N, E, S, W], SQUARE.split_at(3).0),
    ("Moore", &[CENTRE, N, NE, E, SE, S, SW, W, NW], SQUARE),
    ("hexagonal", &[CENTRE, N, E, SE, S, W, NW], HEXAGONAL),
    // Turning a ring of two swaps them.
    ("oneDimensional", &[CENTRE, W, E], &[("reflect", turns(2, false))]),
];

#[derive(Default)]
struct Draft<'a> {
    states: Option<usize>,
    neighbourhood: Option<(&'static str, &'static [usize], Symmetries)>,
    arrangements: Option<Arrangements>,
    names: FxHashMap<&'a str, usize>,
    variables: Vec<Variable>,
    transitions: Vec<Transition>,
}

impl Table {
    pub fn parse<'a>(heading: Line, lines: impl Iterator<Item = Line<'a>>) -> Result<Self, Fault> {
        let mut draft = Draft::default();
        for line in lines {
            draft.read(line.without_comment()).map_err(|cause| line.fault(cause))?;
        }
        let (states, places, arrangements) = draft.settings().map_err(|cause| heading.fault(cause))?;
        Ok(Self { states, places, arrangements, variables: draft.variables, transitions: draft.transitions })
    }

    /// For each arrangement, which of a transition's entries meets each place. There is one if any order will do.
    pub fn orders(&self) -> Vec<Vec<usize>> {
        let (count, reflected) = match self.arrangements {
            Arrangements::Turns { count, reflected } => (count, reflected),
            Arrangements::AnyOrder => (1, false),
        };
        let ring = self.places.len() - 1;
        let order = |turn: usize, way: usize| {
            [0].into_iter().chain((0..ring).map(move |at| 1 + (at * way + turn * ring / count) % ring)).collect()
        };
        let ways = [1, ring - 1].into_iter().take(1 + usize::from(reflected));
        ways.flat_map(|way| (0..count).map(move |turn| order(turn, way))).collect()
    }

    /// The states that an entry accepts.
    pub fn members<'a>(&'a self, entry: &'a Entry) -> &'a [u8] {
        match entry {
            Entry::State(state) => std::slice::from_ref(state),
            Entry::Variable(variable) => &self.variables[*variable].members,
        }
    }

    /// The variables that a transition names twice, but not one that only lets the centre keep its state. Golly tries
    /// their bindings with the first of these, whose name is last in ASCII order, changing slowest.
    pub fn bound_variables(&self, transition: &Transition) -> Vec<usize> {
        let is_kept = transition.last() == transition.first();
        let entries = &transition[..transition.len() - usize::from(is_kept)];
        let mut bound = Vec::new();
        for (at, &entry) in entries.iter().enumerate() {
            if let Entry::Variable(variable) = entry
                && entries[..at].contains(&entry)
                && !bound.contains(&variable)
            {
                bound.push(variable);
            }
        }
        bound.sort_by_key(|&variable| std::cmp::Reverse(&self.variables[variable].name));
        bound
    }

    /// Whether the table's own symmetries include this one.
    pub fn declares(&self, symmetry: Symmetry) -> bool {
        let level_of = |&place: &usize| self.places.iter().position(|&other| other == symmetry.moved_place(place));
        let order: Option<Vec<_>> = self.places.iter().map(level_of).collect();
        order.is_some_and(|order| self.arrangements == Arrangements::AnyOrder || self.orders().contains(&order))
    }
}

impl<'a> Draft<'a> {
    fn settings(&self) -> Result<(usize, &'static [usize], Arrangements), String> {
        let missing = |key| format!("the table must start with \"{key}:\", before any variable or transition");
        Ok((
            self.states.ok_or_else(|| missing("n_states"))?,
            self.neighbourhood.ok_or_else(|| missing("neighborhood"))?.1,
            self.arrangements.ok_or_else(|| missing("symmetries"))?,
        ))
    }

    fn read(&mut self, text: &'a str) -> Result<(), String> {
        match text.split_once(':') {
            _ if text.is_empty() => Ok(()),
            Some((key, value)) if self.read_setting(&key.trim().to_ascii_lowercase(), value.trim())? => Ok(()),
            _ => match text.split_once([' ', '\t']) {
                Some((keyword, rest)) if keyword.eq_ignore_ascii_case("var") => self.read_variable(rest),
                _ => self.read_transition(text),
            },
        }
    }

    /// Whether it was a setting.
    fn read_setting(&mut self, key: &str, value: &str) -> Result<bool, String> {
        let before = (self.states, self.neighbourhood.map(|(_, places, _)| places.len()));
        let unknown = |what: &str, names: Vec<&str>| {
            format!("\"{}\" is not {what}; the choices are {}", excerpt(value, 40), names.join(", "))
        };
        match key {
            "n_states" => {
                let states = leading_number(value).filter(|states| (2..=256).contains(states));
                self.states = Some(states.ok_or("n_states must be from 2 to 256")?);
            }
            "neighborhood" => {
                let found = NEIGHBOURHOODS.into_iter().find(|(name, ..)| *name == value);
                let names = || NEIGHBOURHOODS.map(|(name, ..)| name).into();
                self.neighbourhood = Some(found.ok_or_else(|| unknown("a neighborhood", names()))?);
            }
            "symmetries" => {
                let (name, _, own) = self.neighbourhood.ok_or("\"neighborhood:\" must come before \"symmetries:\"")?;
                let all = || ALWAYS.iter().chain(own);
                let refuse = || unknown(&format!("a symmetry of {name}"), all().map(|(name, _)| *name).collect());
                self.arrangements = Some(all().find(|(name, _)| *name == value).ok_or_else(refuse)?.1);
            }
            _ => return Ok(false),
        }
        let changes = |old: Option<usize>, new| old.is_some() && old != new;
        if changes(before.0, self.states) || changes(before.1, self.neighbourhood.map(|(_, places, _)| places.len())) {
            return Err(format!("\"{key}:\" is given twice"));
        }
        Ok(true)
    }

    fn entry(&self, word: &str, states: usize) -> Result<Entry, String> {
        match (self.names.get(word), leading_number(word)) {
            (Some(&variable), _) => Ok(Entry::Variable(variable)),
            (_, Some(state)) if state < states => Ok(Entry::State(state as u8)),
            (_, Some(state)) => Err(format!("state {state} is too high: the states are 0 to {}", states - 1)),
            _ if word.contains(['{', '}']) => Err("a set in braces needs a \"var\" line of its own".into()),
            _ => Err(format!("\"{}\" is neither a state nor a variable defined above", excerpt(word, 40))),
        }
    }

    fn read_variable(&mut self, text: &'a str) -> Result<(), String> {
        let (states, ..) = self.settings()?;
        let mut words = text.split([' ', '\t', '=', '{', '}', ',']).filter(|word| !word.is_empty());
        let (name, mut members, mut is_member) = (words.next().unwrap_or_default(), Vec::new(), [false; 256]);
        for word in words {
            let more = match &self.entry(word, states)? {
                Entry::State(state) => &[*state][..],
                Entry::Variable(variable) => &self.variables[*variable].members,
            };
            members.extend(more.iter().filter(|&&state| !std::mem::replace(&mut is_member[usize::from(state)], true)));
        }
        if members.is_empty() {
            return Err("a variable needs a name and members, as in var a={0,1}".into());
        }
        self.names.insert(name, self.variables.len());
        self.variables.push(Variable { name: name.into(), members });
        Ok(())
    }

    fn read_transition(&mut self, text: &str) -> Result<(), String> {
        let (states, places, _) = self.settings()?;
        let count = places.len() + 1;
        let words: Vec<_> = if states <= 10 && self.variables.is_empty() && !text.contains(',') {
            text.matches(|digit: char| !digit.is_whitespace()).take(count).collect()
        } else {
            text.split([' ', '\t', ',']).filter(|word| !word.is_empty()).take(count).collect()
        };
        let mut entries = words.iter().map(|word| self.entry(word, states)).collect::<Result<Vec<_>, _>>()?;
        if entries.len() < count {
            return Err(format!("a transition needs {count} entries, and this has {}", entries.len()));
        }
        if let Some((output, inputs)) = entries.split_last_mut()
            && let Entry::Variable(variable) = *output
            && !inputs.contains(output)
        {
            let Variable { name, members } = &self.variables[variable];
            let &[only] = &members[..] else {
                return Err(format!("the new state is \"{}\", which no cell of this line binds", excerpt(name, 40)));
            };
            *output = Entry::State(only);
        }
        self.transitions.push(entries);
        Ok(())
    }
}
