//! The look of a menu.

use egui::{Atom, Ui, Vec2};

use super::{icons, look};

pub fn menu_spacing(ui: &mut Ui) {
    let spacing = ui.spacing_mut();
    (spacing.item_spacing.y, spacing.interact_size.y, spacing.button_padding.x) = (0.0, 26.0, 8.0);
}

/// The column of a menu that marks what is on.
pub fn tick(on: bool) -> Atom<'static> {
    Atom::paint(Vec2::splat(14.0), move |ui, place| {
        if on {
            icons::paint(ui.painter(), icons::TICK, place.rect.center(), 14.0, look::accent(ui.visuals()));
        }
    })
}
