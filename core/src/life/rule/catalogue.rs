//! Rules that have names, from `assets/rules.toml`.

use std::sync::LazyLock;

use serde::{Deserialize, Deserializer};

use super::{Family, Rule, file};
use crate::life::Topology;

/// A rule of the catalogue.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NamedRule {
    pub name: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    #[serde(deserialize_with = "from_notation")]
    pub rule: Rule,
    pub description: String,
    /// A soup of this density shows the rule off.
    #[serde(default)]
    pub density: f64,
    /// Or else the built-in pattern of this name does.
    pub pattern: Option<String>,
}

fn from_notation<'de, D: Deserializer<'de>>(field: D) -> Result<Rule, D::Error> {
    let text = String::deserialize(field)?;
    let family = Family::parse(&text, |name| Some(Family::File(file::built_in(name)?.into()))).and_then(Result::ok);
    Ok(Rule::new(family.ok_or_else(|| serde::de::Error::custom(text))?, Topology::UNBOUNDED))
}

/// Every named rule, Life first.
pub fn catalogue() -> &'static [NamedRule] {
    #[derive(Deserialize)]
    struct File {
        rules: Vec<NamedRule>,
    }
    static RULES: LazyLock<File> = LazyLock::new(|| {
        toml::from_str(include_str!("../../../assets/rules.toml")).expect("the built-in catalogue is valid")
    });
    &RULES.rules
}

/// Names are compared without case, or what only parts words. Signs stay, since Conway-- is not Conway.
fn key(name: &str) -> String {
    let joins_words =
        |at: usize| name[..at].ends_with(char::is_alphanumeric) && name[at + 1..].starts_with(char::is_alphanumeric);
    let counts = |&(at, character): &(usize, char)| match character {
        '-' | '.' => !joins_words(at),
        _ => !character.is_whitespace() && !"_'’&".contains(character),
    };
    name.char_indices().filter(counts).flat_map(|(_, character)| character.to_lowercase()).collect()
}

/// Every name and alias, as a [`key`].
static KEYS: LazyLock<Vec<(String, &NamedRule)>> = LazyLock::new(|| {
    let keys =
        |entry: &'static NamedRule| entry.aliases.iter().chain([&entry.name]).map(move |name| (key(name), entry));
    catalogue().iter().flat_map(keys).collect()
});

pub fn find(name: &str) -> Option<Family> {
    let wanted = key(name);
    let alike = KEYS.iter().filter(|(key, _)| *key == wanted).map(|(_, entry)| entry);
    // Hex Life and HexLife are different rules.
    alike.min_by_key(|entry| !entry.name.eq_ignore_ascii_case(name)).map(|entry| entry.rule.family.clone())
}

/// Those that mention a text: an exact name first, then names that start with it or hold it, families, and the rest.
pub fn search_catalogue(text: &str) -> Vec<&'static NamedRule> {
    let (wanted, words) = (key(text), text.trim().to_lowercase());
    let rank = |entry: &'static NamedRule| {
        let names = || {
            entry.aliases.iter().chain([&entry.name]).cloned().chain([entry.rule.to_string()]).map(|name| key(&name))
        };
        let tests = [
            entry.name.to_lowercase() == words,
            wanted.is_empty() || names().any(|name| name == wanted),
            names().any(|name| name.starts_with(&wanted)),
            names().any(|name| name.contains(&wanted)),
            entry.rule.family_words().contains(&words),
            entry.description.to_lowercase().contains(&words),
        ];
        Some((tests.iter().position(|&passes| passes)?, entry))
    };
    let mut found: Vec<_> = catalogue().iter().filter_map(rank).collect();
    found.sort_by_key(|&(rank, _)| rank);
    found.into_iter().map(|(_, entry)| entry).collect()
}

/// The name that `name` is a slip for, if any.
pub fn nearest(name: &str) -> Option<&'static str> {
    let wanted = key(name);
    let most_slips = (wanted.len() / 3).min(3);
    KEYS.iter()
        .filter(|(key, _)| key.len().abs_diff(wanted.len()) <= most_slips)
        .map(|(key, entry)| (strsim::osa_distance(key, &wanted), entry))
        .filter(|(slips, _)| *slips <= most_slips)
        .min_by_key(|(slips, _)| *slips)
        .map(|(_, entry)| entry.name.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_puts_exact_names_first_and_knows_the_families() {
        let names = |text| Vec::from_iter(search_catalogue(text).iter().map(|entry| entry.name.as_str()));
        assert!(catalogue().iter().all(|entry| names(&entry.name)[0] == entry.name));
        assert_eq!(names("wolfram"), ["Rule 30", "Rule 90", "Rule 110"]);
        assert!(names("ltl").contains(&"Bosco's rule") && names("Generations").contains(&"Star Wars"));
        assert_eq!(names("").len(), catalogue().len());
    }
}
