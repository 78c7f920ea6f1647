//! Reads and writes the notations for rules: B/S, Generations, MAP and Wolfram numbers.

use base64::Engine as _;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;

use super::counts;
use super::truth_table::{Neighbourhood, TruthTable};

/// How a rule's table is spelt. As in Golly, a rule keeps the notation that it came in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spelling {
    Counts,
    Map,
    Wolfram(u8),
}

pub struct Parsed {
    pub table: TruthTable,
    pub neighbourhood: Neighbourhood,
    pub spelling: Spelling,
    /// The number of states, from 2 to 256, if the text gives it.
    pub states: Option<u16>,
}

/// The last character of a MAP has four bits to spare, which real rules do not always clear.
const MAP_BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// Reads a rule that has no grid suffix. `None` means that the text is in no notation, so it may be a name.
pub fn parse(text: &str) -> Option<Result<Parsed, String>> {
    let text: String = text.split_whitespace().collect();
    let lower = text.to_ascii_lowercase();
    let numbered = |letters: &[char]| {
        let rest = lower.trim_start_matches(letters);
        rest.starts_with(|c: char| c.is_ascii_digit() || c == '/') || (rest.is_empty() && !lower.is_empty())
    };
    if lower.starts_with("map") && (text.starts_with("MAP") || text.len() > 8) {
        Some(parse_map(&text[3..]))
    } else if numbered(&['b', 's', 'g']) {
        Some(parse_counts(&lower))
    } else if numbered(&['w']) {
        Some(parse_wolfram(&lower[1..]))
    } else {
        None
    }
}

fn parse_wolfram(number: &str) -> Result<Parsed, String> {
    let number = number.parse::<u8>().ok().filter(|number| number.is_multiple_of(2));
    let number = number.ok_or("a Wolfram rule is W and an even number from 0 to 254")?;
    let (table, spelling) = (TruthTable::wolfram(number), Spelling::Wolfram(number));
    Ok(Parsed { table, neighbourhood: Neighbourhood::Moore, spelling, states: None })
}

fn parse_map(text: &str) -> Result<Parsed, String> {
    // A slash is also a base64 digit, so only the lengths tell where a number of states begins.
    let split = |neighbourhood: Neighbourhood| {
        let (data, rest) = text.split_at_checked(neighbourhood.indices().count().div_ceil(6))?;
        let rest = rest.strip_prefix("==").unwrap_or(rest);
        let states = rest.strip_prefix('/').filter(|states| states.len() <= 4);
        (rest.is_empty() || states.is_some()).then_some((neighbourhood, data, states))
    };
    let (neighbourhood, data, states) = Neighbourhood::OF_GOLLY
        .into_iter()
        .find_map(split)
        .ok_or("MAP needs 86 characters after it, or 22 (hexagonal) or 6 (von Neumann)")?;
    let bytes = MAP_BASE64.decode(data).map_err(|_| "the characters after MAP must be A-Z, a-z, 0-9, + or /")?;
    let mut next = [false; 512];
    let bits = bytes.iter().flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1 == 1));
    neighbourhood.indices().zip(bits).for_each(|(index, bit)| next[index] = bit);
    let table = TruthTable::from_fn(|index| next[index & (neighbourhood.mask() | TruthTable::CENTRE)]);
    Ok(Parsed { table, neighbourhood, spelling: Spelling::Map, states: states.map(parse_states).transpose()? })
}

