//! Recognises the rule families that lifescope does not run, so that an error can name them.

/// The family of a rule that could not be read, in the plural.
pub fn family(text: &str) -> Option<&'static str> {
    let lower = text.to_ascii_lowercase();
    let is_numbered = lower.strip_prefix('m').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let after_counts = lower.rsplit_once(|c: char| c.is_ascii_digit()).map_or("", |(_, tail)| tail);
    Some(if is_numbered && lower.contains(',') {
        "Margolus rules in this notation"
    } else if lower.starts_with("mcell ") {
        "this family of MCell rules"
    } else if lower.contains('|') {
        "alternating rules"
    } else if lower.contains('/') && matches!(after_counts, "l" | "le" | "lv" | "li" | "lo") {
        "triangular rules in this notation"
    } else {
        return None;
    })
}
