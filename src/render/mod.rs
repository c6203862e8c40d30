//! From a reply to text, for the CLI and MCP alike. Nothing here does I/O.

mod act;
mod activity;
pub mod agents;
mod batch;
mod debug;
mod delegate;
mod look;
mod navigate;
mod paging;
mod permissions;
mod route;
mod setup;
mod standalone;
mod view;

use std::borrow::Cow;
use std::fmt::Write as _;

use serde_json::{Value, json};

use crate::command::{Budget, Error, Reply, Result, script};

/// Fails only when the page that was asked for does not exist.
pub fn text(reply: &Reply, budget: Budget) -> Result<String> {
    let text = match reply {
        Reply::Permissions(reply) => permissions::text(reply),
        Reply::Batch(reply) => batch::text(reply, budget)?,
        Reply::Delegate(reply) => delegate::text(reply, budget)?,
        Reply::Route(reply) => route::text(reply),
        Reply::Setup(reply) => setup::text(reply),
        Reply::Skill(reply) => agents::text(reply),
        Reply::Navigate(reply) => navigate::text(reply, budget)?,
        Reply::Look(reply) => look::text(reply, budget)?,
        Reply::Act(reply) => act::text(reply, budget)?,
        Reply::Script(script::Reply::Value(Value::String(text))) => text.clone(),
        Reply::Script(script::Reply::Value(value)) => value.to_string(),
        Reply::Script(script::Reply::Undefined(())) => "undefined".to_owned(),
        Reply::View(reply) => view::text(reply),
        Reply::Debug(reply) => debug::text(reply, budget)?,
        Reply::Standalone(reply) => standalone::text(reply, budget)?,
    };
    Ok(match harmless(&text) {
        Cow::Borrowed(_) => text,
        Cow::Owned(escaped) => escaped,
    })
}

pub fn error(error: &Error) -> String {
    let code = json!(error.code);
    harmless(&format!("error ({}): {error}", code.as_str().unwrap_or_default())).into_owned()
}

/// The reply without the two tags that name its family and its kind, and without file contents.
pub fn json(reply: &mut Reply, failure: Option<&Error>) -> String {
    reply.artifacts().into_iter().for_each(|artifact| artifact.base64.clear());
    reply.screenshots().into_iter().for_each(|shot| shot.preview = None);
    let mut envelope = match failure {
        None => json!({ "ok": true }),
        Some(error) => json!({ "ok": false, "error": error }),
    };
    // By way of text, which the bridge needs anyway: a second serialiser would add 60 KB.
    let tagged = serde_json::to_string(reply).and_then(|text| text.parse());
    envelope["result"] = untagged(tagged.expect("a reply is JSON"));
    if let Reply::Batch(crate::command::batch::Reply::Ran(report)) = reply {
        batch::finish_json(report, &mut envelope["result"]);
    }
    harmless(&envelope.to_string()).into_owned()
}

fn untagged(reply: Value) -> Value {
    let untag = |tagged| match tagged {
        Value::Object(object) => object.into_values().next().unwrap_or_default(),
        other => other,
    };
    untag(untag(reply))
}

pub fn json_result(text: &str) -> String {
    harmless(&json!({ "ok": true, "result": text }).to_string()).into_owned()
}

pub fn json_error(error: &Error) -> String {
    harmless(&json!({ "ok": false, "error": error }).to_string()).into_owned()
}

/// Spells out whatever a terminal would obey. The spelling is JSON's, so JSON stays valid.
pub fn harmless(text: &str) -> Cow<'_, str> {
    let is_obeyed = |(at, c): &(usize, char)| match c {
        '\n' | '\t' => false,
        '\r' => !text[*at..].starts_with("\r\n"),
        // Line and paragraph separators, and the overrides that reorder the rest of a line.
        c => c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{202d}' | '\u{202e}'),
    };
    let (mut escaped, mut copied) = (String::new(), 0);
    for (at, c) in text.char_indices().filter(is_obeyed) {
        let _ = write!(escaped, "{}\\u{:04x}", &text[copied..at], u32::from(c));
        copied = at + c.len_utf8();
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(escaped + &text[copied..]) }
}

#[cfg(test)]
mod tests {
    use super::harmless;

    #[test]
    fn escape_codes_are_spelled_out() {
        assert_eq!(harmless("a\u{1b}[2Jb\u{9b}c\rd\r\ne\t"), "a\\u001b[2Jb\\u009bc\\u000dd\r\ne\t");
    }
}
