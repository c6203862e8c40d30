//! `run`: a goal for a small decision model, which picks the clicks.

mod policy;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::policy::{Control, Direction, Key, Policy, Scrolling, dangerous_word, is_same_name};
use super::look::Snapshot;
use super::permissions::Site;
use super::view::Screenshot;
use super::{Args, Code, Effect, Error, Kind, Param, Result, Spec, Task};

const LONGEST_GOAL: usize = 4000;

pub const SPECS: &[Spec] = &[Spec {
    name: "run",
    aliases: &[],
    summary: "Let the Jev model click towards a goal; it never types, and you verify the result",
    params: &[
        Param::optional("goal", Kind::Text, "What should be on the screen at the end"),
        Param::flag("url", Kind::Text, "A page to open first"),
        Param::flag("resume", Kind::Text, "Go on with the run that has this id"),
        Param::flag("origin", Kind::List, "An origin to stay on; default the first page's")
            .aliases(&["allowed-origins"]),
        Param::flag("controls", Kind::Text, "JSON array of actions to offer"),
        Param::flag("policy", Kind::Text, "JSON object: which actions to discover"),
        Param::flag("max-steps", Kind::Count, "1 to 30; default 12"),
        Param::flag("max-ms", Kind::Count, "Up to 45000, the default"),
        Param::flag("min-confidence", Kind::Number, "0.55, the default, to 1"),
        Param::flag("decision-timeout", Kind::Count, "1000 to 30000 ms; default 20000"),
        Param::flag("decision-retries", Kind::Count, "0 to 2; default 1"),
        Param::flag("wait-poll", Kind::Count, "100 to 5000 ms; default 750"),
        Param::flag("screenshot", Kind::Text, "Where to save the last PNG; default a temp file"),
    ],
    example: "run 'Show the billing settings' --url localhost:3000",
    effect: Effect::Changes,
    build,
}];

fn build(args: &mut Args) -> Result<Task> {
    let start = match args.text("resume") {
        None => Start::New(Box::new(Mission::from_args(args)?)),
        Some(_) if ["goal", "url", "origin", "controls", "policy"].iter().any(|p| args.has(p)) => {
            let message = "a resumed run keeps its goal, page, origins, controls and policy";
            return Err(Error::usage(message, "leave them out, or start a new run"));
        }
        Some(id) => Start::Resume(id),
    };
    let (limits, screenshot) = (Limits::from_args(args)?, args.path("screenshot")?);
    Ok(Task::Delegate(Command { start, limits, screenshot, actor: None }))
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Command {
    pub start: Start,
    pub limits: Limits,
    pub screenshot: Option<PathBuf>,
    /// Who is calling, from the client's `JEV_BROWSER_ACTOR`.
    pub actor: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    New(Box<Mission>),
    Resume(String),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mission {
    pub goal: String,
    pub url: Option<String>,
    pub origins: Vec<Site>,
    pub controls: Vec<Control>,
    pub policy: Policy,
}

/// For one call. A resumed run starts these anew.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    pub max_steps: u64,
    pub max_ms: u64,
    pub min_confidence: f64,
    pub decision_timeout_ms: u64,
    pub decision_retries: u64,
    pub wait_poll_ms: u64,
}

impl Command {
    pub fn opens_url(&self) -> bool {
        matches!(&self.start, Start::New(mission) if mission.url.is_some())
    }
}

impl Mission {
    fn from_args(args: &mut Args) -> Result<Self> {
        let goal = args.required("goal")?;
        if goal.trim().is_empty() || goal.len() > LONGEST_GOAL {
            let message = format!("the goal is empty, or over {LONGEST_GOAL} bytes");
            return Err(Error::usage(message, "say it in a sentence or two"));
        }
        let origins =
            args.list("origin").iter().map(|site| Site::typed(site)).collect::<Result<_>>();
        let controls: Vec<Control> = json(args, "controls")?.unwrap_or_default();
        // Controls alone are all that may be done.
        let implied = if controls.is_empty() { Policy::browsing() } else { Policy::default() };
        let policy = json(args, "policy")?.unwrap_or(implied);
        controls.iter().chain(&policy.fixed_controls()).try_for_each(Control::check)?;
        Ok(Self { goal, url: args.url("url")?, origins: origins?, controls, policy })
    }
}

fn json<T: DeserializeOwned>(args: &mut Args, name: &str) -> Result<Option<T>> {
    let malformed = |cause| Error::usage(format!("{name}: {cause}"), "correct it, or leave it out");
    args.text(name).map(|text| serde_json::from_str(&text).map_err(malformed)).transpose()
}

impl Limits {
    fn from_args(args: &mut Args) -> Result<Self> {
        let min_confidence =
            within("min-confidence", args.number("min-confidence").unwrap_or(0.55), 0.55..=1.0)?;
        let mut count =
            |name, default, range| within(name, args.count(name).unwrap_or(default), range);
        Ok(Self {
            max_steps: count("max-steps", 12, 1..=30)?,
            max_ms: count("max-ms", 45_000, 1..=45_000)?,
            min_confidence,
            decision_timeout_ms: count("decision-timeout", 20_000, 1000..=30_000)?,
            decision_retries: count("decision-retries", 1, 0..=2)?,
            wait_poll_ms: count("wait-poll", 750, 100..=5000)?,
        })
    }
}

fn within<T: PartialOrd + std::fmt::Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T> {
    if range.contains(&value) {
        return Ok(value);
    }
    let next = format!("use {} to {}", range.start(), range.end());
    Err(Error::usage(format!("{name} cannot be {value}"), next))
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Ended(Box<Ending>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The model says that it is done. That is a claim, not a result.
    NeedsVerification,
    Blocked,
    LowConfidence,
    LoadingTimeout,
    NoProgress,
    DecisionError,
    ActionError,
    Budget,
    StepLimit,
}

impl Status {
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }

    pub fn handoff(self) -> Option<String> {
        match self {
            Self::NeedsVerification => None,
            Self::Blocked => Some("model_blocked".to_owned()),
            status => Some(status.name()),
        }
    }

    pub fn resume(self) -> Option<&'static str> {
        match self {
            Self::NeedsVerification => Some("verify_then_stop"),
            Self::Budget | Self::StepLimit => Some("continue_same_session"),
            _ => None,
        }
    }
}

