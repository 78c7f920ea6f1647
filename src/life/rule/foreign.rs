//! Recognises the rule families that lifescope does not run, so that an error can name them.

use super::catalogue::key;

/// The family of a rule that could not be read, in the plural.
pub fn family(text: &str) -> Option<&'static str> {
    let (lower, name) = (text.to_ascii_lowercase(), key(text));
    let numbered =
        |letter| lower.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let five_numbers = lower.split(',').count() == 5 && lower.split(',').all(|part| part.trim().parse::<u32>().is_ok());
    let after_counts = lower.rsplit_once(|c: char| c.is_ascii_digit()).map_or("", |(_, tail)| tail);
    Some(
        if (numbered('r') && lower.contains(',')) || five_numbers || matches!(&*name, "boscosrule" | "bosco" | "bugs") {
            "Larger than Life rules"
        } else if numbered('m') && lower.contains(',') {
            "Margolus rules in this notation"
        } else if lower.starts_with("mcell ") {
            "this family of MCell rules"
        } else if lower.contains('|') {
            "alternating rules"
        } else if lower.contains('/') && matches!(after_counts, "l" | "le" | "lv" | "li" | "lo") {
            "triangular rules"
        } else {
            return None;
        },
    )
}
