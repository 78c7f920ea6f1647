//! The birth or survival half of a rule: neighbour counts, narrowed by Hensel's letters as in `2-i34q`.

use super::truth_table::{Neighbourhood, TruthTable};

/// For one to four neighbours, each letter with one of its arrangements, as a [`TruthTable`] index: three rows of three.
/// A letter of five to seven neighbours is the complement of that letter of three to one.
const LETTERS: [&[(char, usize)]; 4] = [
    &[('c', 0b001_000_000), ('e', 0b010_000_000)],
    &[
        ('a', 0b011_000_000),
        ('c', 0b001_000_001),
        ('e', 0b010_001_000),
        ('i', 0b010_000_010),
        ('k', 0b010_000_001),
        ('n', 0b001_000_100),
    ],
    &[
        ('a', 0b011_001_000),
        ('c', 0b001_000_101),
        ('e', 0b010_001_010),
        ('i', 0b001_001_001),
        ('j', 0b010_001_001),
        ('k', 0b010_001_100),
        ('n', 0b011_000_001),
        ('q', 0b011_000_100),
        ('r', 0b011_000_010),
        ('y', 0b010_000_101),
    ],
    &[
        ('a', 0b011_001_001),
        ('c', 0b101_000_101),
        ('e', 0b010_101_010),
        ('i', 0b011_000_011),
        ('j', 0b010_001_110),
        ('k', 0b010_001_101),
        ('n', 0b001_001_101),
        ('q', 0b011_001_100),
        ('r', 0b011_001_010),
        ('t', 0b010_000_111),
        ('w', 0b001_001_110),
        ('y', 0b011_000_101),
        ('z', 0b011_000_110),
    ],
];

/// The letters of a count, in alphabetical order, each with one of its arrangements.
pub fn letters(count: u32) -> impl Iterator<Item = (char, usize)> {
    let (listed, flip) = match count as usize {
        count @ 1..=4 => (LETTERS[count - 1], 0),
        count @ 5..=7 => (LETTERS[7 - count], Neighbourhood::Moore.mask()),
        _ => (&[][..], 0),
    };
    listed.iter().map(move |&(letter, arrangement)| (letter, arrangement ^ flip))
}

/// An arrangement's rotations and reflections.
pub fn images(arrangement: usize) -> [usize; 8] {
    let moved = |from: usize, to: [usize; 9]| (0..9).map(|bit| (from >> bit & 1) << to[bit]).sum::<usize>();
    let mut image = arrangement;
    std::array::from_fn(|turn| {
        image = moved(image, if turn == 4 { [2, 1, 0, 5, 4, 3, 8, 7, 6] } else { [2, 5, 8, 1, 4, 7, 0, 3, 6] });
        image
    })
}

/// Reads a lower-case list. The table says which arrangements of neighbours it holds, whatever the centre.
pub fn parse(list: &str, neighbourhood: Neighbourhood) -> Result<TruthTable, String> {
    let mut held = [false; 512];
    let mut rest = list;
    while let Some(first) = rest.chars().next() {
        let count = first.to_digit(10).ok_or_else(|| format!("\"{first}\" is not a number of neighbours"))?;
        if count > neighbourhood.size() {
            return Err(format!("a cell has {} neighbours, so it cannot count {count}", neighbourhood.size()));
        }
        let qualifier;
        (qualifier, rest) = rest[1..].split_at(rest[1..].find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len() - 1));
        if qualifier.is_empty() {
            neighbourhood.indices().filter(|index| index.count_ones() == count).for_each(|index| held[index] = true);
        } else if neighbourhood == Neighbourhood::Moore {
            for arrangement in qualified(count, qualifier)? {
                images(arrangement).into_iter().for_each(|index| held[index] = true);
            }
        } else {
            return Err("letters after a count do not run on the hexagonal or von Neumann neighbourhood".into());
        }
    }
    Ok(TruthTable::from_fn(|index| held[index & neighbourhood.mask()]))
}

/// One arrangement of each class that a qualifier such as `ak` or `-a` picks.
fn qualified(count: u32, qualifier: &str) -> Result<impl Iterator<Item = usize>, String> {
    let named = qualifier.strip_prefix('-').unwrap_or(qualifier);
    let known: String = letters(count).map(|(letter, _)| letter).collect();
    match named.chars().find(|&letter| !known.contains(letter)) {
        Some(stray) if known.is_empty() => Err(format!("\"{stray}\" cannot follow {count}, which takes no letters")),
        Some(stray) => Err(format!("\"{stray}\" cannot follow {count}, whose letters are {known}")),
        None if named.is_empty() => Err(format!("the minus after {count} needs letters after it")),
        None => {
            let wanted = named.len() == qualifier.len();
            Ok(letters(count).filter(move |(letter, _)| named.contains(*letter) == wanted).map(|(_, index)| index))
        }
    }
}

/// The canonical list of an isotropic table, for a centre of 0 (birth) or [`TruthTable::CENTRE`] (survival).
pub fn write(table: &TruthTable, centre: usize, neighbourhood: Neighbourhood) -> String {
    let mut list = String::new();
    for count in 0..=neighbourhood.size() {
        let mut arrangements =
            neighbourhood.indices().filter(|i| i & TruthTable::CENTRE == 0 && i.count_ones() == count);
        if !arrangements.any(|index| table.get(index | centre)) {
            continue;
        }
        list += &count.to_string();
        let those = |held| letters(count).filter(move |(_, index)| table.get(index | centre) == held).map(|(c, _)| c);
        let (present, absent): (String, String) = (those(true).collect(), those(false).collect());
        if neighbourhood == Neighbourhood::Moore && !absent.is_empty() {
            list += &if absent.len() + 1 < present.len() { format!("-{absent}") } else { present };
        }
    }
    list
}

/// Every digit with one letter, and the bare 0 and 8.
#[cfg(any(test, feature = "test-support"))]
pub fn classes() -> Vec<String> {
    let lettered = (1..8).flat_map(|count| letters(count).map(move |(letter, _)| format!("{count}{letter}")));
    lettered.chain(["0".into(), "8".into()]).collect()
}
