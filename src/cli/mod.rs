//! The command line: one file for each subcommand, and the arguments that they share.

mod bench;
mod census;
mod console;
mod doctor;
mod engine;
mod find;
mod identify;
mod info;
mod list;
mod manual;
mod open;
mod process;
mod render;
mod run;
mod script;
mod search;
mod shader;
mod source;
mod survey;
mod values;

use std::ffi::OsStr;

use clap::{Parser, Subcommand};

/// How a subcommand ends. An error is printed, and makes the exit status 1.
type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const EXAMPLES: &str = "\
Examples:
  lifescope                                     watch a soup
  lifescope 'Gosper glider gun'                 watch a built-in pattern
  lifescope run acorn -g 5206 -o ash.rle        advance it, and save the result
  lifescope run big.mc.gz -g 0 -o big.rle       convert a file
  lifescope identify xq4_153                    say what an object is
  lifescope census --soup 1024x1024 --settle    count what a soup leaves
  lifescope script oscar.lua pulsar             run a Golly script";

/// Watch huge Game of Life universes evolve, on the GPU.
///
/// With no subcommand, lifescope opens its window on SOURCE, or on a soup.
#[derive(Parser)]
#[command(name = "lifescope", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: open::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Advance a pattern with no window, and print or save the result
    Run(run::Arguments),
    /// Draw a pattern as a picture or a film
    Render(render::Arguments),
    /// Say what pattern files hold
    Info(info::Arguments),
    /// Say whether a pattern is a still life, oscillator, spaceship, gun, puffer or rake
    Identify(identify::Arguments),
    /// Count the objects in a universe
    Census(census::Arguments),
    /// Say where the copies of a pattern lie
    Find(find::Arguments),
    /// Run many small soups, and count the objects that they leave
    Search(search::Arguments),
    /// Say what becomes of a soup under a rule, and under each of its neighbours
    Survey(survey::Arguments),
    /// Run a Lua or Python script that is written for Golly, with no window
    Script(script::Arguments),
    /// What the window starts to run its scripts in.
    #[command(hide = true)]
    ScriptWorker(script::WindowWorkerArguments),
    /// List the built-in patterns or the named rules
    List(list::Arguments),
    /// Time the standard workloads on this machine, beside bgolly if it is installed
    Bench(bench::Arguments),
    /// List the graphics adapters and their limits, and test the GPU against the CPU
    Doctor(doctor::Arguments),
    /// Print the exact WGSL of the step kernel
    Shader(shader::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, in roff
    Man,
}

/// macOS adds such an argument when it first starts a downloaded app.
fn is_process_serial_number(argument: &OsStr) -> bool {
    argument.as_encoded_bytes().starts_with(b"-psn_")
}

/// Runs the `lifescope` program. It must be called before any thread is started.
pub fn main() -> ! {
    process::prepare();
    let cli = Cli::parse_from(std::env::args_os().filter(|argument| !is_process_serial_number(argument)));
    if cli.command.is_some() {
        process::stop_cleanly_on_interrupt();
    }
    let outcome = match cli.command {
        None => open::execute(&cli.window).inspect_err(|error| crate::window::show_fatal_error(&error.to_string())),
        Some(Command::Run(arguments)) => run::execute(&arguments),
        Some(Command::Render(arguments)) => render::execute(&arguments),
        Some(Command::Bench(arguments)) => bench::execute(&arguments),
        Some(Command::Doctor(arguments)) => doctor::execute(&arguments),
        Some(Command::Shader(arguments)) => shader::execute(&arguments),
        Some(Command::Info(arguments)) => info::execute(&arguments),
        Some(Command::Identify(arguments)) => identify::execute(&arguments),
        Some(Command::Census(arguments)) => census::execute(&arguments),
        Some(Command::Find(arguments)) => find::execute(&arguments),
        Some(Command::Search(arguments)) => search::execute(&arguments),
        Some(Command::Survey(arguments)) => survey::execute(&arguments),
        Some(Command::Script(arguments)) => script::execute(&arguments),
        Some(Command::ScriptWorker(arguments)) => script::serve_window(&arguments),
        Some(Command::List(arguments)) => list::execute(&arguments),
        Some(Command::Completions { shell }) => manual::completions(shell),
        Some(Command::Man) => manual::man_page(),
    };
    let error = outcome.err().filter(|error| !error.is::<console::ClosedPipe>());
    error.iter().for_each(console::error);
    process::leave(error.is_some().into())
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_arguments_are_consistent() {
        super::Cli::command().debug_assert();
    }
}
