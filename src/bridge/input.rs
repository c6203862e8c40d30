//! The input that the engine cannot give by itself.

mod hover;
mod real;

use serde::Deserialize;
use serde_json::Value;

use super::Page;
use super::document::Document;
use crate::command::Result;
use crate::deadline::Deadline;
use crate::host::Pending;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Question {
    /// Real events, in order. It is answered once they and all earlier ones have been handled.
    Input(Vec<real::Event>),
    /// The same, answered at once: the engine will see them arrive, which saves a round trip.
    InputUnawaited(Vec<real::Event>),
    /// For each element that the engine holds out, whether it is to match `:hover`.
    Hover(Vec<bool>),
}

pub fn answer(
    page: &Page,
    document: &Document,
    question: Question,
    under_way: &mut Vec<Pending>,
    deadline: &Deadline,
) -> Result<Value> {
    match question {
        Question::Input(events) => {
            under_way.extend(real::send(page, document, &events)?);
            under_way.drain(..).try_for_each(|call| call.wait(deadline).map(drop))?;
        }
        Question::InputUnawaited(events) => under_way.extend(real::send(page, document, &events)?),
        Question::Hover(states) => hover::force(page, document, &states, deadline)?,
    }
    Ok(Value::Null)
}
