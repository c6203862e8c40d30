//! Arrivals and tabs as text.

use super::{activity, look, paging};
use crate::command::activity::inline;
use crate::command::navigate::{Arrival, Reply, TabSummary};
use crate::command::{Budget, Result, quote};

pub fn text(reply: &Reply, budget: Budget) -> Result<String> {
    Ok(match reply {
        Reply::Arrival(arrived) => arrival(arrived, budget)?,
        Reply::Tabs(tabs) => paging::page(&tab_list(tabs), budget)?,
        Reply::Selected(tab) => tab_row(tab),
        Reply::Closed(ids) if ids.is_empty() => "no tab to close".to_owned(),
        Reply::Closed(ids) => format!("closed {}", ids.join(", ")),
        Reply::Locked(true) => "locked; run `cursor-browser unlock` when you are done".to_owned(),
        Reply::Locked(false) => "unlocked".to_owned(),
        Reply::Value(value) => value.clone(),
    })
}

pub fn arrival(arrival: &Arrival, budget: Budget) -> Result<String> {
    paging::followed_by(&troubles(arrival), budget, |left| look::snapshot(&arrival.snapshot, left))
}

/// For a step of a batch, which has no snapshot of its own.
pub fn step_lines(arrival: &Arrival) -> Vec<String> {
    let (title, url) = (inline(&arrival.snapshot.title, 100), inline(&arrival.snapshot.url, 500));
    [format!("loaded {} {url}", quote(&title))].into_iter().chain(troubles(arrival)).collect()
}

fn troubles(arrival: &Arrival) -> Vec<String> {
    let status = arrival.status.filter(|status| *status >= 400);
    let status = status.into_iter().map(|status| format!("HTTP {status}"));
    let unfollowed = activity::waits("not waited for", &arrival.activity.unfollowed);
    status.chain(activity::lines(&arrival.activity)).chain(unfollowed).collect()
}

pub fn tab_list(tabs: &[TabSummary]) -> String {
    if tabs.is_empty() {
        return "no tabs; `cursor-browser open <url>` opens one".to_owned();
    }
    tabs.iter().map(tab_row).collect::<Vec<_>>().join("\n")
}

pub fn tab_row(tab: &TabSummary) -> String {
    let current = if tab.current { "  (current)" } else { "" };
    format!("{}  {}  {}{current}", tab.id, quote(&tab.title), tab.url)
}
