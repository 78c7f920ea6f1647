//! Writes RLE as Golly does: a tight box, whole tokens, and lines of at most 70 characters.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use crate::formats::{comments, script_text};
use crate::life::tree::{self, Link};
use crate::life::{Cells, Pattern, Point, Rect};

const LINE_LENGTH: usize = 70;

/// Blocks and triangles get a dead first row or column where that makes the corner even, since LifeViewer counts them
/// from there.
fn written_area(pattern: &Pattern, frame: Option<Rect>) -> Option<Rect> {
    let area = frame.or(pattern.bounds())?;
    let is_padded = pattern.rule.properties().needs_even_corner();
    Some(if is_padded { Rect { left: area.left & !1, top: area.top & !1, ..area } } else { area })
}

/// The `#CXRLE` line, which Golly honours only at the very top.
pub fn write_position(pattern: &Pattern, frame: Option<Rect>, out: &mut dyn Write) -> io::Result<()> {
    let Point { x, y } = written_area(pattern, frame).map_or(Point::default(), |bounds| bounds.top_left());
    writeln!(out, "#CXRLE Pos={x},{y} Gen={}", pattern.generation)
}

/// Everything after the `#CXRLE` line. A `frame` holds every cell, and takes the place of the tight box.
pub fn write(pattern: &Pattern, frame: Option<Rect>, out: &mut dyn Write) -> io::Result<()> {
    let bounds = written_area(pattern, frame);
    let span = |(frame, cells): (Rect, Rect)| {
        let data = Rect { left: frame.left, top: frame.top, ..cells };
        [data.width(), data.height()]
    };
    let middle = script_text::half_of(bounds.zip(pattern.bounds()).map_or([0; 2], span));
    comments::write(&script_text::about_for_saving(pattern, middle), &comments::TAGGED, out)?;
    let (width, height) = bounds.map_or((0, 0), |bounds| (bounds.width(), bounds.height()));
    writeln!(out, "x = {width}, y = {height}, rule = {}", pattern.rule)?;

    let two_state = pattern.rule.states() == 2;
    let corner = bounds.map_or(Point::default(), |bounds| bounds.top_left());
    let (mut tokens, mut at) = (Tokens { line: Vec::new(), out }, corner);
    for run in pattern.cells.runs() {
        if run.y > at.y {
            tokens.push(run.y.abs_diff(at.y), b"$")?;
            at = Point::new(corner.x, run.y);
        }
        if run.x > at.x {
            tokens.push(run.x.abs_diff(at.x), if two_state { b"b" } else { b"." })?;
        }
        match ((run.state - 1) / 24, (run.state - 1) % 24) {
            _ if two_state => tokens.push(run.length, b"o")?,
            (0, low) => tokens.push(run.length, &[b'A' + low])?,
            (high, low) => tokens.push(run.length, &[b'o' + high, b'A' + low])?,
        }
        at.x = run.x.wrapping_add_unsigned(run.length);
    }
    tokens.push(1, b"!")?;
    tokens.end_line()
}

struct Tokens<'a> {
    line: Vec<u8>,
    out: &'a mut dyn Write,
}

impl Tokens<'_> {
    #[inline]
    fn push(&mut self, count: u64, symbol: &[u8]) -> io::Result<()> {
        let digits = if count == 1 { 0 } else { count.ilog10() as usize + 1 };
        if self.line.len() + digits + symbol.len() > LINE_LENGTH {
            self.end_line()?;
        }
        match digits {
            0 => {}
            1 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        self.line.extend_from_slice(symbol);
        Ok(())
    }

    fn end_line(&mut self) -> io::Result<()> {
        self.line.push(b'\n');
        self.out.write_all(&self.line)?;
        self.line.clear();
        Ok(())
    }
}

/// A lower bound on the size of the data, found without expanding what the tree shares.
pub fn least_bytes(cells: &Cells) -> u128 {
    /// The runs that start after a dead cell of the same block, and at most the number of occupied rows.
    fn measure(link: &Link, done: &mut FxHashMap<usize, (u128, u128)>) -> (u128, u128) {
        if link.is_none() {
            return (0, 0);
        }
        if let Some(&known) = done.get(&tree::identity(link)) {
            return known;
        }
        let measured = if let planes @ [_, ..] = tree::planes(link) {
            let rows = || (0..64).map(|row| planes.iter().fold(0, |any, plane| any | plane[row]));
            let starts: u32 = rows().map(|row| (row & !(row << 1) & !1).count_ones()).sum();
            (starts.into(), rows().filter(|&row| row != 0).count() as u128)
        } else {
            let [nw, ne, sw, se] = tree::children(link).each_ref().map(|child| measure(child, done));
            (nw.0 + ne.0 + sw.0 + se.0, nw.1.max(ne.1) + sw.1.max(se.1))
        };
        done.insert(tree::identity(link), measured);
        measured
    }
    let (starts, rows) = measure(&cells.window(cells.square()), &mut FxHashMap::default());
    starts.max(rows).saturating_mul(2)
}
