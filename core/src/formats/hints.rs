//! The viewing commands of LifeViewer scripts, such as `[[ ZOOM 12 GPS 30 AUTOSTART ]]`.

use crate::life::About;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ViewHints {
    /// Pixels a cell; always positive.
    pub zoom: Option<f64>,
    /// How far the view's centre is to the right of the pattern's, in cells.
    pub x: Option<f64>,
    /// How far the view's centre is below the pattern's, in cells.
    pub y: Option<f64>,
    /// Steps a second; always positive.
    pub gps: Option<f64>,
    /// Generations a step; at least 1.
    pub step: Option<u64>,
    pub autostart: bool,
}

/// The opening view that the comments ask for. Other commands, and values that make no sense, are ignored.
pub fn view_hints(about: &About) -> ViewHints {
    let mut hints = ViewHints::default();
    let mut words = script_words(about).into_iter().peekable();
    let mut previous = String::new();
    while let Some(word) = words.next() {
        let command = word.to_ascii_uppercase();
        let value = words.peek().and_then(|value| number(value));
        match command.as_str() {
            // Later values belong to an animation's waypoints, or to points of interest.
            "T" | "POI" if !matches!(previous.as_str(), "PASTE" | "COLOR" | "COLOUR") => {
                hints.autostart |= words.any(|word| word.eq_ignore_ascii_case("AUTOSTART"));
            }
            "ZOOM" | "Z" => {
                let zoom = value.map(|zoom| if zoom < 0.0 { -1.0 / zoom } else { zoom });
                hints.zoom = zoom.filter(|zoom| zoom.is_normal()).or(hints.zoom);
            }
            "X" => hints.x = value.or(hints.x),
            "Y" => hints.y = value.or(hints.y),
            "GPS" => hints.gps = value.filter(|&gps| gps > 0.0).or(hints.gps),
            "STEP" => hints.step = value.filter(|&step| step >= 1.0).map(|step| step as u64).or(hints.step),
            "AUTOSTART" => hints.autostart = !words.peek().is_some_and(|next| next.eq_ignore_ascii_case("OFF")),
            _ => {}
        }
        previous = command;
    }
    hints
}

/// The words between `[[` and `]]`, which may span lines, without those in quotes.
fn script_words(about: &About) -> Vec<&str> {
    let (mut words, mut in_script, mut in_quotes) = (Vec::new(), false, false);
    for word in about.comments.iter().flat_map(|comment| comment.split_whitespace()) {
        let (opens, word) = word.strip_prefix("[[").map_or((false, word), |rest| (true, rest));
        let (closes, word) = word.strip_suffix("]]").map_or((false, word), |rest| (true, rest));
        in_script |= opens;
        if in_script && !in_quotes && !word.is_empty() {
            words.push(word);
        }
        in_quotes = in_script && !closes && in_quotes != (word.matches('"').count() % 2 == 1);
        in_script &= !closes;
    }
    words
}

/// A decimal, or a fraction such as `1/4`.
fn number(word: &str) -> Option<f64> {
    let (above, below) = word.split_once('/').unwrap_or((word, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|value| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hints(comments: &[&str]) -> ViewHints {
        view_hints(&About { comments: comments.iter().map(|&line| line.into()).collect(), ..About::default() })
    }

    #[test]
    fn a_script_may_span_lines() {
        let expected = ViewHints {
            zoom: Some(0.25),
            x: Some(-3.5),
            y: Some(7.0),
            gps: Some(30.0),
            step: Some(8),
            autostart: true,
        };
        assert_eq!(hints(&["[[ THEME 4 zoom -4 X -3.5", "Y 7 GPS 30 ]] STEP 2 [[STEP 8 AUTOSTART]]"]), expected);
    }

    #[test]
    fn labels_waypoints_and_nonsense_change_nothing() {
        let script = r#"ZOOM 3 [[ LABEL 1 2 4 "at X 5 now" ZOOM 0 GPS nan STEP -1 Y inf T 100 ZOOM 9 ]]"#;
        assert_eq!(hints(&[script]), ViewHints::default());
    }
}
