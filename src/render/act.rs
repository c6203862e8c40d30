//! What an action did, as text.

use super::{activity, look, navigate, paging};
use crate::command::activity::inline;
use crate::command::outcome::{Change, Changes, Mark, Outcome, Reply};
use crate::command::{Budget, Line, Result, quote};

const LONGEST_EARLIER_VALUE: usize = 60;

pub fn text(Reply::Acted(outcome): &Reply, budget: Budget) -> Result<String> {
    let lines = summary(outcome);
    match (&outcome.arrival, &outcome.snapshot) {
        (Some(page), _) => {
            paging::followed_by(&lines, budget, |left| navigate::arrival(page, left))
        }
        (_, Some(page)) => paging::followed_by(&lines, budget, |left| look::snapshot(page, left)),
        (None, None) => Ok(paging::cut(&lines.join("\n"), budget)),
    }
}

/// Trouble comes before the changes, so that a cut never hides it.
fn summary(outcome: &Outcome) -> Vec<String> {
    let target = outcome.target.as_ref().map(|line| format!(" {line}")).unwrap_or_default();
    let mut lines = vec![format!("{}{target}", outcome.verb)];
    lines.extend(outcome.notes.iter().cloned());
    lines.extend(activity::lines(&outcome.activity));
    lines.extend(tabs(outcome));
    let Some(changes) = outcome.changes.as_ref().filter(|_| !outcome.shows_new_view()) else {
        return lines;
    };
    let before = lines.len();
    lines.extend(outcome.new_url.iter().map(|url| format!("url: {}", inline(url, 500))));
    lines.extend(outcome.new_title.iter().map(|title| format!("title: {}", quote(title))));
    lines.extend(changes.lines.iter().map(change));
    lines.extend(unlisted(changes));
    if lines.len() == before && outcome.new_tabs.is_empty() {
        lines.push("nothing changed".to_owned());
        lines.extend(activity::waits("not waited for", &outcome.activity.unfollowed));
    }
    lines
}

fn tabs(outcome: &Outcome) -> Vec<String> {
    let address = |url: &str| inline(url, 500);
    let opened = outcome.new_tabs.iter().map(|tab| {
        format!("new tab: {}; to work in it, run `select {}`", address(&tab.url), tab.id)
    });
    let refused =
        outcome.activity.opened.iter().filter(|_| outcome.new_tabs.is_empty()).map(|url| {
            format!(
                "no tab opened, though the page asked for {}; use `open --new-tab`",
                address(url)
            )
        });
    opened.chain(refused).chain(outcome.closed_tab.then(|| "the tab closed".to_owned())).collect()
}

fn change(Change { mark, line, was }: &Change) -> String {
    let shown = match &line.value {
        Some(value) => format!("{line}: {}", inline(value, usize::MAX)),
        None => line.to_string(),
    };
    match mark {
        Mark::Added => format!("+ {shown}"),
        Mark::Gone => format!("- {shown}"),
        Mark::Changed => format!("~ {shown}{}", earlier(line, was.as_ref()).unwrap_or_default()),
        Mark::Moved => format!("~ {shown} (moved)"),
        Mark::Renewed => format!("~ {shown} (new ref)"),
        Mark::Passed => format!("+ {shown} (came and went)"),
        Mark::Context => format!("  in {shown}"),
    }
}

/// What a changed line no longer shows by itself.
fn earlier(now: &Line, was: Option<&Line>) -> Option<String> {
    let was = was?;
    let lost = was.states.iter().filter(|state| !now.states.contains(state));
    let mut parts: Vec<_> = lost.map(|state| format!("[{state}]")).collect();
    for (old, new) in [(&was.name, &now.name), (&was.value, &now.value)] {
        let old = old.as_ref().filter(|_| old != new);
        parts.extend(old.map(|old| quote(&inline(old, LONGEST_EARLIER_VALUE))));
    }
    (!parts.is_empty()).then(|| format!(" (was {})", parts.join(" ")))
}

fn unlisted(changes: &Changes) -> Option<String> {
    let counts = changes.unlisted.iter().map(|(mark, count)| match mark {
        Mark::Added => format!("{count} added"),
        Mark::Gone => format!("{count} gone"),
        Mark::Moved => format!("{count} moved"),
        Mark::Renewed => format!("{count} with new refs"),
        Mark::Changed | Mark::Passed | Mark::Context => format!("{count} changed"),
    });
    let counts: Vec<_> = counts.collect();
    (!counts.is_empty()).then(|| format!("[and {}: see `snapshot`]", counts.join(", ")))
}
