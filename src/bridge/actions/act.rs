//! Doing an action, and following what it started.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::standalone::news;
use super::{act_in_frame, look, navigate, tabs};
use crate::bridge::sources::Sources;
use crate::bridge::{Context, Page, Performed};
use crate::command::act::Command;
use crate::command::activity::Activity;
use crate::command::look::Changes;
use crate::command::outcome::{Outcome, Reply};
use crate::command::{Code, Error, Line, MessagePart, Result, compose};

/// With the time that `act` itself waits, this makes two seconds.
const SETTLE_TIME: Duration = Duration::from_millis(1800);
const FOLLOW_SLICE: Duration = Duration::from_millis(250);
/// Between looks at a new document, which the page cannot wait for itself.
const CHECK_PAUSE: Duration = Duration::from_millis(10);

/// What `act` and `follow` in the engine answer.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    progress: Progress,
    target: Option<Line>,
    #[serde(default)]
    notes: Vec<Vec<MessagePart>>,
    /// Only in the last step.
    changes: Option<Changes>,
    #[serde(default)]
    activity: Activity,
    new_url: Option<String>,
    new_title: Option<String>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Progress {
    Settled,
    Busy,
    Navigating,
    /// The document that answered is not the one that was acted on.
    Left,
}

pub fn run(context: &Context, action: Command) -> Result<Reply> {
    let page = context.updated_page()?;
    let _turn = page.take_turn()?;
    let tabs_before = context.tabs_before_acting()?;
    let options = &context.options;
    let url_before = options.wait_nav.then(|| url_of(&page)).transpose()?;
    let args = json!({ "action": action, "dialog": options.dialog, "untilMoved": options.wait_nav, "batch": context.batch });
    let _answering = news::Answering::dialogs_of(&page);
    let scene = act_in_frame::scene(&page, &action)?;
    let performed = match scene.frame {
        Some(_) => act_in_frame::perform(&scene, &args)?,
        None => scene.perform("act", &args)?,
    };
    let mut outcome = observe(&scene, performed, &tabs_before).map_err(despite_acting)?;
    outcome.verb = verb(&action, outcome.target.is_some()).to_owned();
    if let Some(before) = url_before {
        outcome.stayed = outcome.closed_tab || url_of(&page).map_err(despite_acting)? == before;
    }
    Ok(Reply::Acted(Box::new(outcome)))
}

fn verb(action: &Command, has_target: bool) -> &'static str {
    match action {
        Command::Click { .. } => "clicked",
        Command::Dblclick { .. } => "double-clicked",
        Command::Rightclick { .. } => "right-clicked",
        Command::Hover { .. } => "hovered",
        Command::Focus { .. } => "focused",
        Command::Check { checked: true, .. } => "checked",
        Command::Check { checked: false, .. } => "unchecked",
        Command::Type { .. } => "typed in",
        Command::Fill { .. } => "filled",
        Command::Submit { .. } => "submitted",
        Command::SelectText { .. } | Command::SelectOption { .. } => "selected in",
        Command::Press { .. } if has_target => "pressed keys in",
        Command::Press { .. } => "pressed keys",
        Command::Scroll(_) => "scrolled",
        Command::Drag { .. } => "dragged",
        Command::Upload { .. } => "uploaded to",
    }
}

fn url_of(page: &Page) -> Result<String> {
    Ok(page.call::<navigate::State>("state", &())?.url)
}

fn despite_acting(error: Error) -> Error {
    let mut error = error.with_message(|message| format!("the action was done, but {message}"));
    if error.code == Code::DocumentGone {
        error.code = Code::Navigated;
        error = error.with_next("take a new snapshot");
    }
    error.next.insert_str(0, "do not repeat the action; ");
    error.not_retryable()
}

fn observe(page: &Page, performed: Performed<Step>, tabs_before: &[String]) -> Result<Outcome> {
    let mut outcome = Outcome::default();
    match follow(page, performed, &mut outcome) {
        Err(error) if error.code == Code::Timeout => return Err(navigate::give_up(page)),
        Err(error) if error.code == Code::TabClosed => outcome.closed_tab = true,
        followed => followed?,
    }
    if !outcome.activity.opened.is_empty() {
        outcome.new_tabs = tabs::opened(page.context, tabs_before, &outcome.activity.opened)?;
    }
    news::add_to_outcome(page, &mut outcome);
    Ok(outcome)
}

fn follow(page: &Page, performed: Performed<Step>, outcome: &mut Outcome) -> Result<()> {
    if page.frame.is_some() {
        let (inner, performed) = act_in_frame::follow(page, performed)?;
        follow(&page.top(), performed, outcome)?;
        return act_in_frame::merge(&page.top(), inner, outcome);
    }
    if let Performed::Done(step) = performed {
        follow_in_document(page, step, outcome)?;
    }
    Sources::new(page).map_stacks(&mut outcome.activity.faults.errors);
    if outcome.changes.is_none() {
        outcome.activity.pending.clear();
        let loaded = navigate::await_load(page, &page.context.wait_deadline())?;
        outcome.arrival = Some(navigate::arrival(page, loaded)?);
    } else if outcome.shows_new_view() || page.context.options.snap {
        outcome.snapshot = Some(look::default_snapshot(page)?);
    }
    Ok(())
}

/// Leaves the outcome without changes if the document goes away.
pub fn follow_in_document(page: &Page, mut step: Step, outcome: &mut Outcome) -> Result<()> {
    // Its states are those from before the action.
    outcome.target = step.target.take().map(|line| Line { states: Vec::new(), ..line });
    outcome.notes = step.notes.iter().map(|parts| compose(parts)).collect();
    let loading = page.context.wait_deadline();
    let mut settling = loading.within(SETTLE_TIME);
    while step.progress != Progress::Left {
        let is_navigating = step.progress == Progress::Navigating;
        let awaits_url = page.context.options.wait_nav && step.new_url.is_none();
        outcome.activity = step.activity;
        if step.changes.is_some() {
            (outcome.new_url, outcome.new_title) = (step.new_url, step.new_title);
            outcome.changes = step.changes;
            outcome
                .changes
                .iter_mut()
                .try_for_each(|all| act_in_frame::open_new_frames(page, all))?;
            return if is_navigating && !has_download(page.context) {
                Err(crate::host::no_answer())
            } else {
                Ok(())
            };
        }
        if is_navigating {
            loading.pause(CHECK_PAUSE)?;
        }
        if is_navigating || awaits_url {
            settling = loading.within(SETTLE_TIME);
        }
        // A navigation that has turned into a download brings no document.
        let is_over = is_navigating && has_download(page.context);
        let wait = if is_over { Duration::ZERO } else { settling.remaining().min(FOLLOW_SLICE) };
        let args = json!({ "waitMs": wait.as_millis() as u64, "last": wait < FOLLOW_SLICE });
        step = page.call_until("follow", &args, &loading)?;
    }
    Ok(())
}

pub fn has_download(context: &Context) -> bool {
    context.host().native().is_some_and(|native| native.has_new_download())
}
