//! The input that the engine cannot give by itself.

mod hover;
mod real;

use serde::Deserialize;
use serde_json::Value;

use super::Page;
use super::document::Document;
use crate::command::Result;
use crate::deadline::Deadline;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Question {
    /// Real events, in order.
    Input(Vec<real::Event>),
    /// For each element that the engine holds out, whether it is to match `:hover`.
    Hover(Vec<bool>),
}

pub fn answer(
    page: &Page,
    document: &Document,
    question: Question,
    deadline: &Deadline,
) -> Result<Value> {
    match question {
        Question::Input(events) => real::send(page, document, &events, deadline)?,
        Question::Hover(states) => hover::force(page, document, &states, deadline)?,
    }
    Ok(Value::Null)
}
