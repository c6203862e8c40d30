//! Looking at the page.

use serde_json::json;

use super::{navigate, wait};
use crate::bridge::{Context, Page};
use crate::command::look::{
    Answer, Command, Fact, Found, Links, Query, Reading, Reply, Snapshot, View,
};
use crate::command::{Code, Error, Result, Target, quote};

pub const MALFORMED: &str = "the target is not a valid CSS selector, so it was looked for as text";

pub fn run(context: &Context, command: Command) -> Result<Reply> {
    let page_at = |url: Option<String>| navigate::page_at(context, url.as_deref());
    Ok(match command {
        Command::Snapshot { url, view, selection } => {
            let view = View { uncut: context.options.uncut, ..view };
            let page = page_at(url)?.holding(view.scope.as_ref())?;
            let mut snapshot = page.snapshot_with_frames(&view)?;
            snapshot.full = view.full;
            snapshot.select(selection);
            Reply::Snapshot(snapshot)
        }
        Command::Find { text, role } => Reply::Found(find(&page_at(None)?, &text, role)?),
        Command::Read { url, scope } => Reply::Reading(read(page_at(url)?, scope.as_ref())?),
        Command::Links { url, filter } => {
            let merge = |all: &mut Links, more: Links| all.links.extend(more.links);
            let mut links = page_at(url)?.gather("links", &(), merge)?;
            let filter = filter.unwrap_or_default().to_lowercase();
            links.links.retain(|link| filter.is_empty() || link.mentions(&filter));
            Reply::Links(links)
        }
        Command::Get(query) => {
            let answer = get(page_at(None)?, &query)?;
            if answer.malformed {
                context.note(MALFORMED.to_owned());
            }
            Reply::Fact(answer)
        }
        Command::Inspect => Reply::Inspection(page_at(None)?.call("inspect", &())?),
        Command::Wait(wanted) => Reply::Waited(wait::run(context, &wanted)?),
    })
}

pub fn default_snapshot(page: &Page) -> Result<Snapshot> {
    page.snapshot_with_frames(&View::default())
}

fn read(page: Page, scope: Option<&Target>) -> Result<Reading> {
    let args = json!({ "scope": scope });
    match scope {
        Some(_) => page.holding(scope)?.call("read", &args),
        None => {
            page.gather("read", &args, |all: &mut Reading, more| all.blocks.extend(more.blocks))
        }
    }
}

fn get(page: Page, query: &Query) -> Result<Answer> {
    let number = |answer: &Answer| answer.value.as_u64().unwrap_or_default();
    // These two have an answer for a target that is nowhere, so they wait for none.
    match query.fact {
        Fact::Count => page.gather("get", query, |all: &mut Answer, more| {
            all.value = (number(all) + number(&more)).into();
            all.malformed &= more.malformed;
        }),
        Fact::Visible if !matches!(query.target, Target::Ref { .. }) => {
            page.gather("get", query, |all: &mut Answer, more| {
                all.value = (all.value == true || more.value == true).into();
                all.malformed &= more.malformed;
            })
        }
        _ => page.holding(Some(&query.target))?.call("get", query),
    }
}

fn find(page: &Page, text: &str, role: Option<String>) -> Result<Found> {
    let merge = |all: &mut Found, more: Found| {
        all.total += more.total;
        all.matches.extend(more.matches);
    };
    let found = page.gather("find", &json!({ "text": text, "role": role }), merge)?;
    if found.total > 0 {
        return Ok(found);
    }
    let what = role.map_or("nothing".to_owned(), |role| format!("no {}", quote(&role)));
    let showing = if text.is_empty() { String::new() } else { format!(" matches {}", quote(text)) };
    let next = "try fewer words, or take a snapshot; hidden content is not searched";
    Err(Error::new(Code::NotFound, format!("{what} on the page{showing}"), next))
}
