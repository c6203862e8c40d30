//! Dialogs, errors, failed requests and unfinished work, in a line each.

use crate::command::activity::{
    Activity, ConsoleEntry, Dialog, DialogKind, Faults, Frame, Origin, RequestEntry, Wait, inline,
};
use crate::command::quote;

const MOST_OF_A_KIND: usize = 5;
const LONGEST_ERROR: usize = 300;
const LONGEST_EXCERPT: usize = 200;
pub const LONGEST_URL: usize = 160;

pub fn lines(activity: &Activity) -> Vec<String> {
    let mut lines: Vec<_> = activity.dialogs.iter().map(dialog).collect();
    lines.extend(faults(&activity.faults));
    let address = |url: &String| inline(url, LONGEST_URL);
    lines.extend(activity.downloads.iter().map(|name| format!("download: {}", address(name))));
    lines.extend(
        activity.stranded.iter().map(|url| {
            format!("no page came from {} (a download or an empty reply)", address(url))
        }),
    );
    lines.extend(waits("still pending", &activity.pending));
    lines
}

fn dialog(dialog: &Dialog) -> String {
    let message = quote(&dialog.message);
    match (dialog.kind, dialog.accepted) {
        (DialogKind::Alert, _) => format!("alert {message}"),
        (DialogKind::BeforeUnload, _) => {
            "left the page, which warned of unsaved changes".to_owned()
        }
        (DialogKind::Confirm, true) => format!("confirm {message} accepted"),
        (DialogKind::Confirm, false) => {
            format!("confirm {message} dismissed; to accept, repeat with --dialog accept")
        }
        (DialogKind::Prompt, true) => format!("prompt {message} accepted"),
        (DialogKind::Prompt, false) => {
            format!("prompt {message} dismissed; to answer, repeat with --dialog-text TEXT")
        }
    }
}

pub fn waits(label: &str, waits: &[Wait]) -> Option<String> {
    let named = waits.iter().map(|Wait { what, detail }| match detail {
        Some(detail) => format!("{what} {}", inline(detail, LONGEST_URL)),
        None => what.clone(),
    });
    (!waits.is_empty()).then(|| format!("{label}: {}", named.collect::<Vec<_>>().join(", ")))
}

pub fn faults(faults: &Faults) -> Vec<String> {
    let (mut lines, mut unlisted) = (Vec::new(), faults.unlisted);
    let requests = counted(faults.failed_requests.iter().map(|request| (failure(request), 1)));
    let errors = counted(faults.errors.iter().map(|entry| (error(entry), entry.count)));
    for kind in [requests, errors] {
        unlisted += kind.len().saturating_sub(MOST_OF_A_KIND);
        lines.extend(kind.into_iter().take(MOST_OF_A_KIND));
    }
    if unlisted > 0 {
        lines.push(format!("{unlisted} more: see `errors` and `network --failed`"));
    }
    lines
}

/// Each line once, in the order they first came, with how often.
fn counted(lines: impl Iterator<Item = (String, u64)>) -> Vec<String> {
    let mut distinct: Vec<(String, u64)> = Vec::new();
    for (line, count) in lines {
        match distinct.iter_mut().find(|(known, _)| *known == line) {
            Some((_, total)) => *total += count,
            None => distinct.push((line, count)),
        }
    }
    distinct.into_iter().map(|(line, count)| line + &times(count)).collect()
}

pub fn times(count: u64) -> String {
    if count > 1 { format!(" ({count} times)") } else { String::new() }
}

fn failure(entry: &RequestEntry) -> String {
    let excerpt = entry.excerpt.as_ref().map(|body| format!(" {}", inline(body, LONGEST_EXCERPT)));
    format!("request failed: {}{}", request(entry), excerpt.unwrap_or_default())
}

/// As in `POST /api/save 500`.
pub fn request(entry: &RequestEntry) -> String {
    let method = entry.method.as_ref().map(|method| inline(method, 20) + " ").unwrap_or_default();
    let path = entry.url.match_indices('/').nth(2).filter(|_| entry.same_origin);
    let address = inline(path.map_or(&entry.url, |(at, _)| &entry.url[at..]), LONGEST_URL);
    let outcome = match (&entry.failure, entry.status, entry.ms) {
        (Some(failure), ..) => format!("({})", inline(failure, LONGEST_EXCERPT)),
        (None, Some(status), _) => status.to_string(),
        (None, None, Some(_)) => "(status hidden)".to_owned(),
        (None, None, None) => "(pending)".to_owned(),
    };
    format!("{method}{address} {outcome}{}", if entry.mocked { " [mocked]" } else { "" })
}

fn error(entry: &ConsoleEntry) -> String {
    let own = entry.frames.iter().find(|frame| frame.origin != Origin::Library);
    let place = own.map(|own| format!(" at {}", frame(own))).unwrap_or_default();
    format!("console error: {}{place}", inline(&entry.text, LONGEST_ERROR))
}

/// As in `save (src/App.jsx:12:5)`.
pub fn frame(Frame { function, file, line, column, .. }: &Frame) -> String {
    let column = if *column > 0 { format!(":{column}") } else { String::new() };
    let place = format!("{}:{line}{column}", inline(file, 300));
    match function {
        Some(function) => format!("{} ({place})", inline(function, 80)),
        None => place,
    }
}
