//! A snapshot, the part of it that a caller selects, and the changes between two of them.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use crate::command::Line;
use crate::command::line::is_default;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Snapshot {
    pub title: String,
    pub url: String,
    pub lines: Vec<Line>,
    /// With `--diff`, in place of the lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Changes>,
    /// No text is to be clipped.
    #[serde(skip_serializing_if = "is_default")]
    pub full: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub filter: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub partial: Option<Limit>,
    /// Lines left out because an open dialog or menu shuts them off.
    #[serde(skip_serializing_if = "is_default")]
    pub behind_dialog: usize,
    /// Lines left out by `--depth` and `--max`.
    #[serde(skip_serializing_if = "is_default")]
    pub beyond_limits: usize,
}

/// The limit at which a walk of the page left something out.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Limit {
    Elements,
    Nesting,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Changes {
    pub lines: Vec<Change>,
    /// How many more there are of each kind.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub unlisted: BTreeMap<Mark, usize>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Change {
    pub mark: Mark,
    pub line: Line,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<Line>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Added,
    Changed,
    Moved,
    Gone,
    /// It came and went.
    Passed,
    /// It reads as before, but has a new ref.
    Renewed,
    /// It has not changed, and tells where the next line is.
    Context,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Selection {
    pub interactive: bool,
    pub filter: Option<String>,
    /// How many levels.
    pub depth: Option<u64>,
    /// How many lines.
    pub max: Option<u64>,
}

impl Snapshot {
    pub fn select(&mut self, Selection { interactive, filter, depth, max }: Selection) {
        if let Some(filter) = &filter {
            self.keep(&matching(&self.lines, &filter.to_lowercase()));
        }
        if interactive {
            self.keep(&controls(&self.lines));
            let links = self.lines.iter_mut().filter(|line| line.role == "link");
            links.for_each(|link| link.value = None);
        }
        let count = self.lines.len();
        if let Some(depth) = depth {
            self.lines.retain(|line| (line.depth as u64) < depth.max(1));
        }
        self.lines.truncate(max.and_then(|max| max.try_into().ok()).unwrap_or(count));
        self.beyond_limits = count - self.lines.len();
        self.filter = filter;
    }

    /// For each line, the position of the line that it is under.
    pub fn parents(&self) -> Vec<Option<usize>> {
        parents(&self.lines)
    }

    /// Drops the other lines, and moves what was under them out a level.
    fn keep(&mut self, kept: &[bool]) {
        let mut inner_depths = vec![0; kept.len()];
        for (at, parent) in self.parents().into_iter().enumerate() {
            let depth = parent.map_or(0, |parent| inner_depths[parent]);
            self.lines[at].depth = depth;
            inner_depths[at] = depth + usize::from(kept[at]);
        }
        let mut kept = kept.iter();
        self.lines.retain(|_| kept.next() == Some(&true));
    }
}

fn parents(lines: &[Line]) -> Vec<Option<usize>> {
    let mut open = Vec::new();
    let parent_of = |(at, line): (usize, &Line)| {
        open.truncate(line.depth);
        let parent = open.last().copied();
        open.push(at);
        parent
    };
    lines.iter().enumerate().map(parent_of).collect()
}

/// The lines that mention the text, what is under them, and the lines that they are under.
fn matching(lines: &[Line], lowercase: &str) -> Vec<bool> {
    let parents = parents(lines);
    let mut kept = vec![false; lines.len()];
    for (at, line) in lines.iter().enumerate() {
        kept[at] = parents[at].is_some_and(|parent| kept[parent])
            || line.role == lowercase
            || line.mentions(lowercase);
    }
    for (at, parent) in parents.iter().enumerate().rev() {
        if let Some(parent) = *parent {
            kept[parent] |= kept[at];
        }
    }
    kept
}

/// Controls with their options and errors, the dialog they are in, and the row of a repeated one.
fn controls(lines: &[Line]) -> Vec<bool> {
    let mut counts = HashMap::new();
    for line in lines.iter().filter(|line| line.reference.is_some()) {
        *counts.entry((&line.role, &line.name)).or_insert(0) += 1;
    }
    let mut kept = vec![false; lines.len()];
    for (at, (line, parent)) in lines.iter().zip(parents(lines)).enumerate() {
        let says_more =
            matches!(&*line.role, "option" | "error" | "hint" | "dialog" | "alertdialog");
        kept[at] = line.reference.is_some() || says_more || line.states == ["unreachable"];
        let repeats = counts.get(&(&line.role, &line.name)).is_some_and(|count| *count > 1);
        if let Some(parent) = parent.filter(|_| repeats) {
            kept[parent] |= matches!(&*lines[parent].role, "row" | "listitem");
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::command::Ref;

    fn selected(selection: Selection) -> Vec<String> {
        let page = [
            (0, "navigation", "", false),
            (1, "link", "Home", true),
            (0, "listitem", "Milk", false),
            (1, "button", "Delete", true),
            (0, "listitem", "Eggs", false),
            (1, "button", "Delete", true),
            (0, "text", "Two items", false),
        ];
        let lines = page.map(|(depth, role, name, is_control)| Line {
            depth,
            role: role.to_owned(),
            name: Some(name.to_owned()),
            reference: is_control.then_some(Ref(1)),
            ..Line::default()
        });
        let mut snapshot = Snapshot { lines: lines.into(), ..Snapshot::default() };
        snapshot.select(selection);
        let brief = |line: &Line| format!("{}{}", line.depth, line.name.clone().unwrap());
        snapshot.lines.iter().map(brief).collect()
    }

    #[test]
    fn selections() {
        let all = Selection::default;
        let filter = |text: &str| Selection { filter: Some(text.to_owned()), ..all() };
        for (selection, expected) in [
            (Selection { interactive: true, ..all() }, "0Home 0Milk 1Delete 0Eggs 1Delete"),
            (filter("EGGS"), "0Eggs 1Delete"),
            (filter("home"), "0 1Home"),
            (Selection { interactive: true, ..filter("eggs") }, "0Delete"),
            (Selection { depth: Some(1), ..all() }, "0 0Milk 0Eggs 0Two items"),
            (Selection { max: Some(2), ..all() }, "0 1Home"),
        ] {
            assert_eq!(selected(selection).join(" "), expected);
        }
    }
}
