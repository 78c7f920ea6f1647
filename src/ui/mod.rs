//! The controls. They read the viewer and return what should happen; nothing here touches a window.
//!
//! To add a command, add a row to `commands`. To add a panel, add a file to `panels`.

mod bar;
mod chooser;
mod commands;
mod files;
mod graph;
mod help;
mod icons;
mod input;
mod keys;
mod look;
mod messages;
mod panels;
mod question;
mod row;
mod scene;
mod status;
#[cfg(test)]
mod tests;
mod timeline;
mod tools;
mod view;
mod widgets;

use std::sync::Arc;

use egui::{Context, Event, Ui};

use self::chooser::Chooser;
pub use self::files::{FileKind, FileRequest};
use self::input::Input;
use self::panels::Panels;
pub use self::scene::{ClipboardUse, Output};
use self::scene::{Intent, Layout, Scene};
use self::view::View;
use crate::view::Theme;
use crate::viewer::{Action, Item, Setting, Viewer};

/// The population graph's name among the settings' open panels.
const GRAPH: &str = "graph";

/// Everything that the controls remember between frames.
pub struct Interface {
    layout: Layout,
    panels: Panels,
    input: Input,
    view: View,
    chooser: Option<Chooser>,
    hint: bool,
    /// The theme that the controls are coloured for.
    theme: Option<Arc<Theme>>,
    /// From outside a frame, for the next one.
    pasted: Option<(ClipboardUse, String)>,
}

impl Interface {
    pub fn new(viewer: &Viewer, hint: bool) -> Self {
        let open = &viewer.settings().panels;
        let side = panels::Side::ALL.into_iter().find(|side| open.contains(side.name()));
        Self {
            layout: Layout { side, graph: open.contains(GRAPH), ..Layout::default() },
            panels: Panels::default(),
            input: Input::default(),
            view: View::default(),
            chooser: None,
            hint,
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
        self.view.forget_size();
    }

    /// The desktop can enter and leave full screen by itself.
    pub fn set_full_screen(&mut self, full_screen: bool) {
        self.layout.full_screen = full_screen;
    }

    /// The first half of a frame: lays out the controls and takes the input.
    pub fn controls(&mut self, ui: &mut Ui, viewer: &Viewer) -> Vec<Output> {
        self.follow_theme(ui, viewer);
        let mut scene = Scene::new(viewer, self.layout);
        match self.pasted.take() {
            Some((ClipboardUse::Open, text)) => scene.act(Action::Open(Item::Text(text))),
            Some((ClipboardUse::Stamp, text)) => scene.act(Action::Stamp(Item::Text(text))),
            Some((ClipboardUse::Type, text)) => ui.input_mut(|input| input.events.push(Event::Paste(text))),
            None => {}
        }
        let modal = self.chooser.is_some() || viewer.question().is_some() || self.layout.help;
        self.input.begin(ui.ctx(), modal, &mut scene);

        if !self.layout.full_screen {
            bar::show(ui, &mut scene);
            status::show(ui, &mut scene);
            tools::rail(ui, &mut scene);
            self.panels.show(ui, &mut scene);
            if self.layout.graph {
                graph::show(ui, &mut scene);
            }
        }
        self.view.place(ui, &mut scene);
        self.floating(ui.ctx(), &mut scene);
        self.input.route(ui.ctx(), &self.view, &mut scene);

        let by_keyboard = ui.input(|input| !input.pointer.any_released());
        scene.into_intents().into_iter().flat_map(|intent| self.carry_out(intent, viewer, by_keyboard)).collect()
    }

    /// The second half, once the viewer has taken the actions, so that the picture never lags the pointer.
    pub fn picture(&self, ui: &Ui, viewer: &Viewer) {
        self.view.paint(ui, viewer);
    }

    fn follow_theme(&mut self, ui: &mut Ui, viewer: &Viewer) {
        let theme = &viewer.style().theme;
        if self.theme.as_ref() != Some(theme) {
            look::apply(ui.ctx(), theme);
            ui.reset_style();
            self.theme = Some(theme.clone());
        }
    }

    fn floating(&mut self, context: &Context, scene: &mut Scene) {
        let area = self.view.rect();
        if !self.layout.full_screen && !tools::options(context, area, scene) && self.hint {
            self.hint = messages::hint(context, area);
        }
        messages::show(context, self.view.clear_of_minimap(), scene);
        messages::drop_target(context, area);
        if let Some(chooser) = &mut self.chooser {
            if !chooser.show(context, scene) {
                self.chooser = None;
            }
        } else if let Some(asked) = scene.viewer.question() {
            question::show(context, asked, scene);
        } else if self.layout.help {
            self.layout.help = help::show(context);
        }
    }

    fn carry_out(&mut self, intent: Intent, viewer: &Viewer, by_keyboard: bool) -> Vec<Output> {
        let remember = |name: &str, open| Output::Act(Action::Set(Setting::Panel(name.into(), open)));
        match intent {
            Intent::Act(action) => {
                self.hint &= !matches!(
                    action,
                    Action::Open(_) | Action::OpenPaths(_) | Action::Drop(_) | Action::NewSoup(_) | Action::Press(..)
                );
                vec![Output::Act(action)]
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
