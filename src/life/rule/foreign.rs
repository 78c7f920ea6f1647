//! Recognises the rule families that lifescope does not run, so that an error can name them.

use super::catalogue::key;

/// How the names of Golly's rule tables start.
const TABLE_NAMES: &[&str] = &[
    "absoluteturmite",
    "banks",
    "bylloop",
    "choureggia",
    "codd",
    "devore",
    "edrep",
    "evoloop",
    "hpp",
    "langtons",
    "lifeontheedge",
    "lifeontheslope",
    "perrier",
    "sand",
    "sdsrloop",
    "tempesti",
    "triturmite",
    "turmite",
    "wireworld",
    "worm",
];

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
        } else if name.contains("margolus") || (numbered('m') && lower.contains(',')) {
            "Margolus rules"
        } else if lower.starts_with("mcell ") {
            "this family of MCell rules"
        } else if name.ends_with("super") {
            "Super rules"
        } else if name.ends_with("investigator") {
            "Investigator rules"
        } else if matches!(&*name, "jvn29" | "nobili32" | "hutton32") {
            "von Neumann's 29-state automaton and its extensions"
        } else if TABLE_NAMES.iter().any(|start| name.starts_with(start)) {
            "rule tables"
        } else if lower.contains('|') {
            "alternating rules"
        } else if lower.contains('/') && matches!(after_counts, "l" | "le" | "lv" | "li" | "lo") {
            "triangular rules"
        } else {
            return None;
        },
    )
}
