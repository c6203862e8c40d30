//! Rules that answer a page's calls in its server's place.

use serde::{Deserialize, Serialize};

use crate::command::{Args, Error, Result};

const LARGEST_MOCK_BODY: usize = 1_000_000;
const LONGEST_MOCK_DELAY_MS: u64 = 600_000;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MockChange {
    Add(MockRule),
    Clear,
    List,
}

/// With no status, body or abort, the real call is made after the delay.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MockRule {
    pub pattern: String,
    pub status: Option<u64>,
    pub body: Option<String>,
    pub delay_ms: u64,
    pub abort: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mocks {
    pub rules: Vec<MockRule>,
    pub outlive_loads: bool,
}

pub(super) fn change(args: &mut Args) -> Result<MockChange> {
    let (status, body) = (args.count("status"), args.text("body"));
    let (delay, abort) = (args.count("delay"), args.switch("abort"));
    let replies = status.is_some() || body.is_some();
    let refuse = |cause: &str, next: &str| Err(Error::usage(cause, next));
    let pattern = match (args.text("pattern"), replies || abort || delay.is_some()) {
        (None, false) => return Ok(MockChange::List),
        (Some(word), false) if word == "clear" => return Ok(MockChange::Clear),
        (Some(_), false) => {
            return refuse("the mock does nothing", "add --status, --body, --delay or --abort");
        }
        (Some(pattern), true) if !pattern.is_empty() => pattern,
        _ => return refuse("pattern is missing", "name the calls, as in `mock '/api/*'`"),
    };
    if abort && replies {
        return refuse("an aborted call has no status or body", "drop --abort, or the reply");
    }
    if status.is_some_and(|status| !(200..600).contains(&status)) {
        return refuse("status is out of range", "use 200 to 599, or --abort");
    }
    if body.as_ref().is_some_and(|body| body.len() > LARGEST_MOCK_BODY) {
        return refuse(&format!("the body is over {LARGEST_MOCK_BODY} bytes"), "shorten it");
    }
    if delay.is_some_and(|delay| delay > LONGEST_MOCK_DELAY_MS) {
        return refuse("the delay is over ten minutes", "give it in milliseconds");
    }
    Ok(MockChange::Add(MockRule { pattern, status, body, delay_ms: delay.unwrap_or(0), abort }))
}
