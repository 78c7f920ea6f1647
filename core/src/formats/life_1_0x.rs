//! Life 1.05 (blocks of `.` and `*`) and Life 1.06 (one cell a line). As in Golly, one file may mix them.

use std::io::{self, Write};

use super::comments::{self, Markers};
use super::draft::{Draft, comment_text};
use super::lines::{Lines, integer_pair};
use super::{Loaded, ReadError};
use crate::life::Pattern;

fn is_row(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| b".*Oo".contains(&byte))
}

/// `start` is the line of `#Life`, or with none, of the first block or cell.
pub fn read(mut lines: Lines, start: usize, mut draft: Draft) -> Result<Loaded, ReadError> {
    let (mut left, mut y, mut format) = (0, 0, "Life 1.06");
    while let Some(line) = draft.next_line(&mut lines)? {
        if let Some(corner) = line.after("#P") {
            let corner = if corner.is_empty() { Some(Ok([0, 0])) } else { line.coordinates(corner) };
            [left, y] = corner.ok_or_else(|| line.error("#P needs two numbers, x and y"))??.map(i128::from);
        } else if let Some(rule) = line.after("#R") {
            draft.set_rule(if rule.is_empty() { "B3/S23" } else { rule }, line.number);
        } else if line.after("#N").is_some() {
            draft.set_rule("B3/S23", line.number);
        } else if let Some(version) = line.after("#Life") {
            format = if version.starts_with("1.05") { "Life 1.05" } else { format };
        } else if line.text.starts_with('#') {
            draft.add_labelled_comment(comment_text(line), line)?;
        } else if line.number < start {
            continue;
        } else if let Some(cell) = line.coordinates(line.text) {
            let [x, y] = cell?;
            draft.add_run(x.into(), y.into(), 1, 1, line.number)?;
        } else if is_row(line.text) {
            for (x, _) in (left..).zip(line.text.bytes()).filter(|(_, symbol)| *symbol != b'.') {
                draft.add_run(x, y, 1, 1, line.number)?;
            }
            (y, format) = (y + 1, "Life 1.05");
        } else if !line.text.is_empty() {
            let is_data = |text: &str| is_row(text) || integer_pair(text).is_some();
            lines.end_at_footer(line, is_data, "a cell's x and y, or a row of \".\" and \"*\"")?;
            break;
        }
        if line.fence && line.number >= start {
            break;
        }
    }
    let cells = draft.take_cells();
    draft.finish(format, cells)
}

/// Writes Life 1.06.
pub fn write(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    comments::write(&pattern.about, &Markers { name: "#D Name: ", author: "#D Author: ", comment: "#D " }, out)?;
    pattern.cells.iter().try_for_each(|(cell, _)| writeln!(out, "{} {}", cell.x, cell.y))
}
