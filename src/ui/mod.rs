//! The controls. They read the viewer and return what should happen; nothing here touches a window.
//!
//! To add a command, add a row to `commands`. To add a panel, add a file to `panels`.

mod bar;
mod chooser;
mod commands;
mod files;
mod graph;
mod gui;
mod help;
mod icons;
mod input;
mod intent;
mod keys;
mod look;
mod menus;
mod messages;
mod palette;
mod panels;
mod prompts;
mod question;
mod row;
mod scenes;
mod scripting;
mod speed;
mod status;
mod tabs;
#[cfg(test)]
mod tests;
mod timeline;
mod tools;
mod view;
mod wall;
mod widgets;

use std::sync::Arc;

use egui::{Context, Event, Ui};

use self::chooser::Chooser;
use self::commands::Keymap;
pub use self::files::{FileKind, FileRequest};
use self::gui::Gui;
use self::input::Input;
pub use self::intent::{ClipboardUse, Output};
use self::intent::{Intent, Layout, Prompt, Side};
use self::panels::Panels;
use self::prompts::OpenPrompt;
use self::scripting::ConsolePanel;
use self::view::View;
use crate::theme::Theme;
use crate::viewer::{Action, Answer, Item, ScriptAction, Setting, TabAction, TabId, Viewer};

/// The names of the two lower panels among the settings' open ones.
const GRAPH: &str = "graph";
const CONSOLE: &str = "console";

/// Everything that the controls remember between frames.
pub struct Interface {
    layout: Layout,
    panels: Panels,
    console: ConsolePanel,
    /// The last run of a script whose output has opened the console.
    last_output: Option<u64>,
    input: Input,
    view: View,
    chooser: Option<Chooser>,
    prompt: Option<OpenPrompt>,
    /// None until the first frame, which tells of its problems.
    keymap: Option<Arc<Keymap>>,
    hint: bool,
    /// The step, as it is typed in the speed menu.
    step: String,
    /// The theme that the controls are coloured for.
    theme: Option<Arc<Theme>>,
    /// Clipboard text that came between frames, and waits for the next.
    pasted: Option<(ClipboardUse, String)>,
}

impl Interface {
    pub fn new(viewer: &Viewer, hint: bool) -> Self {
        let open = &viewer.settings().panels;
        let side = Side::ALL.into_iter().find(|side| open.contains(side.name()));
        Self {
            layout: Layout { side, graph: open.contains(GRAPH), console: open.contains(CONSOLE), ..Layout::default() },
            panels: Panels::default(),
            console: ConsolePanel::default(),
            last_output: None,
            input: Input::default(),
            view: View::default(),
            chooser: None,
            prompt: None,
            keymap: None,
            hint,
            step: String::new(),
            theme: None,
            pasted: None,
        }
    }

    /// Prepares a new context, before its first frame.
    pub fn attach(&mut self, context: &Context) {
        look::install(context);
        self.theme = None;
        self.panels.forget_textures();
        self.view.forget_textures();
    }

    /// The reply to [`Output::ReadClipboard`].
    pub fn paste(&mut self, purpose: ClipboardUse, text: String) {
        self.pasted = Some((purpose, text));
    }

    /// Acts on a key or a click that a script has handed back.
    pub fn pass_event(&mut self, event: String) {
        self.input.pass(event);
    }

    /// Asks for a file inside the window, where the desktop has no dialog of its own.
    pub fn choose_file(&mut self, request: FileRequest) {
        self.chooser = Some(Chooser::new(request));
    }

    /// The window has been hidden, and the viewer told that the view has no size.
    pub fn hidden(&mut self) {
        self.view.forget_size();
    }

    /// The desktop can enter and leave full screen by itself.
    pub fn set_full_screen(&mut self, full_screen: bool) {
        self.layout.full_screen = full_screen;
    }

