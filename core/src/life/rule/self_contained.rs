//! What a family says of itself if all of it is in one file: its notation, its definition and what an editor may change.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use super::automaton::Automaton;
use crate::life::{Point, Topology};
use crate::text::excerpt;

/// Reads a rule that has no grid suffix. None if the text is not meant as one of this family.
pub type Parser = fn(&str) -> Option<Result<Member, String>>;

pub trait SelfContained: Automaton + Send + Sync {
    /// What the family is called. Two rules can alternate only if this is the same.
    fn family_name(&self) -> String;

    /// The definition that every engine is held to. `state_at` is given an offset from the cell.
    fn next_state(&self, cell: Point, generation: u64, state_at: &dyn Fn([i64; 2]) -> u8) -> u8;

    fn form(&self) -> Form;

    /// The rule of the same family that has this form.
    fn with_form(&self, form: Form) -> Result<Member, String>;

    /// If the rule is reversible, the one whose step at each generation undoes this one's.
    fn backwards(&self) -> Option<Member> {
        None
    }
}

/// The numbers that tell a rule from the others of its family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Birth, then survival. Bit n stands for n neighbours, up to `most`.
    Counts { counts: [u16; 2], most: u32, states: u16 },
    /// What each arrangement of four cells or particles becomes.
    Entries([u8; 16]),
}

/// A rule of such a family. Rules that are written alike are equal.
#[derive(Clone)]
pub struct Member(Arc<dyn SelfContained>);

impl Member {
    pub fn new(rule: impl SelfContained + 'static) -> Self {
        Self(Arc::new(rule))
    }
}

impl Deref for Member {
    type Target = dyn SelfContained;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl PartialEq for Member {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.to_string() == other.0.to_string()
    }
}

impl Eq for Member {}

impl Hash for Member {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_string().hash(state);
    }
}

/// Reads sixteen numbers from 0 to 15.
pub fn parse_entries(list: &str) -> Result<[u8; 16], String> {
    let entry = |text: &str| {
        let number = text.parse().ok().filter(|&number: &u8| number < 16);
        number.ok_or_else(|| format!("each entry is a number from 0 to 15, and \"{}\" is not", excerpt(text, 20)))
    };
    let entries = list.trim_end_matches([',', ';']).split([',', ';']).map(entry).collect::<Result<Vec<_>, _>>()?;
    let count = entries.len();
    entries.try_into().map_err(|_| format!("it needs 16 entries, and has {count}"))
}

pub fn write_entries(entries: &[u8; 16]) -> String {
    entries.map(|entry| entry.to_string()).join(",")
}

/// The entries that undo these, if no two are the same.
pub fn inverse(entries: &[u8; 16]) -> Option<[u8; 16]> {
    let source = |result: u8| entries.iter().position(|&entry| entry == result).map(|place| place as u8);
    (0..16).map(source).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// The grid, if it is a plane or a torus whose sides and shifts suit the rule's period in space.
pub fn plane_or_torus(rule: &dyn SelfContained, topology: Topology) -> Result<Topology, String> {
    let family = rule.family_name();
    let shifts = match topology {
        Topology::Plane { .. } => [0, 0],
        Topology::Torus { shift_x, shift_y, .. } => [shift_x, shift_y].map(i32::unsigned_abs),
        _ => return Err(format!("a {family} rule runs on a plane (:P) or a torus (:T), and not on {topology}")),
    };
    let period = rule.properties().space_period as u32;
    if topology.size().into_iter().chain(shifts).any(|length| length % period != 0) {
        return Err(format!("the sides and shifts of a {family} rule's grid must be even, unlike those of {topology}"));
    }
    Ok(topology)
}
