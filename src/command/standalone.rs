//! Standalone browsers: their sessions, and what only they can do.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Args, Artifact, Code, Effect, Error, Kind, Param, Result, Spec, web_url};

const BROWSER: Param =
    Param::flag("browser", Kind::Text, "chrome, chromium, edge, brave, comet or a path");
pub const BROWSER_NAMES: &[&str] = &["chrome", "chromium", "edge", "brave", "comet"];

pub const SPECS: &[Spec] = &[
    Spec {
        name: "launch",
        aliases: &[],
        summary: "Start a standalone browser with a profile of its own",
        params: &[Param::switch("headed", "Show its window"), BROWSER],
        example: "--session work launch --headed",
        effect: Effect::Changes,
        build: |args| {
            let display = if args.switch("headed") { Display::Window } else { Display::Headless };
            here(Task::Launch { browser: browser(args)?, display })
        },
    },
    Spec {
        name: "connect",
        aliases: &["attach"],
        summary: "Attach to a running browser and work in a tab of our own",
        params: &[Param::required("address", Kind::Text, "A port, host:port or ws:// URL")],
        example: "--session mine connect 9222",
        effect: Effect::Changes,
        build: |args| here(Task::Connect { address: args.required("address")? }),
    },
    Spec {
        name: "stop",
        aliases: &["quit", "disconnect"],
        summary: "End a browser that we launched, or detach from any other",
        params: &[Param::switch("all", "Every session")],
        example: "--session work stop",
        effect: Effect::Changes,
        build: |args| here(if args.switch("all") { Task::StopAll } else { Task::Stop }),
    },
    Spec {
        name: "login",
        aliases: &[],
        summary: "Open a window for a person to sign in; the session then stays signed in",
        params: &[Param::required("url", Kind::Text, "The sign-in page"), BROWSER],
        example: "--session work login example.com/login",
        effect: Effect::Changes,
        build: |args| {
            here(Task::Login { url: web_url(&args.required("url")?)?, browser: browser(args)? })
        },
    },
    Spec {
        name: "session",
        aliases: &["sessions"],
        summary: "List sessions, or save, load or clear one's cookies and local storage",
        params: &[
            Param::optional(
                "action",
                Kind::Choice(&["list", "save", "load", "clear"]),
                "What to do",
            ),
            Param::optional("name", Kind::Text, "A saved state's name, or a path ending in .json"),
        ],
        example: "--session work session save",
        effect: Effect::Changes,
        build: session,
    },
    Spec {
        name: "cookies",
        aliases: &["cookie"],
        summary: "List the page's cookies without their values, or get, set or clear them",
        params: &[
            Param::optional("action", Kind::Choice(&["list", "get", "set", "clear"]), "What to do"),
            Param::optional("name", Kind::Text, "The cookie's name"),
            Param::optional("value", Kind::Text, "The value to set"),
            Param::switch("all", "List the cookies of every site"),
            Param::switch("http-only", "Hide the new cookie from scripts"),
            Param::switch("stdin", "Read the value from standard input").cli_only(),
            Param::flag("env", Kind::Text, "Read the value from this variable").cli_only(),
        ],
        example: "--session work cookies get theme",
        effect: Effect::Changes,
        build: cookies,
    },
    Spec {
        name: "pdf",
        aliases: &[],
        summary: "Print the page to a PDF file",
        params: &[
            Param::optional("path", Kind::Text, "By default a new file in the temp folder"),
            Param::switch("landscape", "Turn the paper sideways"),
        ],
        example: "--session work pdf invoice.pdf",
        effect: Effect::Changes,
        build: |args| {
            in_bridge(Command::Pdf {
                path: args.path("path")?,
                landscape: args.switch("landscape"),
            })
        },
    },
    Spec {
        name: "trace",
        aliases: &[],
        summary: "Record a performance trace, and list its longest events",
        params: &[
            Param::required("action", Kind::Choice(&["start", "stop"]), "Begin or end it"),
            Param::optional("path", Kind::Text, "Where `stop` writes it"),
        ],
        example: "--session work trace stop trace.json",
        effect: Effect::Changes,
        build: |args| match (args.required("action")?.as_str(), args.path("path")?) {
            ("start", None) => in_bridge(Command::StartTrace),
            ("start", Some(_)) => {
                Err(Error::usage("start takes no path", "give it to `trace stop`"))
            }
            (_, path) => in_bridge(Command::StopTrace { path }),
        },
    },
];

fn here(task: Task) -> Result<super::Task> {
    Ok(super::Task::Standalone(task))
}

fn in_bridge(command: Command) -> Result<super::Task> {
    Ok(super::Task::Bridge(super::Command::Standalone(command)))
}

/// A program to run is a path like any other, which the caller must be allowed to name.
fn browser(args: &mut Args) -> Result<Option<String>> {
    let Some(typed) = args.text("browser") else { return Ok(None) };
    if BROWSER_NAMES.iter().any(|brand| brand.eq_ignore_ascii_case(&typed)) {
        return Ok(Some(typed));
    }
    Ok(Some(args.surroundings.program(&typed)?))
}

fn session(args: &mut Args) -> Result<super::Task> {
    let file = match args.text("name") {
        None => StateFile::SessionsOwn,
        Some(path) if path.to_lowercase().ends_with(".json") => {
            StateFile::Path(args.surroundings.path(&path)?)
        }
        Some(name) => StateFile::Named(name),
    };
    match (args.text("action").as_deref(), file) {
        (Some("save"), file) => here(Task::Save(file)),
        (Some("load"), file) => here(Task::Load(file)),
        (Some("clear"), file) => here(Task::Clear(file)),
        (_, StateFile::SessionsOwn) => here(Task::List),
        _ => Err(Error::usage("`session list` takes no name", "leave it out")),
    }
}

fn cookies(args: &mut Args) -> Result<super::Task> {
    let task = match args.text("action").as_deref() {
        Some("set") => CookieTask::Set {
            name: args.required("name")?,
            value: args.text_from_anywhere("value")?,
            http_only: args.switch("http-only"),
        },
        Some("get") if args.has("name") => CookieTask::Get(args.required("name")?),
        Some("clear") => CookieTask::Clear(args.text("name")),
        _ => CookieTask::List { every_site: args.switch("all") },
    };
    match ["name", "value", "all", "http-only", "stdin", "env"].iter().find(|it| args.has(it)) {
        Some(unused) => Err(Error::usage(
            format!("this form of `cookies` takes no {unused}"),
            "run `cursor-browser help cookies`",
        )),
        None => in_bridge(Command::Cookies(task)),
    }
}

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
