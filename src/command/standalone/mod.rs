//! Standalone browsers: their sessions, and what only they can do.

mod specs;

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use self::specs::SPECS;
use super::{Artifact, Code, Error, quote};

/// `what` completes "Cursor's Browser Tab cannot …".
pub fn needs_session(what: &str) -> Error {
    Error::new(
        Code::Unsupported,
        format!("Cursor's Browser Tab cannot {what}"),
        "use a standalone browser: add `--session NAME`",
    )
}

pub enum Task {
    Launch { browser: Option<String>, display: Display },
    Connect { address: String },
    Login { url: String, browser: Option<String> },
    Stop,
    StopAll,
    List,
    Save(StateFile),
    Load(StateFile),
    Clear(StateFile),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Display {
    Headless,
    Window,
    /// A window whose closing ends the session.
    SignIn,
}

pub enum StateFile {
    /// The saved state that has the session's name.
    SessionsOwn,
    Named(String),
    Path(PathBuf),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Stop,
    ExportState,
    ImportState(SiteState),
    ClearState,
    Cookies(CookieTask),
    Pdf { path: Option<PathBuf>, landscape: bool },
    StartTrace,
    StopTrace { path: Option<PathBuf> },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CookieTask {
    List {
        every_site: bool,
    },
    Get(String),
    Set {
        name: String,
        value: String,
        http_only: bool,
    },
    /// Without a name, all that the page has.
    Clear(Option<String>),
}

/// What keeps a person signed in.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SiteState {
    pub cookies: Vec<Cookie>,
    pub origins: Vec<OriginStorage>,
}

/// In the shape of the DevTools protocol, whose other fields are passed on as they are.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cookie {
    pub name: String,
    pub value: String,
    pub domain: String,
    pub path: String,
    #[serde(flatten)]
    pub attributes: serde_json::Map<String, serde_json::Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OriginStorage {
    pub origin: String,
    pub local_storage: Vec<(String, String)>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Started(SessionSummary),
    SigningIn(SessionSummary),
    Stopped(Vec<Stopped>),
    Listing(Listing),
    /// Goes from the bridge into a file, and is never printed.
    State(SiteState),
    Saved(StateSummary),
    Loaded(StateSummary),
    Deleted(PathBuf),
    Cleared(String),
    Cookies(Vec<CookieSummary>),
    CookieValue(String),
    /// What was done, in our own words.
    Done(String),
    Pdf(Artifact),
    Trace(Trace),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SessionSummary {
    pub name: String,
    /// `None` for a session that is stopped.
    pub browser: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stopped {
    pub name: String,
    pub was_running: bool,
    pub detached: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Listing {
    pub sessions: Vec<SessionSummary>,
    pub saved: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct StateSummary {
    pub path: PathBuf,
    pub cookies: usize,
    pub origins: usize,
}

/// A cookie without its value.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CookieSummary {
    pub name: String,
    pub domain: String,
    pub path: String,
    pub http_only: bool,
    pub secure: bool,
    pub same_site: Option<String>,
    /// `None` for a cookie without an expiry.
    pub seconds_left: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Trace {
    #[serde(flatten)]
    pub file: Artifact,
    pub events: usize,
    /// The browser's buffer filled up, so the end is missing.
    pub truncated: bool,
    pub longest: Vec<TraceEvent>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct TraceEvent {
    pub name: String,
    pub ms: f64,
    /// The function, event type or script that it is about.
    pub detail: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Download {
    pub name: String,
    pub bytes: u64,
    #[serde(flatten)]
    pub state: DownloadState,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum DownloadState {
    Running,
    /// A browser that we attached to may not say where.
    Saved {
        path: Option<PathBuf>,
    },
    Failed,
}

impl fmt::Display for Download {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, bytes) = (quote(&self.name), self.bytes);
        match &self.state {
            DownloadState::Running => {
                write!(f, "still downloading {name}; a later command reports its end")
            }
            DownloadState::Saved { path: Some(path) } => {
                write!(f, "downloaded {bytes} bytes to {}", quote(&path.to_string_lossy()))
            }
            DownloadState::Saved { path: None } => write!(f, "downloaded {name}, {bytes} bytes"),
            DownloadState::Failed => write!(f, "the download of {name} failed"),
        }
    }
}
