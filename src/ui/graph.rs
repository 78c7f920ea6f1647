//! The population graph, docked under the view.

use egui::{Panel, RichText, Ui, vec2};
use egui_plot::{GridInput, GridMark, HoverPosition, Line, Plot};
use lifescope_core::text::grouped;

use super::gui::Gui;
use super::widgets::{self, Flat};
use super::{commands, icons, look};
use crate::viewer::{GraphScale, Setting};

const SCALES: [(GraphScale, &str); 3] =
    [(GraphScale::Linear, "Linear"), (GraphScale::Log, "Log"), (GraphScale::LogLog, "Log-log")];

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
                ui.add_space(8.0);
                if let Some(scale) = widgets::segments(ui, 195.0, gui.viewer.settings().graph_scale, &SCALES) {
                    gui.set(Setting::GraphScale(scale));
                }
            });
        });
        plot(ui, gui.tab.population_graph(), gui.viewer.settings().graph_scale);
    });
}

/// One axis: how values become places, and where its labels go.
#[derive(Clone, Copy)]
struct Axis {
    is_log: bool,
    /// About how many labels have room.
    labels: f32,
}

impl Axis {
    fn place(self, value: f64) -> f64 {
        if self.is_log { value.max(1.0).log10() } else { value }
    }

    fn value(self, place: f64) -> f64 {
        if self.is_log { 10_f64.powf(place) } else { place }.round()
    }

    /// Round numbers. The plot's own marks lose their labels whenever they come close together.
    fn marks(self, (low, high): (f64, f64)) -> Vec<GridMark> {
        let spans_decades = self.is_log && high - low >= 2.0;
        let (from, to) = if self.is_log && !spans_decades { (self.value(low), self.value(high)) } else { (low, high) };
        let rough = ((to - from) / f64::from(self.labels.max(2.0))).max(1.0);
        let power = 10_f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&step| step >= rough).unwrap_or(10.0 * power);
        let values = (0..40)
            .map(|index| ((from.max(0.0) / step).ceil() + f64::from(index)) * step)
            .take_while(|&value| value <= to);
        values
            .map(|value| GridMark {
                value: if spans_decades { value } else { self.place(value) },
                step_size: high - low,
            })
            .collect()
    }
}

fn plot(ui: &mut Ui, points: &[[f64; 2]], scale: GraphScale) {
    let accent = look::accent(ui.visuals());
    let across = Axis { is_log: scale == GraphScale::LogLog, labels: ui.available_width() / 110.0 };
    let up = Axis { is_log: scale != GraphScale::Linear, labels: (ui.available_height() - 20.0) / 22.0 };
    let read_out = |place: &HoverPosition| match place {
        HoverPosition::NearDataPoint { position, .. } => Some(format!(
            "Generation {}\nPopulation {}",
            grouped(&across.value(position.x)),
            grouped(&up.value(position.y))
        )),
        HoverPosition::Elsewhere { .. } => None,
    };
    ui.style_mut().text_styles.insert(egui::TextStyle::Body, egui::FontId::proportional(11.5));
    let plot = Plot::new("population").allow_zoom(false).allow_drag(false).allow_scroll(false).allow_boxed_zoom(false);
    let plot =
        plot.allow_axis_zoom_drag(false).sense(egui::Sense::hover()).show_background(false).show_crosshair(false);
    let plot = plot.show_grid([false, true]).grid_color(ui.visuals().window_stroke.color).y_axis_min_width(46.0);
    let [first, population] = points.first().copied().unwrap_or_default();
    let plot = plot
        .include_x(across.place(first))
        .include_x(across.place(first + 100.0))
        .set_margin_fraction(vec2(0.02, 0.12));
    let plot = plot.include_y(if up.is_log { up.place(population / 2.0) } else { 0.0 });
    let plot = plot
        .x_grid_spacer(|input: GridInput| across.marks(input.bounds))
        .y_grid_spacer(|input: GridInput| up.marks(input.bounds));
    let plot = plot
        .x_axis_formatter(|mark, _| brief(across.value(mark.value)))
        .y_axis_formatter(|mark, _| brief(up.value(mark.value)));
    plot.label_formatter(read_out).show(ui, |plot| {
        let line = Line::new("Population", Vec::from_iter(points.iter().map(|&[x, y]| [across.place(x), up.place(y)])));
        let line = line.color(accent).width(1.5);
        plot.line(if up.is_log { line } else { line.fill(0.0).fill_alpha(0.08) });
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_low_graph_has_at_least_two_labels_at_any_scale() {
        for (is_log, top) in
            [false, true].into_iter().flat_map(|is_log| (2..400).map(move |step| (is_log, 1.1_f64.powi(step) + 3.0)))
        {
            let axis = Axis { is_log, labels: 5.0 };
            let count = axis.marks((if is_log { axis.place(top) / 2.0 } else { 0.0 }, axis.place(top))).len();
            assert!((2..=7).contains(&count), "{is_log} {top}: {count}");
        }
    }
}
