//! The birth or survival half of a rule: neighbour counts, narrowed by Hensel's letters as in `2-i34q`, or on
//! hexagons by o, m and p.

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

/// The index bits of a hexagon's neighbours, going round from the north.
const HEXAGON_RING: [usize; 6] = [7, 3, 0, 1, 5, 8];

/// For two to four neighbours of a hexagon, an arrangement of each letter, as bits round that ring.
const HEXAGON_LETTERS: [[(char, usize); 3]; 3] = [
    [('o', 0b000011), ('m', 0b000101), ('p', 0b001001)],
    [('o', 0b000111), ('m', 0b001011), ('p', 0b010101)],
    [('o', 0b001111), ('m', 0b010111), ('p', 0b011011)],
];

/// The letters of a count, in the order that they are written in, each with one of its arrangements.
pub fn letters(neighbourhood: Neighbourhood, count: u32) -> Vec<(char, usize)> {
    let on_ring = |bits: usize| (0..6).map(|place| (bits >> place & 1) << HEXAGON_RING[place]).sum();
    match (neighbourhood, count as usize) {
        (Neighbourhood::Moore, count @ 1..=4) => LETTERS[count - 1].into(),
        (Neighbourhood::Moore, count @ 5..=7) => {
            LETTERS[7 - count].iter().map(|&(letter, index)| (letter, index ^ neighbourhood.mask())).collect()
        }
        (Neighbourhood::Hexagonal, count @ 2..=4) => {
            HEXAGON_LETTERS[count - 2].map(|(letter, bits)| (letter, on_ring(bits))).into()
        }
        _ => Vec::new(),
    }
}

/// The rotations and reflections of the part of an arrangement that lies in a neighbourhood, with the centre as it is.
pub fn images(neighbourhood: Neighbourhood, arrangement: usize) -> Vec<usize> {
    const SQUARE_RING: [usize; 8] = [7, 6, 3, 0, 1, 2, 5, 8];
    let (ring, turn): (&[usize], usize) = match neighbourhood {
        Neighbourhood::Moore | Neighbourhood::VonNeumann => (&SQUARE_RING, 2),
        Neighbourhood::Hexagonal => (&HEXAGON_RING, 1),
        Neighbourhood::Tripod => (&HEXAGON_RING, 2),
    };
    let (length, neighbours) = (ring.len(), arrangement & neighbourhood.mask());
    let image = |by: usize, is_mirrored: bool| {
        let target = |place: usize| ring[(if is_mirrored { length - place } else { place } + by) % length];
        let moved: usize = (0..length).map(|place| (neighbours >> ring[place] & 1) << target(place)).sum();
        moved | (arrangement & TruthTable::CENTRE)
    };
    (0..length).step_by(turn).flat_map(|by| [image(by, false), image(by, true)]).collect()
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
        } else if matches!(neighbourhood, Neighbourhood::Moore | Neighbourhood::Hexagonal) {
            for arrangement in qualified(neighbourhood, count, qualifier)? {
                images(neighbourhood, arrangement).into_iter().for_each(|index| held[index] = true);
            }
        } else {
            return Err("letters after a count do not run on the von Neumann or tripod neighbourhood".into());
        }
    }
    Ok(TruthTable::from_fn(|index| held[index & neighbourhood.mask()]))
}

/// One arrangement of each class that a qualifier such as `ak` or `-a` picks.
fn qualified(neighbourhood: Neighbourhood, count: u32, qualifier: &str) -> Result<Vec<usize>, String> {
    let (named, letters) = (qualifier.strip_prefix('-').unwrap_or(qualifier), letters(neighbourhood, count));
    let known: String = letters.iter().map(|(letter, _)| letter).collect();
    match named.chars().find(|&letter| !known.contains(letter)) {
        Some(stray) if known.is_empty() => Err(format!("\"{stray}\" cannot follow {count}, which takes no letters")),
        Some(stray) => Err(format!("\"{stray}\" cannot follow {count}, whose letters are {known}")),
        None if named.is_empty() => Err(format!("the minus after {count} needs letters after it")),
        None => {
            let wanted = named.len() == qualifier.len();
            let picked = letters.into_iter().filter(|(letter, _)| named.contains(*letter) == wanted);
            Ok(picked.map(|(_, index)| index).collect())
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
        let letters = letters(neighbourhood, count);
        let those = |held| letters.iter().filter(move |(_, index)| table.get(index | centre) == held).map(|(c, _)| c);
        let (present, absent): (String, String) = (those(true).collect(), those(false).collect());
        if !absent.is_empty() {
            list += &if absent.len() + 1 < present.len() { format!("-{absent}") } else { present };
        }
    }
    list
}

/// Every count with one letter, and those that take none.
#[cfg(any(test, feature = "test-support"))]
pub fn classes(neighbourhood: Neighbourhood) -> Vec<String> {
    let of_count = |count: u32| match &letters(neighbourhood, count)[..] {
        [] => vec![count.to_string()],
        letters => letters.iter().map(|(letter, _)| format!("{count}{letter}")).collect(),
    };
    (0..=neighbourhood.size()).flat_map(of_count).collect()
}
