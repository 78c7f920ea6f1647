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
mod question;
mod row;
mod scenes;
mod speed;
mod status;
mod tabs;
#[cfg(test)]
mod tests;
mod timeline;
mod tools;
mod viewport;
mod widgets;

use std::sync::Arc;

use egui::{Context, Event, Ui};

use self::chooser::Chooser;
pub use self::files::{FileKind, FileRequest};
use self::gui::Gui;
use self::input::Input;
pub use self::intent::{ClipboardUse, Output};
use self::intent::{Intent, Layout};
use self::panels::Panels;
use self::viewport::Viewport;
use crate::theme::Theme;
use crate::viewer::{Action, Answer, Item, Setting, TabAction, Viewer};

/// The population graph's name among the settings' open panels.
const GRAPH: &str = "graph";

/// Everything that the controls remember between frames.
pub struct Interface {
    layout: Layout,
    panels: Panels,
    input: Input,
    viewport: Viewport,
    chooser: Option<Chooser>,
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
        let side = intent::Side::ALL.into_iter().find(|side| open.contains(side.name()));
        Self {
            layout: Layout { side, graph: open.contains(GRAPH), ..Layout::default() },
            panels: Panels::default(),
            input: Input::default(),
            viewport: Viewport::default(),
            chooser: None,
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
    }

    /// The reply to [`Output::ReadClipboard`].
    pub fn paste(&mut self, purpose: ClipboardUse, text: String) {
        self.pasted = Some((purpose, text));
    }

    /// Asks for a file inside the window, where the desktop has no dialog of its own.
    pub fn choose_file(&mut self, request: FileRequest) {
        self.chooser = Some(Chooser::new(request));
    }

    /// The window has been hidden, and the viewer told that the view has no size.
    pub fn hidden(&mut self) {
        self.viewport.forget_size();
    }

    /// The desktop can enter and leave full screen by itself.
    pub fn set_full_screen(&mut self, full_screen: bool) {
        self.layout.full_screen = full_screen;
    }

    /// The first half of a frame: lays out the controls and takes the input.
    pub fn controls(&mut self, ui: &mut Ui, viewer: &Viewer) -> Vec<Output> {
        self.follow_theme(ui, viewer);
        let mut gui = Gui::new(viewer, self.layout);
        match self.pasted.take() {
            Some((ClipboardUse::Open, text)) => gui.act(TabAction::Open(Item::Text(text))),
            Some((ClipboardUse::Stamp, text)) => gui.act(TabAction::Stamp(Item::Text(text))),
            Some((ClipboardUse::Type, text)) => ui.input_mut(|input| input.events.push(Event::Paste(text))),
            None => {}
        }
        let modal = self.chooser.is_some() || viewer.question().is_some() || self.layout.help;
        self.input.begin(ui.ctx(), modal, &mut gui);

        if !self.layout.full_screen {
            bar::show(ui, &mut gui, &mut self.step);
            tabs::show(ui, &mut gui);
            status::show(ui, &mut gui);
            tools::rail(ui, &mut gui);
            self.panels.show(ui, &mut gui);
            if self.layout.graph {
                graph::show(ui, &mut gui);
            }
        }
        self.viewport.place(ui, &mut gui);
        self.floating(ui.ctx(), &mut gui);
        self.input.route(ui.ctx(), &self.viewport, &mut gui);

        let by_keyboard = ui.input(|input| !input.pointer.any_released());
        gui.into_intents().into_iter().flat_map(|intent| self.carry_out(intent, viewer, by_keyboard)).collect()
    }

    /// The second half, once the viewer has taken the actions, so that the picture never lags the pointer.
    pub fn picture(&self, ui: &Ui, viewer: &Viewer) {
        self.viewport.paint(ui, viewer);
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
        let area = self.viewport.rect();
        if !self.layout.full_screen && !tools::options(context, area, gui) && self.hint {
            self.hint = scenes::welcome(context, area, gui);
        }
        messages::show(context, self.viewport.clear_of_minimap(), gui);
        messages::drop_target(context, area);
        if let Some(chooser) = &mut self.chooser {
            if !chooser.show(context, gui) {
                self.chooser = None;
            }
        } else if let Some(asked) = gui.viewer.question() {
            question::show(context, asked, gui);
        } else if self.layout.help {
            self.layout.help = help::show(context);
        }
    }

    fn carry_out(&mut self, intent: Intent, viewer: &Viewer, by_keyboard: bool) -> Vec<Output> {
        let remember = |name: &str, open| Output::Act(Action::Set(Setting::Panel(name.into(), open)));
        match intent {
            Intent::Act(action) => {
                self.hint &= !matches!(action, Action::NewTab | Action::Answer(Answer::Recover | Answer::RecoverAll));
                if let Action::Tab(_, action) = &action {
                    use TabAction::*;
                    self.hint &=
                        !matches!(action, Open(_) | OpenPaths(_) | Drop(_) | NewSoup(_) | NewEmpty | Press(..));
                }
                vec![Output::Act(action)]
            }
            Intent::OnTab(action) => {
                self.carry_out(Intent::Act(Action::Tab(viewer.active().id(), action)), viewer, by_keyboard)
            }
            Intent::Choose(purpose) => vec![Output::ChooseFile(FileRequest::new(purpose, viewer))],
            Intent::ReadClipboard(purpose) => vec![Output::ReadClipboard(purpose)],
            Intent::Panel(side) => {
                let before = self.layout.side.take();
                self.layout.side = Some(side).filter(|_| before != Some(side));
                self.panels.opened(by_keyboard);
                let closed = before.map(|side| remember(side.name(), false));
                closed.into_iter().chain(self.layout.side.map(|side| remember(side.name(), true))).collect()
            }
            Intent::Graph => {
                self.layout.graph ^= true;
                vec![remember(GRAPH, self.layout.graph)]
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
