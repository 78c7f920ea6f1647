//! Pictures in text: LifeWiki's `.cells`, and David Bell's dblife, which adds counts.

use std::io::{self, Read, Write};

use super::comments::{self, Markers};
use super::draft::Draft;
use super::lines::{Line, Lines};
use super::{Loaded, ReadError};
use crate::life::{Pattern, Point};
use crate::text::excerpt;

const ALIVE: [char; 7] = ['O', 'o', '*', 'X', 'x', '█', '■'];

/// How many dead cells a character stands for. Word processors turn three dots into an ellipsis.
fn dead_cells(symbol: char) -> Option<u64> {
    match symbol {
        '.' | ',' | '·' | '□' => Some(1),
        '…' => Some(3),
        '$' => Some(10),
        _ => None,
    }
}

fn is_cell(symbol: char) -> bool {
    ALIVE.contains(&symbol) || dead_cells(symbol).is_some()
}

/// Whether a line is a row of a picture that has no counts.
pub fn is_bare_row(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|symbol| is_cell(symbol) || matches!(symbol, ' ' | '\t'))
}

/// Whether a line is a row of a picture, with or without counts.
pub fn is_row(text: &str) -> bool {
    text.ends_with(is_cell) && text.chars().all(|symbol| is_cell(symbol) || matches!(symbol, '0'..='9' | ' ' | '\t'))
}

/// A dblife command, such as `6k@!`, which Golly counts as an empty row.
fn is_command(text: &str) -> bool {
    text.ends_with("@!")
}

/// `start` is the line of the first row.
pub fn read(mut lines: Lines, start: usize, mut draft: Draft) -> Result<Loaded, ReadError> {
    // A picture with no dots can only be using blanks for dead cells. Otherwise blanks are layout.
    let rows = || lines.clone().filter(|line| line.number >= start && is_row(line.text));
    let has_dots = rows().any(|line| line.text.contains(|symbol| dead_cells(symbol).is_some()));
    let margin = if has_dots { None } else { rows().map(|line| line.indent).min() };

    // Blank lines are rows, from the first comment or row on.
    let (mut y, mut previous, mut has_comments) = (0, None, false);
    while let Some(line) = draft.next_line(&mut lines)? {
        let next_row = y + previous.map_or(0, |previous| line.number - previous - 1);
        previous = Some(line.number);
        if let Some(comment) = line.text.strip_prefix('!') {
            draft.add_labelled_comment(comment.strip_prefix(' ').unwrap_or(comment), line)?;
            (y, has_comments) = (next_row, true);
        } else if line.text.starts_with('#') {
            draft.add_hash_line(line)?;
        } else if is_command(line.text) {
            y = next_row + 1;
        } else if line.number < start {
            if !line.is_prose() && line.text.chars().filter(|&symbol| is_cell(symbol)).count() * 2 > line.text.len() {
                return Err(line.error(format!("\"{}\" looks like a damaged row of cells", excerpt(line.text, 40))));
            }
            (y, previous) = (0, None);
        } else if is_row(line.text) {
            read_row(line, margin, next_row, &mut draft)?;
            y = next_row + 1;
        } else if !line.text.is_empty() {
            lines.end_at_footer(line, is_row, "a row of \".\" and \"O\"")?;
            break;
        }
        if line.fence && line.number >= start {
            break;
        }
    }
    let cells = draft.take_cells();
    if cells.is_empty() && !has_comments {
        return Err(ReadError::new("no pattern was found, only dots"));
    }
    draft.finish("plaintext", cells)
}

/// With a `margin`, blanks past it are dead cells.
fn read_row(line: Line, margin: Option<usize>, y: usize, draft: &mut Draft) -> Result<(), ReadError> {
    let mut x = margin.map_or(0, |margin| line.indent.saturating_sub(margin)) as i128;
    let mut count = 0u64;
    for symbol in line.text.chars() {
        if let Some(digit) = symbol.to_digit(10) {
            count = count.saturating_mul(10).saturating_add(digit.into());
        } else if symbol.is_whitespace() {
            x += i128::from(margin.is_some());
        } else {
            let length = std::mem::take(&mut count).max(1);
            let dead = dead_cells(symbol);
            if dead.is_none() {
                draft.add_run(x, y as i128, length, 1, line.number)?;
            }
            x += i128::from(length) * i128::from(dead.unwrap_or(1));
        }
    }
    Ok(())
}

pub fn write(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    // The leading "!" is how readers tell the format.
    if pattern.about == Default::default() {
        writeln!(out, "!Name:")?;
    }
    comments::write(&pattern.about, &Markers { name: "!Name: ", author: "!Author: ", comment: "! " }, out)?;
    let Some(bounds) = pattern.bounds() else { return writeln!(out, ".") };
    let mut repeat = |symbol: u8, count: u64| io::copy(&mut io::repeat(symbol).take(count), out).map(drop);
    let mut at = bounds.top_left();
    for run in pattern.cells.runs() {
        for row in at.y..run.y {
            // An empty row gets a dot, since editors and forums drop blank lines.
            repeat(b'.', u64::from(row > at.y))?;
            repeat(b'\n', 1)?;
        }
        repeat(b'.', run.x.abs_diff(if run.y > at.y { bounds.left } else { at.x }))?;
        repeat(b'O', run.length)?;
        at = Point::new(run.x.wrapping_add_unsigned(run.length), run.y);
    }
    repeat(b'\n', 1)
}
