//! What the selection or the pattern is: its kind and measures, a map of its periods, its rules and its code.

use std::collections::BTreeSet;

use egui::epaint::{Hsva, Mesh};
use egui::{Color32, Label, Rect, RichText, Sense, Ui, Vec2, vec2};
use lifescope_core::identify::{Identity, Kind, heading};
use lifescope_core::text::grouped;

use crate::ui::gui::Gui;
use crate::ui::widgets::{self, Flat, fact};
use crate::ui::{icons, look};
use crate::viewer::{Action, Identified, PeriodMap, TabAction};

/// The map's greatest height and the largest side of a square in it, in points.
const MAP_HEIGHT: f32 = 190.0;
const LARGEST_SQUARE: f32 = 14.0;
const MAP_MARGIN: f32 = 10.0;

pub(super) fn show(ui: &mut Ui, gui: &mut Gui) {
    let tab = gui.tab;
    let label = match (tab.is_identifying(), tab.editor().selection()) {
        (true, _) => "Identifying…",
        (_, Some(_)) => "Identify the selection",
        (_, None) => "Identify everything",
    };
    if ui.add_enabled(!tab.is_identifying(), widgets::primary(label).min_width(ui.available_width())).clicked() {
        gui.act(TabAction::Identify);
    }
    match tab.identified() {
        Some(identified) => describe(ui, identified, gui),
        None => widgets::note(
            ui,
            "Tells still lifes, oscillators, spaceships, guns, puffers and rakes apart, and measures them.",
        ),
    }
}

fn describe(
    ui: &mut Ui,
    Identified { identity, measures, parts, map, selection, generation }: &Identified,
    gui: &mut Gui,
) {
    ui.add_space(4.0);
    ui.label(RichText::new(title(identity)).font(look::strong_font(18.0)).strong());
    let subject = if selection.is_some() { "The selection" } else { "Everything" };
    widgets::note(ui, &format!("{subject}, from generation {}. {}", grouped(generation), history(identity)));
    paint_map(ui, map, gui);

    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let facts = [
            ("Kind", identity.name().map(|_| identity.kind.to_string())),
            ("Period", identity.period.as_ref().map(grouped)),
            ("Speed", identity.speed().map(|speed| format!("{speed} {}", heading(identity.displacement)))),
            ("Heat", measures.heat.map(|heat| format!("{heat:.1}"))),
            ("Volatility", measures.volatility.map(|volatility| format!("{volatility:.2}"))),
            ("Made of", parts.clone()),
        ];
        facts.iter().for_each(|(name, value)| value.iter().for_each(|value| fact(ui, name, value)));
    });
    if let Some([fewest, most]) = &measures.rules {
        widgets::section(ui, "Works in every rule between");
        copyable(ui, "Copy the rule with the fewest transitions", &fewest.to_string(), gui);
        copyable(ui, "Copy the rule with the most transitions", &most.to_string(), gui);
    }
    if let Some(apgcode) = &identity.apgcode {
        widgets::section(ui, "Catagolue's code");
        copyable(ui, "Copy the code", apgcode, gui);
    }
}

fn title(identity: &Identity) -> String {
    let name = match (identity.kind, identity.after) {
        (Kind::Dies, 0) => "empty".into(),
        (kind, _) => identity.name().map_or(kind.to_string(), str::to_owned),
    };
    name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
}

fn history(identity: &Identity) -> String {
    let after = format!("{} generation{}", grouped(&identity.after), if identity.after == 1 { "" } else { "s" });
    match (identity.kind, identity.after) {
        (Kind::Unknown, 0) => "It is too large to follow.".into(),
        (Kind::Unknown, _) => format!("It did not repeat in {after}."),
        (_, 0) => String::new(),
        (Kind::Dies, _) => format!("It lasts {after}."),
        _ => format!("It takes {after} to become this."),
    }
}

/// One line, cut short if need be, with a button that copies all of it.
fn copyable(ui: &mut Ui, tooltip: &str, text: &str, gui: &mut Gui) {
    ui.horizontal(|ui| {
        widgets::trailing(ui, |ui| {
            if ui.add(Flat::new(icons::COPY, tooltip)).on_hover_text(tooltip).clicked() {
                gui.act(Action::CopyText(text.into()));
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| ui.add(Label::new(text).truncate()));
        });
    });
}

fn paint_map(ui: &mut Ui, map: &PeriodMap, gui: &Gui) {
    if map.squares.is_empty() {
        return;
    }
    let theme = gui.viewer.style().theme;
    let periods = BTreeSet::from_iter(map.squares.values().flatten().copied());
    // Cells that never change are grey, and those of the full period have the usual colour.
    let colour = |period: Option<u64>| match period.filter(|period| Some(period) != periods.last()) {
        None => look::colour(theme.live),
        Some(1) => Color32::GRAY,
        Some(period) => {
            Hsva::new((0.08 + periods.range(2..period).count() as f32 * 0.618).fract(), 0.85, 0.8, 1.0).into()
        }
    };
    let size = Vec2::from(map.size.map(|squares| squares as f32));
    let room = vec2(ui.available_width(), MAP_HEIGHT) - Vec2::splat(2.0 * MAP_MARGIN);
    let side = (room / size).min_elem().min(LARGEST_SQUARE);
    let side = if side >= 2.0 { side.floor() } else { side };
    let (frame, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), size.y * side + 2.0 * MAP_MARGIN), Sense::hover());
    ui.painter().rect_filled(frame, look::RADIUS, look::colour(theme.background));
    let (corner, filled) = ((frame.center() - size * side / 2.0).round(), if side >= 4.0 { side - 1.0 } else { side });
    let mut mesh = Mesh::default();
    for (&[column, row], &period) in &map.squares {
        mesh.add_colored_rect(
            Rect::from_min_size(corner + vec2(column as f32, row as f32) * side, Vec2::splat(filled)),
            colour(period),
        );
    }
    ui.painter().add(mesh);
    if periods.last() > Some(&1) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().interact_size.y = 16.0;
            ui.label(RichText::new("Period of each cell").small().weak());
            periods.iter().for_each(|&period| {
                _ = ui.label(RichText::new(grouped(&period)).small().strong().color(colour(Some(period))))
            });
        });
    }
}
