//! The end of a `run` as text.

use super::{look, paging};
use crate::command::delegate::{Record, Reply, Status};
use crate::command::{Budget, Result};

pub fn text(Reply::Ended(ending): &Reply, budget: Budget) -> Result<String> {
    let caution = match ending.status {
        Status::NeedsVerification => ": the model says it is done; check the page before you agree",
        _ => "",
    };
    let mut lines = vec![format!("{}{caution} (run {})", ending.status.name(), ending.id)];
    let picture = ending.screenshot.as_ref().and_then(|shot| shot.file.path.as_ref());
    lines.extend(picture.map(|path| format!("screenshot: {}", path.display())));
    lines.extend(ending.history.iter().zip(1..).map(|(each, number)| record(number, each)));
    paging::followed_by(&lines, budget, |left| look::snapshot(&ending.state, left))
}

fn record(number: usize, record: &Record) -> String {
    let remark = match &record.reason {
        Some(reason) => format!(", stopped by {reason}"),
        None if record.no_effect => ", no effect".to_owned(),
        None => String::new(),
    };
    format!("{number}. {} ({:.2}{remark})", record.action, record.confidence)
}
