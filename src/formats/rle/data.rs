//! Decodes RLE data. Counts and two-letter states may straddle lines.

use crate::formats::ReadError;
use crate::formats::draft::Draft;
use crate::formats::lines::Line;
use crate::life::{CellsBuilder, Point};

/// A line can be as long as the file, so progress is reported after this many bytes too.
const CHUNK_BYTES: usize = 1 << 16;

pub struct Decoder {
    left: i128,
    x: i128,
    y: i128,
    /// 0 if there is none.
    count: u64,
    /// A letter from `p` to `y`, which is a state's first half if `A` to `X` follows, and otherwise a live cell.
    prefix: Option<u8>,
    two_state: bool,
}

impl Decoder {
    pub fn new(corner: Point, states: u16, draft: &mut Draft) -> Self {
        draft.builder = CellsBuilder::new(corner);
        let left = corner.x.into();
        Self { left, x: left, y: corner.y.into(), count: 0, prefix: None, two_state: states == 2 }
    }

    /// Returns what follows the `!`, if the line has one.
    pub fn decode<'t>(
        &mut self,
        line: Line<'t>,
        bytes_after: usize,
        draft: &mut Draft,
    ) -> Result<Option<&'t str>, ReadError> {
        for (at, byte) in line.text.bytes().enumerate() {
            if at % CHUNK_BYTES == CHUNK_BYTES - 1 {
                draft.check(bytes_after + line.text.len() - at)?;
            }
            if let Some(prefix) = self.prefix.take() {
                if let b'A'..=b'X' = byte {
                    let state = 24 * u16::from(prefix - b'o') + u16::from(byte - b'@');
                    let state = u8::try_from(state).map_err(|_| line.error(format!("state {state} is past 255")))?;
                    self.run(state, line.number, draft)?;
                    continue;
                }
                self.run(1, line.number, draft)?;
            }
            match byte {
                b'0'..=b'9' => {
                    let count = self.count.checked_mul(10).and_then(|tens| tens.checked_add((byte - b'0').into()));
                    self.count =
                        count.ok_or_else(|| line.error("a count reaches past the coordinate limit of ±2^62"))?;
                }
                b'b' | b'.' => self.x += i128::from(self.take_count()),
                b'o' => self.run(1, line.number, draft)?,
                b'A'..=b'X' => self.run(byte - b'@', line.number, draft)?,
                b'p'..=b'y' => self.prefix = Some(byte),
                b'z' if self.two_state => self.run(1, line.number, draft)?,
                b'$' => (self.x, self.y) = (self.left, self.y + i128::from(self.take_count())),
                b'!' => return Ok(Some(&line.text[at + 1..])),
                b' ' | b'\t' => {}
                _ => {
                    let (stray, column) = (line.text[at..].chars().next().unwrap_or_default(), line.indent + at + 1);
                    return Err(line.error(format!("{stray:?} in column {column} is not part of RLE data")));
                }
            }
        }
        Ok(None)
    }

    /// For data that stops without a `!`.
    pub fn end(mut self, line: usize, draft: &mut Draft) -> Result<(), ReadError> {
        self.prefix.map_or(Ok(()), |_| self.run(1, line, draft))
    }

    fn take_count(&mut self) -> u64 {
        std::mem::take(&mut self.count).max(1)
    }

    #[inline]
    fn run(&mut self, state: u8, line: usize, draft: &mut Draft) -> Result<(), ReadError> {
        let length = self.take_count();
        self.x += i128::from(length);
        draft.add_run(self.x - i128::from(length), self.y, length, state, line)
    }
}
