//! The panels that dock on the right, one at a time.

mod appearance;
mod edges;
mod export;
mod files;
mod go_to;
mod info;
mod library;
mod rule;
mod soup;

use egui::{Margin, Panel, Ui};

use super::scene::{Intent, Scene};
use super::{look, widgets};

const WIDTH: f32 = 312.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Soup,
    Rule,
    Library,
    Files,
    Info,
    Appearance,
    Export,
    GoTo,
}

impl Side {
    pub const ALL: [Self; 8] =
        [Self::Soup, Self::Rule, Self::Library, Self::Files, Self::Info, Self::Appearance, Self::Export, Self::GoTo];

    /// As stored in the settings.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    fn title(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Soup => ("soup", "New soup"),
            Self::Rule => ("rule", "Rule"),
            Self::Library => ("library", "Library"),
            Self::Files => ("files", "Files"),
            Self::Info => ("info", "Pattern"),
            Self::Appearance => ("appearance", "Appearance"),
            Self::Export => ("export", "Export"),
            Self::GoTo => ("go-to", "Go to"),
        }
    }
}

/// Whether this is a panel's first frame, and if so how it was opened.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Opening {
    #[default]
    ByPointer,
    /// The panel's text field, if it leads with one, takes the keyboard.
    ByKeyboard,
    AlreadyOpen,
}

/// What has been typed into each panel.
#[derive(Default)]
pub struct Panels {
    opening: Opening,
    soup: soup::SoupForm,
    rule: rule::RuleForm,
    library: library::Library,
    export: export::ExportForm,
    go_to: go_to::GoToForm,
}

impl Panels {
    pub fn opened(&mut self, by_keyboard: bool) {
        self.opening = if by_keyboard { Opening::ByKeyboard } else { Opening::ByPointer };
    }

    pub fn forget_textures(&mut self) {
        self.library.forget_textures();
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let Some(side) = scene.layout.side else { return };
        let opening = std::mem::replace(&mut self.opening, Opening::AlreadyOpen);
        let frame = look::dock(ui.visuals(), 0, 0).inner_margin(Margin { left: 16, right: 6, top: 8, bottom: 0 });
        Panel::right("side").resizable(false).exact_size(WIDTH).frame(frame).show(ui, |ui| {
            if widgets::title(ui, side.title()) {
                scene.ask(Intent::Panel(side));
            }
            if side == Side::Library {
                body(ui, |ui| self.library.filters(ui, scene, opening));
            }
            widgets::scrolling(ui, side, f32::INFINITY, |ui| {
                body(ui, |ui| match side {
                    Side::Soup => self.soup.show(ui, scene, opening),
                    Side::Rule => self.rule.show(ui, scene, opening),
                    Side::Library => self.library.show(ui, scene),
                    Side::Files => files::show(ui, scene),
                    Side::Info => info::show(ui, scene),
                    Side::Appearance => appearance::show(ui, scene),
                    Side::Export => self.export.show(ui, scene),
                    Side::GoTo => self.go_to.show(ui, scene, opening),
                });
                ui.add_space(look::GUTTER);
            });
        });
    }
}

/// Leaves a margin for the scroll bar.
fn body(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::new().inner_margin(Margin { right: 10, ..Margin::ZERO }).show(ui, contents);
}

/// A whole number as people type it: `1,000,000`, `1e6`, `10^6` or `2^20`.
fn whole_number(text: &str) -> Option<i128> {
    let text: String = text.chars().filter(|c| !matches!(c, ',' | '_' | ' ')).collect();
    let text = text.replace('−', "-").to_lowercase();
    let (sign, digits) = text.strip_prefix('-').map_or((1, text.as_str()), |rest| (-1, rest));
    let number = |digits: &str| digits.parse::<u64>().ok().map(i128::from);
    let size = match (digits.split_once('^'), digits.split_once('e')) {
        (Some((base, power)), _) => number(base)?.checked_pow(power.parse().ok()?)?,
        (_, Some((factor, power))) => number(factor)?.checked_mul(10_i128.checked_pow(power.parse().ok()?)?)?,
        _ => number(digits)?,
    };
    Some(sign * size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_type_them() {
        for (text, value) in [("1,000", 1000), (" -7 ", -7), ("2^40", 1 << 40), ("3E6", 3_000_000), ("-10^2", -100)] {
            assert_eq!(whole_number(text), Some(value), "{text}");
        }
        for text in ["", "-", "1.5", "2^999", "1e99", "ten", "2^-1", "--1"] {
            assert_eq!(whole_number(text), None, "{text}");
        }
    }
}
