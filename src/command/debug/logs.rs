//! What the recorder has kept: lists, and one request in full.

use serde::{Deserialize, Serialize};

use crate::command::activity::RequestEntry;

#[derive(Debug, Serialize, Deserialize)]
pub struct Log<Entry> {
    pub entries: Vec<Entry>,
    /// How many older entries the recorder has let go.
    pub dropped: u64,
    /// The page ran for a while before it was recorded.
    pub late: bool,
    /// Static files that are listed only with `--all`.
    #[serde(default)]
    pub hidden: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Exchange {
    pub request: RequestEntry,
    /// Kept only for the latest fetch and XHR calls.
    pub detail: Option<Detail>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Detail {
    pub request_headers: Vec<(String, String)>,
    pub response_headers: Vec<(String, String)>,
    pub request_body: Option<Body>,
    pub response_body: Option<Body>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Body {
    pub text: String,
    /// Why `text` is not the whole body.
    pub cut: Option<String>,
}
