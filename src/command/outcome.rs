//! What an action did to the page.

use serde::{Deserialize, Serialize};

use super::activity::Activity;
use super::look::{Changes, Snapshot};
use super::navigate::{Arrival, TabSummary};
use super::standalone::Download;
use super::{Code, Error, Line};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Acted(Box<Outcome>),
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    /// What was done, as in `clicked`.
    pub verb: String,
    pub target: Option<Line>,
    pub notes: Vec<String>,
    /// `None` when the document was replaced or closed.
    pub changes: Option<Changes>,
    /// Set when they changed within the document.
    pub new_url: Option<String>,
    pub new_title: Option<String>,
    pub activity: Activity,
    pub new_tabs: Vec<TabSummary>,
    /// In a standalone browser.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub downloads: Vec<Download>,
    pub closed_tab: bool,
    /// `--wait-nav` was given, and the URL is what it was.
    pub stayed: bool,
    /// The page that the action led to.
    pub arrival: Option<Arrival>,
    /// With `--snap`, and when a router has drawn another view.
    pub snapshot: Option<Snapshot>,
}

impl Outcome {
    pub fn failure(&self) -> Option<Error> {
        self.stayed.then(|| {
            Error::new(
                Code::Timeout,
                "the action was done, but the URL did not change",
                "see what the page did instead before repeating it",
            )
            .not_retryable()
        })
    }

    /// Whether the action led to another view, of which a part of the changes would tell poorly.
    pub fn shows_new_view(&self) -> bool {
        self.new_url.is_some() && self.changes.as_ref().is_some_and(|all| !all.unlisted.is_empty())
    }
}
