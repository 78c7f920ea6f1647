//! The commands for the census and the soup search.

use egui::Key;

use super::command::{Command, has_selection};
use crate::ui::files::Purpose;
use crate::ui::icons;
use crate::ui::intent::Intent::{Choose, OnTab, Panel};
use crate::ui::intent::Side;
use crate::ui::keys::{ctrl_shift, key, shift};
use crate::viewer::TabAction;

pub const CENSUS: Command =
    Command::new("Census", "Count the objects, and find the rare ones", |_| Panel(Side::Census))
        .keys(&[key(Key::K)])
        .icon(icons::CENSUS)
        .on(|_, layout| layout.side == Some(Side::Census));
pub const SOUP_SEARCH: Command =
    Command::new("Soup search", "Run small soups by the thousand, and see their rare objects", |_| Panel(Side::Search))
        .keys(&[ctrl_shift(Key::K)])
        .icon(icons::GEM)
        .on(|_, layout| layout.side == Some(Side::Search));
pub const EXPORT_CENSUS: Command =
    Command::new("Export the census…", "Save its table as CSV", |_| Choose(Purpose::Census))
        .icon(icons::SAVE)
        .when(|viewer| viewer.active().census().is_some());
pub const FIND_COPIES: Command =
    Command::new("Find copies", "Ring every copy of the selection, in any orientation", |_| {
        OnTab(TabAction::FindCopies)
    })
    .keys(&[ctrl_shift(Key::F)])
    .icon(icons::CENSUS)
    .when(has_selection);
pub const NEXT_MARK: Command =
    Command::new("Next copy", "Fly to the next of the ringed objects", |_| OnTab(TabAction::NextMark))
        .keys(&[key(Key::N)])
        .icon(icons::NEXT)
        .when(|viewer| viewer.active().marks().is_some())
        .sums_up("Next, previous copy", 1);
pub const PREVIOUS_MARK: Command =
    Command::new("Previous copy", "Fly back to the one before", |_| OnTab(TabAction::PreviousMark))
        .keys(&[shift(Key::N)])
        .icon(icons::PREVIOUS)
        .when(|viewer| viewer.active().marks().is_some());
pub const SHOW_BIRTH: Command =
    Command::new("Show its birth", "Rewind to shortly before this object of the census appeared", |_| {
        OnTab(TabAction::ShowBirth)
    })
    .keys(&[shift(Key::B)])
    .icon(icons::RESET)
    .when(|viewer| viewer.active().marks().is_some_and(|marks| marks.apgcode().is_some()));
