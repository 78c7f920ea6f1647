//! Hears of Cmd+Q, and of files opened from Finder, which winit does not pass on.
//!
//! winit needs its own application delegate, so the two methods are added to that delegate's class.

use std::cell::{Cell, RefCell};
use std::ffi::CStr;
use std::path::PathBuf;

use objc2::runtime::{AnyClass, AnyObject, Imp, Sel};
use objc2::{MainThreadMarker, ffi, sel};
use objc2_app_kit::{NSApplication, NSApplicationTerminateReply};
use objc2_foundation::{NSArray, NSDictionary, NSURL, NSUserDefaults, ns_string};
use winit::event_loop::EventLoopProxy;

use super::message::Message;

thread_local! {
    static PROXY: RefCell<Option<EventLoopProxy<Message>>> = const { RefCell::new(None) };
static CAN_END_AT_ONCE: Cell<bool> = const { Cell::new(true) };
}

fn send(message: Message) -> bool {
    PROXY.with_borrow(|proxy| proxy.as_ref().is_some_and(|proxy| proxy.send_event(message).is_ok()))
}

type ShouldTerminate = extern "C-unwind" fn(&AnyObject, Sel, &AnyObject) -> NSApplicationTerminateReply;
type OpenUrls = extern "C-unwind" fn(&AnyObject, Sel, &AnyObject, &NSArray<NSURL>);

/// Cancelling stops a logout too, so it is only for when there are edits to ask about, or a save to finish. The app
/// then ends itself.
extern "C-unwind" fn should_terminate(_: &AnyObject, _: Sel, _: &AnyObject) -> NSApplicationTerminateReply {
    if !CAN_END_AT_ONCE.get() && send(Message::Quit) {
        NSApplicationTerminateReply::TerminateCancel
    } else {
        NSApplicationTerminateReply::TerminateNow
    }
}

extern "C-unwind" fn open_urls(_: &AnyObject, _: Sel, _: &AnyObject, urls: &NSArray<NSURL>) {
    send(Message::Files(
        urls.iter().filter_map(|url| url.path()).map(|path| PathBuf::from(path.to_string())).collect(),
    ));
}

/// Call it whenever that may have changed.
pub fn set_can_end_at_once(can: bool) {
    CAN_END_AT_ONCE.set(can);
}

/// AppKit would otherwise open each argument of the command line again, as a document.
fn leave_arguments_alone() {
    let no: &AnyObject = ns_string!("NO");
    let defaults = NSDictionary::from_slices(&[ns_string!("NSTreatUnknownArgumentsAsOpen")], &[no]);
    // SAFETY: the keys and the values are strings, which a property list may hold.
    unsafe { NSUserDefaults::standardUserDefaults().registerDefaults(&defaults) };
}

/// Must come after the event loop is built, and before it runs.
pub fn listen(proxy: EventLoopProxy<Message>) {
    leave_arguments_alone();
    let Some(app) = MainThreadMarker::new().map(NSApplication::sharedApplication) else { return };
    let Some(delegate) = app.delegate() else { return };
    PROXY.set(Some(proxy));
    let object: &AnyObject = delegate.as_ref();
    let class: *const AnyClass = object.class();
    // SAFETY: each function has the signature that NSApplicationDelegate declares for its selector, and that its
    // encoding states. Adding a method that the class already has does nothing.
    unsafe {
        let add = |selector, method: Imp, encoding: &CStr| {
            ffi::class_addMethod(class.cast_mut(), selector, method, encoding.as_ptr());
        };
        add(sel!(applicationShouldTerminate:), std::mem::transmute::<ShouldTerminate, Imp>(should_terminate), c"Q@:@");
        add(sel!(application:openURLs:), std::mem::transmute::<OpenUrls, Imp>(open_urls), c"v@:@@");
    }
    // AppKit notes which methods a delegate has when it is set.
    app.setDelegate(None);
    app.setDelegate(Some(&delegate));
}
