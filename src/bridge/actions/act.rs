//! Doing an action, and following what it started.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{look, navigate};
use crate::bridge::{Context, Page, Performed};
use crate::command::act::Command;
use crate::command::outcome::{Outcome, Reply};
use crate::command::{Line, MessagePart, Result, compose};

const SETTLE_TIME: Duration = Duration::from_secs(2);
const FOLLOW_SLICE: Duration = Duration::from_millis(250);

/// What `act` and `follow` in the engine answer.
#[derive(Deserialize)]
struct Step {
    progress: Progress,
    target: Option<Line>,
    notes: Option<Vec<Vec<MessagePart>>>,
    changes: Option<Value>,
    activity: Option<Value>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Progress {
    Settled,
    Busy,
    Navigating,
}

pub fn run(context: &Context, action: Command) -> Result<Reply> {
    let page = context.page()?;
    let _turn = page.take_turn()?;
    let args = json!({ "action": action, "dialog": context.options.dialog });
    let mut outcome = Outcome::default();
    let stayed = match page.perform("act", &args)? {
        Performed::Done(step) => follow(&page, step, &mut outcome)?,
        Performed::Navigated => false,
    };
    if !stayed {
        let status = navigate::await_load(&page, &context.wait_deadline())?;
        outcome.arrival = Some(navigate::arrival(&page, status)?);
    } else if context.options.snap {
        outcome.snapshot = Some(look::default_snapshot(&page)?);
    }
    Ok(Reply::Acted(Box::new(outcome)))
}

/// Whether the document is still the one that was acted on.
fn follow(page: &Page, mut step: Step, outcome: &mut Outcome) -> Result<bool> {
    outcome.target = step.target.take();
    outcome.notes = step.notes.iter().flatten().map(|parts| compose(parts)).collect();
    let (settling, loading) = (page.context.deadline(SETTLE_TIME), page.context.wait_deadline());
    while step.changes.is_none() {
        // A new document has no action to follow.
        if step.progress == Progress::Settled {
            return Ok(false);
        }
        outcome.activity = step.activity;
        let cap = if step.progress == Progress::Navigating { &loading } else { &settling };
        let wait = cap.remaining().min(FOLLOW_SLICE);
        let args = json!({ "waitMs": wait.as_millis() as u64, "last": wait < FOLLOW_SLICE });
        step = page.call_until("follow", &args, &loading)?;
    }
    (outcome.changes, outcome.activity) = (step.changes, step.activity);
    Ok(true)
}
