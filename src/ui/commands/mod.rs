//! Commands: the one source of keys, menus, tooltips and the help view.

mod census;
mod command;
mod rules;
mod scripts;
mod table;
#[cfg(test)]
mod tests;
mod watching;

use egui::Event;

pub use self::census::*;
pub use self::command::{Command, Group};
pub use self::rules::*;
pub use self::scripts::*;
pub use self::table::*;
pub use self::watching::*;
use super::keys::Binding;

pub fn all() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().flat_map(Group::commands)
}

pub fn bound_to(event: &Event) -> Option<(&'static Command, Binding)> {
    all().find_map(|command| Some((command, *command.keys.iter().find(|binding| binding.matches(event))?)))
}