    /// The first half of a frame: lays out the controls and takes the input.
    pub fn controls(&mut self, ui: &mut Ui, viewer: &Viewer) -> Vec<Output> {
        self.follow_theme(ui, viewer);
        self.follow_scripts(viewer);
        let known = self.keymap.take().filter(|keymap| keymap.is_made_from(viewer.settings()));
        let keymap = known.clone().unwrap_or_else(|| Arc::new(Keymap::new(viewer.settings())));
        self.keymap = Some(keymap.clone());
        let mut gui = Gui::new(viewer, self.layout, &keymap);
        if known.is_none() {
            keymap.problems.iter().for_each(|problem| gui.act(Action::ShowWarning(problem.clone())));
        }
        match self.pasted.take() {
            Some((ClipboardUse::Open, text)) => gui.act(TabAction::Open(Item::Text(text))),
            Some((ClipboardUse::Stamp, text)) => gui.act(TabAction::Stamp(Item::Text(text))),
            Some((ClipboardUse::Type, text)) => ui.input_mut(|input| input.events.push(Event::Paste(text))),
            Some((ClipboardUse::Run, text)) => gui.act(ScriptAction::RunText(text)),
            Some((ClipboardUse::Script, _)) | None => {}
        }
        let modal = self.chooser.is_some() || self.prompt.is_some() || viewer.question().is_some() || self.layout.help;
        match viewer.wall() {
            Some(open) => {
                wall::show(ui, &mut gui, open, !modal);
                messages::show(ui.ctx(), ui.available_rect_before_wrap(), &mut gui);
                self.dialogs(ui.ctx(), &mut gui);
                input::drops(ui.ctx(), &mut gui);
            }
            None => self.tabs_and_panels(ui, &mut gui, modal),
        }

        let by_keyboard = ui.input(|input| !input.pointer.any_released());
        let (mut tab, mut outputs) = (viewer.active().id(), Vec::new());
        for intent in gui.into_intents() {
            // What follows a click in another pane is meant for that pane's tab.
            if let Intent::Act(Action::FocusPane(id)) = intent {
                tab = viewer.panes().find(|pane| pane.id == id).map_or(tab, |pane| pane.tab.id());
            }
            outputs.extend(self.carry_out(intent, tab, viewer, by_keyboard));
        }
        outputs
    }

    fn tabs_and_panels(&mut self, ui: &mut Ui, gui: &mut Gui, modal: bool) {
        self.input.begin(ui.ctx(), modal, gui);
        if !self.layout.full_screen {
            bar::show(ui, gui, &mut self.step);
            tabs::show(ui, gui);
            status::show(ui, gui);
            tools::rail(ui, gui);
            self.panels.show(ui, gui);
            if self.layout.console {
                self.console.show(ui, gui);
            }
            if self.layout.graph {
                graph::show(ui, gui);
            }
        }
        self.view.place(ui, gui);
        self.floating(ui.ctx(), gui);
        self.input.route(ui.ctx(), &self.view, gui);
        bar::context_menu(ui.ctx(), self.input.take_wish_for_menu(), gui);
    }

    /// The second half, once the viewer has taken the actions, so that the picture never lags the pointer.
    pub fn picture(&mut self, ui: &Ui, viewer: &Viewer) {
        if viewer.wall().is_none() {
            self.view.paint(ui, viewer);
        }
    }

    /// The console opens once for each run that has something to say there.
    fn follow_scripts(&mut self, viewer: &Viewer) {
        let run = viewer.scripting().run_with_output();
        if run > self.last_output {
            (self.last_output, self.layout.console) = (run, true);
        }
        self.hint &= !viewer.scripting().is_running();
    }

    fn follow_theme(&mut self, ui: &mut Ui, viewer: &Viewer) {
        let theme = &viewer.style().theme;
        if self.theme.as_ref() != Some(theme) {
            look::apply(ui.ctx(), theme);
            ui.reset_style();
            self.theme = Some(theme.clone());
        }
    }

