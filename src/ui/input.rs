//! Turns the keys, pointer events and drops that no control wants into intents, in the order they came.

use egui::os::OperatingSystem;
use egui::{Context, Event, FocusDirection, Key, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2};
use lifescope_core::camera::Pixel;

use super::commands;
use super::gui::Gui;
use super::intent::{ClipboardUse, Intent};
use super::keys::{Binding, ctrl};
use super::scripting::events::{self, Passed};
use super::view::{Screen, View};
use crate::viewer::{Action, Button, PaneId, ScriptAction, TabAction, Tool};

/// Doublings of the zoom for a notch of the wheel.
const ZOOM_A_NOTCH: f64 = 0.5;
/// How far a touchpad scrolls, in points, for the effect of one notch.
const POINTS_A_NOTCH: f64 = 60.0;

/// What has first call on the keyboard. Each takes all that those before it take.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    #[default]
    View,
    /// A control reached with Tab.
    Control,
    TextField,
    Menu,
    Dialog,
}

#[derive(Default)]
pub struct Input {
    /// As this frame began. egui has already dropped the focus if Escape came, so the last frame's counts too.
    owner: Owner,
    focus_last_frame: Owner,
    /// Where the viewer was last told that the pointer is.
    pointer: Option<Pixel>,
    /// The pane that the pointer works in. A click or the wheel can change it in the midst of a frame.
    pane: Option<PaneId>,
    /// The button that began a drag in the view.
    dragging: Option<PointerButton>,
    /// That button has no other use, so it opens the menu unless it is dragged.
    may_open_menu: bool,
    wants_menu: bool,
    /// The events that a script has handed back since the last frame.
    passed: Vec<String>,
}

fn focus(context: &Context) -> Owner {
    match context.memory(|memory| memory.focused()) {
        Some(_) if context.text_edit_focused() => Owner::TextField,
        Some(_) => Owner::Control,
        None => Owner::View,
    }
}

impl Input {
    /// Comes before the controls.
    pub fn begin(&mut self, context: &Context, dialog: bool, gui: &mut Gui) {
        self.owner = match () {
            () if dialog => Owner::Dialog,
            () if egui::Popup::is_any_open(context) => Owner::Menu,
            // egui takes a frame to notice that the dialog's focused button has gone.
            () if self.owner == Owner::Dialog => Owner::View,
            () if context.input(|input| input.key_pressed(Key::Escape)) => focus(context).max(self.focus_last_frame),
            () => focus(context),
        };
        // Where Tab is a command's key, it does not also lead to the controls.
        let is_bound =
            |event: &Event| matches!(event, Event::Key { key: Key::Tab, .. }) && gui.keymap.bound_to(event).is_some();
        if self.owner == Owner::View && context.input(|input| input.events.iter().any(is_bound)) {
            context.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        }
        if focus(context) == Owner::TextField {
            text_clipboard(context, gui);
        }
    }

