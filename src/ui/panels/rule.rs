//! The rule: typed, ticked, or picked from the catalogue. And, apart from it, the grid's edges.

use std::collections::HashMap;

use egui::{Event, Label, RichText, Ui};
use lifescope_core::life::{Counting, Rule, RuleError, Topology, search_catalogue};
use lifescope_core::text::printable;

use super::edges::Edges;
use super::opened::Opened;
use super::transitions::Transitions;
use super::wide_rule::WideForm;
use super::{counts, entries};
use crate::ui::gui::Gui;
use crate::ui::row::Row;
use crate::ui::{commands, icons, look, widgets};
use crate::viewer::{Item, Setting, SoupRecipe, TabAction};

/// The grid that is offered first for a universe that has none.
const DEFAULT_SIDE: u32 = 1024;

#[derive(Default)]
pub struct RuleForm {
    /// The rule that the fields were filled from.
    shown: Option<Rule>,
    text: String,
    /// Finding a rule file takes too long to do in every frame.
    parsed: Option<(String, Result<Rule, RuleError>)>,
    /// The names of the rule files that can be found.
    files: Vec<String>,
    /// The half of an alternating rule that is being edited.
    half: usize,
    wide: WideForm,
    transitions: Transitions,
    edges: Edges,
    size: [u32; 2],
    search: String,
    /// How each starred rule is shown, by its text.
    starred_names: HashMap<String, String>,
}

/// A rule as it is `written`, after its name if that adds anything.
pub fn describe(rule: &Rule, written: String) -> String {
    match rule.name() {
        Some(name) if !written.starts_with(name) => format!("{name}  ·  {written}"),
        _ => written,
    }
}

