//! Catagolue's names for wide rules: `r2b7t8s7t10` for Larger than Life, and `r2b0000c0s0003f0z` for HROT.

use crate::text::{excerpt, grouped};

/// The digits of the number of states, those of the range, and all that follows the `b`.
fn parts(name: &str) -> Option<(&str, &str, &str)> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (prefix, rest) = name.split_once(['r', 'R'])?;
    let states = if prefix.is_empty() { "2" } else { prefix.strip_prefix(['g', 'G'])? };
    let (range, counts) = rest.split_once(['b', 'B'])?;
    (is_number(states) && is_number(range) && !counts.contains(',')).then_some((states, range, counts))
}

pub fn is_name(text: &str) -> bool {
    parts(text).is_some()
}

pub fn in_gollys_notation(name: &str) -> Result<String, String> {
    let name = name.to_ascii_lowercase();
    let misspelt = || "such a name is r, b and s, each with its numbers, as in r2b7t8s7t10".to_owned();
    let (states, range, counts) = parts(&name).ok_or_else(misspelt)?;
    let (birth, survival) = counts.split_once('s').ok_or_else(misspelt)?;
    if let (Some((born, last_born)), Some((lives, last_lives))) = (birth.split_once('t'), survival.split_once('t')) {
        return Ok(format!("R{range},C{states},M1,S{lives}..{last_lives},B{born}..{last_born},NM"));
    }
    if counts.contains('t') {
        return Err("b and s each need two limits with a t between them, as in r2b7t8s7t10".into());
    }
    let digits = range.parse::<u16>().map(u64::from).map_or(u64::MAX, |range| range * (range + 1));
    let listed = |letter: char, number: &str, has_zero: bool| {
        if number.len() as u64 != digits {
            return Err(format!("range {range} needs {} hexadecimal digits after {letter}", grouped(&digits)));
        }
        let mut counts = Vec::from_iter(has_zero.then(|| "0".to_owned()));
        for (place, digit) in number.chars().rev().enumerate() {
            let bits = digit.to_digit(16).ok_or_else(|| format!("\"{}\" is not hexadecimal", excerpt(number, 20)))?;
            counts.extend((0..4).filter(|bit| bits >> bit & 1 == 1).map(|bit| (4 * place + bit + 1).to_string()));
        }
        Ok(counts.join(","))
    };
    let birth = listed('b', birth, false)?;
    let survival = listed('s', survival.strip_suffix('z').unwrap_or(survival), survival.ends_with('z'))?;
    Ok(format!("R{range},C{states},S{survival},B{birth}"))
}
