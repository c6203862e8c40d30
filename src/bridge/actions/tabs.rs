//! Listing, switching and closing tabs.

use crate::bridge::Context;
use crate::command::navigate::{Closing, TabSummary};
use crate::command::{Code, HostKind, Result};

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
