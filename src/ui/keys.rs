//! Key bindings, and how they are written.

use std::fmt;
use std::str::FromStr;

use egui::{Event, Key, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// A key, with exactly these modifiers.
    Chord(Modifiers, Key),
    /// A character, however the keyboard's layout produces it.
    Typed(char),
}

pub const fn key(key: Key) -> Binding {
    Binding::Chord(Modifiers::NONE, key)
}

pub const fn shift(key: Key) -> Binding {
    Binding::Chord(Modifiers::SHIFT, key)
}

/// Cmd on macOS.
pub const fn ctrl(key: Key) -> Binding {
    Binding::Chord(Modifiers::COMMAND, key)
}

pub const fn ctrl_shift(key: Key) -> Binding {
    Binding::Chord(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

/// Ctrl on macOS too, for keys that the system takes with Cmd.
pub const fn control(key: Key) -> Binding {
    Binding::Chord(Modifiers::CTRL, key)
}

pub const fn control_shift(key: Key) -> Binding {
    Binding::Chord(Modifiers::CTRL.plus(Modifiers::SHIFT), key)
}

impl Binding {
    pub fn matches(self, event: &Event) -> bool {
        match (self, event) {
            (Self::Chord(wanted, wanted_key), Event::Key { key, modifiers, pressed: true, .. }) => {
                *key == wanted_key && modifiers.matches_exact(wanted)
            }
            (Self::Typed(wanted), Event::Text(text)) => text.chars().eq([wanted]),
            _ => false,
        }
    }

    /// The binding that the keys pressed in one frame stand for, unless they are only modifiers.
    pub fn pressed_in(events: &[Event]) -> Option<Self> {
        let typed = events.iter().find_map(|event| match event {
            Event::Text(text) => text.parse().ok().filter(|&character| is_symbol(character)).map(Self::Typed),
            _ => None,
        });
        let chord = events.iter().find_map(|event| match *event {
            Event::Key { key, modifiers, pressed: true, .. } if !is_modifier(key) => Some(Self::Chord(modifiers, key)),
            _ => None,
        });
        // Written and read again, it is free of the modifiers that stand for each other.
        typed.or(chord)?.to_string().parse().ok()
    }

    /// Whether one press sets off both. Cmd and Ctrl are one key except on macOS.
    pub fn is_same_as(self, other: Self) -> bool {
        self.to_string() == other.to_string()
    }

    /// Whether a focused control would act on this key too.
    pub fn works_controls(self) -> bool {
        use Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Enter, Space};
        matches!(self, Self::Chord(_, Enter | Space | ArrowLeft | ArrowRight | ArrowUp | ArrowDown))
            || [key(Key::Tab), shift(Key::Tab)].contains(&self)
    }

    /// Whether a text field would act on this key too.
    pub fn edits_text(self) -> bool {
        match self {
            Self::Chord(_, key) if (Key::F1..=Key::F35).contains(&key) => false,
            Self::Chord(_, Key::A | Key::C | Key::V | Key::X | Key::Y | Key::Z) | Self::Typed(_) => true,
            Self::Chord(modifiers, _) => !(modifiers.command || modifiers.ctrl) || self.works_controls(),
        }
    }
}

/// Letters and the space bar are known by their keys, and other characters by what they type.
fn is_symbol(character: char) -> bool {
    !character.is_ascii_alphabetic() && !character.is_whitespace() && !character.is_control()
}

fn is_modifier(key: Key) -> bool {
    (Key::ShiftLeft..=Key::SuperRight).contains(&key)
}

/// Keys that are written otherwise than egui names them.
const NAMES: [(Key, &str); 5] =
    [(Key::ArrowLeft, "←"), (Key::ArrowRight, "→"), (Key::ArrowUp, "↑"), (Key::ArrowDown, "↓"), (Key::Escape, "Esc")];

impl fmt::Display for Binding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (modifiers, key) = match *self {
            Self::Typed(character) => return write!(out, "{character}"),
            Self::Chord(modifiers, key) => (modifiers, key),
        };
        let is_cmd = modifiers.command && cfg!(target_os = "macos");
        let is_ctrl = modifiers.ctrl || (modifiers.command && !is_cmd);
        for (is_held, name) in
            [(is_cmd, "Cmd+"), (is_ctrl, "Ctrl+"), (modifiers.alt, "Alt+"), (modifiers.shift, "Shift+")]
        {
            out.write_str(if is_held { name } else { "" })?;
        }
        out.write_str(NAMES.iter().find(|(own, _)| *own == key).map_or(key.name(), |(_, name)| name))
    }
}

impl FromStr for Binding {
    type Err = String;

    /// Reads what is displayed, in any letter case.
    fn from_str(text: &str) -> Result<Self, String> {
        let (mut modifiers, mut name) = (Modifiers::NONE, text.trim());
        while let Some((first, rest)) = name.split_once('+').filter(|(first, _)| !first.is_empty()) {
            modifiers |= match first.trim().to_lowercase().as_str() {
                "ctrl" | "control" if cfg!(target_os = "macos") => Modifiers::CTRL,
                "ctrl" | "control" | "cmd" | "command" => Modifiers::COMMAND,
                "alt" | "option" => Modifiers::ALT,
                "shift" => Modifiers::SHIFT,
                _ => return Err(format!("“{first}” is not Ctrl, Cmd, Alt or Shift")),
            };
            name = rest.trim();
        }
        let own_name = NAMES.iter().find(|(_, own)| own.eq_ignore_ascii_case(name)).map(|(key, _)| *key);
        let any_case = || Key::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name));
        let found = own_name.or_else(|| Key::from_name(name)).or_else(any_case).filter(|&key| !is_modifier(key));
        // A key that types a symbol is known by that, however it is named.
        let symbol = found.map_or(name, |key| key.symbol_or_name()).replace('−', "-").parse().ok();
        let symbol = symbol.filter(|&symbol| {
            is_symbol(symbol) && !matches!(found, Some(key) if NAMES.iter().any(|(own, _)| *own == key))
        });
        match (found, symbol) {
            (Some(Key::Escape), _) => Err("Esc always cancels".into()),
            (_, Some(symbol)) if modifiers.is_none() => Ok(Self::Typed(symbol)),
            (_, Some(_)) if modifiers.shift_only() => Err("a symbol is written as it is typed, without Shift".into()),
            (Some(key), _) => Ok(Self::Chord(modifiers, key)),
            (None, _) => Err(format!("there is no key called “{name}”")),
        }
    }
}
