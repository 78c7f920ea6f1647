//! Reads the `@COLORS`, `@NAMES` and `@ICONS` sections. As in Golly, what cannot be read is passed over.

use rustc_hash::FxHashMap;

use super::text::{Line, RuleText, leading_number};
use crate::life::rule::automaton::USUAL_BACKGROUND;
use crate::life::rule::icons::{self, Icons};

/// Each state's colour, or None if a two-state rule leaves that to the theme.
pub fn colours(file: &RuleText, states: usize) -> Option<Vec<[u8; 3]>> {
    let (lines, mut colours) = (file.section(&["@COLORS"]).map(|(_, lines)| lines), vec![USUAL_BACKGROUND; states]);
    if lines.is_none() && states == 2 {
        return None;
    }
    let gradient = |colours: &mut [[u8; 3]], from: [usize; 3], to: [usize; 3]| {
        for (step, colour) in colours[1..].iter_mut().enumerate() {
            let share = step as f32 / (states - 2).max(1) as f32;
            *colour = [0, 1, 2].map(|at| (from[at] as f32 + (to[at] as f32 - from[at] as f32) * share).round() as u8);
        }
    };
    gradient(&mut colours, [255, 0, 0], [255, 255, 0]);
    for line in lines.into_iter().flatten() {
        // The old format puts "color =" or "gradient =" in front.
        let text = line.without_comment();
        let text = text
            .split_once('=')
            .filter(|(key, _)| ["color", "gradient"].contains(&key.trim()))
            .map_or(text, |(_, rest)| rest);
        match text.split_whitespace().map_while(leading_number).take(6).collect::<Vec<_>>()[..] {
            [r, g, b, to_r, to_g, to_b] => gradient(&mut colours, [r, g, b], [to_r, to_g, to_b]),
            [state, r, g, b, ..] if state < states => colours[state] = [r, g, b].map(|channel| channel.min(255) as u8),
            _ => {}
        }
    }
    Some(colours)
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
        let digits = rest.rsplit_once('#').map_or("000000", |(_, digits)| digits.trim());
        // A channel has two digits or four.
        let channel = |at: usize| u8::from_str_radix(digits.get(at * (digits.len() / 3)..)?.get(..2)?, 16).ok();
        colours.insert(key.as_bytes(), [channel(0)?, channel(1)?, channel(2)?]);
    }
    let mut pixels = Vec::new();
    for row in rows.take(height.min(255 * side)) {
        let keys = row.as_bytes().get(..side * width)?.chunks(width);
        pixels.extend(keys.map(|key| colours.get(key).copied().unwrap_or_default()));
    }
    pixels.truncate(pixels.len() / (side * side) * side * side);
    (!pixels.is_empty()).then(|| Icons::new(side, pixels))
}
