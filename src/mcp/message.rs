//! JSON-RPC lines: what one says, as a pure function, and the shape of an answer.

use serde::Deserialize;
use serde_json::{Map, Value, json};

/// The answers to a batch are held until the last is ready.
const LARGEST_BATCH: usize = 256;

pub type Object = Map<String, Value>;

#[derive(Debug, PartialEq)]
pub enum Line {
    One(Message),
    /// Revision 2025-03-26 obliges a server to take these.
    Batch(Vec<Message>),
}

#[derive(Debug, PartialEq)]
pub enum Message {
    Request {
        id: Value,
        method: String,
        params: Object,
    },
    Cancel {
        id: Value,
    },
    /// The id is null where it could not be read.
    Invalid {
        id: Value,
        fault: Fault,
    },
    /// A blank line, a response, or a notification that means nothing to us.
    Ignored,
}

/// A protocol error. Work that failed is a tool's result instead.
#[derive(Debug, PartialEq)]
pub struct Fault {
    pub code: i32,
    pub message: String,
    pub data: Option<Value>,
}

impl Fault {
    pub const BAD_JSON: i32 = -32700;
    pub const BAD_REQUEST: i32 = -32600;
    pub const UNKNOWN_METHOD: i32 = -32601;
    pub const BAD_PARAMS: i32 = -32602;
    pub const INTERNAL: i32 = -32603;
    pub const UNKNOWN_REVISION: i32 = -32022;

    pub fn new(code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: None }
    }
}

pub fn parse(line: &[u8]) -> Line {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    match serde_json::from_slice(line) {
        Ok(Value::Array(batch)) if (1..=LARGEST_BATCH).contains(&batch.len()) => {
            Line::Batch(batch.into_iter().map(message).collect())
        }
        Ok(value) => Line::One(message(value)),
        Err(_) if line.is_empty() => Line::One(Message::Ignored),
        Err(cause) => Line::One(Message::Invalid {
            id: salvage_id(line),
            fault: Fault::new(Fault::BAD_JSON, format!("the line is not valid JSON: {cause}")),
        }),
    }
}

/// JavaScript clients can send half a surrogate pair, and would wait for an answer with their id.
fn salvage_id(line: &[u8]) -> Value {
    #[derive(Deserialize)]
    struct Envelope {
        id: Value,
    }
    let id = serde_json::from_slice(line).map(|envelope: Envelope| envelope.id);
    id.ok().filter(is_id).unwrap_or_default()
}

fn is_id(id: &Value) -> bool {
    id.is_string() || id.is_i64() || id.is_u64()
}

fn message(value: Value) -> Message {
    let invalid = |id: Option<Value>, code, cause: &str| Message::Invalid {
        id: id.filter(is_id).unwrap_or_default(),
        fault: Fault::new(code, cause),
    };
    let Value::Object(mut fields) = value else {
        let cause = format!("a line is a message object, or an array of 1 to {LARGEST_BATCH}");
        return invalid(None, Fault::BAD_REQUEST, &cause);
    };
    let id = fields.remove("id");
    let method = match fields.remove("method") {
        Some(Value::String(method)) => method,
        None if fields.contains_key("result") || fields.contains_key("error") => {
            return Message::Ignored;
        }
        _ => return invalid(id, Fault::BAD_REQUEST, "a request names its method"),
    };
    let params = fields.remove("params").unwrap_or_default();
    let Some(id) = id else {
        return match params.get("requestId").filter(|_| method == "notifications/cancelled") {
            Some(id) => Message::Cancel { id: id.clone() },
            None => Message::Ignored,
        };
    };
    match params {
        _ if !is_id(&id) => invalid(None, Fault::BAD_REQUEST, "an id is a string or an integer"),
        _ if fields.get("jsonrpc").is_none_or(|version| version != "2.0") => {
            invalid(Some(id), Fault::BAD_REQUEST, "jsonrpc must be \"2.0\"")
        }
        Value::Object(params) => Message::Request { id, method, params },
        Value::Null => Message::Request { id, method, params: Object::new() },
        _ => invalid(Some(id), Fault::BAD_PARAMS, "params must be an object"),
    }
}

pub fn response(id: Value, outcome: Result<Value, Fault>) -> Value {
    let mut response = json!({ "jsonrpc": "2.0", "id": id });
    match outcome {
        Ok(result) => response["result"] = result,
        Err(Fault { code, message, data }) => {
            response["error"] = json!({ "code": code, "message": message });
            data.into_iter().for_each(|data| response["error"]["data"] = data);
        }
    }
    response
}

pub fn progress(token: &Value, seconds: u64) -> Value {
    let message = format!("still working after {seconds} s");
    let params = json!({ "progressToken": token, "progress": seconds, "message": message });
    json!({ "jsonrpc": "2.0", "method": "notifications/progress", "params": params })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(message: &Message) -> String {
        match message {
            Message::Request { id, method, .. } => format!("{method} {id}"),
            Message::Cancel { id } => format!("cancel {id}"),
            Message::Invalid { id, fault } => format!("{} {id}", fault.code),
            Message::Ignored => "ignored".to_owned(),
        }
    }

    #[test]
    fn lines() {
        let deep = "[".repeat(100_000);
        let crowded = format!("[{}1]", "1,".repeat(LARGEST_BATCH));
        for (line, expected) in [
            (r#"{"jsonrpc":"2.0","id":0,"method":"ping"}"#, "ping 0"),
            ("\u{feff}{\"jsonrpc\":\"2.0\",\"id\":\"\",\"method\":\"a\"}\r\n", "a \"\""),
            (r#"{"method":"notifications/cancelled","params":{"requestId":7}}"#, "cancel 7"),
            (r#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":7}"#, "ignored"),
            (r#"{"jsonrpc":"2.0","method":"tools/call"}"#, "ignored"),
            (r#"{"jsonrpc":"2.0","id":1,"result":{}}"#, "ignored"),
            (" \r\n", "ignored"),
            ("Content-Length: 2", "-32700 null"),
            (&deep, "-32700 null"),
            (r#"{"jsonrpc":"2.0","method":"a","params":{"b":"\ud83d"},"id":4}"#, "-32700 4"),
            (&crowded, "-32600 null"),
            ("[]", "-32600 null"),
            (r#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#, "-32600 null"),
            (r#"{"jsonrpc":"2.0","id":1.5,"method":"ping"}"#, "-32600 null"),
            (r#"{"jsonrpc":"1.0","id":1,"method":"ping"}"#, "-32600 1"),
            (r#"{"jsonrpc":"2.0","id":1}"#, "-32600 1"),
            (r#"{"jsonrpc":"2.0","id":1,"method":"ping","params":[]}"#, "-32602 1"),
            (r#"[{"jsonrpc":"2.0","id":1,"method":"ping"},[]]"#, "ping 1, -32600 null"),
        ] {
            let messages = match parse(line.as_bytes()) {
                Line::One(message) => vec![message],
                Line::Batch(messages) => messages,
            };
            assert_eq!(messages.iter().map(summary).collect::<Vec<_>>().join(", "), expected);
        }
    }
}
