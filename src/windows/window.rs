//! One window or standalone browser, as the registry describes it.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::client::{Client, Fault};
use crate::command::route::{self, WindowSummary};
use crate::command::{Answer, Command, Effect, Options, Request, Result};

pub(super) const SESSION_PREFIX: &str = "session:";

/// Longer than a bridge waits for its workbench, so only a stuck bridge takes it all.
const PROBE_TIME: Duration = Duration::from_secs(4);

pub fn session_id(name: &str) -> String {
    format!("{SESSION_PREFIX}{name}")
}

#[derive(Debug, Clone, PartialEq)]
pub struct Window {
    pub id: String,
    pub project: Project,
    /// `None` for a project whose bridge is remembered but not registered.
    pub entry: Option<Entry>,
    /// Assumed of every registered bridge until it has been probed.
    pub live: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Project {
    #[serde(rename = "workspacePaths")]
    pub paths: Vec<PathBuf>,
    #[serde(rename = "workspaceNames")]
    pub names: Vec<String>,
}

/// How to reach a bridge.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub port: u16,
    #[serde(default)]
    pub pid: u32,
    pub version: Option<String>,
    pub token: Option<String>,
}

impl Window {
    pub fn session(&self) -> Option<&str> {
        self.id.strip_prefix(SESSION_PREFIX)
    }

    /// A window without a folder goes by its id.
    pub fn name(&self) -> &str {
        self.project.names.first().unwrap_or(&self.id)
    }

    pub fn port(&self) -> Option<u16> {
        self.entry.as_ref().map(|entry| entry.port)
    }

    /// Names this window and its present bridge in a trigger file.
    pub fn trigger_line(&self) -> String {
        format!("{} {}\n", self.id, self.entry.as_ref().map_or(0, |entry| entry.pid))
    }

    pub fn needs_setup(&self) -> bool {
        self.entry.as_ref().is_some_and(|entry| entry.token.is_none())
    }

    pub fn send(
        &self,
        client: &Client,
        request: &Request,
        effect: Effect,
        patience: Duration,
    ) -> std::result::Result<Result<Answer>, Fault> {
        match &self.entry {
            Some(Entry { port, token: Some(token), .. }) => {
                client.send(*port, token, request, effect, patience)
            }
            _ => Err(Fault::Absent),
        }
    }

    /// Asks the bridge whether it and the workbench or browser behind it answer.
    pub fn health(&self, client: &Client) -> std::result::Result<Result<Answer>, Fault> {
        let command = Command::Route(route::Command::Health);
        let request = Request { command, options: Options::default() };
        self.send(client, &request, Effect::Reads, PROBE_TIME)
    }

    pub fn answers(&self, client: &Client) -> bool {
        matches!(self.health(client), Ok(Ok(_)))
    }

    pub fn summary(&self) -> WindowSummary {
        WindowSummary {
            id: self.id.clone(),
            project: self.name().to_owned(),
            paths: self.project.paths.clone(),
            port: self.port(),
            version: self.entry.as_ref().and_then(|entry| entry.version.clone()),
            live: self.live,
            needs_setup: self.needs_setup(),
        }
    }
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        self.project.paths.first().map_or(Ok(()), |path| write!(f, " ({})", path.display()))
    }
}
