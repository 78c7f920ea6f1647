use std::collections::HashMap;

use egui::{Event, Key, Modifiers};

use super::*;
use crate::ui::keys::Binding;
use crate::viewer::Settings;

fn keymap(settings: &str) -> Keymap {
    Keymap::new(&Settings::parse(settings).unwrap())
}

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
fn in_each_preset_a_key_runs_exactly_one_command_and_is_read_as_it_is_written() {
    for keymap in ["", "key_preset = 'golly'"].map(keymap) {
        assert_eq!(keymap.problems, [""; 0]);
        for command in all() {
            assert!(command.keys.is_empty() || !keymap.shortcut(command).is_empty(), "{command:?} has lost its key");
            for binding in keymap.keys_of(command) {
                let run = events(binding).into_iter().filter_map(|event| Some(keymap.bound_to(&event)?.0));
                assert_eq!(Vec::from_iter(run), [command], "{binding}");
                assert!(
                    binding.to_string().to_lowercase().parse::<Binding>().unwrap().is_same_as(binding),
                    "{binding}"
                );
                assert!(Binding::pressed_in(&events(binding)).unwrap().is_same_as(binding), "{binding}");
            }
        }
    }
}

#[test]
fn keys_from_the_settings_come_first_and_their_faults_are_named() {
    let keymap = keymap(
        "[keys]\nStep = 'ctrl + s'\n'step back' = ['Minus', 'Alt+Left']\nfit = 'Ctrl+Foo'\nfly = 'F'\nslower = '_'",
    );
    let keys = |command| Vec::from_iter(keymap.keys_of(command).map(|key| key.to_string())).join(" ");
    assert_eq!([&STEP_BACK, &FIT, &SAVE].map(keys), ["- Alt+←", "F", ""]);
    let [no_key, no_command, clash] = &keymap.problems[..] else { panic!("{:?}", keymap.problems) };
    assert!(no_key.contains("“Fit”") && no_key.contains("“Foo”") && no_command.contains("“fly”"));
    assert!(clash.contains("+S is a key of both “Step” and “Save”"), "{clash}");
}

#[test]
fn every_name_that_stored_keys_have_used_still_finds_its_command() {
    let keymap = keymap(include_str!("../../../tests/fixtures/keys-v1.toml"));
    assert_eq!(
        (keymap.shortcut(&STEP), keymap.shortcut(&SAVE), keymap.problems),
        ("F10".into(), String::new(), Vec::new())
    );
}

#[test]
fn every_command_is_in_exactly_one_menu() {
    let mut listed = HashMap::new();
    for command in all() {
        assert!(listed.insert(command.name(), command).is_none(), "{} is listed twice", command.label);
    }
    let definitions = [
        include_str!("table.rs"),
        include_str!("watching.rs"),
        include_str!("scripts.rs"),
        include_str!("census.rs"),
        include_str!("rules.rs"),
        include_str!("editing.rs"),
    ]
    .concat();
    assert_eq!(listed.len(), definitions.matches("Command::new(").count());
}

#[test]
fn the_manual_lists_every_key() {
    let manual = [include_str!("../../../docs/window.md"), include_str!("../../../docs/building.md")].concat();
    for key in all().filter_map(|command| command.keys.first()) {
        assert!(manual.contains(&format!("`{key}`")), "{key} is missing");
    }
}
