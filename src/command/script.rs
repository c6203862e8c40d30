//! Running the caller's script.

use serde::{Deserialize, Serialize};

use super::{Effect, Kind, Param, Spec, Task};

pub const SPECS: &[Spec] = &[Spec {
    name: "eval",
    aliases: &["evaluate"],
    summary: "Run JavaScript in the page, await it and print its value",
    params: &[
        Param::optional("script", Kind::Text, "An expression, or statements"),
        Param::switch("stdin", "Read the script from standard input").cli_only(),
    ],
    example: "eval 'document.links.length'",
    effect: Effect::Changes,
    build: |args| {
        let script = args.text_from_anywhere("script")?;
        Ok(Task::Bridge(super::Command::Script(Command::Eval { script })))
    },
}];

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Eval { script: String },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Value(serde_json::Value),
    Undefined(()),
}
