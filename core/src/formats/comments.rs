//! Writes a pattern's name, author and comments, so that no text can break out of its line.

use std::io::{self, Write};

use crate::life::About;
use crate::text::printable;

/// Golly misreads lines of more than some thousands of bytes.
const LINE_BYTES: usize = 1000;

/// What starts each kind of line.
pub struct Markers {
    pub name: &'static str,
    pub author: &'static str,
    pub comment: &'static str,
}

/// The markers of RLE and macrocell.
pub const TAGGED: Markers = Markers { name: "#N ", author: "#O ", comment: "#C " };

pub fn write(about: &About, markers: &Markers, out: &mut dyn Write) -> io::Result<()> {
    let name = about.name.iter().map(|name| (markers.name, name));
    let author = about.author.iter().map(|author| (markers.author, author));
    for (mut marker, text) in name.chain(author).chain(about.comments.iter().map(|text| (markers.comment, text))) {
        let text = printable(text);
        let mut rest = text.as_str();
        while rest.len() > LINE_BYTES {
            let most = &rest[..rest.floor_char_boundary(LINE_BYTES)];
            let line = most.rsplit_once(' ').map_or(most, |(words, _)| words);
            writeln!(out, "{marker}{line}")?;
            rest = &rest[line.len()..];
            (marker, rest) = (markers.comment, rest.strip_prefix(' ').unwrap_or(rest));
        }
        writeln!(out, "{}", format!("{marker}{rest}").trim_end())?;
    }
    Ok(())
}
