//! Commands: the one source of keys, menus, tooltips and the help view.

mod census;
mod command;
mod editing;
mod golly;
mod keymap;
mod rules;
mod scripts;
mod table;
#[cfg(test)]
mod tests;
mod watching;

pub use self::census::*;
pub use self::command::{Command, Group};
pub use self::editing::*;
pub use self::keymap::Keymap;
pub use self::rules::*;
pub use self::scripts::*;
pub use self::table::*;
pub use self::watching::*;
