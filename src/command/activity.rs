//! What a page logged, requested and left unfinished: the parts that several replies share.

use serde::{Deserialize, Serialize};

use super::plain;

/// What went on during an action or a load, beside changes to the page's content.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Activity {
    pub dialogs: Vec<Dialog>,
    #[serde(flatten)]
    pub faults: Faults,
    /// What was still being waited for when time ran out.
    pub pending: Vec<Wait>,
    /// Unfinished work that was not worth waiting for, such as a long timer.
    pub unfollowed: Vec<Wait>,
    /// Addresses that the page asked to have opened in a new tab.
    pub opened: Vec<String>,
    pub downloads: Vec<String>,
    /// The address of a navigation that brought no document.
    pub stranded: Option<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Faults {
    pub errors: Vec<ConsoleEntry>,
    pub failed_requests: Vec<RequestEntry>,
    /// How many more there were.
    pub unlisted: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Dialog {
    #[serde(rename = "type")]
    pub kind: DialogKind,
    pub message: String,
    pub accepted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    /// The browser asks whether to leave a page with unsaved changes.
    BeforeUnload,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Wait {
    pub what: String,
    /// Text from the page.
    pub detail: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Debug,
    Log,
    Info,
    Warning,
    Error,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ConsoleEntry {
    pub level: Level,
    pub text: String,
    /// How often it came in a row.
    pub count: u64,
    /// As the browser wrote it. The bridge turns it into `frames`.
    #[serde(default, skip_serializing)]
    pub stack: Option<String>,
    #[serde(default)]
    pub frames: Vec<Frame>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub function: Option<String>,
    /// A path in the workspace where there is one, else the source's name or the script's address.
    pub file: String,
    pub line: u32,
    /// Zero when only the line is known.
    pub column: u32,
    pub origin: Origin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// The app's code as it was written.
    Source,
    /// A script as it was served, for want of a source map.
    Served,
    Library,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RequestEntry {
    pub id: u64,
    /// Unknown for a call that was made before the recorder came.
    pub method: Option<String>,
    pub url: String,
    pub same_origin: bool,
    #[serde(rename = "type")]
    pub kind: String,
    /// `None` while the request is open.
    pub ms: Option<f64>,
    pub status: Option<u16>,
    /// Why no response came.
    pub failure: Option<String>,
    #[serde(default)]
    pub mocked: bool,
    /// The start of an error response.
    pub excerpt: Option<String>,
}

impl RequestEntry {
    pub fn has_failed(&self) -> bool {
        self.failure.is_some() || self.status.is_some_and(|status| status >= 400)
    }

    pub fn is_static_file(&self) -> bool {
        let others = ["document", "frame", "fetch", "xhr", "beacon", "websocket", "eventsource"];
        !others.contains(&self.kind.as_str())
    }
}

impl Faults {
    pub fn count(&self) -> usize {
        self.errors.len() + self.failed_requests.len() + self.unlisted
    }
}

/// Page text for the rest of a line of ours: on one line, cut to `most` characters, and unable to
/// pass for a ref. Unlike a quotation it leaves a JSON body readable.
pub fn inline(text: &str, most: usize) -> String {
    let line = plain(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned();
    match line.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
