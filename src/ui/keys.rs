//! Key bindings, and how they are written.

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

    /// Whether a focused control would act on this key too.
    pub fn works_controls(self) -> bool {
        use Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Enter, Space};
        matches!(self, Self::Chord(_, Enter | Space | ArrowLeft | ArrowRight | ArrowUp | ArrowDown))
    }

    /// Whether a text field would act on this key too.
    pub fn edits_text(self) -> bool {
        match self {
            Self::Chord(
                _,
                Key::F1 | Key::F2 | Key::F3 | Key::F4 | Key::F5 | Key::F6 | Key::F7 | Key::F8 | Key::F9 | Key::F11,
            ) => false,
            Self::Chord(_, Key::A | Key::C | Key::V | Key::X | Key::Y | Key::Z) | Self::Typed(_) => true,
            Self::Chord(modifiers, _) => !(modifiers.command || modifiers.ctrl) || self.works_controls(),
        }
    }
}

impl std::fmt::Display for Binding {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (modifiers, key) = match *self {
            Self::Typed(character) => return write!(out, "{character}"),
            Self::Chord(modifiers, key) => (modifiers, key),
        };
        if modifiers.command {
            out.write_str(if cfg!(target_os = "macos") { "Cmd+" } else { "Ctrl+" })?;
        } else if modifiers.ctrl {
            out.write_str("Ctrl+")?;
        }
        if modifiers.shift {
            out.write_str("Shift+")?;
        }
        out.write_str(match key {
            Key::ArrowLeft => "←",
            Key::ArrowRight => "→",
            Key::ArrowUp => "↑",
            Key::ArrowDown => "↓",
            Key::Escape => "Esc",
            other => other.name(),
        })
    }
}
