use std::collections::HashMap;

use egui::{Key, Modifiers};

use super::*;

/// The events that pressing a binding sends: a character comes both as a key and as text.
fn events(binding: Binding) -> Vec<Event> {
    let press = |modifiers, key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    match binding {
        Binding::Chord(modifiers, key) => {
            let text = Some(key.symbol_or_name().to_lowercase()).filter(|text| text.len() == 1 && !modifiers.command);
            [press(modifiers, key)].into_iter().chain(text.map(Event::Text)).collect()
        }
        Binding::Typed(character) => {
            let key = Key::from_name(&character.to_string()).map(|key| press(Modifiers::NONE, key));
            key.into_iter().chain([Event::Text(character.into())]).collect()
        }
    }
}

#[test]
fn each_key_runs_exactly_one_command() {
    for command in all() {
        for &binding in command.keys {
            let hit =
                |other: &&Command| other.keys.iter().any(|key| events(binding).iter().any(|event| key.matches(event)));
            assert_eq!(all().filter(hit).map(|other| other.label).collect::<Vec<_>>(), [command.label], "{binding}");
        }
    }
}

#[test]
fn every_command_is_in_exactly_one_menu() {
    let mut listed = HashMap::new();
    for command in all() {
        assert!(listed.insert(command.label, command).is_none(), "{} is listed twice", command.label);
    }
    let definitions = [
        include_str!("table.rs"),
        include_str!("watching.rs"),
        include_str!("scripts.rs"),
        include_str!("census.rs"),
        include_str!("rules.rs"),
    ]
    .concat();
    assert_eq!(listed.len(), definitions.matches("Command::new(").count());
}

#[test]
fn the_manual_lists_every_key() {
    let manual = include_str!("../../../docs/window.md");
    for command in all().filter(|command| !command.keys.is_empty()) {
        assert!(manual.contains(&format!("`{}`", command.shortcut())), "{} is missing", command.shortcut());
    }
}