/// The field names are those of the Jev skill's own result.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    pub status: Status,
    pub handoff: Option<String>,
    pub resume: Option<String>,
    #[serde(rename = "session_id")]
    pub id: String,
    pub actor: Option<String>,
    pub url: String,
    /// Of this call and the ones that it resumes.
    pub history: Vec<Record>,
    pub state: Snapshot,
    pub elapsed_ms: u64,
    pub error: Option<Error>,
    pub session_metrics: Metrics,
    pub screenshot: Option<Screenshot>,
}

/// One decision, and what came of it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Record {
    pub provider: String,
    pub model: String,
    pub choice: String,
    pub confidence: f64,
    pub api_ms: u64,
    pub action: String,
    pub executed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_effect: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub effect_needs_visual_verification: bool,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Metrics {
    pub calls: u64,
    pub decisions: u64,
    pub api_ms: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl Ending {
    /// Every status but `needs_verification` means that the run stopped short.
    pub fn failure(&self) -> Option<Error> {
        let go_on = format!("go on with `cursor-browser run --resume {}`", self.id);
        let take_over = "take over from the snapshot".to_owned();
        let (code, cause, next) = match (self.status, &self.error) {
            (Status::NeedsVerification, _) => return None,
            (_, Some(error)) => {
                (error.code, &*error.message, format!("{}; then {go_on}", error.next))
            }
            (Status::Budget, _) => (Code::Timeout, "the time for this call is up", go_on),
            (Status::StepLimit, _) => (Code::Timeout, "the steps for this call are used", go_on),
            (Status::LoadingTimeout, _) => (Code::Timeout, "the page kept loading", take_over),
            (Status::LowConfidence, _) => (Code::CheckFailed, "the model is unsure", take_over),
            (Status::NoProgress, _) => {
                (Code::CheckFailed, "the model repeats an action that does nothing", take_over)
            }
            _ => (Code::CheckFailed, "the model sees no allowed way on", take_over),
        };
        let error = Error::new(code, format!("{}: {cause}", self.status.name()), next);
        Some(error.not_retryable())
    }
}
