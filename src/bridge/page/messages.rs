//! The messages of one run of an engine method, there and back.

use std::time::Duration;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::bridge::document::{Document, decode, gone};
use crate::bridge::frames::Point;
use crate::bridge::input;
use crate::command::{Code, Error, MessagePart, Result};
use crate::deadline::Deadline;
use crate::host::{Host, Pending};

/// A go-ahead that a busy page takes up later is void, since the client may have given up by then.
const EARLY_TIME: Duration = Duration::from_millis(100);

/// A method's result stays text until the conversation is over, so that one copy of that code serves
/// every type of result.
pub type Unread = Box<RawValue>;

/// Milliseconds since 1970, on the clock of the machine that shows the page.
pub type PageTime = f64;

#[derive(Deserialize)]
pub struct Envelope {
    now: f64,
    url: String,
    title: Option<String>,
    pub acted: bool,
    pub outcome: Outcome,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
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
pub struct Failure {
    pub code: Code,
    pub parts: Vec<MessagePart>,
    pub next: String,
    pub may_pass: bool,
}

/// What the engine can stop to ask for.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Question {
    Refs(u64),
    Pause(u64),
    /// The checks have passed at this time, and the next message will act at once.
    AboutToAct(PageTime),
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

pub struct Messages<'a> {
    host: &'a dyn Host,
    document: &'a Document,
    as_gesture: bool,
    early_go_ahead: Option<Pending>,
}

impl<'a> Messages<'a> {
    pub fn new(host: &'a dyn Host, document: &'a Document, acts: bool) -> Self {
        // Real input is its own gesture, and gives the page no more than a person would.
        let as_gesture = acts && !host.capabilities().real_input;
        Self { host, document, as_gesture, early_go_ahead: None }
    }

    pub fn start(&mut self, mut call: Value, deadline: &Deadline) -> Result<Envelope> {
        if !(self.as_gesture && self.host.capabilities().devtools) {
            return self.receive(self.send(call, deadline), deadline);
        }
        // Exact in JavaScript, and unlike the engine's own ids or those of an earlier bridge.
        let id = getrandom::u64().map_err(Error::internal)? >> 12;
        call["goAhead"] = id.into();
        let sent = self.send(call, deadline);
        // Most checks are over by the time that this arrives. If they are not, it does nothing.
        let mut go_ahead = resumption(id, Some(&Value::Null));
        go_ahead["arrivesBy"] = self.document.expiry(&deadline.within(EARLY_TIME)).into();
        self.early_go_ahead = Some(self.send(go_ahead, deadline));
        self.receive(sent, deadline)
    }

    /// The engine hears of a failure too, so that it can clean up.
    pub fn resume(&self, id: u64, answer: Result<Value>, deadline: &Deadline) -> Result<Envelope> {
        let sent = self.send(resumption(id, answer.as_ref().ok()), deadline);
        answer.and(self.receive(sent, deadline))
    }

    /// Answers [`Question::AboutToAct`], unless the go-ahead that was sent along has.
    pub fn go_ahead(&mut self, id: u64, deadline: &Deadline) -> Result<Envelope> {
        if let Some(early) = self.early_go_ahead.take() {
            let envelope = self.receive(early, deadline)?;
            if !matches!(envelope.outcome, Outcome::Late) {
                return Ok(envelope);
            }
        }
        self.resume(id, deadline.check_client().map(|()| Value::Null), deadline)
    }

    fn send(&self, mut message: Value, deadline: &Deadline) -> Pending {
        message["document"] = self.document.id.as_str().into();
        message["expires"] = self.document.expiry(deadline).into();
        self.document.send(self.host, &message, self.as_gesture)
    }

    fn receive(&self, sent: Pending, deadline: &Deadline) -> Result<Envelope> {
        let mut envelope: Envelope = decode(&self.document.receive(self.host, sent, deadline)?)?;
        if matches!(envelope.outcome, Outcome::Gone) {
            return Err(gone());
        }
        self.document.sighted(envelope.url.clone(), envelope.title.take(), envelope.now);
        Ok(envelope)
    }
}

fn resumption(id: u64, answer: Option<&Value>) -> Value {
    json!({ "resume": id, "failed": answer.is_none(), "answer": answer })
}
