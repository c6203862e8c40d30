//! Recording a CPU profile, and finding where its time went.

use std::collections::HashMap;
use std::path::PathBuf;

use base64::Engine as _;
use serde::Deserialize;
use serde_json::json;

use crate::bridge::Page;
use crate::bridge::sources::{Sources, served_frame};
use crate::command::debug::{HotFunction, Profile};
use crate::command::{Artifact, Code, Error, Result};

const MOST_FUNCTIONS: usize = 8;

/// V8's `.cpuprofile` format, with times in microseconds.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Recording {
    nodes: Vec<Node>,
    start_time: f64,
    end_time: f64,
    samples: Vec<u64>,
    time_deltas: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    id: u64,
    call_frame: CallFrame,
    #[serde(default)]
    children: Vec<u64>,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "camelCase")]
struct CallFrame {
    function_name: String,
    url: String,
    line_number: i32,
    column_number: i32,
}

pub fn start(page: &Page) -> Result<()> {
    page.require_devtools("profiling")?;
    page.document(&page.context.call_deadline())?;
    page.devtools("Profiler.enable", json!({}))?;
    page.devtools("Profiler.start", json!({})).map(drop)
}

pub fn stop(page: &Page, path: Option<PathBuf>) -> Result<Profile> {
    page.require_devtools("profiling")?;
    page.document(&page.context.call_deadline())?;
    let stopped = page.devtools("Profiler.stop", json!({})).map_err(|error| match error.code {
        Code::HostError if error.message.contains("No recording") => {
            Error::usage("no profile is being recorded in this tab", "run `profile start` first")
        }
        _ => error,
    })?;
    page.devtools("Profiler.disable", json!({}))?;
    let recording = Recording::deserialize(&stopped["profile"]).map_err(Error::internal)?;
    let duration_ms = (recording.end_time - recording.start_time) / 1000.0;
    let times = self_times(&recording);
    let mut sources = Sources::new(page);
    let hot = |(call, self_ms): &(&CallFrame, f64)| {
        let from_one = |number: i32| number.max(0).unsigned_abs() + 1;
        let (line, column) = (from_one(call.line_number), from_one(call.column_number));
        let frame = served_frame(Some(&call.function_name), &call.url, line, column);
        HotFunction { self_ms: *self_ms, frame: sources.map(frame) }
    };
    let base64 = base64::prelude::BASE64_STANDARD.encode(stopped["profile"].to_string());
    Ok(Profile {
        file: Artifact { path, extension: "cpuprofile".to_owned(), base64 },
        duration_ms,
        busy_ms: times.iter().fold(0.0, |sum, (_, ms)| sum + ms),
        top_functions: times.iter().take(MOST_FUNCTIONS).map(hot).collect(),
        vitals: page.call("readVitals", &json!({ "lastMs": duration_ms }))?,
    })
}

/// Milliseconds by function of the page, the most first. Time in a built-in counts for its caller;
/// our own scripts have no address, and so are left out.
fn self_times(recording: &Recording) -> Vec<(&CallFrame, f64)> {
    let mut owners: HashMap<u64, &CallFrame> = HashMap::new();
    // Parents come before their children.
    for node in &recording.nodes {
        let own = Some(&node.call_frame).filter(|call| !call.url.is_empty());
        if let Some(owner) = own.or(owners.get(&node.id).copied()) {
            owners.extend(node.children.iter().chain([&node.id]).map(|id| (*id, owner)));
        }
    }
    let mut times: HashMap<&CallFrame, f64> = HashMap::new();
    for (sample, delta) in recording.samples.iter().zip(&recording.time_deltas) {
        if let Some(owner) = owners.get(sample) {
            *times.entry(owner).or_default() += delta / 1000.0;
        }
    }
    let mut times: Vec<_> = times.into_iter().collect();
    times.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
    times
}
