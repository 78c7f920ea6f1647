//! Reads the `@COLORS`, `@NAMES` and `@ICONS` sections. As in Golly, what cannot be read is passed over.

use rustc_hash::FxHashMap;

use super::text::{Line, RuleText, leading_number};
use crate::life::rule::automaton::{Ink, USUAL_BACKGROUND};
use crate::life::rule::icons::{self, Icons};

/// The colour of each state that a `@COLORS` section gives one.
#[derive(PartialEq, Eq)]
pub struct ListedColours(Vec<Option<[u8; 3]>>);

impl ListedColours {
    /// None if the file has no such section.
    pub fn of(file: &RuleText, states: usize) -> Option<Self> {
        let mut colours = vec![None; states];
        for line in file.section(&["@COLORS"])?.1 {
            // The old format puts "color =" or "gradient =" in front.
            let text = line.without_comment();
            let labelled = text.split_once('=').filter(|(key, _)| ["color", "gradient"].contains(&key.trim()));
            let words = labelled.map_or(text, |(_, rest)| rest).split_whitespace();
            // A label may follow a colour, and may start with a digit. So only six whole numbers make a gradient.
            let whole: Vec<_> = words.clone().map_while(|word| word.parse().ok()).take(6).collect();
            let leading: Vec<_> = words.map_while(leading_number).take(4).collect();
            if let [r, g, b, to_r, to_g, to_b] = whole[..] {
                (1..states)
                    .for_each(|state| colours[state] = Some(gradient([r, g, b], [to_r, to_g, to_b], state, states)));
            } else if let [state, r, g, b] = leading[..]
                && state < states
            {
                colours[state] = Some([r, g, b].map(|channel| channel.min(255) as u8));
            }
        }
        Some(Self(colours))
    }

    pub fn get(&self, state: u8) -> Option<[u8; 3]> {
        *self.0.get(usize::from(state))?
    }

    pub fn ink(&self, state: u8) -> Option<Ink> {
        Some(Ink::own(state, self.get(state)?, self.get(0).unwrap_or(USUAL_BACKGROUND)))
    }
}

/// A state's colour, when they run evenly `from` state 1 `to` the last.
fn gradient(from: [usize; 3], to: [usize; 3], state: usize, states: usize) -> [u8; 3] {
    let share = (state - 1) as f32 / (states - 2).max(1) as f32;
    [0, 1, 2].map(|at| (from[at] as f32 + (to[at] as f32 - from[at] as f32) * share).round() as u8)
}

/// Each state's colour, or None if a two-state rule leaves that to the theme.
pub fn colours(file: &RuleText, states: usize) -> Option<Vec<[u8; 3]>> {
    let listed = ListedColours::of(file, states);
    if listed.is_none() && states == 2 {
        return None;
    }
    let usual = |state| if state == 0 { USUAL_BACKGROUND } else { gradient([255, 0, 0], [255, 255, 0], state, states) };
    let colour =
        |state: usize| listed.as_ref().and_then(|listed| listed.get(state as u8)).unwrap_or_else(|| usual(state));
    Some((0..states).map(colour).collect())
}

pub fn names(file: &RuleText) -> FxHashMap<u8, String> {
    let named = |line: Line| {
        let (state, name) = line.without_comment().split_once(' ')?;
        Some((state.parse().ok()?, crate::text::excerpt(name.trim(), 60)))
    };
    file.section(&["@NAMES"]).into_iter().flat_map(|(_, lines)| lines).filter_map(named).collect()
}

/// The largest set that is given.
pub fn icons(file: &RuleText) -> Option<Icons> {
    let lines: Vec<_> = file.section(&["@ICONS"])?.1.map(|line| line.text).collect();
    let drawn = lines.split(|&line| line == "XPM").skip(1).filter_map(xpm).max_by_key(|icons| icons.side);
    drawn.or_else(|| lines.iter().find_map(|line| icons::named(line)))
}

fn xpm(lines: &[&str]) -> Option<Icons> {
    let mut rows = lines.iter().filter_map(|line| Some(line.strip_prefix('"')?.rsplit_once('"')?.0));
    let sizes: Vec<_> = rows.next()?.split_whitespace().map_while(leading_number).take(4).collect();
    let [side @ (7 | 15 | 31), height, count, width @ (1 | 2)] = sizes[..] else { return None };
    let mut colours = FxHashMap::default();
    for row in rows.by_ref().take(count) {
        let (key, rest) = row.split_at_checked(width)?;
        colours.insert(key.as_bytes(), xpm_colour(rest)?);
    }
    let mut pixels = Vec::new();
    for row in rows.take(height.min(255 * side)) {
        let keys = row.as_bytes().get(..side * width)?.chunks(width);
        pixels.extend(keys.map(|key| colours.get(key).copied().unwrap_or_default()));
    }
    pixels.truncate(pixels.len() / (side * side) * side * side);
    (!pixels.is_empty()).then(|| Icons::new(side, pixels))
}

/// Reads what follows a pixel's key, such as `c #FF8000` or `c light blue`. Black is clear.
fn xpm_colour(text: &str) -> Option<[u8; 3]> {
    if let Some((_, digits)) = text.trim().rsplit_once('#') {
        // A channel has two digits or four.
        let channel = |at: usize| u8::from_str_radix(digits.get(at * (digits.len() / 3)..)?.get(..2)?, 16).ok();
        return Some([channel(0)?, channel(1)?, channel(2)?]);
    }
    let name = text.split_whitespace().skip_while(|&word| word != "c").skip(1).collect::<String>().to_lowercase();
    if name == "none" {
        return Some([0; 3]);
    }
    // A name that is not known shows as white, since a cell must never be invisible.
    let [red, green, blue, _] = csscolorparser::parse(&name).map_or([255; 4], |colour| colour.to_rgba8());
    Some([red, green, blue])
}
