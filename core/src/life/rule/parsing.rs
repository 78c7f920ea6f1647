//! Turns a text into a rule, by its notation, its name or a file, or says why it is none.

use std::str::FromStr;
use std::sync::Arc;

use super::family::Family;
use super::file::{FindError, Finder, RuleText};
use super::wide::{self, WideRule};
use super::{Rule, catalogue};
use crate::life::Topology;
use crate::text::{excerpt, printable};

/// In bytes. The longest real rules, with every one of Hensel's letters, have about 130.
const MAX_RULE_LENGTH: usize = 1000;
/// Enough for a custom neighbourhood, or Catagolue's name, of the longest range.
const MAX_WIDE_RULE_LENGTH: usize = 510_000;

/// Why a text is not a rule that lifescope runs. The message quotes the rule and says which part is wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rule \"{rule}\": {cause}")]
pub struct RuleError {
    rule: String,
    /// Where the fault is, if the rule came as part of a longer text.
    #[doc(hidden)]
    pub line: Option<usize>,
    /// The text may be the name of a rule file that was not found.
    #[doc(hidden)]
    pub is_missing: bool,
    cause: String,
}

impl RuleError {
    pub(super) fn new(rule: &str, cause: &str) -> Self {
        Self { rule: excerpt(rule, MAX_RULE_LENGTH), line: None, is_missing: false, cause: printable(cause) }
    }

    fn in_file(rule: &str, FindError { line, cause }: FindError) -> Self {
        Self { line, ..Self::new(rule, &cause) }
    }
}

impl Rule {
    /// The names of the rule files that can be found. A file cannot take the name of a family.
    #[doc(hidden)]
    pub fn file_names(finder: &Finder) -> Vec<String> {
        let is_free =
            |name: &String| matches!(Family::parse(name, catalogue::find), None | Some(Err(_) | Ok(Family::File(_))));
        finder.names().into_iter().filter(is_free).collect()
    }

    fn on_suffix(&self, suffix: &str) -> Result<Self, String> {
        let (topology, is_torus) = (Topology::parse(suffix)?, suffix.trim_start().starts_with(['T', 't']));
        match self.wide() {
            Some(rule) if is_torus && topology.is_unbounded() => {
                self.on(Topology::torus(wide_side(rule, suffix), wide_side(rule, suffix)))
            }
            _ => self.on(topology),
        }
    }

    /// This rule on the grid that a suffix names. The suffix comes without its colon.
    #[doc(hidden)]
    pub fn on_grid(&self, suffix: &str) -> Result<Self, RuleError> {
        let refuse = |cause: String| RuleError::new(&format!("{}:{suffix}", self.automaton()), &cause);
        self.on_suffix(suffix).map_err(refuse)
    }

    /// Parses a rule, which runs on `default` unless the text has a grid suffix.
    #[doc(hidden)]
    pub fn parse_on(text: &str, default: Topology, finder: &Finder) -> Result<Self, RuleError> {
        let text = text.trim();
        let refuse = |cause: String| RuleError::new(text, &cause);
        let longest = if wide::is_wide_notation(text) { MAX_WIDE_RULE_LENGTH } else { MAX_RULE_LENGTH };
        if text.len() > longest {
            return Err(refuse(format!("a rule has at most {longest} characters")));
        }
        let (body, suffix) = text.split_once(':').map_or((text, None), |(body, suffix)| (body.trim(), Some(suffix)));
        let in_file = |name: &str| {
            let found = finder.find(name).map_err(|error| RuleError::in_file(text, error))?;
            Ok(found.map(|file| Family::File(Arc::new(file))))
        };
        let lies_beside =
            || finder.users_definition(body).is_some_and(|path| path.parent() == finder.pattern_folder.as_deref());
        let came_with_pattern = || finder.carries(body) || (is_catalogue_name(body) && lies_beside());
        let family = match Family::parse(body, catalogue::find).filter(|_| !came_with_pattern()) {
            // A user's file outranks a built-in one.
            Some(Ok(Family::File(built_in))) => in_file(body)?
                .map_or_else(|| in_file(&built_in.to_string()), |own| Ok(Some(own)))?
                .unwrap_or(Family::File(built_in)),
            Some(Ok(family)) => family,
            parsed => in_file(body)?.ok_or_else(|| RuleError {
                is_missing: parsed.is_none() || looks_like_a_name(body),
                ..refuse(unknown(body, parsed.and_then(Result::err), finder))
            })?,
        };
        let mut rule = Self::new(family, Topology::UNBOUNDED);
        if rule.file().is_none() {
            let names = [body.to_owned(), rule.to_string()];
            let mut names = names.iter().filter(|name| looks_like_a_name(name));
            rule.colours = names.find_map(|name| finder.restyling(name, rule.states())).map(Arc::new);
        }
        suffix.map_or_else(|| rule.on(default), |suffix| rule.on_suffix(suffix)).map_err(refuse)
    }

