//! Changes to a page as the lines of a diff.

use std::fmt::Write as _;

use super::lines::{Style, excerpt, write_line};
use crate::command::look::{Change, Changes, Mark};
use crate::command::{Line, quote};

const LONGEST_OLD_TEXT: usize = 60;

/// A line for each change, or one that says that there is none.
pub fn changes(changes: &Changes) -> String {
    changes_in_full(changes, false)
}

pub(super) fn changes_in_full(changes: &Changes, full: bool) -> String {
    if changes.is_empty() {
        return "nothing changed".to_owned();
    }
    let mut open: Vec<usize> = Vec::new();
    let row = |change: &Change| {
        // Lines are indented only under one that is listed right above them.
        let depth = change.line.depth;
        open.retain(|outer| *outer < depth);
        if open.last().is_none_or(|outer| outer + 1 != depth) {
            open.clear();
        }
        open.push(depth);
        row(change, open.len() - 1, full)
    };
    let mut rows: Vec<String> = changes.lines.iter().map(row).collect();
    let counts = changes.unlisted.iter().map(|(mark, count)| format!("{count} {}", word(*mark)));
    let counts = counts.collect::<Vec<_>>().join(", ");
    rows.extend((!counts.is_empty()).then(|| format!("[more lines: {counts}; see `snapshot`]")));
    rows.join("\n")
}

fn word(mark: Mark) -> &'static str {
    match mark {
        Mark::Added => "appeared",
        Mark::Changed | Mark::Context => "changed",
        Mark::Moved => "moved",
        Mark::Gone => "gone",
        Mark::Passed => "came and went",
        Mark::Renewed => "with a new ref",
    }
}

fn row(Change { mark, line, was }: &Change, indent: usize, full: bool) -> String {
    let sign = match mark {
        Mark::Added | Mark::Passed => '+',
        Mark::Changed | Mark::Moved | Mark::Renewed => '~',
        Mark::Gone => '-',
        Mark::Context => ' ',
    };
    let mut text = format!("{sign} {:1$}", "", 2 * indent);
    let (now, before) = (line.value.as_deref(), was.as_ref().and_then(|was| was.value.as_deref()));
    let focus = now.zip(before).map(|(now, before)| from_first_difference(now, before));
    write_line(&mut text, line, Style { full, focus });
    let _ = match (mark, was) {
        (Mark::Gone | Mark::Moved | Mark::Passed, _) => write!(text, " ({})", word(*mark)),
        (Mark::Renewed, _) => write!(text, " (new ref)"),
        (_, Some(was)) => earlier(line, was).map_or(Ok(()), |old| write!(text, " (was {old})")),
        _ => Ok(()),
    };
    text
}

fn from_first_difference<'a>(text: &'a str, other: &str) -> &'a str {
    let same = text.chars().zip(other.chars()).take_while(|(own, others)| own == others);
    &text[same.map(|(own, _)| own.len_utf8()).sum()..]
}

/// What the new line does not tell: its old name or text, or a state that it has lost.
fn earlier(line: &Line, was: &Line) -> Option<String> {
    let old_text = |now: &Option<String>, before: &Option<String>| {
        let before = before.as_deref().filter(|before| Some(*before) != now.as_deref())?;
        let differing = from_first_difference(before, now.as_deref().unwrap_or_default());
        let position = before.chars().count() - differing.chars().count();
        Some(quote(&excerpt(before, LONGEST_OLD_TEXT, position)))
    };
    let is_implied = |state: &str| matches!(state, "collapsed" | "expanded");
    let lost = was.states.iter().filter(|state| !line.states.contains(state) && !is_implied(state));
    let mut parts: Vec<String> = lost.cloned().collect();
    parts.extend(old_text(&line.name, &was.name).or_else(|| old_text(&line.value, &was.value)));
    (!parts.is_empty()).then(|| parts.join(", "))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_kind_of_change() {
        let listed = json!({
            "lines": [
                {"mark": "added", "line": {"role": "dialog", "name": "Edit", "depth": 2}},
                {"mark": "added", "line": {"role": "button", "name": "OK", "depth": 3, "ref": 9}},
                {"mark": "changed", "line": {"role": "checkbox", "ref": 4},
                    "was": {"role": "checkbox", "states": ["checked"]}},
                {"mark": "changed", "line": {"role": "text", "value": "3 left"},
                    "was": {"role": "text", "value": "2 left"}},
                {"mark": "gone", "line": {"role": "button", "name": "Undo"}},
                {"mark": "passed", "line": {"role": "status", "value": "Saved"}},
            ],
            "unlisted": {"gone": 12},
        });
        let expected = [
            "+ dialog \"Edit\"",
            "+   button \"OK\" [ref=e9]",
            "~ checkbox [ref=e4] (was checked)",
            "~ text: 3 left (was \"2 left\")",
            "- button \"Undo\" (gone)",
            "+ status: Saved (came and went)",
            "[more lines: 12 gone; see `snapshot`]",
        ];
        assert_eq!(changes(&serde_json::from_value(listed).unwrap()), expected.join("\n"));
        assert_eq!(changes(&Changes::default()), "nothing changed");
    }
}
