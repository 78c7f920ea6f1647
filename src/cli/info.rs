//! `lifescope info`: what files hold. It needs no GPU.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use lifescope_core::formats::Loaded;
use lifescope_core::text::grouped;
use serde_json::json;

use super::source::ReadArguments;
use super::{Outcome, console};

#[derive(Args)]
pub struct Arguments {
    /// Pattern files, - for standard input, built-in patterns' names, or apgcodes
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadArguments,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

/// A bad file does not stop the others from being read.
pub fn execute(arguments: &Arguments) -> Outcome {
    let (mut shown, total) = (0, arguments.files.len());
    for file in &arguments.files {
        match arguments.reading.load(file) {
            Ok(loaded) if arguments.json => print_json(file, &loaded)?,
            Ok(loaded) => print_text(file, &loaded, shown > 0)?,
            Err(error) if total == 1 => return Err(error),
            Err(error) => {
                console::error(error);
                continue;
            }
        }
        shown += 1;
    }
    if shown < total { Err(format!("{} of {total} files could not be read", total - shown).into()) } else { Ok(()) }
}

fn print_json(file: &Path, Loaded { pattern, format, .. }: &Loaded) -> Outcome {
    console::print_json(&json!({
        "file": file.to_string_lossy(),
        "format": format,
        "name": pattern.about.name,
        "author": pattern.about.author,
        "comments": pattern.about.comments,
        "rule": pattern.rule.to_string(),
        "generation": pattern.generation,
        "population": console::exact(&pattern.population()),
        "bounds": console::bounds_json(pattern.bounds()),
    }))
}

fn print_text(file: &Path, Loaded { pattern, format, .. }: &Loaded, follows_another: bool) -> Outcome {
    if follows_another {
        console::print("")?;
    }
    let rule = &pattern.rule;
    let mut rows = vec![("file", file.to_string_lossy().into_owned()), ("format", (*format).to_owned())];
    rows.extend(pattern.about.name.clone().map(|name| ("name", name)));
    rows.extend(pattern.about.author.clone().map(|author| ("author", author)));
    rows.extend([
        (
            "rule",
            rule.name()
                .filter(|&name| name != rule.automaton().to_string())
                .map_or_else(|| rule.to_string(), |name| format!("{rule} ({name})")),
        ),
        ("generation", grouped(&pattern.generation)),
        ("population", grouped(&pattern.population())),
        ("bounds", console::bounds_text(pattern.bounds())),
    ]);
    let labels = std::iter::once("comments").chain(std::iter::repeat(""));
    rows.extend(labels.zip(pattern.about.comments.iter().cloned()));
    console::print_table(&rows)
}
