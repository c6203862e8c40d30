//! What the looking commands saw, as text.

mod changes;
mod lines;
mod markdown;
mod snapshot;

use std::fmt::Write as _;

use serde_json::{Map, Value};

pub use self::changes::changes;
use self::lines::{Style, excerpt, header, partial_note, write_line};
pub use self::snapshot::snapshot;
use super::paging;
use crate::command::look::{Found, Inspection, Links, Reply, Waited};
use crate::command::{Budget, Line, Result, plain, quote};

pub fn text(reply: &Reply, budget: Budget) -> Result<String> {
    let text = match reply {
        Reply::Snapshot(taken) => return snapshot(taken, budget),
        Reply::Fact(answer) => return Ok(fact(&answer.value)),
        Reply::Found(found) => matches(found),
        Reply::Reading(reading) => markdown::document(reading),
        Reply::Links(links) => link_list(links),
        Reply::Inspection(inspection) => summary(inspection),
        Reply::Waited(Waited { ms, found }) => format!("done after {ms} ms{}", list(found)),
    };
    paging::page(text.trim_start_matches('\n'), budget)
}

/// Each line after a line break.
fn list(lines: &[Line]) -> String {
    let mut text = String::new();
    for line in lines {
        text.push_str("\n- ");
        write_line(&mut text, line, Style::default());
    }
    text
}

fn fact(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Object(fields) => pairs(fields).join("\n"),
        other => other.to_string(),
    }
}

fn pairs(fields: &Map<String, Value>) -> Vec<String> {
    fields.iter().map(|(name, value)| format!("{name}: {}", plain(&fact(value)))).collect()
}

fn matches(found: &Found) -> String {
    let style = Style { focus: Some(&found.text), ..Style::default() };
    let mut text = String::new();
    for each in &found.matches {
        text.push_str("\n- ");
        write_line(&mut text, &each.line, style);
        if let Some(Line { role, name: Some(name), .. }) = &each.within {
            let place = if role == "heading" { "under" } else { "in" };
            let _ = write!(text, " ({place} {role} {})", quote(&excerpt(name, 60, 0)));
        }
        text.push_str(&list(&each.controls).replace('\n', "\n  "));
    }
    if let more @ 1.. = found.total - found.matches.len() {
        let _ = write!(text, "\n[{more} more matches: give more text, or --role]");
    }
    text + partial_note(found.partial)
}

fn link_list(Links { links, partial }: &Links) -> String {
    let text = if links.is_empty() { "no links".to_owned() } else { list(links) };
    text + partial_note(*partial)
}

fn summary(inspection: &Inspection) -> String {
    let Inspection { title, url, meta, counts, headings, links, inputs, text } = inspection;
    let mut parts = vec![header(title, url)];
    parts.extend(pairs(meta).iter().map(|pair| excerpt(pair, 300, 0).into_owned()));
    let counted = counts.iter().map(|(what, count)| format!("{count} {what}"));
    parts.push(format!("counts: {}", counted.collect::<Vec<_>>().join(", ")));
    for (what, lines) in [("headings", headings), ("links", links), ("inputs", inputs)] {
        let is_all = counts.get(what).is_some_and(|count| *count == lines.len());
        let first = if is_all { String::new() } else { format!(" (the first {})", lines.len()) };
        parts.extend((!lines.is_empty()).then(|| format!("{what}{first}:{}", list(lines))));
    }
    parts.push(format!("text: {}", plain(text)));
    parts.join("\n")
}