    /// Comes after the controls, when it is known what lies under the pointer.
    pub fn route(&mut self, context: &Context, view: &View, gui: &mut Gui) {
        if self.pane.replace(gui.viewer.focused_pane()) != self.pane {
            (self.pointer, self.dragging) = (None, None);
        }
        self.act_on_passed_events(context, gui);
        let scripting = gui.viewer.scripting();
        let is_for_script = scripting.takes_input() && self.owner <= Owner::Control;
        for event in &context.input(|input| input.events.clone()) {
            if let Event::PointerButton { pressed: true, pos, .. } = *event {
                self.focus_pane(context, view, Some(pos), gui);
            } else if matches!(event, Event::MouseWheel { .. } | Event::Zoom(_)) {
                self.focus_pane(context, view, context.pointer_hover_pos(), gui);
            }
            match *event {
                Event::Key { key: Key::Escape, pressed: true, .. }
                    if scripting.is_running() && self.owner != Owner::Dialog =>
                {
                    gui.act(ScriptAction::Stop);
                }
                Event::Key { .. } | Event::Text(_) if is_for_script => {
                    events::of_key(event).into_iter().for_each(|event| gui.act(ScriptAction::Event(event)));
                }
                Event::Key { key: Key::Escape, pressed: true, .. } if self.owner == Owner::View => gui.ask(escape(gui)),
                // A Mac's delete key is Backspace.
                Event::Key { key: Key::Backspace, physical_key, pressed, repeat, modifiers }
                    if context.os() == OperatingSystem::Mac && gui.tab.editor().selection().is_some() =>
                {
                    self.key(&Event::Key { key: Key::Delete, physical_key, pressed, repeat, modifiers }, gui);
                }
                Event::Key { .. } | Event::Text(_) => self.key(event, gui),
                Event::PointerMoved(point) => self.moved(context, view, Some(point), gui),
                Event::PointerGone => self.moved(context, view, None, gui),
                Event::PointerButton { pos, button, pressed, modifiers } => {
                    self.moved(context, view, Some(pos), gui);
                    if scripting.takes_input() && (self.pointer.is_some() || !pressed) {
                        let cell = self.pointer.filter(|_| pressed).map(|pixel| gui.tab.camera().cell_at(pixel));
                        let event = events::of_button(button, cell, modifiers);
                        event.into_iter().for_each(|event| gui.act(ScriptAction::Event(event)));
                        context.memory_mut(|memory| memory.stop_text_input());
                    }
                    // A drag begins only if the script hands the click back, but it ends at once.
                    if !(scripting.takes_input() && pressed) {
                        self.button(context, self.screen(view).pixel(pos), (button, modifiers.shift), pressed, gui);
                    }
                }
                Event::MouseWheel { source: MouseWheelSource::Momentum, .. } => {}
                Event::MouseWheel { unit, delta, .. } if self.pointer.is_some() => {
                    gui.act(wheel(unit, f64::from(delta.y)))
                }
                Event::Zoom(factor) if self.pointer.is_some() => gui.act(TabAction::Pinch(f64::from(factor))),
                _ => {}
            }
        }
        // A panel or a dialog may have come or gone under a pointer that is still.
        self.moved(context, view, context.input(|input| input.pointer.hover_pos()), gui);
        if let Some(touch) = context.multi_touch().filter(|_| self.pointer.is_some()) {
            gui.act(TabAction::Pinch(f64::from(touch.zoom_delta)));
        }
        drops(context, gui);
        self.focus_last_frame = focus(context);
    }

    /// Whether the right button has just been clicked over the universe.
    pub fn take_wish_for_menu(&mut self) -> bool {
        std::mem::take(&mut self.wants_menu)
    }

    pub fn pass(&mut self, event: String) {
        self.passed.push(event);
    }

    fn act_on_passed_events(&mut self, context: &Context, gui: &mut Gui) {
        for passed in std::mem::take(&mut self.passed).iter().filter_map(|event| events::parse(event)) {
            match (passed, self.pointer) {
                (Passed::Key(event), _) => self.key(&event, gui),
                (Passed::Click(button), Some(pixel)) if context.input(|input| input.pointer.button_down(button)) => {
                    self.button(context, pixel, (button, false), true, gui);
                }
                (Passed::Click(_), _) => {}
                (Passed::Zoom(doublings), _) => gui.act(TabAction::ZoomBy(doublings.exp2())),
            }
        }
    }

    fn key(&self, event: &Event, gui: &mut Gui) {
        let Some((command, binding)) = gui.keymap.bound_to(event) else { return };
        let taken = match self.owner {
            Owner::View => false,
            Owner::Control | Owner::Menu => binding.works_controls(),
            Owner::TextField => binding.edits_text(),
            Owner::Dialog => !(gui.layout.help && (command.intent)(gui.viewer) == Intent::Help),
        };
        // A held key goes on stepping or panning, but does not flicker what it toggles.
        let toggles =
            [commands::RUN, commands::HELP].contains(command) || command.is_on(gui.viewer, gui.layout).is_some();
        let repeated = toggles && matches!(event, Event::Key { repeat: true, .. });
        if !taken && !repeated {
            gui.run(command);
        }
    }

    fn screen(&self, view: &View) -> Screen {
        self.pane.and_then(|pane| view.screen(pane)).unwrap_or(Screen::NONE)
    }

    /// The pane under `point`, unless a control has the pointer.
    fn pane_at(&self, context: &Context, view: &View, point: Pos2) -> Option<PaneId> {
        view.pane_at(context, point).filter(|_| self.owner < Owner::Menu && context.dragged_id().is_none())
    }

    fn focus_pane(&mut self, context: &Context, view: &View, point: Option<Pos2>, gui: &mut Gui) {
        let pane = point.and_then(|point| self.pane_at(context, view, point));
        if let Some(pane) = pane.filter(|_| self.dragging.is_none() && pane != self.pane) {
            self.moved(context, view, None, gui);
            gui.act(Action::FocusPane(pane));
            self.pane = Some(pane);
            self.moved(context, view, point, gui);
        }
    }

