//! Rule files that follow a pattern in its own text, so that it opens anywhere.

use std::io::{self, Write};

use super::detect::header_format;
use super::lines::Lines;
use crate::life::{MOST_RULE_BYTES, Origin, RuleText};

/// What starts each line of a rule in a macrocell file. Golly passes over such lines.
pub const MACROCELL_MARK: &str = "#@";

/// A text with more is no pattern file.
const MOST_RULES: usize = 64;

pub struct Split<'a> {
    /// The text before the first rule.
    pub before: &'a str,
    pub rules: Vec<RuleText>,
    /// The number of the last rule's last line. A pattern may follow it.
    pub last_line: usize,
}

pub fn split(text: &str) -> Split<'_> {
    let start_of_line = |(at, _): (usize, &str)| {
        let before = text[..at].trim_end_matches([' ', '\t', '>']);
        let before = ["[code]", MACROCELL_MARK].iter().find_map(|mark| before.strip_suffix(mark)).unwrap_or(before);
        let is_heading = text[at..].strip_prefix("@RULE").is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
        (is_heading && (before.is_empty() || before.ends_with(['\n', '\r']))).then_some(before.len())
    };
    let starts: Vec<_> = text.match_indices('@').filter_map(start_of_line).take(MOST_RULES).collect();
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let (mut lines_before, mut counted) = (0, 0);
    let rules = starts.iter().zip(ends).map(|(&start, end)| {
        lines_before += Lines::count_ends(&text[counted..start]);
        counted = start;
        read(&text[start..text.floor_char_boundary(end.min(start + MOST_RULE_BYTES as usize))], lines_before + 1)
    });
    let rules: Vec<_> = rules.collect();
    let last_line = rules.last().map_or(0, |rule| lines_before + rule.text.lines().count());
    Split { before: &text[..starts.first().copied().unwrap_or(text.len())], rules, last_line }
}

fn read(text: &str, first_line: usize) -> RuleText {
    let (mut rule, mut number, mut is_defined) = (String::new(), 1, false);
    let is_marked = text.starts_with(MACROCELL_MARK);
    for line in Lines::new(text) {
        let own = if is_marked { line.text.strip_prefix(MACROCELL_MARK) } else { Some(line.text) };
        let Some(own) = own else { break };
        if is_defined && !is_marked && header_format(line).is_some() {
            // The comments just above a pattern are the pattern's.
            while let Some((above, last)) = rule.trim_end().rsplit_once('\n')
                && last.starts_with('#')
            {
                rule.truncate(above.len());
            }
            break;
        }
        rule.extend((number..line.number).map(|_| '\n'));
        (rule, number) = (rule + own, line.number);
        // A description may hold a code block of its own.
        is_defined |= ["@TABLE", "@TREE"].contains(&own);
        if line.fence && is_defined {
            break;
        }
    }
    RuleText::self_named(&rule, Origin::Text { first_line })
}

/// Each line starts with `mark`.
pub fn write(rule: &RuleText, mark: &str, out: &mut dyn Write) -> io::Result<()> {
    rule.text.lines().try_for_each(|line| writeln!(out, "{mark}{line}"))
}

/// The lines that come after this one.
pub fn lines_after(text: &str, last_line: usize) -> Lines<'_> {
    let mut lines = Lines::new(text);
    while lines.clone().next().is_some_and(|line| line.number <= last_line) {
        lines.next();
    }
    lines
}
