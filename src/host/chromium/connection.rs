//! The DevTools protocol's envelope: calls out, answers and events in.

use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::faults;
use super::wire::Sender;
use crate::command::Error;
use crate::host::{Calls, Pending, devtools_error};
use crate::sync::lock;

/// The session of calls to the browser itself.
pub const BROWSER: &str = "";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outgoing<'a> {
    id: u64,
    method: &'a str,
    params: &'a Value,
    #[serde(skip_serializing_if = "str::is_empty")]
    session_id: &'a str,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Incoming<'a> {
    id: Option<u64>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    error: Option<Refusal>,
    method: Option<&'a str>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    #[serde(default)]
    session_id: &'a str,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

/// Most events are of no interest, so their parameters stay text until somebody asks.
pub struct Event<'a> {
    pub session: &'a str,
    pub method: &'a str,
    params: &'a RawValue,
}

impl Event<'_> {
    pub fn params<T: for<'de> Deserialize<'de>>(&self) -> Option<T> {
        parse(self.params).ok()
    }
}

pub struct Connection {
    /// The scope of a call is its session.
    pub calls: Calls,
    sender: Mutex<Option<Sender>>,
}

impl Connection {
    pub fn new(sender: Sender) -> Self {
        Self { calls: Calls::default(), sender: Mutex::new(Some(sender)) }
    }

    pub fn call(&self, session: &str, method: &str, params: Value) -> Pending {
        let (id, pending) = self.calls.begin(session);
        let message = Outgoing { id, method, params: &params, session_id: session };
        let text = serde_json::to_string(&message).expect("a JSON value can be written");
        let sent = lock(&self.sender).as_mut().is_some_and(|send| send(text).is_ok());
        if !sent {
            self.close();
        }
        pending
    }

    /// A call whose answer does not matter.
    pub fn tell(&self, session: &str, method: &str, params: Value) {
        drop(self.call(session, method, params));
    }

    /// Delivers a message if it is an answer, and returns it if it is an event.
    pub fn receive<'a>(&self, message: &'a [u8]) -> Option<Event<'a>> {
        let message: Incoming = serde_json::from_slice(message).ok()?;
        let Some(id) = message.id else {
            let (method, params) = (message.method?, message.params?);
            return Some(Event { session: message.session_id, method, params });
        };
        let answer = match (message.result, message.error) {
            (Some(result), _) => parse(result).map_err(Error::internal),
            (None, Some(refusal)) => Err(classify(&refusal.message)),
            (None, None) => Ok(Value::Null),
        };
        self.calls.answer(id, answer);
        None
    }

    pub fn close(&self) {
        lock(&self.sender).take();
        self.calls.close(&faults::browser_gone());
    }

    pub fn is_open(&self) -> bool {
        lock(&self.sender).is_some()
    }
}

fn classify(message: &str) -> Error {
    if message.contains("Session with given id not found") || message.contains("No target with") {
        faults::tab_closed()
    } else {
        devtools_error(message)
    }
}

/// A page's strings may hold half a surrogate pair, which JSON allows and Rust does not.
fn parse<T: for<'de> Deserialize<'de>>(json: &RawValue) -> serde_json::Result<T> {
    serde_json::from_str(json.get()).or_else(|_| serde_json::from_str(&mend_surrogates(json.get())))
}

fn mend_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut mended = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(start) = rest.find('\\') {
        let (before, escape) = rest.split_at(start);
        let (text, length) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (&escape[..12], 12),
            (Some(0xD800..=0xDFFF), _) => ("\u{FFFD}", 6),
            _ => (&escape[..2], 2),
        };
        mended.extend([before, text]);
        rest = &escape[length..];
    }
    mended + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_surrogate_pair_becomes_a_replacement_character() {
        let cases = [
            (r#""a\ud83d""#, "a\u{FFFD}"),
            (r#""\ude00\ud83d\ude00\n""#, "\u{FFFD}\u{1F600}\n"),
            (r#""\\ud83d \ud83d\u00e9""#, "\\ud83d \u{FFFD}é"),
        ];
        for (json, expected) in cases {
            let raw: &RawValue = serde_json::from_str(json).unwrap();
            assert_eq!(parse::<String>(raw).unwrap(), expected);
        }
    }
}
