//! Looking at the page.

use serde_json::json;

use super::{navigate, wait};
use crate::bridge::{Context, Page};
use crate::command::look::{Command, Found, Links, Reply, Snapshot, View};
use crate::command::{Code, Error, Result, quote};

pub fn run(context: &Context, command: Command) -> Result<Reply> {
    let page_at = |url: Option<String>| navigate::page_at(context, url.as_deref());
    Ok(match command {
        Command::Snapshot { url, view, selection } => {
            let view = View { uncut: context.options.uncut, ..view };
            let mut snapshot: Snapshot = page_at(url)?.call("snapshot", &view)?;
            snapshot.full = view.full;
            snapshot.select(selection);
            Reply::Snapshot(snapshot)
        }
        Command::Find { text, role } => Reply::Found(find(&page_at(None)?, &text, role)?),
        Command::Read { url, scope } => {
            Reply::Reading(page_at(url)?.call("read", &json!({ "scope": scope }))?)
        }
        Command::Links { url, filter } => {
            let mut links: Links = page_at(url)?.call("links", &())?;
            let filter = filter.unwrap_or_default().to_lowercase();
            links.links.retain(|link| filter.is_empty() || link.mentions(&filter));
            Reply::Links(links)
        }
        Command::Get(query) => Reply::Fact(page_at(None)?.call("get", &query)?),
        Command::Inspect => Reply::Inspection(page_at(None)?.call("inspect", &())?),
        Command::Wait(wanted) => Reply::Waited(wait::run(context, &wanted)?),
    })
}

pub fn default_snapshot(page: &Page) -> Result<Snapshot> {
    page.call("snapshot", &View::default())
}

fn find(page: &Page, text: &str, role: Option<String>) -> Result<Found> {
    let found: Found = page.call("find", &json!({ "text": text, "role": role }))?;
    if found.total > 0 {
        return Ok(found);
    }
    let what = role.map_or("nothing".to_owned(), |role| format!("no {}", quote(&role)));
    let showing = if text.is_empty() { String::new() } else { format!(" matches {}", quote(text)) };
    let next = "try fewer words, or take a snapshot; hidden content is not searched";
    Err(Error::new(Code::NotFound, format!("{what} on the page{showing}"), next))
}
