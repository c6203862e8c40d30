//! Checking an app: its console and requests, mocks, a verdict, sources and profiles.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::activity::{ConsoleEntry, Faults, Level, RequestEntry, inline};
use super::view::DEVICE_NAMES;
use super::{Args, Artifact, Code, Effect, Error, Kind, Line, Param, Result, Spec, Target, Task};

const LEVELS: &[&str] = &["debug", "log", "info", "warning", "warn", "error"];
const LARGEST_MOCK_BODY: usize = 1_000_000;
const LONGEST_MOCK_DELAY_MS: u64 = 600_000;

pub const NEEDS_RELOAD: &str = "the last hot update could not be applied; run `reload`";

const FILTER: Param = Param::flag("filter", Kind::Text, "Only entries that hold this text");
const CLEAR: Param = Param::switch("clear", "Empty the list after printing it");

pub const SPECS: &[Spec] = &[
    Spec {
        name: "console",
        aliases: &["logs"],
        summary: "Print the console since the last load, with source-mapped stacks",
        params: &[
            Param::optional("level", Kind::Choice(LEVELS), "This level and above"),
            FILTER,
            CLEAR,
        ],
        example: "console --level warning",
        effect: Effect::Reads,
        build: |args| {
            let level = match args.text("level").as_deref() {
                None | Some("debug") => Level::Debug,
                // Browsers do not tell these two apart.
                Some("log" | "info") => Level::Log,
                Some("error") => Level::Error,
                Some(_) => Level::Warning,
            };
            console(level, args)
        },
    },
    Spec {
        name: "errors",
        aliases: &[],
        summary: "Print console errors and uncaught exceptions since the last load",
        params: &[FILTER, CLEAR],
        example: "errors",
        effect: Effect::Reads,
        build: |args| console(Level::Error, args),
    },
    Spec {
        name: "network",
        aliases: &["requests"],
        summary: "List the requests since the last load, or show one with its headers and bodies",
        params: &[
            Param::optional("id", Kind::Text, "A request's number in the list"),
            Param::switch("all", "Also static files that loaded"),
            Param::switch("failed", "Only failures and 4xx and 5xx replies"),
            FILTER,
            CLEAR,
        ],
        example: "network --failed",
        effect: Effect::Reads,
        build: |args| task(network(args)?),
    },
    Spec {
        name: "mock",
        aliases: &[],
        summary: "Answer the page's fetch and XHR calls in its server's place",
        params: &[
            Param::optional("pattern", Kind::Text, "A URL glob or substring; `clear` removes all"),
            Param::flag("status", Kind::Count, "The reply's status; default 200"),
            Param::flag("body", Kind::Text, "The reply's body"),
            Param::flag("delay", Kind::Count, "Milliseconds to hold the call back"),
            Param::switch("abort", "Fail as if the network were down"),
        ],
        example: "mock '/api/orders*' --status 500",
        effect: Effect::Changes,
        build: |args| task(Command::Mock(mock(args)?)),
    },
    Spec {
        name: "verify",
        aliases: &[],
        summary: "Check the page for errors, failed requests, blankness and overflow",
        params: &[
            Param::optional("url", Kind::Text, "Open this first"),
            Param::flag("device", Kind::Choice(DEVICE_NAMES), "Check as this device shows it"),
            Param::flag("text", Kind::List, "Text that must be visible"),
            Param::flag("no-text", Kind::List, "Text that must not be visible"),
        ],
        example: "verify --device iphone-14 --text Checkout",
        effect: Effect::Reads,
        build: |args| task(Command::Verify(verification(args)?)),
    },
    Spec {
        name: "source",
        aliases: &[],
        summary: "Name the components behind an element, each with its file and line",
        params: &[Param::required("target", Kind::Text, "A ref, selector or text")
            .aliases(&["ref", "selector"])],
        example: "source e5",
        effect: Effect::Reads,
        build: |args| task(Command::Source { target: args.required_target("target")? }),
    },
    Spec {
        name: "profile",
        aliases: &[],
        summary: "Record a CPU profile and summarise it",
        params: &[
            Param::required("step", Kind::Choice(&["start", "stop"]), "What to do"),
            Param::optional("path", Kind::Text, "Where `stop` saves it; default a temp file"),
        ],
        example: "profile stop app.cpuprofile",
        effect: Effect::Changes,
        build: |args| match (args.required("step")?.as_str(), args.path("path")?) {
            ("start", None) => task(Command::StartProfile),
            ("start", Some(_)) => {
                Err(Error::usage("`profile start` takes no path", "give it to `profile stop`"))
            }
            (_, path) => task(Command::StopProfile { path }),
        },
    },
];

fn task(command: Command) -> Result<Task> {
    Ok(Task::Bridge(super::Command::Debug(command)))
}

fn console(level: Level, args: &mut Args) -> Result<Task> {
    task(Command::Console { level, filter: args.text("filter"), clear: args.switch("clear") })
}

fn network(args: &mut Args) -> Result<Command> {
    // `network requests` is a habit from other tools.
    if let Some(id) = args.text("id").filter(|id| id != "requests") {
        let unknown = || Error::usage(format!("{id:?} is not a request's number"), "use --filter");
        return Ok(Command::Request {
            id: id.trim_start_matches('#').parse().map_err(|_| unknown())?,
        });
    }
    Ok(Command::Network {
        all: args.switch("all"),
        failed: args.switch("failed"),
        filter: args.text("filter"),
        clear: args.switch("clear"),
    })
}

