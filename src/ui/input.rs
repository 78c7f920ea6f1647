//! Turns the keys, pointer events and drops that no control wants into intents, in the order they came.

use egui::{Context, Event, Key, MouseWheelUnit, PointerButton, Pos2};

use super::commands;
use super::keys::{Binding, ctrl};
use super::scene::{ClipboardUse, Intent, Scene};
use super::view::View;
use crate::viewer::{Action, Button, Pixel};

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
    /// The button that began a drag in the view.
    dragging: Option<PointerButton>,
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
    pub fn begin(&mut self, context: &Context, dialog: bool, scene: &mut Scene) {
        self.owner = match () {
            () if dialog => Owner::Dialog,
            () if egui::Popup::is_any_open(context) => Owner::Menu,
            // egui takes a frame to notice that the dialog's focused button has gone.
            () if self.owner == Owner::Dialog => Owner::View,
            () if context.input(|input| input.key_pressed(Key::Escape)) => focus(context).max(self.focus_last_frame),
            () => focus(context),
        };
        if focus(context) == Owner::TextField {
            text_clipboard(context, scene);
        }
    }

    /// Comes after the controls, when it is known what lies under the pointer.
    pub fn route(&mut self, context: &Context, view: &View, scene: &mut Scene) {
        for event in &context.input(|input| input.events.clone()) {
            match *event {
                Event::Key { key: Key::Escape, pressed: true, .. } if self.owner == Owner::View => self.escape(scene),
                Event::Key { .. } | Event::Text(_) => self.key(event, scene),
                Event::PointerMoved(point) => self.moved(context, view, Some(point), scene),
                Event::PointerGone => self.moved(context, view, None, scene),
                Event::PointerButton { pos, button, pressed, .. } => {
                    self.moved(context, view, Some(pos), scene);
                    self.button(context, view.pixel(pos), button, pressed, scene);
                }
                Event::MouseWheel { unit, delta, .. } if self.pointer.is_some() => {
                    scene.act(wheel(unit, f64::from(delta.y)))
                }
                Event::Zoom(factor) if self.pointer.is_some() => scene.act(Action::Pinch(f64::from(factor))),
                _ => {}
            }
        }
        // A panel or a dialog may have come or gone under a pointer that is still.
        self.moved(context, view, context.input(|input| input.pointer.hover_pos()), scene);
        if let Some(touch) = context.multi_touch().filter(|_| self.pointer.is_some()) {
            scene.act(Action::Pinch(f64::from(touch.zoom_delta)));
        }
        // Several files come with no mark after the last, but all between two frames.
        let dropped: Vec<_> =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        if !dropped.is_empty() {
            scene.act(Action::Drop(dropped));
        }
        self.focus_last_frame = focus(context);
    }

    fn key(&self, event: &Event, scene: &mut Scene) {
        let Some((command, binding)) = commands::bound_to(event) else { return };
        let taken = match self.owner {
            Owner::View => false,
            Owner::Control | Owner::Menu => binding.works_controls(),
            Owner::TextField => binding.edits_text(),
            Owner::Dialog => !(scene.layout.help && (command.intent)(scene.viewer) == Intent::Help),
        };
        // A held key goes on stepping or panning, but does not flicker what it toggles.
        let toggles =
            binding == commands::RUN.keys[0] || command.is_on(scene).is_some() || binding == commands::HELP.keys[0];
        let repeated = toggles && matches!(event, Event::Key { repeat: true, .. });
        if !taken && !repeated {
            scene.run(command);
        }
    }

    fn escape(&self, scene: &mut Scene) {
        let viewer = scene.viewer;
        let busy = viewer.has_stamp() || viewer.selection().is_some() || viewer.is_following();
        if busy || self.dragging.is_some() || viewer.tasks().next().is_some() {
            scene.act(Action::Escape);
        } else if scene.layout.full_screen {
            scene.ask(Intent::FullScreen);
        } else if let Some(side) = scene.layout.side {
            scene.ask(Intent::Panel(side));
        } else if let Some(notice) = viewer.notices().last() {
            scene.act(Action::DismissNotice(notice.id));
        } else {
            scene.act(Action::Escape);
        }
    }

    fn moved(&mut self, context: &Context, view: &View, point: Option<Pos2>, scene: &mut Scene) {
        let free = self.owner < Owner::Menu && context.dragged_id().is_none();
        let over = point.filter(|&point| self.dragging.is_some() || free && view.is_exposed_at(context, point));
        let pixel = over.map(|point| view.pixel(point));
        if pixel != self.pointer && (pixel.is_some() || self.dragging.is_none()) {
            self.pointer = pixel;
            scene.act(pixel.map_or(Action::PointerLeft, Action::PointerMoved));
        }
    }

    fn button(&mut self, context: &Context, pixel: Pixel, which: PointerButton, pressed: bool, scene: &mut Scene) {
        let button = match which {
            PointerButton::Primary => Button::Primary,
            PointerButton::Secondary => Button::Secondary,
            PointerButton::Middle => Button::Middle,
            PointerButton::Extra1 | PointerButton::Extra2 => return,
        };
        if pressed && self.pointer.is_some() && self.dragging.is_none() {
            self.dragging = Some(which);
            self.owner = Owner::View;
            context.memory_mut(|memory| memory.stop_text_input());
            scene.act(Action::Press(pixel, button));
        } else if !pressed && self.dragging == Some(which) {
            self.dragging = None;
            scene.act(Action::Release(pixel));
        }
    }
}

fn wheel(unit: MouseWheelUnit, distance: f64) -> Action {
    match unit {
        MouseWheelUnit::Point => Action::Pinch((distance / POINTS_A_NOTCH * ZOOM_A_NOTCH).exp2()),
        MouseWheelUnit::Line | MouseWheelUnit::Page => Action::ZoomBy((distance * ZOOM_A_NOTCH).exp2()),
    }
}

/// The clipboard's keys arrive as plain keys, since the window reads the clipboard on a thread of its own.
fn text_clipboard(context: &Context, scene: &mut Scene) {
    let pressed = |binding: Binding| context.input(|input| input.events.iter().any(|event| binding.matches(event)));
    for (key, event) in [(Key::C, Event::Copy), (Key::X, Event::Cut)] {
        if pressed(ctrl(key)) {
            context.input_mut(|input| input.events.push(event));
        }
    }
    if pressed(ctrl(Key::V)) {
        scene.ask(Intent::ReadClipboard(ClipboardUse::Type));
    }
}
