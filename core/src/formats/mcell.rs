//! The files of Mirek's Cellebration.

use super::draft::{Draft, comment_text};
use super::lines::{Line, Lines};
use super::{Loaded, ReadError};
use crate::life::{Rect, Rule};
use crate::text::excerpt;

/// MCell spells these two rules as tables. A longer table that starts like the second numbers its states differently.
const LIFE_TABLE: &str = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";
const HISTORY_TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

/// The families whose `#RULE` is in a notation that the rule parser knows.
const PARSED_GAMES: [&str; 4] = ["Life", "Generations", "Larger than Life", "Margolus"];

#[derive(Default)]
struct Settings<'a> {
    game: Option<&'a str>,
    /// A long rule takes several lines.
    rule: String,
    golly_rule: Option<&'a str>,
    rule_line: usize,
    board: Option<[u32; 2]>,
    wraps: bool,
}

/// `start` is the line of `#MCell`.
pub fn read(lines: Lines, start: usize, mut draft: Draft) -> Result<Loaded, ReadError> {
    let mut settings = Settings { rule_line: start, ..Settings::default() };
    let mut header = lines.clone();
    while let Some(line) = draft.next_line(&mut header)? {
        if line.after("#D").is_some() {
            draft.add_labelled_comment(comment_text(line), line)?;
        } else if line.text.starts_with('#') {
            settings.read_line(line)?;
        } else if line.number > start && !line.text.is_empty() {
            header.end_at_footer(line, |text| text.starts_with("#L"), "a line that starts with \"#\"")?;
            break;
        }
    }
    draft.set_rule(&settings.rule_text(), settings.rule_line);
    let rule = draft.rule()?;

    let is_renumbered = settings.rule.strip_prefix(HISTORY_TABLE).is_some_and(|more| more.starts_with(','));
    read_cells(lines, &rule, is_renumbered, &mut draft)?;
    let mut cells = draft.take_cells();
    if let Some(bounds) = cells.bounds() {
        let [width, height] = rule.topology().size();
        let corner = Rect::centred(width, height).top_left();
        let centring = |side: u32, size: u64| if side == 0 { 0 } else { (i64::from(side) + 1 - size as i64) / 2 };
        let (dx, dy) = (corner.x + centring(width, bounds.width()), corner.y + centring(height, bounds.height()));
        // Blocks are counted from the file's first cell.
        let [dx, dy] =
            [dx, dy].map(|shift| if rule.properties().needs_even_corner() { shift + (shift & 1) } else { shift });
        cells = cells.translated(dx, dy).map_err(ReadError::new)?;
    }
    draft.finish("MCell", cells)
}

impl<'a> Settings<'a> {
    fn read_line(&mut self, line: Line<'a>) -> Result<(), ReadError> {
        if let Some(game) = line.after("#GAME") {
            self.game = Some(game);
        } else if let Some(rule) = line.after("#RULE") {
            self.rule += rule;
            self.rule_line = line.number;
        } else if let Some(rule) = line.after("#GOLLY") {
            (self.golly_rule, self.rule_line) = (Some(rule), line.number);
        } else if let Some(wrap) = line.after("#WRAP") {
            self.wraps = wrap != "0";
        } else if let Some(board) = line.after("#BOARD") {
            let sides = board.split_once(['x', 'X', '×']);
            let size =
                sides.and_then(|(width, height)| Some([width.trim().parse().ok()?, height.trim().parse().ok()?]));
            let malformed =
                || line.error(format!("the board \"{}\" is not a size such as 200x100", excerpt(board, 40)));
            self.board = Some(size.ok_or_else(malformed)?);
        }
        Ok(())
    }

    fn rule_text(&self) -> String {
        let other_game = self.game.filter(|game| !PARSED_GAMES.iter().any(|known| known.eq_ignore_ascii_case(game)));
        let rule = match (self.golly_rule, other_game) {
            (Some(rule), _) => rule.to_owned(),
            _ if self.rule == LIFE_TABLE => "B3/S23".into(),
            _ if self.rule.starts_with(HISTORY_TABLE) => "LifeHistory".into(),
            (None, Some(game)) => format!("MCell {game} {}", self.rule),
            _ if self.rule.is_empty() => "B3/S23".into(),
            _ => self.rule.clone(),
        };
        match self.board {
            Some([width, height]) if !rule.contains(':') => {
                format!("{rule}:{}{width},{height}", if self.wraps { 'T' } else { 'P' })
            }
            _ => rule,
        }
    }
}

fn read_cells(mut lines: Lines, rule: &Rule, is_renumbered: bool, draft: &mut Draft) -> Result<(), ReadError> {
    let (mut x, mut y) = (0, 0);
    while let Some(line) = draft.next_line(&mut lines)? {
        let (mut count, mut high) = (0u64, 0);
        for symbol in line.after("#L").unwrap_or("").chars() {
            let length = count.max(1);
            match symbol {
                '0'..='9' => count = count.saturating_mul(10).saturating_add(u64::from(symbol) - u64::from('0')),
                'a'..='j' => high = 24 * (symbol as u16 - '`' as u16),
                ' ' | '\t' | '!' => {}
                '$' if high == 0 => (x, y, count) = (0, y + i128::from(length), 0),
                '.' if high == 0 => (x, count) = (x + i128::from(length), 0),
                'A'..='X' => {
                    let state = match high + (symbol as u16 - '@' as u16) {
                        3 if is_renumbered => 5,
                        5 if is_renumbered => 3,
                        8 if is_renumbered => 4,
                        state => state,
                    };
                    // MCell colours the cells of two-state rules by age.
                    draft.add_run(x, y, length, if state < rule.states() { state as u8 } else { 1 }, line.number)?;
                    (x, count, high) = (x + i128::from(length), 0, 0);
                }
                _ => return Err(line.error(format!("{symbol:?} is out of place in MCell data"))),
            }
        }
    }
    Ok(())
}
