//! The desktop's file dialogs, each on a thread of its own so that the universe keeps running.

use std::time::{Duration, Instant};

use winit::event_loop::EventLoopProxy;
use winit::window::Window;

use super::message::{Message, Outcome};
use crate::ui::{FileKind, FileRequest};
use crate::viewer::Action;

/// With no portal and no zenity, rfd answers as if the user had cancelled, but sooner than a person could.
const QUICKER_THAN_A_PERSON: Duration = Duration::from_millis(700);

/// Started from an icon, the program has no terminal for its last words.
pub fn show_fatal_error(text: &str) {
    let has_no_terminal = cfg_select! {
        windows => std::os::windows::io::AsRawHandle::as_raw_handle(&std::io::stderr()).is_null(),
        target_os = "macos" => std::os::unix::process::parent_id() == 1,
        _ => false,
    };
    if has_no_terminal {
        rfd::MessageDialog::new()
            .set_title("lifescope")
            .set_level(rfd::MessageLevel::Error)
            .set_description(text)
            .show();
    }
}

pub enum Next {
    Act(Action),
    AskInWindow(FileRequest),
    Nothing,
}

pub struct Dialogs {
    proxy: EventLoopProxy<Message>,
    open: bool,
}

impl Dialogs {
    pub fn new(proxy: EventLoopProxy<Message>) -> Self {
        Self { proxy, open: false }
    }

    /// The outcome comes back as a message, for [`Self::finish`].
    pub fn ask(&mut self, request: FileRequest, parent: &Window) {
        if std::mem::replace(&mut self.open, true) {
            return;
        }
        let dialog = rfd::FileDialog::new().set_title(request.title).set_directory(&request.folder).set_parent(parent);
        let proxy = self.proxy.clone();
        let thread = lifescope_core::threads::spawn("dialog", move || {
            let start = Instant::now();
            let paths = match request.kind {
                FileKind::Existing => dialog.pick_files().unwrap_or_default(),
                FileKind::Folder => Vec::from_iter(dialog.pick_folder()),
                FileKind::New(formats) => {
                    // On macOS a filter refuses every name with another suffix, and adds its own.
                    let formats = if cfg!(target_os = "macos") { &[] } else { formats };
                    let dialog =
                        formats.iter().fold(dialog, |dialog, &(name, suffix)| dialog.add_filter(name, &[suffix]));
                    Vec::from_iter(dialog.set_file_name(&request.name).save_file())
                }
            };
            let absent = cfg!(target_os = "linux") && paths.is_empty() && start.elapsed() < QUICKER_THAN_A_PERSON;
            _ = proxy
                .send_event(Message::Chosen(request, if absent { Outcome::NoDialog } else { Outcome::Paths(paths) }));
        });
        self.open = thread.is_ok();
    }

    pub fn finish(&mut self, request: FileRequest, outcome: Outcome) -> Next {
        self.open = false;
        let Outcome::Paths(paths) = outcome else { return Next::AskInWindow(request) };
        if let Some(request) = paths.first().and_then(|typed| request.to_confirm(typed)) {
            return Next::AskInWindow(request);
        }
        request.action(paths).map_or(Next::Nothing, Next::Act)
    }
}
