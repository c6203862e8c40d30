//! The flags that commands share, and the step from arguments to a whole invocation.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::args::missing;
use super::{Args, Effect, Error, Kind, Param, Place, Result, Spec, Task};

pub const DEFAULT_MAX_CHARS: u64 = 16_000;
const LONGEST_TIMEOUT_MS: u64 = 3_600_000;

pub const GLOBAL_PARAMS: &[Param] = &[
    Param::flag("workspace", Kind::Text, "The Cursor window, by project name or path")
        .short('w')
        .aliases(&["project"]),
    Param::flag("port", Kind::Count, "The bridge on this port").short('p'),
    Param::flag("session", Kind::Text, "A standalone browser, by name"),
    Param::flag("tab", Kind::Text, "Another tab than the current one"),
    Param::switch("json", "Print the result or the error as JSON"),
    Param::flag(
        "timeout",
        Kind::Count,
        "Milliseconds: 30000 for waits and loads, 3000 for a target",
    ),
    Param::flag("max-chars", Kind::Count, "Output budget in bytes: 16000, or 0 for none"),
    Param::flag("page", Kind::Count, "A later page of output that was cut"),
    Param::switch("help", "Show help").short('h'),
    Param::switch("version", "Show the version").short('V'),
];

pub const ACTION_PARAMS: &[Param] = &[
    Param::switch("snap", "Add the whole snapshot to the reply").aliases(&["snapshot"]),
    Param::switch("wait-nav", "Fail unless the URL changes").aliases(&["wait-navigation"]),
    Param::flag("dialog", Kind::Choice(&["accept", "dismiss"]), "Answer to a confirm or prompt"),
    Param::flag("dialog-text", Kind::Text, "Accept a prompt with this text"),
];

/// Everything that one command line or tool call says.
pub struct Invocation {
    pub spec: &'static Spec,
    pub task: Task,
    pub destination: Destination,
    pub options: Options,
    pub budget: Budget,
}

/// The window or session that was asked for, as typed.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Destination {
    pub workspace: Option<String>,
    pub port: Option<u16>,
    pub session: Option<String>,
}

/// What the bridge needs to know beside the command.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub tab: Option<String>,
    pub timeout_ms: Option<u64>,
    pub snap: bool,
    pub wait_nav: bool,
    pub dialog: DialogAnswer,
    /// The output has no budget, so nothing in it needs to be ranked.
    pub uncut: bool,
    /// The caller's working directory, which is the workspace of a bridge that has none.
    pub folder: Option<std::path::PathBuf>,
}

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct DialogAnswer {
    pub accept: bool,
    pub text: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    /// `None` for no limit.
    pub bytes: Option<usize>,
    /// Counted from 1.
    pub page: usize,
}

impl Options {
    /// A step's options, with the tab and the timeout of its batch where it names none.
    pub fn or(self, shared: &Self) -> Self {
        let tab = self.tab.or_else(|| shared.tab.clone());
        Self { tab, timeout_ms: self.timeout_ms.or(shared.timeout_ms), ..self }
    }

    /// How long a wait or a navigation may take.
    pub fn wait_time(&self) -> Duration {
        Duration::from_millis(self.timeout_ms.unwrap_or(30_000).min(LONGEST_TIMEOUT_MS))
    }

    /// How long a target may take to become ready.
    pub fn ready_time(&self) -> Duration {
        self.wait_time().min(self.timeout_ms.map_or(Duration::from_secs(3), Duration::from_millis))
    }
}

impl Invocation {
    pub fn new(spec: &'static Spec, mut args: Args) -> Result<Self> {
        let required = spec.params.iter().filter(|param| param.place == Place::Required);
        if let Some(param) = required.into_iter().find(|param| !args.has(param.name)) {
            return Err(missing(param.name));
        }
        let destination = Destination {
            workspace: args.text("workspace"),
            port: args.count("port").map(|port| port_number(&port.to_string())).transpose()?,
            session: args.text("session"),
        };
        let budget = budget(spec, &mut args)?;
        let options = options(&mut args, budget)?;
        Ok(Self { spec, task: (spec.build)(&mut args)?, destination, options, budget })
    }
}

impl Destination {
    /// From the variables that `pin --export` sets. An empty one counts as unset.
    pub fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let set = |name| variable(name).filter(|value| !value.is_empty());
        let port = set("CURSOR_BROWSER_CLI_PORT").map(|port| port_number(port.trim())).transpose();
        Ok(Self {
            workspace: set("CURSOR_BROWSER_WORKSPACE").or_else(|| set("CURSOR_BROWSER_PROJECT")),
            port: port
                .map_err(|error| error.with_next("correct or unset CURSOR_BROWSER_CLI_PORT"))?,
            session: set("CURSOR_BROWSER_SESSION"),
        })
    }
}

fn port_number(text: &str) -> Result<u16> {
    let port = text.parse().ok().filter(|port| *port != 0);
    port.ok_or_else(|| Error::usage(format!("{text:?} is not a port"), "use 1 to 65535"))
}

fn options(args: &mut Args, budget: Budget) -> Result<Options> {
    let timeout_ms = args.count("timeout");
    if timeout_ms.is_some_and(|ms| ms > LONGEST_TIMEOUT_MS) {
        return Err(Error::usage("the timeout is over an hour", "give it in milliseconds"));
    }
    let text = args.text("dialog-text");
    let accept = args.text("dialog").map_or(text.is_some(), |answer| answer == "accept");
    Ok(Options {
        tab: args.text("tab"),
        timeout_ms,
        snap: args.switch("snap"),
        wait_nav: args.switch("wait-nav"),
        dialog: DialogAnswer { accept, text },
        uncut: budget.bytes.is_none(),
        folder: None,
    })
}

fn budget(spec: &Spec, args: &mut Args) -> Result<Budget> {
    let page = args.count("page").unwrap_or(1);
    if page == 0 {
        return Err(Error::usage("pages are counted from 1", "use --page 1"));
    }
    if page > 1 && spec.effect != Effect::Reads {
        return Err(Error::usage(
            format!("--page would run `{}` again", spec.name),
            "page through `cursor-browser snapshot` instead",
        ));
    }
    let bytes = args.count("max-chars").unwrap_or(DEFAULT_MAX_CHARS);
    let size = |count| usize::try_from(count).unwrap_or(usize::MAX);
    Ok(Budget { bytes: (bytes != 0).then(|| size(bytes)), page: size(page) })
}
