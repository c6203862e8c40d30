//! `eval`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::navigate::State;
use crate::bridge::document::{Document, decode};
use crate::bridge::permissions::Use;
use crate::bridge::{Context, Page};
use crate::command::script::{Command, Reply};
use crate::command::{Code, Error, Result};
use crate::deadline::Deadline;
use crate::page;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Evaluation {
    Value(Value),
    Undefined,
    Threw(String),
    /// It came late or to another document, and did not run.
    Undelivered,
    /// The page's policy forbids `eval`, and it did not run.
    Forbidden,
}

pub fn run(context: &Context, Command::Eval { script }: Command) -> Result<Reply> {
    let page = context.page()?;
    let _turn = page.take_turn()?;
    Ok(evaluate(&page, &script, &context.wait_deadline())?
        .map_or(Reply::Undefined(()), Reply::Value))
}

/// Runs a script in the page's own world, at most once. `None` is `undefined`.
pub fn evaluate(page: &Page, source: &str, deadline: &Deadline) -> Result<Option<Value>> {
    let mut inline = false;
    loop {
        // A look at the page first proves that the tab is there, and renews our view of its clock.
        page.call_until::<State>("state", &(), deadline)?;
        let document = page.document(deadline)?;
        match send(page, &document, source, inline, deadline)? {
            Evaluation::Value(value) => return Ok(Some(value)),
            Evaluation::Undefined => return Ok(None),
            Evaluation::Threw(message) => {
                let message = format!("the script threw {}", crate::command::quote(&message));
                return Err(Error::new(Code::ScriptError, message, "correct the script"));
            }
            Evaluation::Forbidden => inline = true,
            Evaluation::Undelivered => {}
        }
        if deadline.has_passed() {
            return Err(crate::host::no_answer());
        }
    }
}

fn send(
    page: &Page,
    document: &Document,
    source: &str,
    inline: bool,
    deadline: &Deadline,
) -> Result<Evaluation> {
    match page.permit(document, Use::Script) {
        Err(error) if error.code == Code::DocumentGone => return Ok(Evaluation::Undelivered),
        permitted => permitted?,
    }
    let message =
        json!({ "document": document.id, "expires": document.expiry(deadline), "source": source });
    let function = if inline {
        let expression = source.trim_end().trim_end_matches(';');
        format!("message => {}.evaluate(message, async () => ({expression}\n))", page::EVALUATE)
    } else {
        format!("{}.evaluate", page::EVALUATE)
    };
    match document.evaluate(page.context.host(), &page::apply(&function, &message), deadline) {
        Ok(answer) => decode(&answer),
        Err(error) if error.code == Code::DocumentGone => Ok(Evaluation::Undelivered),
        Err(error) if inline && error.code == Code::HostError => Err(error
            .after_acting()
            .with_next("this page forbids eval, so here the script must be one expression")),
        Err(error) if error.code == Code::Timeout || deadline.has_passed() => {
            Err(Error::new(Code::Timeout, "the script did not finish in time", "raise --timeout")
                .not_retryable())
        }
        Err(error) => Err(error.after_acting()),
    }
}