fn parse_counts(text: &str) -> Result<Parsed, String> {
    let mut parts = split_parts(text);
    let mut neighbourhood = Neighbourhood::Moore;
    let suffixes = [("h", Neighbourhood::Hexagonal), ("v", Neighbourhood::VonNeumann), ("ht", Neighbourhood::Tripod)];
    for part in parts.iter_mut().rev().take(2) {
        if let Some(found) = suffixes.iter().find_map(|&(suffix, named)| Some((part.strip_suffix(suffix)?, named))) {
            (*part, neighbourhood) = found;
            break;
        }
    }
    let CountLists { birth, survival, states } = count_lists(parts)?;
    let list = |list: &str, meaning| {
        counts::parse(list, neighbourhood).map_err(|cause| format!("in the {meaning} counts, {cause}"))
    };
    let halves = [list(birth, "birth")?, list(survival, "survival")?];
    let table = TruthTable::from_fn(|index| halves[usize::from(index & TruthTable::CENTRE != 0)].get(index));
    Ok(Parsed { table, neighbourhood, spelling: Spelling::Counts, states })
}

/// The parts of a rule, in whatever order and with whatever letters they were written.
pub struct CountLists<'a> {
    pub birth: &'a str,
    pub survival: &'a str,
    pub states: Option<u16>,
}

pub fn count_lists(parts: Vec<&str>) -> Result<CountLists<'_>, String> {
    if let [only] = parts[..]
        && !only.starts_with(['b', 's'])
    {
        return Err("a rule needs birth and survival counts, as in B3/S23".into());
    }

    let (mut birth, mut survival, mut states) = (None, None, None);
    let ends_in_counts = parts.last().is_some_and(|last| last.starts_with(['b', 's']));
    let (labelled, bare): (Vec<_>, Vec<_>) = parts.into_iter().partition(|part| part.starts_with(['b', 's', 'g', 'c']));
    for part in labelled {
        let (slot, meaning) = match &part[..1] {
            "b" => (&mut birth, "birth counts"),
            "s" => (&mut survival, "survival counts"),
            _ => (&mut states, "numbers of states"),
        };
        if slot.replace(&part[1..]).is_some() {
            return Err(format!("it has two sets of {meaning}"));
        }
    }
    for part in bare {
        if ends_in_counts && survival.is_some() && birth.is_some() && states.is_none() {
            return Err("the number of states comes last, with no B or S before it, as in 23/3/4".into());
        }
        let slot = [&mut survival, &mut birth, &mut states].into_iter().find(|slot| slot.is_none());
        *slot.ok_or("it has too many slashes")? = Some(part);
    }
    let states = states.map(parse_states).transpose()?;
    Ok(CountLists { birth: birth.unwrap_or(""), survival: survival.unwrap_or(""), states })
}

/// Splits at slashes, and before each of the letters that start a part.
pub fn split_parts(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for piece in text.split(['/', '_']) {
        let mut start = 0;
        for (next, _) in piece.match_indices(['b', 's', 'g']).filter(|(at, _)| *at > 0) {
            parts.push(&piece[start..next]);
            start = next;
        }
        parts.push(&piece[start..]);
    }
    parts
}

fn parse_states(text: &str) -> Result<u16, String> {
    let states = text.trim_start_matches(['C', 'c', 'G', 'g']).parse().ok().filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| "the number of states must be from 2 to 256".into())
}

/// Golly's canonical form, without the grid suffix.
pub fn write(table: &TruthTable, neighbourhood: Neighbourhood, spelling: Spelling, states: Option<u16>) -> String {
    let list = |centre| counts::write(table, centre, neighbourhood);
    let (ending, letter) = (states.map_or(String::new(), |states| format!("/{states}")), neighbourhood.letter());
    match spelling {
        Spelling::Counts if states.is_some() => format!("{}/{}{ending}{letter}", list(TruthTable::CENTRE), list(0)),
        Spelling::Counts => format!("B{}/S{}{letter}", list(0), list(TruthTable::CENTRE)),
        Spelling::Wolfram(number) => format!("W{number}"),
        Spelling::Map => {
            let bits: Vec<u8> = neighbourhood.indices().map(|index| u8::from(table.get(index))).collect();
            let bytes: Vec<u8> = bits.chunks(8).map(|bits| bits.iter().fold(0, |byte, bit| byte << 1 | bit)).collect();
            format!("MAP{}{ending}", MAP_BASE64.encode(bytes))
        }
    }
}
