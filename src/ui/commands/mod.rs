//! Commands: the one source of keys, menus, tooltips and the help view.

mod table;
#[cfg(test)]
mod tests;

use egui::{Event, RichText, Ui};

pub use self::table::*;
use super::icons::Icon;
use super::keys::Binding;
use super::scene::{Intent, Scene};
use super::{look, widgets};
use crate::viewer::Viewer;

pub struct Command {
    pub label: &'static str,
    pub tooltip: &'static str,
    /// The first is the one that menus show.
    pub keys: &'static [Binding],
    pub icon: Icon,
    pub intent: fn(&Viewer) -> Intent,
    /// Greys the command's controls. Its keys are always sent, as the viewer may be a step ahead of what it reports.
    pub enabled: fn(&Viewer) -> bool,
    on: Option<fn(&Scene) -> bool>,
}

/// A menu, and a heading in the help view.
pub struct Group {
    pub title: &'static str,
    pub sections: &'static [&'static [Command]],
}

impl Group {
    pub fn commands(&self) -> impl Iterator<Item = &'static Command> + use<> {
        self.sections.iter().copied().flatten()
    }
}

pub fn all() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().flat_map(Group::commands)
}

pub fn bound_to(event: &Event) -> Option<(&'static Command, Binding)> {
    all().find_map(|command| Some((command, *command.keys.iter().find(|binding| binding.matches(event))?)))
}

impl Command {
    const fn new(label: &'static str, tooltip: &'static str, intent: fn(&Viewer) -> Intent) -> Self {
        Self { label, tooltip, keys: &[], icon: &[], intent, enabled: |_| true, on: None }
    }

    const fn keys(self, keys: &'static [Binding]) -> Self {
        Self { keys, ..self }
    }

    const fn icon(self, icon: Icon) -> Self {
        Self { icon, ..self }
    }

    const fn when(self, enabled: fn(&Viewer) -> bool) -> Self {
        Self { enabled, ..self }
    }

    const fn on(self, on: fn(&Scene) -> bool) -> Self {
        Self { on: Some(on), ..self }
    }

    /// `None` unless the command is a toggle or one of a set of choices.
    pub fn is_on(&self, scene: &Scene) -> Option<bool> {
        self.on.map(|on| on(scene))
    }

    pub fn shortcut(&self) -> String {
        self.keys.first().map(Binding::to_string).unwrap_or_default()
    }

    /// The tooltip's contents.
    pub fn explain(&self, ui: &mut Ui) {
        ui.spacing_mut().interact_size.y = 18.0;
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.horizontal(|ui| {
            ui.label(RichText::new(self.label.trim_end_matches('…')).font(look::strong_font(13.0)));
            if !self.keys.is_empty() {
                widgets::keycap(ui, &self.shortcut());
            }
        });
        ui.weak(self.tooltip);
    }
}
