//! Waits for a key to give to a command, and names the command that has it already.

use egui::{Context, Event, FocusDirection, Ui};

use crate::ui::commands::Command;
use crate::ui::gui::Gui;
use crate::ui::keys::Binding;
use crate::ui::widgets;
use crate::viewer::Setting;

pub struct NewKey {
    command: &'static Command,
    /// A key that has been pressed, and the other command that has it.
    clash: Option<(Binding, &'static Command)>,
}

impl NewKey {
    pub fn new(command: &'static Command) -> Self {
        Self { command, clash: None }
    }

    /// Returns whether it is still open.
    pub fn show(&mut self, context: &Context, gui: &mut Gui) -> bool {
        let pressed = self.clash.is_none().then(|| take_key(context)).flatten();
        if let Some(key) = pressed {
            self.clash = gui.keymap.owner_of(key).filter(|&owner| owner != self.command).map(|owner| (key, owner));
            if self.clash.is_none() {
                gui.set(keys_of(self.command, [key]));
                return false;
            }
        }
        let dialog = widgets::dialog(context, "new key", 380.0, |ui| match self.clash {
            None => self.waiting(ui, gui),
            Some((key, owner)) => self.clashing(ui, key, owner, gui),
        });
        !dialog.inner && !dialog.should_close()
    }

    /// These two return whether the dialog is done.
    fn waiting(&self, ui: &mut Ui, gui: &mut Gui) -> bool {
        let text = format!("Press the key that it is to have. The settings file calls it {}.", self.command.name());
        widgets::explain(ui, self.command.title(), &text);
        let choices = [
            ("No key", Some(keys_of(self.command, []))),
            ("Its usual keys", Some(Setting::Keys(self.command.name(), None))),
            ("Cancel", None),
        ];
        let chosen = ui
            .horizontal(|ui| Vec::from_iter(choices.into_iter().filter(|(label, _)| ui.button(*label).clicked())))
            .inner;
        chosen.iter().filter_map(|(_, setting)| setting.clone()).for_each(|setting| gui.set(setting));
        !chosen.is_empty()
    }

    fn clashing(&mut self, ui: &mut Ui, key: Binding, owner: &Command, gui: &mut Gui) -> bool {
        widgets::explain(ui, self.command.title(), &format!("{key} is a key of “{}”.", owner.title()));
        let buttons = ui.horizontal(|ui| {
            let take = ui.add(widgets::primary("Take it over"));
            widgets::focus_by_default(&take);
            [take, ui.button("Press another"), ui.button("Cancel")].map(|button| button.clicked())
        });
        let [is_taken, is_retried, is_cancelled] = buttons.inner;
        if is_taken {
            let keymap = gui.keymap;
            gui.set(keys_of(owner, keymap.keys_of(owner).filter(|other| !other.is_same_as(key))));
            gui.set(keys_of(self.command, [key]));
        }
        self.clash.take_if(|_| is_retried);
        is_taken || is_cancelled
    }
}

fn keys_of(command: &Command, keys: impl IntoIterator<Item = Binding>) -> Setting {
    Setting::Keys(command.name(), Some(keys.into_iter().map(|key| key.to_string()).collect()))
}

/// The key that has just been pressed. No control hears of it.
fn take_key(context: &Context) -> Option<Binding> {
    let key = context.input(|input| Binding::pressed_in(&input.events))?;
    context.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Key { .. } | Event::Text(_))));
    context.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    Some(key)
}
