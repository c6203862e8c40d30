//! Commands that only make sense in a terminal.

use super::{Effect, Kind, Param, Spec};

const SHELLS: &[&str] = &["bash", "zsh", "fish", "powershell"];

pub const SPECS: &[Spec] = &[
    Spec {
        name: "demo",
        aliases: &[],
        summary: "Drive a built-in page through the whole loop, and check each step",
        params: &[],
        example: "demo",
        effect: Effect::Changes,
        build: |_| Ok(super::Task::Terminal(Task::Demo)),
    },
    Spec {
        name: "help",
        aliases: &[],
        summary: "Show the commands, or one command's arguments",
        params: &[Param::optional("command", Kind::Text, "The command to explain")],
        example: "help click",
        effect: Effect::Reads,
        build: |args| Ok(super::Task::Terminal(Task::Help { topic: args.text("command") })),
    },
    Spec {
        name: "completions",
        aliases: &[],
        summary: "Print a completion script",
        params: &[Param::required("shell", Kind::Choice(SHELLS), "The shell")],
        example: "completions zsh",
        effect: Effect::Reads,
        build: |args| {
            Ok(super::Task::Terminal(Task::Completions { shell: args.required("shell")? }))
        },
    },
];

pub enum Task {
    Demo,
    Help { topic: Option<String> },
    Completions { shell: String },
}
