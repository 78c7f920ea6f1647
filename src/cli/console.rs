//! Results on standard output; warnings, errors and progress on standard error. Unlike `println!`, none of it panics.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use lifescope_core::life::Rect;
use lifescope_core::progress::Progress;
use lifescope_core::text::{grouped, printable};
use serde_json::{Number, Value, json};

use super::Outcome;

/// Work that ends sooner than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(400);
const BAR_REFRESH: Duration = Duration::from_millis(100);
const BAR_STEPS: u64 = 10_000;

/// Whoever read our output has gone, as `head` does. That ends the program quietly.
#[derive(Debug, thiserror::Error)]
#[error("standard output is closed")]
pub struct ClosedPipe;

/// Prints a line, or several. Text from files must have been made [`printable`].
pub fn print(text: impl Display) -> Outcome {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(ClosedPipe.into()),
        Err(error) => Err(format!("cannot write to standard output: {error}").into()),
        Ok(()) => Ok(()),
    }
}

/// Prints labels and values in two columns.
pub fn print_table(rows: &[(&str, String)]) -> Outcome {
    let width = rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
    rows.iter().try_for_each(|(label, value)| print(format!("{label:width$}  {}", printable(value)).trim_end()))
}

/// Prints one line. JSON allows some characters that a terminal acts on, so those are escaped too.
pub fn print_json(value: &Value) -> Outcome {
    let mut line = String::new();
    for character in value.to_string().chars() {
        if character.is_ascii_graphic() || printable(character.encode_utf8(&mut [0; 4])).starts_with(character) {
            line.push(character);
        } else {
            line += &format!("\\u{:04x}", u32::from(character));
        }
    }
    print(line)
}

/// What takes a progress bar off the screen, if there can be one.
pub fn erase_bar() -> &'static str {
    if io::stderr().is_terminal() { "\r\x1b[K" } else { "" }
}

pub fn warn(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}warning: {}", erase_bar(), printable(&message.to_string()));
}

/// The message may have several lines.
pub fn error(message: impl Display) {
    let lines: Vec<_> = message.to_string().lines().map(printable).collect();
    let _ = writeln!(io::stderr(), "error: {}", lines.join("\n"));
}

/// The message for a file that could not be written.
pub fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {error}", printable(&path.to_string_lossy()))
}

/// Does `work`, with a progress bar if it takes a while and standard error is a terminal.
pub fn with_progress<T>(label: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = Progress::default();
    if !io::stderr().is_terminal() {
        return work(&progress);
    }
    let ((working, finished), watched) = (mpsc::channel(), progress.clone());
    let bar = lifescope_core::threads::spawn("progress bar", move || show_bar(label, &watched, &finished));
    let result = work(&progress);
    drop(working);
    // The bar must be off the screen before anything else is printed.
    _ = bar.map(std::thread::JoinHandle::join);
    result
}

fn show_bar(label: &'static str, progress: &Progress, finished: &mpsc::Receiver<()>) {
    let still_working = |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if still_working(BAR_DELAY) {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%  {elapsed}, {eta} left");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(BAR_STEPS).with_style(style).with_message(label);
        while still_working(BAR_REFRESH) {
            bar.set_position((progress.fraction() * BAR_STEPS as f32) as u64);
        }
        bar.finish_and_clear();
    }
}

/// An integer of any size, as a JSON number.
pub fn exact(integer: &impl Display) -> Value {
    integer.to_string().parse::<Number>().map_or(Value::Null, Value::Number)
}

pub fn bounds_json(bounds: Option<Rect>) -> Value {
    json!(bounds.map(|Rect { left, top, right, bottom }| [left, top, right, bottom]))
}

pub fn bounds_text(bounds: Option<Rect>) -> String {
    let Some(bounds @ Rect { left, top, right, bottom }) = bounds else { return "empty".into() };
    format!("{} × {}, from ({left}, {top}) to ({right}, {bottom})", grouped(&bounds.width()), grouped(&bounds.height()))
}
