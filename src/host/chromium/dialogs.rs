//! Native dialogs. One that is open blocks every call to its tab, so we answer it and keep a record.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::command::DialogAnswer;
use crate::command::activity::{Dialog, DialogKind};

/// A page that raises dialogs in a loop must not fill the memory.
const MOST_RECORDS: usize = 20;
const LONGEST_MESSAGE: usize = 500;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    #[serde(rename = "type")]
    kind: DialogKind,
    message: String,
    #[serde(default)]
    default_prompt: String,
}

#[derive(Default)]
pub struct Dialogs {
    /// The dialog on screen, and the session that announced it.
    pub open: Option<(String, Opening)>,
    pub answer: DialogAnswer,
    pub answered: Vec<Dialog>,
}

impl Dialogs {
    /// Settles the open dialog: the session and parameters for `Page.handleJavaScriptDialog`.
    pub fn settle(&mut self) -> Option<(String, Value)> {
        let (session, Opening { kind, message, default_prompt }) = self.open.take()?;
        // Staying on the page would undo the navigation or the click that was asked for.
        let accepted =
            self.answer.accept || matches!(kind, DialogKind::Alert | DialogKind::BeforeUnload);
        let text = self.answer.text.clone().unwrap_or(default_prompt);
        if self.answered.len() < MOST_RECORDS {
            let message = message.chars().take(LONGEST_MESSAGE).collect();
            self.answered.push(Dialog { kind, message, accepted });
        }
        Some((session, json!({ "accept": accepted, "promptText": text })))
    }
}
