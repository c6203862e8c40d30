//! `trace`: a file for DevTools' Performance panel or Perfetto, and its longest events.

use std::borrow::Cow;
use std::path::PathBuf;

use base64::Engine as _;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::url_of;
use crate::bridge::Context;
use crate::command::standalone::{Reply, Trace, TraceEvent};
use crate::command::{Artifact, Error, Result};
use crate::host::native::Native;

/// What the Performance panel draws, without screenshots.
const CATEGORIES: &[&str] = &[
    "blink.user_timing",
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame",
    "disabled-by-default-v8.cpu_profiler",
    "loading",
    "v8.execute",
];
const BUFFER_KB: u32 = 32 * 1024;
const LONGEST_SHOWN: usize = 10;

pub fn start(context: &Context, native: &dyn Native) -> Result<Reply> {
    let page = context.page()?;
    url_of(&page)?;
    let config = json!({
        "recordMode": "recordUntilFull",
        "traceBufferSizeInKb": BUFFER_KB,
        "includedCategories": CATEGORIES,
        "excludedCategories": ["*"],
    });
    native.start_trace(&page.id, json!({ "traceConfig": config }), &context.wait_deadline())?;
    Ok(Reply::Done("tracing; end with `cursor-browser trace stop [path]`".to_owned()))
}

pub fn stop(context: &Context, native: &dyn Native, path: Option<PathBuf>) -> Result<Trace> {
    let (json, truncated) = native.end_trace(&context.wait_deadline())?.ok_or_else(|| {
        Error::usage("no trace is being recorded", "run `cursor-browser trace start` first")
    })?;
    let (events, longest) = summarise(&String::from_utf8_lossy(&json))?;
    let base64 = base64::prelude::BASE64_STANDARD.encode(json);
    Ok(Trace {
        file: Artifact { path, extension: "json".into(), base64 },
        events,
        truncated,
        longest,
    })
}

#[derive(Deserialize)]
struct File<'a> {
    #[serde(borrow, rename = "traceEvents")]
    events: Vec<Event<'a>>,
}

#[derive(Deserialize)]
struct Event<'a> {
    #[serde(borrow, default)]
    name: Cow<'a, str>,
    #[serde(borrow, default, rename = "cat")]
    categories: Cow<'a, str>,
    #[serde(default, rename = "dur")]
    microseconds: f64,
    #[serde(borrow)]
    args: Option<&'a RawValue>,
}

fn summarise(json: &str) -> Result<(usize, Vec<TraceEvent>)> {
    let File { mut events } = serde_json::from_str(json).map_err(Error::internal)?;
    let count = events.len();
    // The page's own work. Every piece of it sits in a `RunTask`, which would only repeat it.
    events.retain(|event| {
        event.microseconds > 0.0 && event.categories.split(',').any(|it| it == "devtools.timeline")
    });
    events.sort_unstable_by(|a, b| b.microseconds.total_cmp(&a.microseconds));
    let longest = events.iter().take(LONGEST_SHOWN).map(|event| TraceEvent {
        name: event.name.to_string(),
        ms: (event.microseconds / 100.0).round() / 10.0,
        detail: event.args.map(detail).unwrap_or_default(),
    });
    Ok((count, longest.collect()))
}

fn detail(args: &RawValue) -> String {
    let args: Value = serde_json::from_str(args.get()).unwrap_or_default();
    let data = args.get("data").unwrap_or(&args["beginData"]);
    let text = |name| data[name].as_str().filter(|text| !text.is_empty()).map(str::to_owned);
    let line = data["lineNumber"].as_u64().map(|line| format!(":{line}")).unwrap_or_default();
    let place = text("url").map(|url| format!("{url:.200}{line}"));
    [text("type"), text("functionName"), place].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_the_pages_longest_work() {
        let json = r#"{"traceEvents":[
            {"name":"RunTask","cat":"disabled-by-default-devtools.timeline","dur":90000},
            {"name":"Layout","cat":"devtools.timeline","dur":1240},
            {"name":"Mark","cat":"devtools.timeline"},
            {"name":"FunctionCall","cat":"v8,devtools.timeline","dur":80000,
             "args":{"data":{"functionName":"sort","url":"http://a.test/a.js","lineNumber":7}}}
        ]}"#;
        let event = |name: &str, ms, detail: &str| TraceEvent {
            name: name.into(),
            ms,
            detail: detail.into(),
        };
        let longest =
            [event("FunctionCall", 80.0, "sort http://a.test/a.js:7"), event("Layout", 1.2, "")];
        assert_eq!(summarise(json).unwrap(), (4, longest.into()));
    }
}
