//! One search over every command, rule and pattern.

use egui::{Align2, Context, FontId, Id, Key, Modal, Modifiers, Role, Sense, Ui, WidgetInfo, vec2};
use lifescope_core::life::{Rule, search_catalogue};
use lifescope_core::text::printable;

use crate::ui::gui::Gui;
use crate::ui::intent::Intent;
use crate::ui::{commands, look, widgets};
use crate::viewer::{Item, TabAction, Viewer};

const WIDTH: f32 = 560.0;
const MOST_ROWS: usize = 12;
/// The room, in points, that the rest of the dialog and its margins take.
const FRAME_HEIGHT: f32 = 190.0;
const KIND_WIDTH: f32 = 76.0;

pub struct CommandPalette {
    /// The names of the rule files that can be found.
    rule_files: Vec<String>,
    search: String,
    /// The place of the row that Enter takes.
    chosen: usize,
}

struct Choice {
    kind: &'static str,
    title: String,
    /// A key, a rule's notation or a pattern's category.
    detail: String,
    intent: Intent,
    /// A pattern, which Shift picks up as a stamp.
    stamp: Option<Item>,
}

impl CommandPalette {
    pub fn new(viewer: &Viewer) -> Self {
        Self { rule_files: Rule::file_names(viewer.finder()), search: String::new(), chosen: 0 }
    }

    /// Returns whether it is still open.
    pub fn show(&mut self, context: &Context, gui: &mut Gui) -> bool {
        let (id, screen) = (Id::unique("command palette"), context.content_rect());
        // It hangs from the top, so that the field stays still while the list changes.
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 60.0));
        let frame = look::card(&context.global_style().visuals).inner_margin(10);
        let dialog = Modal::new(id).area(area).frame(frame).show(context, |ui| {
            ui.set_width(WIDTH.min(screen.width() - 50.0).max(look::CONTROL));
            ui.set_max_height(screen.height());
            self.contents(ui, (((screen.height() - FRAME_HEIGHT) / look::CONTROL) as usize).clamp(1, MOST_ROWS), gui)
        });
        !dialog.inner && !dialog.should_close()
    }

    /// Returns whether something has been chosen.
    fn contents(&mut self, ui: &mut Ui, rows: usize, gui: &mut Gui) -> bool {
        let is_shifted = ui.input(|input| input.modifiers.shift || input.events.iter().any(is_shift_enter));
        let [up, down, is_entered] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let field = widgets::field(ui, &mut self.search, "Search commands, rules and patterns")
            .accessible_name("Search everything");
        field.request_focus();
        let choices = self.choices(gui);
        self.chosen = if field.changed() { 0 } else { (self.chosen + down).saturating_sub(up) };
        self.chosen = self.chosen.min(choices.len().saturating_sub(1));

        ui.spacing_mut().item_spacing.y = 0.0;
        let mut taken = choices.get(self.chosen).filter(|_| is_entered > 0);
        for (place, choice) in choices.iter().enumerate().skip((self.chosen + 1).saturating_sub(rows)).take(rows) {
            if row(ui, choice, place == self.chosen) {
                taken = Some(choice);
            }
        }
        ui.add_space(8.0);
        let hint = match choices.get(self.chosen) {
            None => "Nothing matches.",
            Some(Choice { stamp: Some(_), .. }) => "Enter opens it, and Shift+Enter picks it up as a stamp.",
            Some(_) => "The arrows choose, and Enter takes it.",
        };
        widgets::note(ui, hint);
        if let Some(Choice { intent, stamp, .. }) = taken {
            gui.ask(stamp.clone().filter(|_| is_shifted).map_or(intent.clone(), |item| TabAction::Stamp(item).into()));
        }
        taken.is_some()
    }

    /// The best first: a title that is the search, then one that starts with it, and then one that holds its words.
    fn choices(&self, gui: &Gui) -> Vec<Choice> {
        let search = self.search.trim().to_lowercase();
        let holds_words = |text: &str| search.split_whitespace().all(|word| text.to_lowercase().contains(word));
        let commands = commands::all()
            .filter(|command| (command.enabled)(gui.viewer) && **command != commands::PALETTE)
            .filter(|command| holds_words(&format!("{} {}", command.label, command.tooltip)))
            .map(|command| Choice {
                kind: "Command",
                title: command.label.into(),
                detail: gui.keymap.shortcut(command),
                intent: (command.intent)(gui.viewer),
                stamp: None,
            });
        let patterns = gui.viewer.library().search(&search).into_iter().map(|listing| Choice {
            kind: if listing.item.is_script() { "Script" } else { "Pattern" },
            title: listing.name.clone(),
            detail: listing.category.clone(),
            intent: TabAction::Open(listing.item.clone()).into(),
            stamp: Some(listing.item.clone()).filter(|item| !item.is_script()),
        });
        let mut choices = Vec::from_iter(commands.chain(self.rules(gui)).chain(patterns));
        choices.sort_by_cached_key(|choice| {
            let title = choice.title.to_lowercase();
            let stem = title.trim_end_matches('…');
            [stem != search, !title.starts_with(&search), !holds_words(&title)]
        });
        choices
    }

    /// Those of the catalogue and of files, and what has been typed if it looks like a rule's notation.
    fn rules(&self, gui: &Gui) -> Vec<Choice> {
        let (search, topology) = (self.search.trim(), gui.tab.status().rule.topology());
        let choice = |title: String, detail: String, action: TabAction| Choice {
            kind: "Rule",
            title,
            detail,
            intent: action.into(),
            stamp: None,
        };
        let named = search_catalogue(search).into_iter().map(|entry| {
            choice(entry.name.clone(), entry.rule.to_string(), TabAction::SetRule(entry.rule.with_topology(topology)))
        });
        let files = self.rule_files.iter().filter(|name| name.to_lowercase().contains(&search.to_lowercase()));
        let typed = Some(search).filter(|text| text.contains(['/', ',']));
        let by_text = typed.into_iter().chain(files.map(String::as_str));
        named
            .chain(by_text.map(|text| choice(printable(text), String::new(), TabAction::FindRule(text.into()))))
            .collect()
    }
}

fn is_shift_enter(event: &egui::Event) -> bool {
    matches!(event, egui::Event::Key { key: Key::Enter, modifiers, .. } if modifiers.shift)
}

/// Returns whether it has been clicked.
fn row(ui: &mut Ui, choice: &Choice, is_chosen: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), look::CONTROL), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, &choice.title));
    let (ink, faint) = (widgets::face(ui, &response, is_chosen), ui.visuals().weak_text_color());
    let detail = lifescope_core::text::excerpt(&choice.detail, 28);
    let end = ui.painter().text(
        rect.right_center() - vec2(8.0, 0.0),
        Align2::RIGHT_CENTER,
        detail,
        FontId::proportional(11.5),
        faint,
    );
    widgets::paint_small_line(ui, choice.kind, rect.left_center() + vec2(8.0, 0.0), KIND_WIDTH, faint);
    let start = rect.left_center() + vec2(KIND_WIDTH, 0.0);
    widgets::paint_line(ui, &choice.title, start, end.left() - start.x - 10.0, ink);
    response.clicked()
}
