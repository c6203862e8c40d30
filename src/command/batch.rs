//! Many commands in one request.

mod script;
mod steps;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::script::{LARGEST_SCRIPT, Written, WrittenStep, parse};
pub use self::steps::StepBuilder;
use super::look::{Changes, Snapshot};
use super::{
    Answer, Args, Code, Effect, Error, Kind, Options, Param, Request, Result, Secrets, Spec, Task,
    saved_text,
};

pub const SNAP: Param = Param::switch("snap", "End with the whole snapshot").aliases(&["snapshot"]);

pub const SPECS: &[Spec] = &[Spec {
    name: "batch",
    aliases: &[],
    summary: "Run several commands in one call; stop at the first failure",
    params: &[
        Param::optional("steps", Kind::List, "Command lines, such as: fill Email 'a@b.c'")
            .aliases(&["commands"]),
        Param::flag("file", Kind::Text, "A file of them: one a line, or a JSON array"),
        Param::switch("stdin", "Read them from standard input, which is the default").cli_only(),
        SNAP,
    ],
    example: "batch 'fill Email ada@example.com' 'click Continue' 'wait --text Welcome'",
    effect: Effect::Changes,
    build,
}];

fn build(args: &mut Args) -> Result<Task> {
    let (given, file) = (args.list("steps"), args.text("file"));
    let written = match (&given[..], file, args.switch("stdin")) {
        ([], None, _) => parse(&args.surroundings.stdin()?)?,
        ([], Some(file), false) => {
            let contents = args.surroundings.read(&file, LARGEST_SCRIPT as u64)?;
            let text = saved_text(&contents).map_err(|cause| Error::usage(cause, "save it again"));
            text.and_then(parse).map_err(|error| error.within(&file))?
        }
        ([lone], None, false) if lone.contains('.') && !lone.contains([' ', '\n', '[']) => {
            return Err(Error::usage(format!("{lone:?} is not a step"), "for a file, use --file"));
        }
        (_, None, false) => script::parse_each(&given)?,
        _ => return Err(Error::usage("the steps are given in two ways", "give them once")),
    };
    let builder = StepBuilder::new(args.surroundings);
    let steps = written.iter().map(|step| builder.build(step, &builder)).collect::<Result<_>>()?;
    Ok(builder.finish(Command { title: None, steps, ends_with_page: true }))
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Command {
    /// Names a flow and its file, for errors.
    pub title: Option<String>,
    pub steps: Vec<Step>,
    /// Whether the reply ends with what the steps did to the page.
    pub ends_with_page: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Step {
    /// The command's name alone: its arguments may be secret.
    pub name: String,
    /// As in `step 2 (line 5)`.
    pub place: String,
    pub only_reads: bool,
    pub request: Request,
}

impl Command {
    pub fn opens_url(&self) -> bool {
        self.steps.iter().any(|step| step.request.command.opens_url())
    }

    pub fn longest_time(&self, shared: &Options) -> Duration {
        let time = |Step { request, .. }: &Step| {
            request.command.longest_time(&request.options.clone().or(shared))
        };
        self.steps.iter().map(time).sum()
    }

    /// The error of the whole, when the step at `index` has failed with `error`.
    pub fn stopped_at(&self, index: usize, error: Error) -> Error {
        let (step, total) = (&self.steps[index], self.steps.len());
        let range = |first: usize, last: usize, what: &str| match last.checked_sub(first) {
            None => None,
            Some(0) => Some(format!("step {first} {what}")),
            Some(_) => Some(format!("steps {first}-{last} {what}")),
        };
        let account = [range(1, index, "ran"), range(index + 2, total, "did not run")];
        let account: Vec<_> = account.into_iter().flatten().collect();
        let mut error = error.within(&format!("{}, `{}`", step.place, step.name));
        if !account.is_empty() {
            error.message = format!("{}\n{}", error.message, account.join("; "));
        }
        if self.steps[..index].iter().any(|step| !step.only_reads) {
            error.retryable = false;
            if error.code != Code::PermissionDenied {
                error.next = format!("{}; do not repeat the steps that ran", error.next);
            }
        }
        self.title.iter().fold(error, |error, title| error.within(title))
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Ran(Box<Report>),
    Flows(Vec<super::site::FlowSummary>),
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// Those that gave a reply, from the first on.
    pub steps: Vec<StepResult>,
    pub total: usize,
    /// Counted from 1.
    pub failed_step: Option<usize>,
    pub failure: Option<Error>,
    /// One for each tab that the steps changed.
    pub pages: Vec<PageReport>,
    /// Filled in by the client, to be kept out of what it prints.
    #[serde(skip)]
    pub secrets: Secrets,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct StepResult {
    pub command: String,
    pub result: super::Reply,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PageReport {
    pub tab: String,
    /// Beside a snapshot, only what came and went.
    pub changes: Option<Changes>,
    /// When the steps led to another page.
    pub snapshot: Option<Snapshot>,
}

/// Keeps `secrets` out of all that a front end makes of the answer.
pub fn conceal(secrets: Secrets, answer: Result<Answer>) -> Result<Answer> {
    let mut answer = answer.map_err(|error| secrets.mask_error(error))?;
    answer.notes.iter_mut().for_each(|note| *note = secrets.mask(note));
    if let super::Reply::Batch(Reply::Ran(report)) = &mut answer.reply {
        report.failure = report.failure.take().map(|error| secrets.mask_error(error));
        report.secrets = secrets;
    }
    Ok(answer)
}
