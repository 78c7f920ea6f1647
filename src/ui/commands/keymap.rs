//! Which keys each command has: the user's own, or else the preset's, or else the usual ones.

use std::collections::BTreeMap;

use egui::Event;

use super::command::Command;
use super::{golly, table};
use crate::ui::keys::Binding;
use crate::viewer::{KeyNames, KeyPreset, Settings};

pub struct Keymap {
    /// No key is there twice.
    keys: Vec<(&'static Command, Binding)>,
    /// What is wrong with the user's own keys, in sentences.
    pub problems: Vec<String>,
    /// The settings that it was made from.
    source: (KeyPreset, BTreeMap<String, KeyNames>),
}

impl Keymap {
    pub fn new(settings: &Settings) -> Self {
        let source = (settings.key_preset, settings.keys.clone());
        let mut keymap = Self { keys: Vec::new(), problems: Vec::new(), source };
        let own = keymap.read(&settings.keys);
        let preset = preset(settings.key_preset);
        let rest = preset.into_iter().filter(|(command, _)| own.iter().all(|(other, _)| other != command));
        for (command, keys) in own.iter().cloned().chain(rest) {
            keys.into_iter().for_each(|key| keymap.add(command, key));
        }
        keymap
    }

    fn read(&mut self, written: &BTreeMap<String, KeyNames>) -> Vec<(&'static Command, Vec<Binding>)> {
        let mut own = Vec::new();
        for (name, keys) in written {
            let Some(command) = table::all().find(|command| command.is_named(name)) else {
                self.problems.push(format!("The settings give keys to “{name}”, but there is no such command."));
                continue;
            };
            match keys.as_slice().iter().map(|key| key.parse()).collect() {
                Ok(keys) => own.push((command, keys)),
                Err(cause) => self.problems.push(format!("“{}” keeps its usual keys: {cause}.", command.title())),
            }
        }
        own
    }

    fn add(&mut self, command: &'static Command, key: Binding) {
        match self.owner_of(key) {
            None => self.keys.push((command, key)),
            Some(owner) if owner == command => {}
            Some(owner) => {
                let (owner, other) = (owner.title(), command.title());
                self.problems.push(format!("{key} is a key of both “{owner}” and “{other}”. It goes to the first."));
            }
        }
    }

    pub fn is_made_from(&self, settings: &Settings) -> bool {
        (self.source.0, &self.source.1) == (settings.key_preset, &settings.keys)
    }

    pub fn is_usual(&self) -> bool {
        self.source.0 == KeyPreset::default() && self.source.1.is_empty()
    }

    pub fn owner_of(&self, key: Binding) -> Option<&'static Command> {
        self.keys.iter().find(|(_, own)| own.is_same_as(key)).map(|(command, _)| *command)
    }

    pub fn bound_to(&self, event: &Event) -> Option<(&'static Command, Binding)> {
        self.keys.iter().copied().find(|(_, key)| key.matches(event))
    }

    pub fn keys_of(&self, command: &Command) -> impl Iterator<Item = Binding> {
        self.keys.iter().filter(move |(own, _)| *own == command).map(|(_, key)| *key)
    }

    /// The key that menus show. It is empty if there is none.
    pub fn shortcut(&self, command: &Command) -> String {
        self.keys_of(command).next().map(|key| key.to_string()).unwrap_or_default()
    }
}

/// Every command with its keys. A preset's keys come first, and are taken from whatever had them.
fn preset(preset: KeyPreset) -> Vec<(&'static Command, Vec<Binding>)> {
    let changes = if preset == KeyPreset::Golly { golly::KEYS } else { &[] };
    let keys_of = |command: &'static Command| {
        let new = changes.iter().filter(|(own, _)| own == command).map(|(_, key)| *key);
        let kept = command.keys.iter().copied().filter(|&key| changes.iter().all(|(_, taken)| !taken.is_same_as(key)));
        (command, new.chain(kept).collect())
    };
    table::all().map(keys_of).collect()
}