fn mock(args: &mut Args) -> Result<MockChange> {
    let (status, body) = (args.count("status"), args.text("body"));
    let (delay, abort) = (args.count("delay"), args.switch("abort"));
    let replies = status.is_some() || body.is_some();
    let refuse = |cause: &str, next: &str| Err(Error::usage(cause, next));
    let pattern = match (args.text("pattern"), replies || abort || delay.is_some()) {
        (None, false) => return Ok(MockChange::List),
        (Some(word), false) if word == "clear" => return Ok(MockChange::Clear),
        (Some(_), false) => {
            return refuse("the mock does nothing", "add --status, --body, --delay or --abort");
        }
        (Some(pattern), true) if !pattern.is_empty() => pattern,
        _ => return refuse("pattern is missing", "name the calls, as in `mock '/api/*'`"),
    };
    if abort && replies {
        return refuse("an aborted call has no status or body", "drop --abort, or the reply");
    }
    if status.is_some_and(|status| !(200..600).contains(&status)) {
        return refuse("status is out of range", "use 200 to 599, or --abort");
    }
    if body.as_ref().is_some_and(|body| body.len() > LARGEST_MOCK_BODY) {
        return refuse(&format!("the body is over {LARGEST_MOCK_BODY} bytes"), "shorten it");
    }
    if delay.is_some_and(|delay| delay > LONGEST_MOCK_DELAY_MS) {
        return refuse("the delay is over ten minutes", "give it in milliseconds");
    }
    Ok(MockChange::Add(MockRule { pattern, status, body, delay_ms: delay.unwrap_or(0), abort }))
}

fn verification(args: &mut Args) -> Result<Verification> {
    let (texts, absent_texts) = (args.list("text"), args.list("no-text"));
    if texts.iter().chain(&absent_texts).any(|text| text.trim().is_empty()) {
        return Err(Error::usage("a text to check is empty", "give the words to look for"));
    }
    Ok(Verification { url: args.url("url")?, device: args.text("device"), texts, absent_texts })
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Console { level: Level, filter: Option<String>, clear: bool },
    Network { all: bool, failed: bool, filter: Option<String>, clear: bool },
    Request { id: u64 },
    Mock(MockChange),
    Verify(Verification),
    Source { target: Target },
    StartProfile,
    StopProfile { path: Option<PathBuf> },
}

impl Command {
    /// A mock may be set up before the page that it is for is opened.
    pub fn opens_url(&self) -> bool {
        matches!(
            self,
            Self::Verify(Verification { url: Some(_), .. }) | Self::Mock(MockChange::Add(_))
        )
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MockChange {
    Add(MockRule),
    Clear,
    List,
}

/// With no status, body or abort, the real call is made after the delay.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MockRule {
    pub pattern: String,
    pub status: Option<u64>,
    pub body: Option<String>,
    pub delay_ms: u64,
    pub abort: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Verification {
    pub url: Option<String>,
    pub device: Option<String>,
    pub texts: Vec<String>,
    pub absent_texts: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Console(Log<ConsoleEntry>),
    Network(Log<RequestEntry>),
    Request(Exchange),
    Mocks(Mocks),
    Verdict(Box<Verdict>),
    Source(ComponentChain),
    Profiling(bool),
    Profile(Profile),
}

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

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mocks {
    pub rules: Vec<MockRule>,
    pub outlive_loads: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    pub url: String,
    pub title: String,
    pub device: Option<String>,
    pub late: bool,
    pub blank: bool,
    pub build_error: Option<BuildError>,
    /// The framework could not apply the last hot update.
    pub needs_reload: bool,
    /// There is nothing to judge without that reload.
    #[serde(default, skip_serializing)]
    pub reloads_first: bool,
    pub lost_server: bool,
    #[serde(flatten)]
    pub faults: Faults,
    pub broken_images: Vec<String>,
    pub overflow: Option<Overflow>,
    pub missing_texts: Vec<String>,
    pub unwanted_texts: Vec<String>,
}

impl Verdict {
    pub fn findings(&self) -> usize {
        let flags = [self.blank, self.needs_reload, self.lost_server];
        flags.into_iter().filter(|found| *found).count()
            + self.build_error.iter().count()
            + self.overflow.iter().count()
            + self.faults.count()
            + self.broken_images.len()
            + self.missing_texts.len()
            + self.unwanted_texts.len()
    }

    pub fn failure(&self) -> Option<Error> {
        let next = "fix what is listed, then run `cursor-browser verify` again";
        (self.findings() > 0).then(|| Error::new(Code::CheckFailed, "the page has faults", next))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BuildError {
    pub message: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("build error")?;
        if let Some(file) = &self.file {
            write!(f, " in {}", inline(file, 300))?;
            self.line.iter().try_for_each(|line| write!(f, ":{line}"))?;
        }
        write!(f, ": {}", inline(&self.message, 400))
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Overflow {
    pub selector: String,
    pub element: Line,
    pub page_width: u32,
    pub viewport_width: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ComponentChain {
    pub element: Line,
    pub framework: String,
    /// From the element outwards.
    pub uses: Vec<ComponentUse>,
}

/// A tag, and where it is written.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct ComponentUse {
    pub name: String,
    pub file: String,
    pub line: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    #[serde(flatten)]
    pub file: Artifact,
    pub duration_ms: f64,
    pub busy_ms: f64,
    pub top_functions: Vec<HotFunction>,
    #[serde(flatten)]
    pub vitals: Vitals,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HotFunction {
    pub self_ms: f64,
    pub frame: super::activity::Frame,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Vitals {
    pub long_tasks_ms: Vec<f64>,
    pub lcp_ms: Option<f64>,
    pub cls: f64,
}
