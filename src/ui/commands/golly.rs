//! The keys of Golly, where they are not lifescope's too.

use egui::Key;

use super::command::Command;
use super::editing::*;
use super::table::*;
use super::watching::*;
use crate::ui::keys::{Binding, ctrl, ctrl_shift, key, shift};

pub const KEYS: &[(Command, Binding)] = &[
    (LONG_STEP, key(Key::Tab)),
    (ADVANCE_OUTSIDE, shift(Key::Space)),
    (UNDO, key(Key::Z)),
    (REDO, shift(Key::Z)),
    (SELECT_ALL, key(Key::A)),
    (DESELECT, key(Key::K)),
    (DESELECT, ctrl(Key::K)),
    (SHRINK, key(Key::S)),
    (PASTE, key(Key::V)),
    (FILL, ctrl(Key::Num5)),
    (FIT_SELECTION, shift(Key::F)),
    (KEEP_FITTING, key(Key::T)),
    (PICK, key(Key::F3)),
    (HELP, key(Key::H)),
    // These have lost their keys to those above.
    (SELECT, shift(Key::A)),
    (PAN, shift(Key::H)),
    (STEP_BY_PERIOD, ctrl_shift(Key::E)),
    (FOLLOW, ctrl_shift(Key::T)),
    (APPEARANCE, shift(Key::V)),
    (MAGNIFIER, shift(Key::M)),
    (SPEED_BY_ZOOM, ctrl_shift(Key::M)),
    (super::census::CENSUS, ctrl_shift(Key::L)),
];
