//! The ways to write a wide rule: Golly's first, Kellie Evans's five numbers, and HROT's lists.

use std::fmt;
use std::iter::Peekable;
use std::str::Split;

use super::{Counts, Stencil, WideRule, catagolue};
use crate::text::{excerpt, grouped};

const MOST_RANGE: u32 = 500;
/// It bounds the tables of kernels. Only a weighted neighbourhood can count more.
const MOST_COUNT: u32 = 1 << 24;

/// Whether the text is meant as a wide rule, right or wrong.
pub fn is_wide_notation(text: &str) -> bool {
    let after_r = text.strip_prefix(['R', 'r']).map(str::trim_start);
    let is_numbers = text.split(',').count() == 5 && text.split(',').all(|part| part.trim().parse::<u64>().is_ok());
    is_numbers
        || catagolue::is_name(text)
        || (text.contains(',') && after_r.is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit())))
}

pub fn parse(text: &str) -> Result<WideRule, String> {
    if catagolue::is_name(text) {
        return parse(&catagolue::in_gollys_notation(text)?);
    }
    let text = text.split_whitespace().collect::<String>().to_ascii_uppercase();
    if let [range, born, last_born, lives, last_lives] = text.split(',').collect::<Vec<_>>()[..]
        && !range.starts_with('R')
    {
        return parse(&format!("R{range},C0,M1,S{lives}..{last_lives},B{born}..{last_born},NM"));
    }
    let (text, neighbourhood) = text.split_once(",N").unwrap_or((&text, "M"));
    let mut fields = Fields(text.split(',').peekable());
    let range = fields.number('R', "the range", 1, MOST_RANGE)?;
    let states = fields.number('C', "the number of states", 0, 256)?.max(2) as u16;
    let has_middle = fields.0.peek().is_some_and(|field| field.starts_with('M'));
    let counts_centre = has_middle && fields.number('M', "whether a cell counts itself", 0, 1)? == 1;
    let stencil = Stencil::parse(neighbourhood, range, states)?;
    let most = if stencil.letter() == 'W' { MOST_COUNT } else { stencil.total() as u32 + u32::from(counts_centre) };
    let (survival, birth) = (fields.counts('S', "survival", most)?, fields.counts('B', "birth", most)?);
    if let Some(extra) = fields.0.next() {
        return Err(format!("only the neighbourhood, such as NM, may follow B, and not \"{}\"", excerpt(extra, 20)));
    }
    let counts_centre = counts_centre && stencil.letter() != 'W';
    WideRule { counts_centre, stencil, states, birth, survival, odd_counts: None }.checked()
}

struct Fields<'a>(Peekable<Split<'a, char>>);

impl<'a> Fields<'a> {
    fn next(&mut self, letter: char, meaning: &str) -> Result<&'a str, String> {
        let field = self.0.next().ok_or_else(|| format!("{letter}, for {meaning}, is missing"))?;
        field
            .strip_prefix(letter)
            .ok_or_else(|| format!("{letter}, for {meaning}, must come before \"{}\"", excerpt(field, 20)))
    }

    fn number(&mut self, letter: char, meaning: &str, least: u32, most: u32) -> Result<u32, String> {
        let digits = self.next(letter, meaning)?;
        let number = digits.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("in {letter}{}, {meaning} must be from {least} to {most}", excerpt(digits, 20)))
    }

    fn counts(&mut self, letter: char, meaning: &str, most: u32) -> Result<Counts, String> {
        let first = Some(self.next(letter, meaning)?).filter(|first| !first.is_empty());
        let further =
            std::iter::from_fn(|| self.0.next_if(|item| item.starts_with(|first: char| first.is_ascii_digit())));
        let span = |item: &str| {
            let (low, high) = item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
            let cause = match (low.parse::<u64>(), high.parse::<u64>()) {
                (Ok(low), Ok(high)) if low > high => "runs backwards".into(),
                (Ok(_), Ok(high)) if high > most.into() => {
                    format!("passes the highest count, which is {}", grouped(&most))
                }
                (Ok(low), Ok(high)) => return Ok([low as u32, high as u32]),
                _ => "is not a count, or a span such as 34-58".into(),
            };
            Err(format!("in {letter}, for {meaning}, \"{}\" {cause}", excerpt(item, 30)))
        };
        first.into_iter().chain(further).map(span).collect::<Result<_, _>>().map(Counts::new)
    }
}

/// In the first notation wherever every Golly reads that, and otherwise in HROT's.
impl fmt::Display for WideRule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { stencil, counts_centre, birth, survival, .. } = self;
        write!(out, "R{},C{},", stencil.range(), if self.states == 2 { 0 } else { self.states })?;
        if let ([[lives, last_lives]], [[born @ (1..), last_born]]) = (survival.spans(), birth.spans())
            && (*counts_centre || "MNC".contains(stencil.letter()))
        {
            return write!(out, "M{},S{lives}..{last_lives},B{born}..{last_born},{stencil}", u8::from(*counts_centre));
        }
        let list = |counts: &Counts| {
            let span = |&[low, high]: &[u32; 2]| if low == high { low.to_string() } else { format!("{low}-{high}") };
            counts.spans().iter().map(span).collect::<Vec<_>>().join(",")
        };
        write!(out, "S{},B{}", list(survival), list(birth))?;
        if stencil.letter() == 'M' { Ok(()) } else { write!(out, ",{stencil}") }
    }
}