    fn floating(&mut self, context: &Context, gui: &mut Gui) {
        let area = self.view.rect();
        if !self.layout.full_screen && !tools::options(context, self.view.focused_rect(), gui) && self.hint {
            self.hint = scenes::welcome(context, area, gui);
        }
        messages::show(context, self.view.clear_of_minimap(), gui);
        messages::drop_target(context, area, self.takes_picture());
        self.dialogs(context, gui);
    }

    fn dialogs(&mut self, context: &Context, gui: &mut Gui) {
        if let Some(chooser) = &mut self.chooser {
            if !chooser.show(context, gui) {
                self.chooser = None;
            }
        } else if let Some(asked) = gui.viewer.question() {
            question::show(context, asked, gui);
        } else if self.prompt.is_some() {
            self.prompt.take_if(|prompt| !prompt.show(context, gui));
        } else if self.layout.help {
            self.layout.help = help::show(context, gui.keymap);
        }
    }

    /// Whether a dropped file is wanted for a soup's density, and not as a pattern.
    fn takes_picture(&self) -> bool {
        self.layout.side == Some(Side::Soup) && !self.layout.full_screen && self.panels.wants_picture()
    }

    fn carry_out(&mut self, intent: Intent, tab: TabId, viewer: &Viewer, by_keyboard: bool) -> Vec<Output> {
        let remember = |name: &str, open| Output::Act(Action::Set(Setting::Panel(name.into(), open)));
        match intent {
            Intent::Act(action) => {
                self.hint &= !matches!(
                    action,
                    Action::NewTab
                        | Action::Split
                        | Action::Wall(_)
                        | Action::Answer(Answer::Recover | Answer::RecoverAll)
                );
                if let Action::Tab(_, action) = &action {
                    use TabAction::*;
                    self.hint &= !matches!(
                        action,
                        Open(_) | OpenPaths(_) | OpenScene(_) | Drop(_) | NewSoup(_) | NewEmpty | Compare | Press(..)
                    );
                }
                vec![Output::Act(action)]
            }
            Intent::OnTab(TabAction::Identify) if self.layout.side != Some(Side::Identify) => {
                let intents = [Intent::Panel(Side::Identify), TabAction::Identify.into()];
                intents.into_iter().flat_map(|intent| self.carry_out(intent, tab, viewer, by_keyboard)).collect()
            }
            Intent::OnTab(action) => {
                let soup = match &action {
                    TabAction::Drop(paths) if self.takes_picture() => {
                        self.panels.soup_of_picture(paths, viewer.active())
                    }
                    _ => None,
                };
                self.carry_out(
                    Intent::Act(Action::Tab(tab, soup.map_or(action, TabAction::NewSoup))),
                    tab,
                    viewer,
                    by_keyboard,
                )
            }
            Intent::Choose(purpose) => vec![Output::ChooseFile(FileRequest::new(purpose, viewer))],
            Intent::ReadClipboard(purpose) => vec![Output::ReadClipboard(purpose)],
            Intent::Prompt(prompt) => {
                self.prompt = OpenPrompt::new(&prompt, viewer);
                Vec::from_iter((prompt == Prompt::Palette).then_some(Output::Act(Action::ScanLibrary)))
            }
            Intent::Panel(side) => {
                let before = self.layout.side.take();
                self.layout.side = Some(side).filter(|_| before != Some(side));
                self.panels.opened(by_keyboard);
                self.hint &= self.layout.side.is_none();
                let closed = before.map(|side| remember(side.name(), false));
                closed.into_iter().chain(self.layout.side.map(|side| remember(side.name(), true))).collect()
            }
            Intent::Graph => {
                self.layout.graph ^= true;
                vec![remember(GRAPH, self.layout.graph)]
            }
            Intent::Console => {
                self.layout.console ^= true;
                self.console.wants_keyboard = self.layout.console;
                vec![remember(CONSOLE, self.layout.console)]
            }
            Intent::Help => {
                (self.layout.help, self.hint) = (!self.layout.help, false);
                Vec::new()
            }
            Intent::FullScreen => {
                self.layout.full_screen ^= true;
                vec![Output::FullScreen(self.layout.full_screen)]
            }
        }
    }
}
