//! The population graph, docked under the view.

use egui::{Panel, RichText, Ui, vec2};
use egui_plot::{GridMark, HoverPosition, Line, Plot};

use super::gui::Gui;
use super::widgets::{self, Flat};
use super::{commands, icons, look};
use crate::text::grouped;

pub fn show(ui: &mut Ui, gui: &mut Gui) {
    let tallest = (ui.available_height() * 0.6).max(110.0);
    let panel = Panel::bottom("graph").resizable(true).default_size(180.0).size_range(110.0..=tallest);
    panel.frame(look::dock(ui.visuals(), 14, 4)).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
        ui.horizontal(|ui| {
            ui.label(RichText::new("Population").font(look::strong_font(13.0)));
            widgets::trailing(ui, |ui| {
                if ui.add(Flat::new(icons::CLOSE, "Close the graph")).clicked() {
                    gui.run(&commands::GRAPH);
                }
                gui.flat(ui, &commands::EXPORT_POPULATION, Some("CSV"));
            });
        });
        plot(ui, gui.viewer.population_graph());
    });
}

fn plot(ui: &mut Ui, points: &[[f64; 2]]) {
    let accent = look::accent(ui.visuals());
    let tick = |mark: GridMark, _: &_| {
        if mark.value < 0.0 || mark.value.fract() != 0.0 { String::new() } else { brief(mark.value) }
    };
    let read_out = |place: &HoverPosition| match place {
        HoverPosition::NearDataPoint { position, .. } => {
            Some(format!("Generation {}\nPopulation {}", grouped(&position.x.round()), grouped(&position.y.round())))
        }
        HoverPosition::Elsewhere { .. } => None,
    };
    ui.style_mut().text_styles.insert(egui::TextStyle::Body, egui::FontId::proportional(11.5));
    let plot = Plot::new("population").allow_zoom(false).allow_drag(false).allow_scroll(false).allow_boxed_zoom(false);
    let plot =
        plot.allow_axis_zoom_drag(false).sense(egui::Sense::hover()).show_background(false).show_crosshair(false);
    let plot = plot.show_grid([false, true]).grid_color(ui.visuals().window_stroke.color).y_axis_min_width(40.0);
    let first = points.first().map_or(0.0, |point| point[0]);
    let plot = plot.include_x(first).include_x(first + 100.0).include_y(0.0).set_margin_fraction(vec2(0.01, 0.08));
    plot.x_axis_formatter(tick).y_axis_formatter(tick).label_formatter(read_out).show(ui, |plot| {
        plot.line(Line::new("Population", points.to_vec()).color(accent).width(1.5).fill(0.0).fill_alpha(0.08));
    });
}

fn brief(value: f64) -> String {
    match value {
        ..1e4 => grouped(&value),
        ..1e6 => format!("{}k", value / 1e3),
        ..1e9 => format!("{}M", value / 1e6),
        _ => format!("{:e}", value as f32),
    }
}
