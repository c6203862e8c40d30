//! An action whose target is in a frame from another origin. Both that frame and the top document
//! are watched, since the one often tells the other what has happened.

use serde_json::{Value, json};

use super::act::{Step, follow_in_document};
use super::{look, navigate};
use crate::bridge::frames::{Wanted, unless_gone};
use crate::bridge::{Page, Performed};
use crate::command::act::Command;
use crate::command::look::{Change, Changes, Mark};
use crate::command::outcome::Outcome;
use crate::command::{Line, Result};

/// Of a frame that has appeared.
const MOST_LINES: usize = 30;

/// The document in which an action is to be done.
pub fn scene<'a>(page: &Page<'a>, action: &Command) -> Result<Page<'a>> {
    let (targets, wants_field) = match action {
        Command::Press { .. } | Command::Submit { target: None } => return page.holding_focus(),
        Command::Click { target }
        | Command::Dblclick { target }
        | Command::Rightclick { target }
        | Command::Hover { target }
        | Command::SelectText { target, .. }
        | Command::Submit { target: Some(target) } => (vec![target], false),
        Command::Focus { target }
        | Command::Check { target, .. }
        | Command::SelectOption { target, .. }
        | Command::Upload { target, .. } => (vec![target], true),
        Command::Type { entry, .. } => (vec![&entry.target], true),
        Command::Fill { entries, .. } => (entries.iter().map(|it| &it.target).collect(), true),
        Command::Scroll(scroll) => (scroll.target.iter().collect(), false),
        Command::Drag { from, to } => (vec![from, to], false),
    };
    page.holding_all(&Wanted { targets, wants_field, describes: false })
}

/// Does the action with the top document watched. [`follow`] ends that watch.
pub fn perform(frame: &Page, args: &Value) -> Result<Performed<Step>> {
    let top = frame.top();
    top.call::<()>("watchForFrame", args)?;
    let in_frame = json!({ "action": args["action"], "dialog": args["dialog"] });
    frame.perform("act", &in_frame).inspect_err(|_| drop(last_step(&top)))
}

fn last_step(top: &Page) -> Result<Step> {
    top.call("follow", &json!({ "waitMs": 0, "last": true }))
}

/// Follows the action in its frame. Returns that outcome, and the step from which to follow the top.
pub fn follow(frame: &Page, performed: Performed<Step>) -> Result<(Outcome, Performed<Step>)> {
    let mut inner = Outcome::default();
    if let Performed::Done(step) = performed {
        unless_gone(follow_in_document(frame, step, &mut inner))?;
    }
    let loading = frame.context.wait_deadline();
    if inner.changes.is_none() {
        inner.activity.pending.clear();
        unless_gone(navigate::await_load(frame, &loading))?;
    }
    let args = json!({ "waitMs": 0 });
    Ok((inner, Performed::Done(frame.top().call_until("follow", &args, &loading)?)))
}

/// Adds what happened in the frame to what happened in the top document.
pub fn merge(top: &Page, inner: Outcome, outcome: &mut Outcome) -> Result<()> {
    let Outcome { target, notes, changes, mut activity, .. } = inner;
    (outcome.target, outcome.notes) = (target, notes);
    let all = &mut outcome.activity;
    all.dialogs.append(&mut activity.dialogs);
    all.faults.errors.append(&mut activity.faults.errors);
    all.faults.failed_requests.append(&mut activity.faults.failed_requests);
    all.faults.unlisted += activity.faults.unlisted;
    all.pending.append(&mut activity.pending);
    all.unfollowed.append(&mut activity.unfollowed);
    all.opened.append(&mut activity.opened);
    all.downloads.append(&mut activity.downloads);
    all.stranded = all.stranded.take().or(activity.stranded);
    match (&mut outcome.changes, changes) {
        (Some(all), Some(Changes { lines, unlisted })) => {
            all.lines.splice(..0, lines);
            unlisted.into_iter().for_each(|(mark, n)| *all.unlisted.entry(mark).or_default() += n);
        }
        (Some(_), None) => {
            outcome.notes.push("the frame loaded another page, or was removed".to_owned());
            outcome.changes = None;
            if outcome.snapshot.is_none() {
                outcome.snapshot = Some(look::default_snapshot(top)?);
            }
        }
        (None, _) => {}
    }
    Ok(())
}

/// Lists what is in the frames that an action brought up.
pub fn open_new_frames(page: &Page, changes: &mut Changes) -> Result<()> {
    for change in std::mem::take(&mut changes.lines) {
        let is_new = matches!(change.mark, Mark::Added | Mark::Changed);
        if !(is_new && change.line.frame.is_some() && page.may_have_frames()) {
            changes.lines.push(change);
            continue;
        }
        let lines = page.expand_frame(change.line)?;
        if lines.len() > MOST_LINES {
            *changes.unlisted.entry(Mark::Added).or_default() += lines.len() - MOST_LINES;
        }
        let added = |line: Line| Change { mark: Mark::Added, line, was: None };
        changes.lines.extend(lines.into_iter().take(MOST_LINES).map(added));
    }
    Ok(())
}
