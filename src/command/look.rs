//! Looking at the page.

use serde::{Deserialize, Serialize};

use super::{Effect, Kind, Line, Param, Spec, Task};

pub const SPECS: &[Spec] = &[Spec {
    name: "snapshot",
    aliases: &["snap", "refs"],
    summary: "Print the page as a tree with refs",
    params: &[Param::optional("url", Kind::Text, "A page to open first")],
    example: "snapshot",
    effect: Effect::Reads,
    build: |args| {
        Ok(Task::Bridge(super::Command::Look(Command::Snapshot { url: args.url("url")? })))
    },
}];

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Snapshot { url: Option<String> },
}

impl Command {
    pub fn opens_url(&self) -> bool {
        matches!(self, Self::Snapshot { url: Some(_) })
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Snapshot(Snapshot),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Snapshot {
    pub title: String,
    pub url: String,
    #[serde(default)]
    pub lines: Vec<Line>,
}
