//! What every part of the interface is handed in a frame: the state to read, and a list of intents to add to.

use egui::{Response, Ui};
use lifescope_core::life::{Rule, RuleError};

use super::commands::{Command, Keymap};
use super::intent::{Intent, Layout};
use super::widgets::Flat;
use crate::viewer::{Action, Setting, Tab, TabAction, Viewer};

pub struct Gui<'a> {
    pub viewer: &'a Viewer,
    /// The active tab.
    pub tab: &'a Tab,
    pub layout: Layout,
    pub keymap: &'a Keymap,
    intents: Vec<Intent>,
}

impl<'a> Gui<'a> {
    pub fn new(viewer: &'a Viewer, layout: Layout, keymap: &'a Keymap) -> Self {
        Self { viewer, tab: viewer.active(), layout, keymap, intents: Vec::new() }
    }

    pub fn into_intents(self) -> Vec<Intent> {
        self.intents
    }

    pub fn ask(&mut self, intent: Intent) {
        self.intents.push(intent);
    }

    pub fn act(&mut self, action: impl Into<Intent>) {
        self.ask(action.into());
    }

    pub fn set(&mut self, setting: Setting) {
        self.act(Action::Set(setting));
    }

    /// Switches to a rule that a control has made, or says why there is no such rule.
    pub fn set_rule(&mut self, rule: Result<Rule, RuleError>) {
        match rule {
            Ok(rule) => self.act(TabAction::SetRule(rule)),
            Err(error) => self.act(Action::ShowError(error.to_string())),
        }
    }

    pub fn run(&mut self, command: &Command) {
        self.ask((command.intent)(self.viewer));
    }

    /// Makes a widget stand for a command: it gets the tooltip, and a click runs it.
    pub fn bind(&mut self, response: Response, command: &Command) {
        let tooltip = |ui: &mut Ui| command.explain(ui, &self.keymap.shortcut(command));
        if response.on_hover_ui(tooltip).on_disabled_hover_ui(tooltip).clicked() {
            self.run(command);
        }
    }

    /// A command as an icon.
    pub fn icon(&mut self, ui: &mut Ui, command: &Command) {
        self.flat(ui, command, None);
    }

    /// A command as an icon and, if given, a caption.
    pub fn flat(&mut self, ui: &mut Ui, command: &Command, caption: Option<&str>) {
        let button = Flat::new(command.icon, command.label)
            .caption(caption)
            .selected(command.is_on(self.viewer, self.layout) == Some(true));
        self.bind(ui.add_enabled((command.enabled)(self.viewer), button), command);
    }

    /// A command as a push button.
    pub fn button(&mut self, ui: &mut Ui, command: &Command) {
        let button = egui::Button::new(command.label).selected(command.is_on(self.viewer, self.layout) == Some(true));
        self.bind(ui.add_enabled((command.enabled)(self.viewer), button), command);
    }

    /// A command as an on-off switch.
    pub fn switch(&mut self, ui: &mut Ui, command: &Command) {
        self.bind(
            super::widgets::switch(ui, command.label, command.is_on(self.viewer, self.layout) == Some(true)),
            command,
        );
    }
}
