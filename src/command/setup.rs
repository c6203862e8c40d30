//! Installing, checking and repairing the tool itself.

use serde::{Deserialize, Serialize};

use super::{Code, Effect, Error, Kind, Param, Spec};

const RELOAD: Param = Param::switch("reload", "Reload the editor's windows too");

pub const SPECS: &[Spec] = &[
    Spec {
        name: "setup",
        aliases: &[],
        summary: "Install or upgrade the extension, its bridge and the skill",
        params: &[
            Param::flag("profile", Kind::Text, "The Cursor profile, if not the default one"),
            Param::switch("uninstall", "Remove them instead"),
        ],
        example: "setup",
        effect: Effect::Changes,
        build: |args| {
            let profile = args.text("profile");
            Ok(super::Task::Setup(if args.switch("uninstall") {
                Task::Uninstall { profile }
            } else {
                Task::Install { profile }
            }))
        },
    },
    Spec {
        name: "doctor",
        aliases: &[],
        summary: "Check the installation and every window, and name each fix",
        params: &[],
        example: "doctor",
        effect: Effect::Reads,
        build: |_| Ok(super::Task::Setup(Task::Doctor)),
    },
    Spec {
        name: "recover",
        aliases: &[],
        summary: "Prune dead entries and have the windows restart their bridges",
        params: &[RELOAD],
        example: "recover",
        effect: Effect::Changes,
        build: |args| Ok(super::Task::Setup(Task::Recover { reload: args.switch("reload") })),
    },
    Spec {
        name: "ensure",
        aliases: &[],
        summary: "Set up, repair what is broken, and check the result",
        params: &[RELOAD],
        example: "ensure",
        effect: Effect::Changes,
        build: |args| Ok(super::Task::Setup(Task::Ensure { reload: args.switch("reload") })),
    },
];

pub enum Task {
    Install { profile: Option<String> },
    Uninstall { profile: Option<String> },
    Doctor,
    Recover { reload: bool },
    Ensure { reload: bool },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Report(Report),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub findings: Vec<Finding>,
    /// How to register the MCP server with each agent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mcp_registration: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Finding {
    pub topic: Topic,
    pub status: Status,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Cursor,
    Browser,
    Extension,
    Bridge,
    Skill,
    State,
    Ports,
    Sandbox,
    Window,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Ok,
    /// This command changed something.
    Done,
    /// Worth knowing, and in nobody's way.
    Note,
    Problem,
}

impl Topic {
    pub fn ok(self, message: impl Into<String>) -> Finding {
        Finding { topic: self, status: Status::Ok, message: message.into(), fix: None }
    }

    pub fn done(self, message: impl Into<String>) -> Finding {
        Finding { status: Status::Done, ..self.ok(message) }
    }

    pub fn note(self, message: impl Into<String>, fix: impl Into<String>) -> Finding {
        Finding { status: Status::Note, fix: Some(fix.into()), ..self.ok(message) }
    }

    pub fn problem(self, message: impl Into<String>, fix: impl Into<String>) -> Finding {
        Finding { status: Status::Problem, ..self.note(message, fix) }
    }

    pub fn failed(self, error: Error) -> Finding {
        self.problem(&error.message, &error.next)
    }
}

impl Reply {
    pub fn failure(&self) -> Option<Error> {
        let Self::Report(Report { findings, .. }) = self;
        let problem = findings.iter().find(|finding| finding.status == Status::Problem)?;
        Some(Error::new(Code::CheckFailed, &problem.message, problem.fix.clone()?))
    }
}
