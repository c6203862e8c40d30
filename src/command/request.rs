//! What a client asks for and what it gets back, with one variant for each family of commands.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    Error, Options, Secrets, act, agents, batch, debug, delegate, look, navigate, permissions,
    route, script, setup, standalone, terminal, view,
};

/// A command, sorted by where it runs.
pub enum Task {
    /// In the bridge of the window that routing picks.
    Bridge(Command),
    Route(route::Task),
    Setup(setup::Task),
    Standalone(standalone::Task),
    Permissions(permissions::Task),
    /// In the bridge, with the values from the environment that its answer must not show.
    Steps(batch::Command, Secrets),
    /// In the bridge, once the caller's name has been added.
    Delegate(delegate::Command),
    /// Nothing is left to do.
    Answered(Box<Reply>),
    Terminal(terminal::Task),
    Mcp(agents::ToolList),
    Skill(agents::Skill),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Route(route::Command),
    Navigate(navigate::Command),
    Look(look::Command),
    Act(act::Command),
    Script(script::Command),
    View(view::Command),
    Debug(debug::Command),
    Standalone(standalone::Command),
    Permissions(permissions::Command),
    Batch(batch::Command),
    Delegate(delegate::Command),
}

impl Command {
    /// Whether it names a page to load, and so has reason to start a standalone browser.
    pub fn opens_url(&self) -> bool {
        match self {
            Self::Navigate(command) => matches!(command, navigate::Command::Open { .. }),
            Self::Look(command) => command.opens_url(),
            Self::Debug(command) => command.opens_url(),
            Self::Batch(command) => command.opens_url(),
            Self::Delegate(command) => command.opens_url(),
            _ => false,
        }
    }

    /// How long a working bridge may take: its turn on the tab, the work, and a load after it.
    pub fn longest_time(&self, options: &Options) -> Duration {
        let alone = options.wait_time() * 3 + Duration::from_secs(15);
        match self {
            Self::Route(_) | Self::Navigate(_) | Self::View(_) => alone,
            Self::Batch(batch) => alone + batch.longest_time(options),
            // Its first page and its last action come on top of its own limit.
            Self::Delegate(run) => {
                (alone + permissions::CONSENT_TIME) * 2 + Duration::from_millis(run.limits.max_ms)
            }
            _ => alone + permissions::CONSENT_TIME,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Request {
    pub command: Command,
    #[serde(default)]
    pub options: Options,
}

impl Request {
    pub fn longest_time(&self) -> Duration {
        self.command.longest_time(&self.options)
    }
}

/// Every variant holds a family's enum, whose variants each hold one value: the `result` of `--json`.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Route(route::Reply),
    Setup(setup::Reply),
    Skill(agents::Reply),
    Navigate(navigate::Reply),
    Look(look::Reply),
    Act(act::Reply),
    Script(script::Reply),
    View(view::Reply),
    Debug(debug::Reply),
    Standalone(standalone::Reply),
    Permissions(permissions::Reply),
    Batch(batch::Reply),
    Delegate(delegate::Reply),
}

impl Reply {
    /// The files that the client has to write.
    pub fn artifacts(&mut self) -> Vec<&mut Artifact> {
        match self {
            Self::View(view::Reply::Screenshot(shot)) => vec![&mut shot.file],
            Self::Debug(debug::Reply::Profile(profile)) => vec![&mut profile.file],
            Self::Standalone(standalone::Reply::Pdf(file)) => vec![file],
            Self::Standalone(standalone::Reply::Trace(trace)) => vec![&mut trace.file],
            Self::Batch(batch::Reply::Ran(report)) => {
                report.steps.iter_mut().flat_map(|step| step.result.artifacts()).collect()
            }
            Self::Delegate(delegate::Reply::Ended(ending)) => {
                ending.screenshot.iter_mut().map(|shot| &mut shot.file).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The pictures in it, for a front end that can show them.
    pub fn screenshots(&mut self) -> Vec<&mut view::Screenshot> {
        match self {
            Self::View(view::Reply::Screenshot(shot)) => vec![shot],
            Self::Batch(batch::Reply::Ran(report)) => {
                report.steps.iter_mut().flat_map(|step| step.result.screenshots()).collect()
            }
            Self::Delegate(delegate::Reply::Ended(ending)) => {
                ending.screenshot.iter_mut().collect()
            }
            _ => Vec::new(),
        }
    }

    /// Set when the reply is worth printing and the command has failed all the same.
    pub fn failure(&self) -> Option<Error> {
        match self {
            Self::Act(act::Reply::Acted(outcome)) => outcome.failure(),
            Self::Debug(debug::Reply::Verdict(verdict)) => verdict.failure(),
            Self::Setup(reply) => reply.failure(),
            Self::Batch(batch::Reply::Ran(report)) => report.failure.clone(),
            Self::Delegate(delegate::Reply::Ended(ending)) => ending.failure(),
            _ => None,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Answer {
    pub reply: Reply,
    /// Lines beside the result, for standard error.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl From<Reply> for Answer {
    fn from(reply: Reply) -> Self {
        Self { reply, notes: Vec::new() }
    }
}

/// A file that the bridge made. The client writes it, so the caller's own sandbox applies.
#[derive(Debug, Serialize, Deserialize)]
pub struct Artifact {
    /// `None` asks for a new private file in the temp folder; the client then fills it in.
    pub path: Option<PathBuf>,
    pub extension: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub base64: String,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Capabilities {
    pub host: HostKind,
    /// DevTools calls work. On Cursor that means no events, and not the denied methods.
    pub devtools: bool,
    pub real_input: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HostKind {
    Cursor,
    /// A browser that we started, with a profile of ours.
    Launched,
    /// Somebody's running browser.
    Attached,
}
