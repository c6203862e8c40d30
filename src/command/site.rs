//! Site flows: named, parameterised batches from a manifest.

mod manifest;
mod placeholders;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::manifest::Manifest;
use self::manifest::{Argument, Flow};
use self::placeholders::Filler;
use super::batch::{self, LARGEST_SCRIPT, StepBuilder};
use super::{
    Args, Command, Effect, Error, Kind, Param, Reply, Result, Spec, Surroundings, Task, look,
};

pub const SPECS: &[Spec] = &[Spec {
    name: "site",
    aliases: &[],
    summary: "Run a flow from a manifest, or list its flows; also spelled --site FILE",
    params: &[
        Param::required("file", Kind::Text, "The manifest, such as app.agent.json")
            .aliases(&["site"]),
        Param::optional("flow", Kind::Text, "The flow's name").aliases(&["name"]),
        Param::optional("args", Kind::List, "Its arguments, in order"),
        batch::SNAP,
    ],
    example: "--site docs/examples/tracker.agent.json search roadmap",
    effect: Effect::Changes,
    build,
}];

#[derive(Debug, Serialize, Deserialize)]
pub struct FlowSummary {
    pub name: String,
    /// As in `search <query> [limit]`.
    pub usage: String,
    pub description: Option<String>,
    pub args: Vec<Argument>,
}

fn build(args: &mut Args) -> Result<Task> {
    let file = args.required("file")?;
    let contents = args.surroundings.read(&file, LARGEST_SCRIPT as u64)?;
    let manifest = Manifest::parse(&contents).map_err(|error| error.within(&file))?;
    let Some(name) = args.text("flow") else {
        let flows = manifest.flows.iter().map(Flow::summary).collect();
        return Ok(Task::Answered(Box::new(Reply::Batch(batch::Reply::Flows(flows)))));
    };
    let flow = manifest.flow(&name).map_err(|error| error.within(&file))?;
    let title = format!("{file}: flow `{}`", flow.name);
    task(&manifest, flow, args.list("args"), &title, args.surroundings)
        .map_err(|error| error.within(&title))
}

fn task(
    manifest: &Manifest,
    flow: &Flow,
    values: Vec<String>,
    title: &str,
    caller: &dyn Surroundings,
) -> Result<Task> {
    let builder = StepBuilder::new(caller);
    let filler = Filler::new(manifest, flow.bind(values)?, &builder);
    let steps: Vec<_> = flow.steps.iter().map(|step| filler.build(step)).collect::<Result<_>>()?;
    // A flow that ends by reading something has said what its result is.
    let has_result = steps.last().is_some_and(|step| {
        step.only_reads && !matches!(step.request.command, Command::Look(look::Command::Wait(_)))
    });
    let title = Some(title.to_owned());
    Ok(builder.finish(batch::Command { title, steps, ends_with_page: !has_result }))
}

fn invalid(cause: impl Into<String>) -> Error {
    let shape = r#"{"format":1,"pages":{},"selectors":{},"commands":{"a":{"args":[],"steps":[]}}}"#;
    Error::usage(cause, format!("correct the manifest, whose shape is {shape}"))
}
