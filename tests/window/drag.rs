//! The file manager's side of a drag and drop (XDND version 5).

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, PropMode, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, SelectionRequestEvent, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use crate::desktop::wait_for;

pub struct Drag {
    connection: RustConnection,
    source: u32,
    target: u32,
    uris: String,
}

fn uri(path: &Path) -> String {
    let escape = |&byte: &u8| match byte {
        b'/' | b'.' | b'0'..=b'9' | b'a'..=b'z' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("file://{}\r\n", path.as_os_str().as_bytes().iter().map(escape).collect::<String>())
}

impl Drag {
    /// Holds the files over the window.
    pub fn hover(display: &str, target: u32, files: &[&Path]) -> Self {
        let (connection, screen) = x11rb::connect(Some(display)).unwrap();
        let (root, source) = (connection.setup().roots[screen].root, connection.generate_id().unwrap());
        let plain = CreateWindowAux::new();
        connection.create_window(0, source, root, -9, -9, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &plain).unwrap();
        let drag = Self { connection, source, target, uris: files.iter().map(|path| uri(path)).collect() };
        drag.connection.set_selection_owner(source, drag.atom("XdndSelection"), x11rb::CURRENT_TIME).unwrap();
        drag.send("XdndEnter", [5 << 24, drag.atom("text/uri-list"), 0, 0]);
        drag.send("XdndPosition", [0, 500 << 16 | 500, x11rb::CURRENT_TIME, drag.atom("XdndActionCopy")]);
        // The window asks for the list before it answers, so it has the list by now.
        assert_eq!(drag.reply("XdndStatus")[1] & 1, 1, "the window refused the drag");
        drag
    }

    pub fn release(self) {
        self.send("XdndDrop", [0, x11rb::CURRENT_TIME, 0, 0]);
        assert_eq!(self.reply("XdndFinished")[1] & 1, 1, "the window did not take the files");
    }

    pub fn leave(self) {
        self.send("XdndLeave", [0; 4]);
    }

    fn atom(&self, name: &str) -> u32 {
        self.connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    fn send(&self, name: &str, [a, b, c, d]: [u32; 4]) {
        let message = ClientMessageEvent::new(32, self.target, self.atom(name), [self.source, a, b, c, d]);
        self.connection.send_event(false, self.target, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    }

    fn reply(&self, name: &str) -> [u32; 5] {
        let wanted = self.atom(name);
        wait_for(name, || {
            while let Some(event) = self.connection.poll_for_event().unwrap() {
                match event {
                    Event::SelectionRequest(request) => self.serve(&request),
                    Event::ClientMessage(message) if message.type_ == wanted => return Ok(message.data.as_data32()),
                    _ => {}
                }
            }
            Err("no answer".into())
        })
    }

    fn serve(&self, request: &SelectionRequestEvent) {
        let &SelectionRequestEvent { time, requestor, selection, target, property, .. } = request;
        self.connection.change_property8(PropMode::REPLACE, requestor, property, target, self.uris.as_bytes()).unwrap();
        let response_type = SELECTION_NOTIFY_EVENT;
        let answer = SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target, property };
        self.connection.send_event(false, requestor, EventMask::NO_EVENT, answer).unwrap().check().unwrap();
    }
}
