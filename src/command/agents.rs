//! Handing the tool to an agent: the MCP server and the skill.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Effect, Error, Kind, Param, Spec, Task};

const AGENT_NAMES: &[&str] =
    &["claude", "codex", "cursor", "gemini", "grok", "opencode", "windsurf"];

pub const SPECS: &[Spec] = &[
    Spec {
        name: "mcp",
        aliases: &[],
        summary: "Serve the commands as MCP tools on standard input and output",
        params: &[Param::flag("tools", Kind::Choice(&["default", "all"]), "Which tools to list")],
        example: "mcp --tools all",
        effect: Effect::Changes,
        build: |args| {
            let all = args.text("tools").is_some_and(|tools| tools == "all");
            Ok(Task::Mcp(if all { ToolList::All } else { ToolList::Default }))
        },
    },
    Spec {
        name: "skill",
        aliases: &[],
        summary: "Write the skill in an agent's own format",
        params: &[
            Param::optional("agent", Kind::Choice(AGENT_NAMES), "Default: the folders all read"),
            Param::switch("global", "For this user, not for this folder").short('g'),
            Param::switch("print", "Print it and write nothing"),
        ],
        example: "skill codex",
        effect: Effect::Changes,
        build: |args| {
            let agent = args.text("agent").map(|name| serde_json::from_value(name.into()));
            Ok(Task::Skill(Skill {
                agent: agent.transpose().map_err(Error::internal)?,
                scope: if args.switch("global") { Scope::User } else { Scope::Project },
                print: args.switch("print"),
            }))
        },
    },
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ToolList {
    Default,
    All,
}

pub struct Skill {
    pub agent: Option<Agent>,
    pub scope: Scope,
    pub print: bool,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Agent {
    Claude,
    Codex,
    Cursor,
    Gemini,
    Grok,
    OpenCode,
    Windsurf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Project,
    User,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Text(String),
    Files(Vec<SkillFile>),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SkillFile {
    pub path: PathBuf,
    pub change: Change,
    /// Where the file that was there before has gone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub backup: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Created,
    Updated,
    Unchanged,
    Removed,
    /// Not removed, because it is not as this version wrote it.
    Kept,
}
