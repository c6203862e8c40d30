//! Looking at the page.

use super::navigate;
use crate::bridge::{Context, Page};
use crate::command::Result;
use crate::command::look::{Command, Reply, Snapshot};

pub fn run(context: &Context, Command::Snapshot { url }: Command) -> Result<Reply> {
    default_snapshot(&navigate::page_at(context, url.as_deref())?).map(Reply::Snapshot)
}

pub fn default_snapshot(page: &Page) -> Result<Snapshot> {
    page.call("state", &())
}
