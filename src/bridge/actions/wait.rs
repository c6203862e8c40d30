//! `wait`. The engine watches its conditions in slices, so that a navigation costs only one slice.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::script;
use crate::bridge::{Context, Page, updates};
use crate::command::look::{Conditions, Wait, Waited};
use crate::command::{Code, Error, Line, MessagePart, Result, compose, quote};
use crate::deadline::Deadline;

/// Also how long a client that has hung up may go unnoticed.
const SLICE: Duration = Duration::from_millis(500);
const SCRIPT_CHECK: Duration = Duration::from_millis(8);
/// Lets the last run of a script finish, so that the error names the real cause.
const SCRIPT_GRACE: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
struct Check {
    unmet: Option<Vec<MessagePart>>,
    #[serde(default)]
    found: Vec<Line>,
}

#[derive(Deserialize)]
struct Showing {
    title: String,
    url: String,
    text: String,
}

pub fn run(context: &Context, wait: &Wait) -> Result<Waited> {
    let started = Instant::now();
    if let Some(time) = wait.ms.map(Duration::from_millis) {
        if time > context.options.wait_time() {
            return Err(Error::usage("the pause is longer than the timeout", "raise --timeout"));
        }
        context.deadline(time).pause(time)?;
    }
    let is_only_a_pause = *wait == Wait { ms: wait.ms, ..Wait::default() };
    let found = if is_only_a_pause { Vec::new() } else { until_met(&context.page()?, wait)? };
    Ok(Waited { ms: started.elapsed().as_millis() as u64, found })
}

fn until_met(page: &Page, wait: &Wait) -> Result<Vec<Line>> {
    let deadline = page.context.wait_deadline();
    if wait.hmr {
        updates::await_update(page, &deadline)?;
    }
    let mut script = wait.script.clone();
    loop {
        let objection = match &mut script {
            Some(source) => objection_of(page, source, &deadline)?,
            None => None,
        };
        // With a script, the other conditions are checked at once, while its answer still holds.
        let slice = if script.is_some() { Duration::ZERO } else { deadline.remaining().min(SLICE) };
        let cause = match objection {
            Some(cause) => cause,
            None => match check(page, &wait.conditions, slice, &deadline)? {
                Check { unmet: Some(parts), .. } => compose(&parts),
                Check { found, .. } => return Ok(found),
            },
        };
        if deadline.has_passed() {
            return Err(timed_out(page, &cause));
        }
        deadline.pause(SCRIPT_CHECK.saturating_sub(slice))?;
        deadline.check_client()?;
    }
}

fn check(page: &Page, wanted: &Conditions, slice: Duration, deadline: &Deadline) -> Result<Check> {
    let args = json!({ "conditions": wanted, "waitMs": slice.as_millis() as u64 });
    page.call_until("wait", &args, deadline)
}

/// Why the script does not hold yet, if it does not.
fn objection_of(page: &Page, source: &mut String, deadline: &Deadline) -> Result<Option<String>> {
    let allowance = deadline.renewed(deadline.remaining() + SCRIPT_GRACE);
    Ok(match script::evaluate(page, source, &allowance) {
        // A function evaluates to its own text, and was meant to be called.
        Ok(Some(Value::String(text))) if source.trim().trim_end_matches(';') == text => {
            *source = format!("({text})()");
            return objection_of(page, source, deadline);
        }
        Ok(Some(value)) if is_true(&value) => None,
        Ok(Some(value)) => Some(format!("the script gives {value}")),
        Ok(None) => Some("the script gives undefined".to_owned()),
        Err(error) if error.message.starts_with("the script threw \"SyntaxError") => {
            return Err(error);
        }
        // What it reads may not exist yet, or the page may have left under it.
        Err(error) if matches!(error.code, Code::ScriptError | Code::OutcomeUnknown) => {
            Some(error.message)
        }
        Err(error) => return Err(error),
    })
}

fn is_true(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => false,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !matches!(text.as_str(), "" | "NaN"),
        _ => true,
    }
}

fn timed_out(page: &Page, cause: &str) -> Error {
    let waited = page.context.options.wait_time().as_millis();
    let showing =
        page.call("showing", &()).map_or(String::new(), |Showing { title, url, text }| {
            format!("\nthe page is {} at {} and shows {}", quote(&title), quote(&url), quote(&text))
        });
    let next = "take a snapshot to see where things stand, or raise --timeout";
    Error::new(Code::Timeout, format!("after {waited} ms, {cause}{showing}"), next)
}
