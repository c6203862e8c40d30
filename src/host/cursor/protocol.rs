//! The messages between the extension and the bridge: one JSON object a line, on the bridge's stdio.
//!
//! The extension speaks first. A bridge is upgraded under a running extension, so fields may be
//! added freely, while any other change needs a new [`PROTOCOL`].

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const PROTOCOL: u32 = 1;

/// What the extension knows of its window.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Hello {
    /// The workspace's storage id, which survives reloads. Random for an empty window.
    pub window_id: String,
    pub workspace_paths: Vec<PathBuf>,
    pub workspace_names: Vec<String>,
    /// The first port to try.
    pub port: Option<u16>,
    pub extension_version: String,
    /// The page runs on another machine than the bridge.
    pub(super) remote: bool,
    /// The relayed commands that this build of the editor has.
    pub(super) commands: Vec<String>,
}

/// A flat struct, since a tagged enum would copy each result, and screenshots are large.
#[derive(Deserialize)]
pub struct FromExtension {
    #[serde(rename = "type")]
    pub kind: Kind,
    #[serde(default)]
    pub id: u64,
    #[serde(default)]
    pub result: Value,
    #[serde(default)]
    pub message: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    /// Call `id` gave `result`.
    Answer,
    /// Call `id` threw `message`.
    Failure,
    /// Wants a [`ToExtension::Pong`]. A bridge that stays silent is killed.
    Ping,
    /// The window is closing in good order.
    Goodbye,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ToExtension<'a> {
    Call { id: u64, question: Question<'a> },
    Serving { port: u16, project: &'a str },
    Pong,
}

#[derive(Serialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
pub enum Question<'a> {
    /// `args` is an array. It must not hold `null`, which the editor cannot tell from "left out".
    Execute {
        command: &'a str,
        args: Value,
    },
    Commands,
    Prompt {
        message: &'a str,
        choices: &'a [&'a str],
    },
    /// The address under which the person's machine reaches a loopback origin of this one.
    Forward {
        origin: &'a str,
    },
}

/// The editor's commands. `extension/relay.js` relays no others.
pub mod commands {
    pub const CONSOLE_LOGS: &str = "cursor.browserView.getConsoleLogs";
    pub const LIST_TABS: &str = "cursor.browserView.listTabs";
    pub const CLOSE_TAB: &str = "cursor.browserView.closeTab";
    pub const SELECT_TAB: &str = "cursor.browserView.selectTab";
    pub const SET_LOCKED: &str = "cursor.browserView.setLocked";
    pub const NAVIGATE: &str = "cursor.browserView.navigate";
    pub const RELOAD: &str = "cursor.browserView.reload";
    pub const GO_BACK: &str = "cursor.browserView.goBack";
    pub const GO_FORWARD: &str = "cursor.browserView.goForward";
    pub const GET_URL: &str = "cursor.browserView.getURL";
    pub const GET_TITLE: &str = "cursor.browserView.getTitle";
    pub const RUN_SCRIPT: &str = "cursor.browserView.executeJavaScript";
    pub const RUN_ISOLATED: &str = "cursor.browserView.executeJavaScriptInIsolatedWorld";
    pub const DEVTOOLS: &str = "cursor.browserView.sendCDPCommand";
    pub const SCREENSHOT: &str = "cursor.browserView.takeScreenshot";
    pub const ADMIT_DESTINATION: &str = "cursor.browserOriginAllowlist.ensureNavigationAllowed";
    pub const ADMIT_PAGE: &str = "cursor.browserOriginAllowlist.ensurePageOriginAllowed";
    pub const OPEN_TAB: &str = "workbench.action.openBrowserEditor";
}
