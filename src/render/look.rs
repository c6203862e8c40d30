//! Snapshots as text.

use super::paging;
use crate::command::look::{Reply, Snapshot};
use crate::command::{Budget, Result, quote};

pub fn text(Reply::Snapshot(taken): &Reply, budget: Budget) -> Result<String> {
    snapshot(taken, budget)
}

pub fn snapshot(snapshot: &Snapshot, budget: Budget) -> Result<String> {
    let lines = snapshot.lines.iter().map(|line| format!("\n{}- {line}", "  ".repeat(line.depth)));
    let text = format!("{} {}{}", quote(&snapshot.title), snapshot.url, lines.collect::<String>());
    paging::page(&text, budget)
}
