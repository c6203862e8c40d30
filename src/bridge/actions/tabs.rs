//! Listing, switching and closing tabs.

use std::time::Duration;

use super::act::has_download;
use crate::bridge::Context;
use crate::command::navigate::{Closing, TabSummary};
use crate::command::{Code, HostKind, Result};

const NEW_TAB_TIME: Duration = Duration::from_secs(2);
const NEW_TAB_CHECK: Duration = Duration::from_millis(10);
/// A new tab at another address than was asked for has been redirected, or is somebody else's.
const RIVAL_TIME: Duration = Duration::from_millis(500);

pub fn list(context: &Context) -> Result<Vec<TabSummary>> {
    let current = context.current_tab()?;
    let summaries = context.open_tabs()?.into_iter().map(|id| {
        let is_current = current.as_ref() == Some(&id);
        summary(context, id, is_current)
    });
    summaries.filter(|tab| !matches!(tab, Err(error) if error.code == Code::TabClosed)).collect()
}

pub fn summary(context: &Context, id: String, current: bool) -> Result<TabSummary> {
    let facts = context.host().tab_facts(&id, &context.call_deadline())?;
    Ok(TabSummary { id, title: facts.title, url: facts.url, current })
}

/// The tabs that an action opened by asking for `urls`. They count as ours from now on, unless they
/// cannot be told from others that have opened since `before`.
pub fn opened(context: &Context, before: &[String], urls: &[String]) -> Result<Vec<TabSummary>> {
    let deadline = context.deadline(NEW_TAB_TIME);
    let mut rivals_due = None;
    let mut new = loop {
        let ids = context.open_tabs()?.into_iter().filter(|id| !before.contains(id));
        let new: Vec<_> = ids.filter_map(|id| summary(context, id, false).ok()).collect();
        let has_address = |tab: &TabSummary| !matches!(tab.url.as_str(), "" | "about:blank");
        let is_over = match new.as_slice() {
            [] => has_download(context),
            new if new.iter().any(|tab| urls.contains(&tab.url)) => true,
            new => {
                new.iter().all(has_address)
                    && rivals_due.get_or_insert_with(|| deadline.within(RIVAL_TIME)).has_passed()
            }
        };
        if is_over || deadline.has_passed() {
            break new;
        }
        deadline.pause(NEW_TAB_CHECK)?;
    };
    if new.len() > urls.len() && new.iter().any(|tab| urls.contains(&tab.url)) {
        new.retain(|tab| urls.contains(&tab.url));
    }
    if new.len() <= urls.len() {
        let ids = new.iter().map(|tab| tab.id.clone());
        context.bridge.store.change(|saved| saved.opened_tabs.extend(ids))?;
    }
    Ok(new)
}

pub fn select(context: &Context, id: &str) -> Result<TabSummary> {
    let id = context.listed_tab(id).map_err(|error| {
        error.with_next("run `cursor-browser tabs`; to pick from a list box, use `select-option`")
    })?;
    context.host().show_tab(&id, &context.call_deadline())?;
    context.set_current_tab(Some(id.clone()))?;
    summary(context, id, true)
}

pub fn close(context: &Context, closing: Closing) -> Result<Vec<String>> {
    let current = context.current_tab()?;
    let ours = context.bridge.store.saved().opened_tabs;
    let open = context.open_tabs()?;
    let others = open.iter().filter(|id| current.as_ref() != Some(id)).cloned();
    let closed: Vec<String> = match (closing, &context.options.tab) {
        (Closing::Tab(id), _) => vec![context.listed_tab(&id)?],
        (Closing::OurExtras, Some(id)) => vec![context.listed_tab(id)?],
        // In a person's own browser, the other tabs are none of our business.
        (Closing::AllOthers, _) if context.host().capabilities().host != HostKind::Attached => {
            others.collect()
        }
        (Closing::OurExtras | Closing::AllOthers, _) => {
            others.filter(|id| ours.contains(id)).collect()
        }
    };
    for id in &closed {
        context.host().close_tab(id, &context.call_deadline())?;
    }
    context.bridge.store.change(|saved| {
        saved.opened_tabs.retain(|id| open.contains(id) && !closed.contains(id));
        if current.is_some_and(|current| closed.contains(&current)) {
            saved.current_tab = saved.opened_tabs.last().cloned();
        }
    })?;
    Ok(closed)
}
