//! A snapshot as text. Over budget, its first page holds what matters most.

use std::fmt::Write as _;

use super::changes::changes_in_full;
use super::lines::{Style, header, partial_note, write_line};
use crate::command::look::Snapshot;
use crate::command::{Budget, Line, Result};
use crate::render::paging;

/// Of a drop-down's options, by default.
const MOST_OPTIONS: usize = 25;
const DEEPEST_INDENT: usize = 20;
/// Stands where lines are on another page.
const GAP: &str = "\n…";

pub fn snapshot(snapshot: &Snapshot, budget: Budget) -> Result<String> {
    let mut text = header(&snapshot.title, &snapshot.url) + &notes(snapshot);
    if let Some(changes) = &snapshot.changes {
        let _ = write!(text, "\n{}", changes_in_full(changes, snapshot.full));
    }
    let rows = rows(snapshot);
    let size = text.len() + rows.iter().map(String::len).sum::<usize>();
    let order = match budget.bytes {
        Some(bytes) if size > bytes => {
            by_importance(snapshot, &rows, paging::room(bytes).saturating_sub(text.len()))
        }
        _ => (0..rows.len()).collect(),
    };
    let mut expected = 0;
    for at in order {
        text.extend([if at == expected { "" } else { GAP }, &rows[at]]);
        expected = at + 1;
    }
    paging::page_of("snapshot", &text, budget)
}

/// These stand before the lines, so that every first page has them.
fn notes(snapshot: &Snapshot) -> String {
    let mut notes = partial_note(snapshot.partial).to_owned();
    if let count @ 1.. = snapshot.behind_dialog {
        let (lines, them) = if count == 1 { ("line", "it") } else { ("lines", "them") };
        let _ = write!(
            notes,
            "\n[{count} {lines} behind the open dialog or menu: --full shows {them}]"
        );
    }
    if let count @ 1.. = snapshot.beyond_limits {
        let _ = write!(notes, "\n[{count} more lines are beyond --depth or --max]");
    } else if snapshot.lines.is_empty() && snapshot.changes.is_none() {
        let is_filtered = snapshot.filter.is_some();
        notes.push_str(if is_filtered { "\n[no line matches]" } else { "\n[nothing to show]" });
    }
    notes
}

/// Each line after a line break. A line that is left out is empty.
fn rows(snapshot: &Snapshot) -> Vec<String> {
    let style = Style { full: snapshot.full, focus: snapshot.filter.as_deref() };
    let is_choice = |line: &Line| line.role == "option" && line.reference.is_none() && !style.full;
    let mut rows = Vec::with_capacity(snapshot.lines.len());
    for run in snapshot.lines.chunk_by(|a, b| is_choice(a) && is_choice(b)) {
        for (index, line) in run.iter().enumerate() {
            let mut row = format!("\n{:1$}- ", "", 2 * line.depth.min(DEEPEST_INDENT));
            match run.len() - index {
                more if index == MOST_OPTIONS => {
                    let _ = write!(row, "… {more} more options: --full or --filter shows them");
                }
                _ if index > MOST_OPTIONS => row.clear(),
                _ => write_line(&mut row, line, style),
            }
            rows.push(row);
        }
    }
    rows
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// In an open dialog, menu or alert.
    Front,
    InView,
    Below,
    Above,
}

/// Every line's position: first those that fit into `room` by rank, then the others. Both parts are
/// in reading order, except that an open dialog leads.
fn by_importance(snapshot: &Snapshot, rows: &[String], mut room: usize) -> Vec<usize> {
    let (ranks, parents) = (ranks(snapshot), snapshot.parents());
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_unstable_by_key(|&at| (ranks[at], at));
    let mut chosen = vec![false; rows.len()];
    for &at in &order {
        let path = std::iter::successors(Some(at), |inner| parents[*inner]);
        let path =
            path.take_while(|outer| !chosen[*outer] && (*outer == at || ranks[at] != Rank::Front));
        let wanted: Vec<usize> = path.collect();
        let gap = |at: usize| {
            if at == 0 || chosen[at - 1] && ranks[at - 1] == ranks[at] { 0 } else { GAP.len() }
        };
        let cost = wanted.iter().map(|at| rows[*at].len() + gap(*at)).sum();
        let Some(left) = room.checked_sub(cost) else { break };
        room = left;
        wanted.into_iter().for_each(|at| chosen[at] = true);
    }
    order.sort_unstable_by_key(|&at| (!chosen[at], ranks[at] != Rank::Front, at));
    order
}

fn ranks(snapshot: &Snapshot) -> Vec<Rank> {
    // A bar that is fixed to the viewport is in view wherever the page is scrolled to.
    let runs = snapshot.lines.chunk_by(|a, b| a.in_view == b.in_view);
    let starts =
        runs.scan(0, |start, run| Some((std::mem::replace(start, *start + run.len()), run)));
    let longest = starts.filter(|(_, run)| run[0].in_view).max_by_key(|(_, run)| run.len());
    let scrolled_to = longest.map_or(0, |(start, _)| start);

    let mut ranks: Vec<Rank> = Vec::with_capacity(snapshot.lines.len());
    for (at, (line, parent)) in snapshot.lines.iter().zip(snapshot.parents()).enumerate() {
        let is_layer = match &*line.role {
            "dialog" | "alertdialog" | "alert" => true,
            "menu" => line.in_view,
            _ => false,
        };
        ranks.push(match () {
            () if is_layer || parent.is_some_and(|parent| ranks[parent] == Rank::Front) => {
                Rank::Front
            }
            () if line.in_view => Rank::InView,
            () if at >= scrolled_to => Rank::Below,
            () => Rank::Above,
        });
    }
    ranks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn over_budget_the_dialog_and_the_viewport_come_first_and_pages_lose_nothing() {
        let line = |depth, role: &str, number: usize| Line {
            depth,
            role: role.to_owned(),
            name: Some(format!("n{number}")),
            in_view: (300..310).contains(&number),
            ..Line::default()
        };
        let mut lines: Vec<Line> = (0..500).map(|number| line(0, "button", number)).collect();
        lines.extend([line(0, "dialog", 500), line(1, "button", 501)]);
        let taken = Snapshot { lines, ..Snapshot::default() };
        let page = |page| snapshot(&taken, Budget { bytes: Some(1000), page });

        let first = page(1).unwrap();
        let start = "…\n- dialog \"n500\"\n  - button \"n501\"\n…\n- button \"n300\"\n";
        assert!(first.contains(start) && first.len() <= 1000, "{first}");
        let all: String = (1..).map_while(|number| page(number).ok()).collect();
        assert!((0..502).all(|number| all.matches(&format!("\"n{number}\"")).count() == 1));
    }
}
