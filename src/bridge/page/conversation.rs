//! One run of an engine method: its messages, and the bridge's answers to what it asks on the way.

use std::time::Duration;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Page, Performed, Purpose};
use crate::bridge::document::{Document, decode, gone};
use crate::bridge::frames::Point;
use crate::bridge::input;
use crate::bridge::permissions::Use;
use crate::command::{Code, Error, MessagePart, Result, compose};
use crate::deadline::Deadline;
use crate::host::Pending;

/// Granted beyond what a reply needs, so that the next few new elements cost no round trip.
const SPARE_REFS: u64 = 16;

/// A method's result stays text until the conversation is over, so that one copy of that code serves
/// every type of result.
pub type Unread = Box<RawValue>;

#[derive(Deserialize)]
struct Envelope {
    now: f64,
    url: String,
    title: Option<String>,
    acted: bool,
    outcome: Outcome,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Outcome {
    Done(Unread),
    Failed(Failure),
    Asks {
        id: u64,
        question: Question,
    },
    /// The message reached another document, and did nothing.
    Gone,
    /// The message came after its deadline, and did nothing.
    Late,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Failure {
    code: Code,
    parts: Vec<MessagePart>,
    next: String,
    may_pass: bool,
}

/// What the engine can stop to ask for.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Question {
    Refs(u64),
    Pause(u64),
    /// The checks have passed, and the next message will act at once.
    AboutToAct(()),
    /// That the documents around a frame show this point of it.
    Reveal(Point),
    /// The host's own record of a request.
    Exchange {
        url: String,
        later: usize,
    },
    Console {
        from: f64,
        until: f64,
    },
    #[serde(untagged)]
    Input(input::Question),
}

pub enum Attempt {
    Finished(Performed<Unread>),
    NotReady(Error),
}

impl Page<'_> {
    pub(super) fn converse(
        &self,
        document: &Document,
        purpose: Purpose,
        method: &str,
        args: &Value,
        mut deadline: Deadline,
    ) -> Result<Attempt> {
        let host = self.context.host();
        match purpose {
            Purpose::Act => self.permit(document, Use::Act)?,
            Purpose::Guarded(wanted) => self.permit(document, wanted)?,
            Purpose::Peek | Purpose::Read => {}
        }
        let mut message =
            json!({ "method": method, "args": args, "abilities": host.capabilities() });
        message["permits"] = self.permits(document);
        let (mut about_to_act, mut acted) = (false, false);
        let (mut unanswerable, mut input_under_way) = (None, Vec::new());
        // Real input is its own gesture, and gives the page no more than a person would.
        let as_gesture = purpose == Purpose::Act && !host.capabilities().real_input;
        loop {
            message["document"] = document.id.as_str().into();
            message["expires"] = document.expiry(&deadline).into();
            let envelope = document
                .exchange(host, &message, as_gesture, &deadline)
                .and_then(|text| decode::<Envelope>(&text))
                .and_then(|envelope| match envelope.outcome {
                    Outcome::Gone => Err(gone()),
                    _ => Ok(envelope),
                });
            let envelope = match unanswerable.take().map_or(envelope, Err) {
                Ok(envelope) => envelope,
                Err(error) => {
                    // Unlike `DocumentGone`, this says that the message had been delivered.
                    acted |= about_to_act && error.code == Code::Navigated;
                    return interrupted(error, purpose, acted);
                }
            };
            document.sighted(envelope.url, envelope.title, envelope.now);
            acted |= envelope.acted;

            let (id, question) = match envelope.outcome {
                Outcome::Done(value) => return Ok(Attempt::Finished(Performed::Done(value))),
                Outcome::Failed(Failure { code, parts, next, may_pass }) => {
                    let error = Error::new(code, compose(&parts), next);
                    return match (acted, may_pass) {
                        (false, true) => Ok(Attempt::NotReady(error)),
                        (false, false) => Err(error),
                        (true, _) => Err(error.not_retryable()),
                    };
                }
                Outcome::Late if acted => return Err(crate::host::no_answer().after_acting()),
                Outcome::Late | Outcome::Gone => return Err(gone()),
                Outcome::Asks { id, question } => (id, question),
            };
            about_to_act = matches!(question, Question::AboutToAct(()));
            if acted {
                deadline = self.context.call_deadline();
            }
            // The engine hears of a failure too, so that it can clean up.
            let answer = self.answer(document, question, &mut input_under_way, &deadline);
            message =
                json!({ "resume": id, "failed": answer.is_err(), "answer": answer.as_ref().ok() });
            unanswerable = answer.err();
        }
    }

    fn answer(
        &self,
        document: &Document,
        question: Question,
        input_under_way: &mut Vec<Pending>,
        deadline: &Deadline,
    ) -> Result<Value> {
        deadline.check_client()?;
        match question {
            Question::Refs(count) => {
                let granted = self.context.bridge.store.grant_refs(count + SPARE_REFS)?;
                Ok(json!({ "next": granted.start, "end": granted.end }))
            }
            Question::Pause(ms) => deadline.pause(Duration::from_millis(ms)).map(|()| Value::Null),
            Question::AboutToAct(()) => Ok(Value::Null),
            Question::Console { from, until } => {
                Ok(json!(self.context.host().console(&self.id, from..until, deadline)?))
            }
            Question::Reveal(point) => self.reveal(point),
            Question::Exchange { url, later } => match self.context.host().native() {
                Some(native) => Ok(json!(native.exchange(&self.id, &url, later, deadline)?)),
                None => Ok(Value::Null),
            },
            Question::Input(question) => {
                input::answer(self, document, question, input_under_way, deadline)
            }
        }
    }
}

/// What a broken conversation means depends on whether the page may have been changed.
fn interrupted(error: Error, purpose: Purpose, acted: bool) -> Result<Attempt> {
    match error.code {
        // A popup may close itself before the click that told it to has been acknowledged.
        Code::DocumentGone | Code::Navigated | Code::TabClosed if acted => {
            Ok(Attempt::Finished(Performed::Navigated))
        }
        Code::DocumentGone => Err(error),
        _ if purpose == Purpose::Act => Err(error.after_acting()),
        _ => Err(error),
    }
}
