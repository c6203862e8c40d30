//! Native dialogs and downloads, of which the host hears and the page does not tell.

use std::time::Duration;

use serde_json::json;

use crate::bridge::{Context, Page};
use crate::command::outcome::Outcome;
use crate::command::{DialogAnswer, quote};
use crate::deadline::Deadline;
use crate::host::native::Patience;

/// How long the browser may take to begin a download that the page has asked for.
const BEGIN_TIME: Duration = Duration::from_secs(2);
/// How long a reply waits for a download to end. A longer one is reported by a later command.
const END_TIME: Duration = Duration::from_secs(5);

/// While it lives, the tab's native dialogs get the answer that the action was given.
pub struct Answering<'a>(&'a Page<'a>);

impl<'a> Answering<'a> {
    pub fn dialogs_of(page: &'a Page) -> Self {
        let answering = Self(page);
        answering.answer_with(page.context.options.dialog.clone());
        answering
    }

    fn answer_with(&self, answer: DialogAnswer) {
        if let Some(native) = self.0.context.host().native() {
            native.answer_dialogs_with(&self.0.id, answer);
        }
    }
}

impl Drop for Answering<'_> {
    fn drop(&mut self) {
        self.answer_with(DialogAnswer::default());
    }
}

pub fn add_to_outcome(page: &Page, outcome: &mut Outcome) {
    let context = page.context;
    let Some(native) = context.host().native() else { return };
    outcome.activity.dialogs.extend(native.take_dialogs(&page.id));
    let activity = &mut outcome.activity;
    let begin_time = if activity.downloads.is_empty() { Duration::ZERO } else { BEGIN_TIME };
    let patience = Patience { begin: context.deadline(begin_time), end: end_deadline(context) };
    outcome.downloads = native.take_downloads(&patience);
    if !outcome.downloads.is_empty() {
        // These were the page's guesses at what the host knows.
        activity.downloads.clear();
        activity.opened.clear();
        activity.stranded = None;
    }
}

/// Notes what has happened outside an action.
pub fn note_the_rest(context: &Context) {
    let Some(native) = context.host().native() else { return };
    let tab = context.options.tab.clone().or_else(|| context.bridge.store.saved().current_tab);
    for dialog in tab.iter().flat_map(|tab| native.take_dialogs(tab)) {
        let (kind, message) = (json!(dialog.kind), quote(&dialog.message));
        let answer = if dialog.accepted { "accepted" } else { "dismissed" };
        context.note(format!("{} {message} {answer}", kind.as_str().unwrap_or_default()));
    }
    let patience = Patience { begin: context.deadline(Duration::ZERO), end: end_deadline(context) };
    native.take_downloads(&patience).iter().for_each(|download| context.note(download.to_string()));
}

fn end_deadline(context: &Context) -> Deadline {
    match context.options.timeout_ms {
        Some(_) => context.wait_deadline(),
        None => context.deadline(END_TIME),
    }
}
