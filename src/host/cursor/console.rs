//! Cursor's own list of console messages, which covers the time before our recorder.

use std::ops::Range;

use serde_json::Value;

use crate::command::activity::Level;
use crate::host::{Message, Messages};

/// Cursor's preload logs this with `console.log` at every load.
const KNOWN_LOG: &str = "[CursorBrowser] Native dialog overrides installed";
/// Counted apart, so that chatter cannot push an error out.
const MOST_ERRORS: usize = 200;
const MOST_OTHERS: usize = 1000;
const LONGEST_MESSAGE: usize = 2000;

pub fn read(list: &Value, during: Range<f64>) -> Messages {
    let records = list.as_array().map_or(&[][..], Vec::as_slice);
    // Every build that is known labels each level as the next one up.
    let known = records.iter().find(|record| text_of(record).starts_with(KNOWN_LOG));
    let is_shifted = known.is_none_or(|record| label_of(record) == "warning");
    let (mut read, mut errors, mut others) = (Messages::default(), MOST_ERRORS, MOST_OTHERS);
    let latest_first = records.iter().rev().filter_map(|record| message(record, is_shifted));
    for message in latest_first.filter(|message| during.contains(&message.timestamp)) {
        let room = if message.level == Level::Error { &mut errors } else { &mut others };
        if *room == 0 {
            read.dropped += 1;
        } else {
            *room -= 1;
            read.kept.push(message);
        }
    }
    read.kept.reverse();
    read
}

fn label_of(record: &Value) -> &str {
    record["type"].as_str().or(record["method"].as_str()).unwrap_or_default()
}

fn text_of(record: &Value) -> &str {
    record["message"].as_str().or(record["args"][0].as_str()).unwrap_or_default()
}

fn message(record: &Value, is_shifted: bool) -> Option<Message> {
    let level = match (label_of(record), is_shifted) {
        ("log", true) | ("debug", false) => Level::Debug,
        ("error", true) | ("warning" | "warn", false) => Level::Warning,
        ("debug", true) | ("error", false) => Level::Error,
        _ => Level::Log,
    };
    // The place is appended as ` (source:line)`.
    let whole = text_of(record);
    let placed =
        whole.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (")).filter(|(_, place)| {
            place.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u32>().is_ok())
        });
    let place = placed.filter(|_| level >= Level::Warning).map(|(_, place)| place);
    Some(Message {
        level,
        text: placed.map_or(whole, |(text, _)| text).chars().take(LONGEST_MESSAGE).collect(),
        stack: place.map(|place| format!("at {place}:0")),
        timestamp: record["timestamp"].as_f64()?,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_known_line_tells_whether_labels_are_shifted() {
        for (field, known, label, level) in [
            ("type", "warning", "debug", Level::Error),
            ("type", "warning", "error", Level::Warning),
            ("method", "warning", "log", Level::Debug),
            ("method", "log", "error", Level::Error),
            ("type", "log", "debug", Level::Debug),
        ] {
            let list = json!([
                { field: known, "message": KNOWN_LOG, "timestamp": 1 },
                { field: label, "message": "oops (http://a.test/x.js:3)", "timestamp": 2 },
            ]);
            let messages = read(&list, 0.0..3.0).kept;
            assert_eq!((messages[1].level, messages[1].text.as_str()), (level, "oops"));
        }
    }
}
