//! What an action did, as text.

use super::{look, navigate};
use crate::command::outcome::Reply;
use crate::command::{Budget, Result};

pub fn text(Reply::Acted(outcome): &Reply, budget: Budget) -> Result<String> {
    let mut lines: Vec<String> = outcome.target.iter().map(ToString::to_string).collect();
    lines.extend(outcome.notes.iter().cloned());
    lines.extend(outcome.changes.iter().chain(&outcome.activity).map(ToString::to_string));
    if let Some(arrival) = &outcome.arrival {
        lines.push(navigate::arrival(arrival, budget)?);
    }
    if let Some(snapshot) = &outcome.snapshot {
        lines.push(look::snapshot(snapshot, budget)?);
    }
    Ok(lines.join("\n"))
}
