//! One run of an engine method: the bridge's answers to what it asks on the way, and how it ended.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::messages::{Failure, Messages, Outcome, PageTime, Question, Unread};
use super::{Page, Performed, Purpose};
use crate::bridge::context::CALL_GRACE;
use crate::bridge::document::{Document, gone};
use crate::bridge::input;
use crate::bridge::permissions::Use;
use crate::command::{Code, Error, Result, compose};
use crate::deadline::Deadline;
use crate::host::Pending;

/// Granted beyond what a reply needs, so that the next few new elements cost no round trip.
const SPARE_REFS: u64 = 16;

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
        let call = json!({
            "method": method,
            "args": args,
            "abilities": host.capabilities(),
            "permits": self.permits(document),
        });
        let mut messages = Messages::new(host, document, purpose == Purpose::Act);
        let mut received = messages.start(call, &deadline);
        let (mut checked_at, mut acted) = (None, false);
        let mut input_under_way = Vec::new();
        loop {
            let envelope = match received {
                Ok(envelope) => envelope,
                Err(error) => {
                    // Unlike `DocumentGone`, this says that the message had been delivered.
                    let checked_at = checked_at.filter(|_| error.code == Code::Navigated);
                    acted = acted || checked_at.is_some_and(|at| self.was_led_away_after(at));
                    return interrupted(error, purpose, acted);
                }
            };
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
            if acted {
                deadline = self.context.call_deadline();
            }
            (checked_at, received) = match question {
                Question::AboutToAct(at) => (Some(at), messages.go_ahead(id, &deadline)),
                question => {
                    let answer = self.answer(document, question, &mut input_under_way, &deadline);
                    (None, messages.resume(id, answer, &deadline))
                }
            };
        }
    }

    /// Whether the load that has replaced the document passes for the work of an action at `time`.
    /// One that began earlier, or a reload, may as well have swallowed the go-ahead.
    fn was_led_away_after(&self, time: PageTime) -> bool {
        #[derive(Deserialize)]
        struct Load {
            began: PageTime,
            reloaded: bool,
        }
        self.forget_document();
        let wait = if self.frame.is_some() { CALL_GRACE } else { self.context.options.wait_time() };
        match self.peek::<Load>(&self.context.deadline(wait.max(CALL_GRACE))) {
            Ok(load) => load.began >= time && !load.reloaded,
            // A frame is often removed once it has served.
            Err(error) => self.frame.is_some() || error.code == Code::TabClosed,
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
            Question::AboutToAct(_) => Ok(Value::Null),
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
