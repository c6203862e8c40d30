//! What a host can tell and do only if it holds a browser's own DevTools connection, with its events.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Pending;
use crate::command::{DialogAnswer, Result};
use crate::deadline::Deadline;

pub struct NativeDialog {
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    pub kind: String,
    pub message: String,
    pub accepted: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Download {
    pub name: String,
    pub bytes: u64,
    pub state: DownloadState,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DownloadState {
    Running,
    /// A browser that we attached to may not say where.
    Saved(Option<PathBuf>),
    Failed,
}

#[derive(Clone)]
pub struct Exchange {
    pub method: String,
    pub url: String,
    /// After redirects.
    pub final_url: String,
    pub status: Option<u16>,
    pub request_headers: Vec<(String, String)>,
    pub response_headers: Vec<(String, String)>,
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

    /// The name under which [`super::Host::devtools`] reaches a frame, if it runs in a process of
    /// its own. Any other frame is reached as its parent is.
    fn frame_address(&self, frame: &str) -> Option<String>;

    fn answer_dialogs_with(&self, tab: &str, answer: DialogAnswer);

    /// The dialogs that the host has answered since it was last asked.
    fn take_dialogs(&self, tab: &str) -> Vec<NativeDialog>;

    /// Whether [`Native::take_downloads`] has anything to tell.
    fn has_downloads(&self) -> bool;

    /// The downloads since it was last asked, after waiting until `deadline` for them to end.
    fn take_downloads(&self, deadline: &Deadline) -> Vec<Download>;

    /// The tab's latest requests, the newest last.
    fn exchanges(&self, tab: &str) -> Vec<Exchange>;

    /// The answer of `Network.getResponseBody` for an index into [`Native::exchanges`].
    fn response_body(&self, tab: &str, index: usize) -> Pending;

    /// `settings` are those of `Tracing.start`.
    fn start_trace(&self, tab: &str, settings: Value, deadline: &Deadline) -> Result<()>;

    /// The trace as JSON and whether some of it was lost, or `None` if none is being recorded.
    fn end_trace(&self, deadline: &Deadline) -> Result<Option<(Vec<u8>, bool)>>;
}
