//! `lifescope completions` and `lifescope man`, both made from the definition of the arguments.

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Cli, Outcome, console};

const EXIT_STATUS: &str = ".SH \"EXIT STATUS\"\n0 for success, 1 for bad input or a failed run, and 2 for bad usage.\n";

pub fn completions(shell: Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "lifescope", &mut script);
    console::print(String::from_utf8(script)?.trim_end())
}

/// One page, with a section for each subcommand.
pub fn man_page() -> Outcome {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    let (whole, mut page) = (Man::new(program.clone()), Vec::new());
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    whole.render_description_section(&mut page)?;
    whole.render_options_section(&mut page)?;
    let mut page = String::from_utf8(page)?;

    for subcommand in program.get_subcommands() {
        let (part, mut sections) = (Man::new(subcommand.clone()), Vec::new());
        part.render_synopsis_section(&mut sections)?;
        part.render_description_section(&mut sections)?;
        part.render_options_section(&mut sections)?;
        page += &format!(".SH \"LIFESCOPE {}\"\n", subcommand.get_name().to_uppercase());
        page += &String::from_utf8(sections)?.replace(".SH ", ".SS ");
    }
    let examples = super::EXAMPLES.trim_start_matches("Examples:").replace('-', "\\-").replace('\'', "\\(aq");
    console::print(format!("{page}{EXIT_STATUS}.SH EXAMPLES\n.nf{examples}\n.fi"))
}