    /// A warning, if this rule was parsed from a name of the catalogue that one of the user's files has too.
    #[doc(hidden)]
    pub fn passed_over(&self, text: &str, finder: &Finder) -> Option<String> {
        let name = text.split(':').next()?.trim();
        if self.file().is_some() || !is_catalogue_name(name) {
            return None;
        }
        let (path, automaton) = (printable(&finder.users_definition(name)?.to_string_lossy()), self.automaton());
        Some(format!(
            "{name} is the built-in rule {automaton}, so {path} was passed over; to use it, put it beside the pattern"
        ))
    }

    /// As Golly reads it in a pattern's file. There, under a wide rule, even `:P0,0` has edges.
    #[doc(hidden)]
    pub fn parse_written(text: &str, finder: &Finder) -> Result<Self, RuleError> {
        let rule = Self::parse_on(text, Topology::UNBOUNDED, finder)?;
        let suffix = text.split_once(':').map(|(_, suffix)| suffix.trim()).filter(|suffix| !suffix.is_empty());
        Ok(match rule.wide().zip(suffix).map(|(wide, suffix)| wide_side(wide, suffix)) {
            Some(side) if rule.topology.is_unbounded() => {
                rule.with_topology(Topology::Plane { width: side, height: side })
            }
            _ => rule,
        })
    }

    /// The rule that a file defines, on the unbounded plane.
    #[doc(hidden)]
    pub fn from_file(file: &RuleText, finder: &Finder) -> Result<Self, RuleError> {
        let file = finder.load(file).map_err(|error| RuleError::in_file(file.name(), error))?;
        Ok(Self::new(Family::File(Arc::new(file)), Topology::UNBOUNDED))
    }
}

/// The side that Golly gives a wide rule's grid whose suffix has only zeros, or no size at all.
fn wide_side(rule: &WideRule, suffix: &str) -> u32 {
    if suffix.contains('0') { rule.least_side() } else { 400 }
}

/// Whether a text means a rule only by way of the catalogue, as `Coral` and `LifeHistory` do.
fn is_catalogue_name(text: &str) -> bool {
    !matches!(Family::parse(text, |_| None), Some(Ok(_)))
}

/// Whether a text has a word in it, and none of the signs that part a notation.
fn looks_like_a_name(text: &str) -> bool {
    let has_word = text.as_bytes().windows(3).any(|three| three.iter().all(u8::is_ascii_alphabetic));
    has_word && !text.contains(['/', ',', '|']) && !wide::is_wide_notation(text) && !text.starts_with("MAP")
}

/// Why a text is no rule. `fault` is what is wrong with it as a notation, if it looks like one.
fn unknown(text: &str, fault: Option<String>, finder: &Finder) -> String {
    match (fault, catalogue::nearest(text)) {
        _ if text.starts_with("MCell ") => "lifescope does not run this family of MCell rules yet".into(),
        (Some(fault), None) if looks_like_a_name(text) => format!(
            "no rule file has this name. It was looked for in {}. Nor is it a notation: {fault}",
            finder.describe_places()
        ),
        (Some(fault), nearest) if nearest.is_none() || wide::is_wide_notation(text) => fault,
        (_, nearest) => format!(
            "no rule has this name{} It was looked for in {}. LifeWiki has most rule files, on pages such as \"Rule:{}\"",
            nearest.map_or(".".into(), |name| format!("; did you mean \"{name}\"?")),
            finder.describe_places(),
            excerpt(text, 60),
        ),
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::parse_on(text, Topology::UNBOUNDED, &Finder::default())
    }
}
