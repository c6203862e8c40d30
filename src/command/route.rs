//! Commands about which window is meant.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::navigate::TabSummary;
use super::{Capabilities, Effect, Kind, Param, Spec};

pub const SPECS: &[Spec] = &[
    Spec {
        name: "windows",
        aliases: &[],
        summary: "List the live bridges",
        params: &[],
        example: "windows",
        effect: Effect::Reads,
        build: |_| Ok(super::Task::Route(Task::Windows)),
    },
    Spec {
        name: "pin",
        aliases: &["resolve"],
        summary: "Show which window a command would reach, and how to keep it",
        params: &[
            Param::switch("export", "Print only the line for `eval $(…)`").cli_only(),
            Param::flag("shell", Kind::Choice(SHELLS), "The shell that the line is for").cli_only(),
        ],
        example: "pin --export",
        effect: Effect::Reads,
        build: |args| {
            let shell = Shell::named(args.text("shell").as_deref());
            Ok(super::Task::Route(Task::Pin { export_only: args.switch("export"), shell }))
        },
    },
    Spec {
        name: "whoami",
        aliases: &["status", "health"],
        summary: "Show the resolved window, its health and its tabs",
        params: &[],
        example: "whoami",
        effect: Effect::Reads,
        build: |_| Ok(super::Task::Route(Task::Whoami)),
    },
    Spec {
        name: "probe",
        aliases: &[],
        summary: "Check that the bridge answers, and show what its host can do",
        params: &[],
        example: "probe",
        effect: Effect::Reads,
        build: |_| Ok(super::Task::Bridge(super::Command::Route(Command::Health))),
    },
];

const SHELLS: &[&str] = &["sh", "bash", "zsh", "fish", "powershell"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shell {
    Posix,
    Fish,
    Pwsh,
}

impl Shell {
    fn named(name: Option<&str>) -> Self {
        match name {
            Some("fish") => Self::Fish,
            Some("powershell") => Self::Pwsh,
            _ => Self::Posix,
        }
    }
}

pub enum Task {
    Windows,
    Pin { export_only: bool, shell: Shell },
    Whoami,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Succeeds only while the browser or the workbench behind the bridge answers.
    Health,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Health(Health),
    Windows(Vec<WindowSummary>),
    Pin(Pin),
    Export(String),
    Whoami(Whoami),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Health {
    pub project: String,
    pub port: u16,
    pub version: String,
    #[serde(rename = "extensionVersion", skip_serializing_if = "Option::is_none")]
    pub extension_version: Option<String>,
    pub capabilities: Capabilities,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WindowSummary {
    pub id: String,
    pub project: String,
    pub paths: Vec<PathBuf>,
    pub port: Option<u16>,
    pub version: Option<String>,
    pub live: bool,
    /// The entry was written by the older Node tool of the same name.
    pub needs_setup: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pin {
    #[serde(flatten)]
    pub window: WindowSummary,
    pub chosen_by: ChosenBy,
    /// The value of `--workspace` that picks this window.
    pub workspace: String,
    pub export: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Whoami {
    #[serde(flatten)]
    pub pin: Pin,
    pub tabs: Vec<TabSummary>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChosenBy {
    Port,
    Workspace,
    WorkingDirectory,
    OnlyLiveWindow,
    Session,
}
