//! The small dialogs that wait for typing.

mod command_palette;
mod new_key;
mod stamp_name;

use egui::Context;

use self::command_palette::CommandPalette;
use self::new_key::NewKey;
use super::commands;
use super::gui::Gui;
use super::intent::Prompt;
use crate::viewer::Viewer;

pub enum OpenPrompt {
    Palette(CommandPalette),
    StampName(String),
    Key(NewKey),
}

impl OpenPrompt {
    pub fn new(prompt: &Prompt, viewer: &Viewer) -> Option<Self> {
        Some(match prompt {
            Prompt::Palette => Self::Palette(CommandPalette::new(viewer)),
            Prompt::StampName => Self::StampName(String::new()),
            Prompt::Key(name) => Self::Key(NewKey::new(commands::all().find(|command| command.is_named(name))?)),
        })
    }

    /// Returns whether it is still open.
    pub fn show(&mut self, context: &Context, gui: &mut Gui) -> bool {
        match self {
            Self::Palette(palette) => palette.show(context, gui),
            Self::StampName(name) => stamp_name::show(context, name, gui),
            Self::Key(new_key) => new_key.show(context, gui),
        }
    }
}
