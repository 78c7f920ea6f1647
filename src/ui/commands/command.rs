//! One command: its label, tooltip, keys and icon, and what it asks for.

use egui::{RichText, Ui};

use crate::ui::icons::Icon;
use crate::ui::intent::{Intent, Layout};
use crate::ui::keys::Binding;
use crate::ui::{look, widgets};
use crate::viewer::Viewer;

pub struct Command {
    /// The settings know it by a name that is made of this, so a new label needs the old name kept.
    pub label: &'static str,
    pub tooltip: &'static str,
    /// Its usual keys. The first is the one that menus show.
    pub keys: &'static [Binding],
    pub icon: Icon,
    /// In the help view, one row with this label lists this command's key and those of some that follow.
    pub summary: Option<(&'static str, usize)>,
    pub intent: fn(&Viewer) -> Intent,
    /// Greys the command's controls. Its keys are always sent, as the viewer may be a step ahead of what it reports.
    pub enabled: fn(&Viewer) -> bool,
    on: Option<fn(&Viewer, Layout) -> bool>,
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

impl Command {
    pub(super) const fn new(label: &'static str, tooltip: &'static str, intent: fn(&Viewer) -> Intent) -> Self {
        Self { label, tooltip, keys: &[], icon: &[], summary: None, intent, enabled: |_| true, on: None }
    }

    pub(super) const fn keys(self, keys: &'static [Binding]) -> Self {
        Self { keys, ..self }
    }

    pub(super) const fn icon(self, icon: Icon) -> Self {
        Self { icon, ..self }
    }

    pub(super) const fn sums_up(self, label: &'static str, following: usize) -> Self {
        Self { summary: Some((label, following)), ..self }
    }

    pub(super) const fn when(self, enabled: fn(&Viewer) -> bool) -> Self {
        Self { enabled, ..self }
    }

    pub(super) const fn on(self, on: fn(&Viewer, Layout) -> bool) -> Self {
        Self { on: Some(on), ..self }
    }

    /// `None` unless the command is a toggle or one of a set of choices.
    pub fn is_on(&self, viewer: &Viewer, layout: Layout) -> Option<bool> {
        self.on.map(|on| on(viewer, layout))
    }

    /// Its label, without the mark that says that more will be asked.
    pub fn title(&self) -> &'static str {
        self.label.trim_end_matches('…')
    }

    /// What the settings call it, such as `step-back`.
    pub fn name(&self) -> String {
        name_from(self.label)
    }

    /// Its label will do too.
    pub fn is_named(&self, name: &str) -> bool {
        self.name() == name_from(name)
    }

    /// The tooltip's contents.
    pub fn explain(&self, ui: &mut Ui, shortcut: &str) {
        ui.spacing_mut().interact_size.y = 18.0;
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.horizontal(|ui| {
            ui.label(RichText::new(self.title()).font(look::strong_font(13.0)));
            if !shortcut.is_empty() {
                widgets::keycap(ui, shortcut);
            }
        });
        ui.weak(self.tooltip);
    }
}

impl PartialEq for Command {
    fn eq(&self, other: &Self) -> bool {
        self.label == other.label
    }
}

impl std::fmt::Debug for Command {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.label)
    }
}

fn name_from(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join("-").to_lowercase()
}

pub fn has_selection(viewer: &Viewer) -> bool {
    viewer.active().editor().selection().is_some()
}
