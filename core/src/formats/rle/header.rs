//! What comes before RLE data: `#` lines and the `x = 3, y = 3, rule = B3/S23` line.

use super::fields::{SEPARATORS, field, find_header};
use super::run_together::rule_length;
use crate::formats::ReadError;
use crate::formats::draft::Draft;
use crate::formats::lines::{Line, find_ignoring_case, strip_ignoring_case};
use crate::life::{Point, Rect, Rule};
use crate::text::excerpt;

#[derive(Default)]
pub struct Header {
    /// Only a hint for placing the pattern. Real files get it wrong.
    size: [u64; 2],
    /// The position that `#CXRLE` gives, which outranks `#P` and `#R`.
    position: Option<[i64; 2]>,
    old_position: Option<[i64; 2]>,
}

impl Header {
    /// Returns the part of the line that is data. Lines before `start` hold none.
    pub fn read_line<'t>(&mut self, line: Line<'t>, start: usize, draft: &mut Draft) -> Result<&'t str, ReadError> {
        if line.text.starts_with('#') {
            self.read_hash_line(line, draft)?;
            return Ok("");
        }
        let starts_with_field = field(line.text)
            .is_some_and(|(key, _)| ["x", "y", "rule"].iter().any(|known| known.eq_ignore_ascii_case(key)));
        let data = match find_header(line.text) {
            _ if starts_with_field => self.read_fields(line.text, line, draft),
            Some(at) if line.number == start => self.read_fields(&line.text[at..], line, draft),
            _ => line.text,
        };
        if line.number < start && !line.is_prose() && line.text.contains('$') && !line.text.contains(' ') {
            return Err(line.error(format!("\"{}\" looks like damaged RLE data", excerpt(line.text, 40))));
        }
        Ok(if line.number < start { "" } else { data })
    }

    fn read_fields<'t>(&mut self, mut text: &'t str, line: Line, draft: &mut Draft) -> &'t str {
        while let Some((key, rest)) = field(text) {
            let is_rule = strip_ignoring_case(key, "rule").is_some();
            let digits = || rest.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'-')).count();
            let (value, rest) =
                rest.split_at(if is_rule { rule_length(rest, self.size[0], line, draft) } else { digits() });
            let value = value.trim_matches(|c| SEPARATORS.contains(&c) || c == '"');
            match key {
                "x" | "X" => self.size[0] = value.parse().unwrap_or(0),
                "y" | "Y" => self.size[1] = value.parse().unwrap_or(0),
                _ if is_rule && !value.is_empty() => draft.set_rule(value, line.number),
                _ => {}
            }
            text = rest.trim_start_matches(SEPARATORS);
        }
        if text.starts_with(['#', '(']) { "" } else { text }
    }

    fn read_hash_line(&mut self, line: Line, draft: &mut Draft) -> Result<(), ReadError> {
        if let Some(fields) = line.after("#CXRLE") {
            return self.read_extended(fields, line, draft);
        }
        let rule_or_corner = line.after("#R");
        if let Some(corner) = rule_or_corner.or(line.after("#P")).and_then(|text| line.coordinates(text)) {
            self.old_position = Some(corner?);
            return Ok(());
        }
        match rule_or_corner {
            Some(rule) if !rule.is_empty() => draft.set_rule(rule, line.number),
            _ => draft.add_hash_line(line)?,
        }
        Ok(())
    }

    fn read_extended(&mut self, fields: &str, line: Line, draft: &mut Draft) -> Result<(), ReadError> {
        let value = |key: &str| {
            let (_, rest) = field(&fields[find_ignoring_case(fields, key)?..])?;
            let next_key =
                rest.match_indices([' ', '\t', ',']).find(|(at, _)| rest[at + 1..].starts_with(char::is_alphabetic));
            Some(rest[..next_key.map_or(rest.len(), |(at, _)| at)].trim_matches(SEPARATORS))
        };
        if let Some(position) = value("Pos") {
            let malformed = || line.error(format!("the position \"{}\" is not of the form x,y", excerpt(position, 60)));
            self.position = Some(line.coordinates(position).ok_or_else(malformed)??);
        }
        value("Gen").map_or(Ok(()), |generation| draft.set_generation(generation, line))
    }

    pub fn promises_cells(&self) -> bool {
        self.size != [0, 0]
    }

    pub fn frame(&self, rule: &Rule) -> Option<Rect> {
        let corner = self.corner(rule);
        let last = |first: i64, size: u64| first.checked_add_unsigned(size.checked_sub(1)?);
        let frame = Rect::spanning(corner, Point::new(last(corner.x, self.size[0])?, last(corner.y, self.size[1])?));
        frame.intersection(&rule.topology().area())
    }

    /// Where the first encoded cell goes, as in Golly. As in LifeViewer, blocks and triangles start there.
    pub fn corner(&self, rule: &Rule) -> Point {
        let [width, height] = rule.topology().size();
        let fits = |size: u64, side: u32| size > 0 && (side == 0 || size <= side.into());
        let corner = match self.position.or(self.old_position) {
            Some([x, y]) => return Point::new(x, y),
            None if rule.topology().is_unbounded() => Point::default(),
            None if fits(self.size[0], width) && fits(self.size[1], height) => {
                Point::new(-((self.size[0] / 2) as i64), -((self.size[1] / 2) as i64))
            }
            None => Rect::centred(width, height).top_left(),
        };
        if rule.properties().needs_even_corner() { corner.moved([corner.x & 1, corner.y & 1]) } else { corner }
    }
}