impl RuleForm {
    pub(super) fn show(&mut self, ui: &mut Ui, gui: &mut Gui, opened: Opened) {
        let rule = &gui.tab.status().rule;
        if self.shown.as_ref() != Some(rule) || opened != Opened::Earlier {
            let topology = rule.topology();
            self.size = if topology.is_unbounded() { [DEFAULT_SIDE; 2] } else { topology.size() };
            (self.shown, self.text, self.edges) =
                (Some(rule.clone()), rule.automaton().to_string(), Edges::of(topology));
            self.parsed = Some((self.text.clone(), Ok(rule.clone())));
        }
        if opened != Opened::Earlier {
            self.files = Rule::file_names(gui.viewer.finder());
        }
        self.typed(ui, gui, rule, opened);
        ui.horizontal(|ui| {
            gui.button(ui, &commands::RESEED);
            gui.button(ui, &commands::RANDOM_RULE);
            widgets::trailing(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                gui.icon(ui, &commands::STAR_RULE);
                gui.icon(ui, &commands::WALL);
            });
        });
        self.parts(ui, gui, rule);
        gui.switch(ui, &commands::RESEED_ON_DEATH);
        if rule.automaton().is_trail(2) {
            gui.button(ui, &commands::CLEAR_HISTORY);
        } else if rule.reversed().is_some() {
            gui.button(ui, &commands::REVERSE_RULE);
        } else if rule.backwards().is_some() {
            gui.button(ui, &commands::RUN_BACKWARDS);
        }
        self.grid(ui, gui, rule);
        self.catalogue(ui, gui, rule);
    }

    /// The controls that change the rule, or one half of it.
    fn parts(&mut self, ui: &mut Ui, gui: &mut Gui, whole: &Rule) {
        let halves = whole.halves();
        if halves.is_some() {
            let names = [(0, "First half"), (1, "Second half")];
            self.half = widgets::segments(ui, ui.available_width(), self.half, &names).unwrap_or(self.half);
        }
        let (half, rule) = (self.half, halves.as_ref().map_or(whole, |halves| &halves[self.half]));
        let changes = [counts::show(ui, rule), entries::show(ui, rule), self.transitions.show(ui, rule)];
        if let Some(changed) = changes.into_iter().flatten().next() {
            gui.set_rule(changed.and_then(|changed| whole.with_half(half, &changed)));
        }
        self.wide.show(ui, gui, rule, |changed| whole.with_half(half, changed));
    }

    fn typed(&mut self, ui: &mut Ui, gui: &mut Gui, rule: &Rule, opened: Opened) {
        let field = widgets::field(ui, &mut self.text, "A rule or its name").accessible_name("Rule");
        let pasted = |event: &Event| if let Event::Paste(text) = event { rule_in_header(text) } else { None };
        if let Some(rule) = ui.input(|input| input.events.iter().find_map(pasted)).filter(|_| field.has_focus()) {
            self.text = rule;
            ui.ctx().request_repaint();
        }
        if opened == Opened::ByKeyboard {
            widgets::focus_and_select(&field, &self.text);
        }
        self.parsed.take_if(|(text, _)| *text != self.text);
        let parse = || (self.text.clone(), Rule::parse_on(&self.text, rule.topology(), gui.viewer.finder()));
        match self.parsed.get_or_insert_with(parse).1.clone() {
            Err(_) if self.text.trim().is_empty() => widgets::note(ui, "Such as B36/S23, 345/2/4 or Day & Night"),
            Err(error) => {
                widgets::problem(ui, &error.to_string());
                if widgets::entered(&field) {
                    field.request_focus();
                }
            }
            Ok(typed) => {
                // One line, however long the rule grows, so that the controls below stay where they are.
                ui.add(Label::new(RichText::new(describe(&typed, typed.to_string())).small().weak()).truncate());
                if typed != *rule && (widgets::submit(ui, "Use this rule", true).clicked() || widgets::entered(&field))
                {
                    gui.act(TabAction::SetRule(typed));
                }
            }
        }
    }

    fn grid(&mut self, ui: &mut Ui, gui: &mut Gui, rule: &Rule) {
        widgets::section(ui, "Edges");
        self.edges.choose(ui);
        if self.edges != Edges::Unbounded {
            widgets::labelled(ui, "Size", |ui| widgets::size(ui, &mut self.size, 0..=Topology::MAX_SIDE));
        }
        let topology = rule.topology();
        if self.edges == Edges::of(topology) && (self.size == topology.size() || topology.is_unbounded()) {
            return;
        }
        match self.edges.around(rule, self.size) {
            Err(error) => widgets::problem(ui, &error.to_string()),
            Ok(wanted) => {
                if self.edges != Edges::Unbounded {
                    let zero = if rule.properties().counting == Counting::Summed {
                        "is at least twice the range"
                    } else {
                        "of 0 is endless"
                    };
                    widgets::note(ui, &format!("Cells outside the grid are dropped. A side {zero}."));
                }
                if widgets::submit(ui, "Change the edges", true).clicked() {
                    self.shown = None;
                    gui.act(TabAction::SetRule(wanted));
                }
            }
        }
    }

    fn catalogue(&mut self, ui: &mut Ui, gui: &mut Gui, rule: &Rule) {
        widgets::section(ui, "Catalogue");
        widgets::field(ui, &mut self.search, "Search rules");
        let search = self.search.trim().to_lowercase();
        let found = search_catalogue(&search);
        let files: Vec<_> = self.files.iter().filter(|name| name.to_lowercase().contains(&search)).collect();
        let starred = gui.viewer.settings().starred_rules.iter().filter(|text| text.to_lowercase().contains(&search));
        let starred = Vec::from_iter(starred);
        if found.is_empty() && files.is_empty() && starred.is_empty() {
            widgets::note(ui, "No rule matches.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let (current, written) = (rule.name(), rule.automaton().to_string());
        for text in starred {
            let name = self.starred_names.entry(text.clone()).or_insert_with(|| {
                let parsed = Rule::parse_on(text, Topology::UNBOUNDED, gui.viewer.finder());
                printable(&parsed.map_or(text.clone(), |rule| describe(&rule, text.clone())))
            });
            let (selected, extra) = (*text == written, Some((icons::CLOSE, "Take its star away")));
            let shown = Row { title: name, selected, extra, picture: icons::SIDE, ..Row::default() }.show(ui);
            icons::paint(ui.painter(), icons::STAR, shown.picture.center(), icons::SIDE, look::accent(ui.visuals()));
            if shown.row.clicked() {
                gui.act(TabAction::FindRule(text.clone()));
            } else if shown.extra_clicked {
                gui.set(Setting::Star(text.clone(), false));
            }
        }
        for entry in found {
            let extra = if entry.pattern.is_some() {
                (icons::GLIDER, "Open a pattern that shows it off")
            } else {
                (icons::SOUP, "Show it off on a new soup")
            };
            let (selected, extra) = (current == Some(&entry.name), Some(extra));
            let shown =
                Row { title: &entry.name, detail: &entry.description, selected, extra, ..Row::default() }.show(ui);
            if shown.row.clicked() {
                gui.act(TabAction::SetRule(entry.rule.with_topology(rule.topology())));
            } else if let Some(pattern) = entry.pattern.as_deref().filter(|_| shown.extra_clicked) {
                gui.act(TabAction::Open(Item::BuiltIn(pattern)));
            } else if shown.extra_clicked {
                let last = gui.tab.soup_recipe();
                let rule = entry.rule.with_topology(last.rule.topology());
                gui.act(TabAction::NewSoup(SoupRecipe {
                    size: last.size,
                    symmetry: last.symmetry,
                    texture: last.texture.clone(),
                    density: entry.density,
                    seed: None,
                    rule,
                }));
            }
        }
        if !files.is_empty() {
            ui.add_space(8.0);
            widgets::section(ui, "Rule files");
        }
        for name in files {
            let selected = rule.file().is_some_and(|file| file.name() == name);
            if (Row { title: &printable(name), selected, ..Row::default() }).show(ui).row.clicked() {
                gui.act(TabAction::FindRule(name.clone()));
            }
        }
    }
}

/// That of RLE text. A header with none means Life.
fn rule_in_header(text: &str) -> Option<String> {
    let is_header = |line: &&str| line.trim_start_matches("[code]").replace(' ', "").starts_with("x=");
    let rule =
        text.lines().find(is_header)?.split_once("rule").and_then(|(_, rest)| rest.trim_start().strip_prefix('='));
    Some(rule.and_then(|rule| rule.split_whitespace().next()).unwrap_or("B3/S23").into())
}
