//! `wait`. The engine watches its conditions in slices, so that a navigation costs only one slice.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{look, script};
use crate::bridge::frames::unless_gone;
use crate::bridge::{Context, Page, updates};
use crate::command::look::{Conditions, Wait, Waited};
use crate::command::{Code, Error, Line, MessagePart, Result, Target, compose, quote};
use crate::deadline::Deadline;

/// Also how long a client that has hung up may go unnoticed.
const SLICE: Duration = Duration::from_millis(500);
/// No one engine can watch frames from several origins, so they are asked in turn.
const FRAMES_CHECK: Duration = Duration::from_millis(15);
const SCRIPT_CHECK: Duration = Duration::from_millis(8);
/// Lets the last run of a script finish, so that the error names the real cause.
const SCRIPT_GRACE: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
struct Check {
    unmet: Option<Vec<MessagePart>>,
    #[serde(default)]
    found: Vec<Line>,
    /// A target that counts as gone looks like a selector, but is none.
    #[serde(default)]
    malformed: bool,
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
            None => match check_tab(page, &wait.conditions, slice, &deadline)? {
                Check { unmet: Some(parts), .. } => compose(&parts),
                Check { found, malformed, .. } => {
                    if malformed {
                        page.context.note(look::MALFORMED.to_owned());
                    }
                    return Ok(found);
                }
            },
        };
        if deadline.has_passed() {
            return Err(timed_out(page, &cause));
        }
        deadline.pause(SCRIPT_CHECK.saturating_sub(slice))?;
        deadline.check_client()?;
    }
}

/// A text or a target may be in any of the tab's documents, and must have gone from all of them.
fn check_tab(page: &Page, wanted: &Conditions, slice: Duration, by: &Deadline) -> Result<Check> {
    let (mut singles, general) = wanted.split();
    if singles.is_empty() || !page.may_have_frames() {
        return check(page, wanted, slice, by);
    }
    let documents = page.with_frames()?;
    if documents.len() == 1 {
        return check(page, wanted, slice.min(FRAMES_CHECK), by);
    }
    singles.push(general);
    let (mut found, mut malformed) = (Vec::new(), false);
    for single in &singles {
        let mut checked = check_documents(&documents, single, by)?;
        if checked.unmet.is_some() {
            return by.pause(slice.min(FRAMES_CHECK)).map(|()| checked);
        }
        found.append(&mut checked.found);
        malformed |= checked.malformed;
    }
    Ok(Check { unmet: None, found, malformed })
}

/// `documents` begins with the top one.
fn check_documents(documents: &[Page], single: &Conditions, by: &Deadline) -> Result<Check> {
    let once = |page: &Page| check(page, single, Duration::ZERO, by);
    match (&single.targets[..], &single.texts[..]) {
        ([], []) => return once(&documents[0]),
        ([target @ Target::Ref { .. }], _) => {
            return once(&documents[0].top().holding(Some(target))?);
        }
        _ => {}
    }
    let mut checked = once(&documents[0])?;
    for frame in &documents[1..] {
        if checked.unmet.is_some() == single.gone {
            break;
        }
        checked = unless_gone(once(frame))?.unwrap_or(checked);
    }
    Ok(checked)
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
            Some(error.message.clone())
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