    fn moved(&mut self, context: &Context, view: &View, point: Option<Pos2>, gui: &mut Gui) {
        let over = point.filter(|&point| self.dragging.is_some() || self.pane_at(context, view, point) == self.pane);
        let pixel = over.map(|point| self.screen(view).pixel(point));
        if pixel != self.pointer && (pixel.is_some() || self.dragging.is_none()) {
            self.pointer = pixel;
            gui.act(pixel.map_or(TabAction::PointerLeft, TabAction::PointerMoved));
        }
    }

    fn button(
        &mut self,
        context: &Context,
        pixel: Pixel,
        (which, is_shifted): (PointerButton, bool),
        pressed: bool,
        gui: &mut Gui,
    ) {
        let button = match which {
            PointerButton::Primary if is_shifted => Button::Shifted,
            PointerButton::Primary => Button::Primary,
            PointerButton::Secondary => Button::Secondary,
            PointerButton::Middle => Button::Middle,
            PointerButton::Extra1 | PointerButton::Extra2 => return,
        };
        if pressed && self.pointer.is_some() && self.dragging.is_none() {
            self.dragging = Some(which);
            self.owner = Owner::View;
            context.memory_mut(|memory| memory.stop_text_input());
            let editor = gui.tab.editor();
            self.may_open_menu = button == Button::Secondary && !editor.has_stamp() && !editor.tool().paints();
            gui.act(TabAction::Press(pixel, button));
        } else if !pressed && self.dragging == Some(which) {
            self.dragging = None;
            self.wants_menu = self.may_open_menu && context.input(|input| input.pointer.secondary_clicked());
            gui.act(TabAction::Release(pixel));
        }
    }
}

pub fn drops(context: &Context, gui: &mut Gui) {
    // Several files come with no mark after the last, but all between two frames.
    let dropped: Vec<_> =
        context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
    if !dropped.is_empty() {
        gui.act(TabAction::Drop(dropped));
    }
}

/// Escape takes back the first of these that there is. A dialog, a menu or a focused control comes before them all.
fn escape(Gui { viewer, layout, .. }: &Gui) -> Intent {
    let (tab, editor) = (viewer.active(), viewer.active().editor());
    let choices = [
        editor.holds_anything().then_some(TabAction::LetGo.into()),
        matches!(editor.tool(), Tool::Label | Tool::Arrow | Tool::Ruler)
            .then_some(TabAction::SetTool(Tool::Pan).into()),
        viewer.tasks().last().map(|task| Action::CancelTask(task.id).into()),
        editor.selection().map(|_| TabAction::Deselect.into()),
        tab.marks().map(|_| TabAction::Unmark.into()),
        (tab.is_touring() && tab.is_running()).then_some(TabAction::ToggleTour.into()),
        tab.camera_control().is_following().then_some(TabAction::StopTracking.into()),
        layout.full_screen.then_some(Intent::FullScreen),
        layout.side.map(Intent::Panel),
        layout.console.then_some(Intent::Console),
        viewer.notices().last().map(|notice| Action::DismissNotice(notice.id).into()),
    ];
    choices.into_iter().flatten().next().unwrap_or(Intent::OnTab(TabAction::StopTracking))
}

fn wheel(unit: MouseWheelUnit, distance: f64) -> TabAction {
    match unit {
        MouseWheelUnit::Point => TabAction::Pinch((distance / POINTS_A_NOTCH * ZOOM_A_NOTCH).exp2()),
        MouseWheelUnit::Line | MouseWheelUnit::Page => TabAction::ZoomBy((distance * ZOOM_A_NOTCH).exp2()),
    }
}

/// The clipboard's keys arrive as plain keys, since the window reads the clipboard on a thread of its own.
fn text_clipboard(context: &Context, gui: &mut Gui) {
    let pressed = |binding: Binding| context.input(|input| input.events.iter().any(|event| binding.matches(event)));
    for (key, event) in [(Key::C, Event::Copy), (Key::X, Event::Cut)] {
        if pressed(ctrl(key)) {
            context.input_mut(|input| input.events.push(event));
        }
    }
    if pressed(ctrl(Key::V)) {
        gui.ask(Intent::ReadClipboard(ClipboardUse::Type));
    }
}
