//! Every pure step from a line of input to an invocation, for the fuzzer.

use super::arguments;
use super::message::{self, Line, Message};
use super::protocol::{self, Meaning};
use crate::command::Surroundings;
use crate::command::agents::ToolList;

pub fn understands(line: &[u8], surroundings: &dyn Surroundings) -> bool {
    let messages = match message::parse(line) {
        Line::One(message) => vec![message],
        Line::Batch(messages) => messages,
    };
    messages.into_iter().all(|message| match message {
        Message::Request { method, params, .. } => {
            match protocol::interpret(&method, params, ToolList::Default) {
                Ok(Meaning::Call(call)) => {
                    arguments::parse(call.tool, &call.arguments, surroundings).is_ok()
                }
                answer => answer.is_ok(),
            }
        }
        other => !matches!(other, Message::Invalid { .. }),
    })
}
