//! What a host can tell and do only if it holds a browser's own DevTools connection, with its events.

use serde_json::Value;

use crate::command::activity::Dialog;
use crate::command::debug::Detail;
use crate::command::standalone::Download;
use crate::command::{DialogAnswer, Result};
use crate::deadline::Deadline;

/// Until when to wait for a download to begin, and then for it to end.
pub struct Patience {
    pub begin: Deadline,
    pub end: Deadline,
}

pub trait Native {
    /// One DevTools call to the browser rather than to a tab.
    fn browser_call(&self, method: &str, params: Value, deadline: &Deadline) -> Result<Value>;

    /// Starts or attaches to the browser anew if it has gone, and says whether it had.
    fn recover(&self, deadline: &Deadline) -> Result<bool>;

    /// Asks the session to end. It does so once the request in hand has been answered.
    fn request_stop(&self);

    /// The origins whose pages the session has shown, and so those that may have stored something.
    fn visited_origins(&self) -> Vec<String>;

    /// From now on every request of the tab is answered with an empty page, and none goes out.
    fn keep_offline(&self, tab: &str, deadline: &Deadline) -> Result<()>;

    /// Whether the tab's process is known to have died. Does no I/O.
    fn has_crashed(&self, tab: &str) -> bool;

    /// False only if the tab is known to have no frames. Does no I/O.
    fn may_have_frames(&self, tab: &str) -> bool;

    /// The name under which [`super::Host::devtools`] reaches a frame, if it runs in a process of
    /// its own. Any other frame is reached as its parent is.
    fn frame_address(&self, frame: &str) -> Option<String>;

    fn answer_dialogs_with(&self, tab: &str, answer: DialogAnswer);

    /// The dialogs that the host has answered since it was last asked.
    fn take_dialogs(&self, tab: &str) -> Vec<Dialog>;

    /// Whether a download has begun that [`Native::take_downloads`] has not told of.
    fn has_new_download(&self) -> bool;

    /// The downloads that have begun or ended since it was last asked.
    fn take_downloads(&self, patience: &Patience) -> Vec<Download>;

    /// The tab's request for `url` that `later` more for the same address have followed.
    fn exchange(&self, tab: &str, url: &str, later: usize, by: &Deadline)
    -> Result<Option<Detail>>;

    /// `settings` are those of `Tracing.start`.
    fn start_trace(&self, tab: &str, settings: Value, deadline: &Deadline) -> Result<()>;

    /// The trace as JSON and whether some of it was lost, or `None` if none is being recorded.
    fn end_trace(&self, deadline: &Deadline) -> Result<Option<(Vec<u8>, bool)>>;
}
