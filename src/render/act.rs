//! What an action did, as text.

use super::{activity, look, navigate, paging};
use crate::command::activity::inline;
use crate::command::outcome::{Outcome, Reply};
use crate::command::{Budget, Result, quote};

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

fn summary(outcome: &Outcome) -> Vec<String> {
    let mut lines = step_lines(outcome);
    let is_quiet = outcome.new_tabs.is_empty()
        && outcome.downloads.is_empty()
        && (&outcome.new_url, &outcome.new_title) == (&None, &None);
    if let Some(none) = outcome.changes.as_ref().filter(|changes| is_quiet && changes.is_empty()) {
        lines.push(look::changes(none));
        lines.extend(activity::waits("not waited for", &outcome.activity.unfollowed));
    }
    lines
}

/// All but the word that nothing changed, which a step of a batch cannot know. Trouble comes before
/// the changes, so that a cut never hides it.
pub fn step_lines(outcome: &Outcome) -> Vec<String> {
    let target = outcome.target.as_ref().map(|line| format!(" {line}")).unwrap_or_default();
    let mut lines = vec![format!("{}{target}", outcome.verb)];
    lines.extend(outcome.notes.iter().cloned());
    lines.extend(activity::lines(&outcome.activity));
    lines.extend(outcome.downloads.iter().map(ToString::to_string));
    lines.extend(tabs(outcome));
    if let Some(changes) = outcome.changes.as_ref().filter(|_| !outcome.shows_new_view()) {
        lines.extend(outcome.new_url.iter().map(|url| format!("url: {}", inline(url, 500))));
        lines.extend(outcome.new_title.iter().map(|title| format!("title: {}", quote(title))));
        lines.extend((!changes.is_empty()).then(|| look::changes(changes)));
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
