//! The commands that check an app. Reading the console and the requests is short enough to be here.

mod mock;
mod profile;
mod source;
mod verify;

use serde_json::json;

pub use self::mock::Mocking;
use crate::bridge::permissions::Use;
use crate::bridge::sources::Sources;
use crate::bridge::{Context, Page};
use crate::command::activity::{ConsoleEntry, RequestEntry};
use crate::command::debug::{Command, Exchange, Log, Reply};
use crate::command::{Code, Error, Result};

pub fn run(context: &Context, command: Command) -> Result<Reply> {
    Ok(match command {
        Command::Console { level, filter, clear } => {
            let page = context.updated_page()?;
            let mut log: Log<ConsoleEntry> =
                page.call("readConsole", &json!({ "clear": clear }))?;
            let wanted = holding(filter);
            log.entries.retain(|entry| entry.level >= level && wanted(&entry.text));
            Sources::new(&page).map_stacks(&mut log.entries);
            Reply::Console(log)
        }
        Command::Network { all, failed, filter, clear } => {
            let page = context.updated_page()?;
            let mut log: Log<RequestEntry> =
                page.call("readNetwork", &json!({ "clear": clear }))?;
            let wanted = holding(filter);
            log.entries.retain(|entry| wanted(&entry.url) && (!failed || entry.has_failed()));
            let is_noise =
                |entry: &mut RequestEntry| !all && entry.is_static_file() && !entry.has_failed();
            log.hidden = log.entries.extract_if(.., is_noise).count();
            Reply::Network(log)
        }
        Command::Request { id } => Reply::Request(request(&context.page()?, id)?),
        Command::Mock(change) => Reply::Mocks(mock::run(context, change)?),
        Command::Verify(wanted) => Reply::Verdict(Box::new(verify::run(context, &wanted)?)),
        Command::Source { target } => {
            Reply::Source(source::run(&context.updated_page()?, &target)?)
        }
        Command::StartProfile => {
            profile::start(&context.page()?).map(|()| Reply::Profiling(true))?
        }
        Command::StopProfile { path } => Reply::Profile(profile::stop(&context.page()?, path)?),
    })
}

fn holding(filter: Option<String>) -> impl Fn(&str) -> bool {
    let filter = filter.map(|filter| filter.to_lowercase());
    move |text| filter.as_ref().is_none_or(|filter| text.to_lowercase().contains(filter))
}

fn request(page: &Page, id: u64) -> Result<Exchange> {
    page.call_guarded::<Option<Exchange>>(Use::Secrets, "readRequest", &json!({ "id": id }))?
        .ok_or_else(|| {
            let message = format!("this page has no request {id}, or no longer");
            Error::new(Code::NotFound, message, "run `cursor-browser network`")
        })
}
