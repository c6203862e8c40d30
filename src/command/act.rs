//! Acting on the page.

use serde::{Deserialize, Serialize};

use super::{Effect, Kind, Param, Spec, Target, Task};

pub use super::outcome::Reply;

pub const SPECS: &[Spec] = &[Spec {
    name: "click",
    aliases: &[],
    summary: "Click an element",
    params: &[Param::required("target", Kind::Text, "A ref, selector, text or label")],
    example: "click e5",
    effect: Effect::Acts,
    build: |args| {
        Ok(Task::Bridge(super::Command::Act(Command::Click {
            target: args.required_target("target")?,
        })))
    },
}];

/// Goes to the engine's `prepareAction` as it is.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Command {
    Click { target: Target },
}
