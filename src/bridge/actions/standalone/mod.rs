//! What only a standalone browser can do.

mod cookies;
pub mod news;
mod state;
mod trace;

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::bridge::{Context, Page};
use crate::command::standalone::{Command, Reply, needs_session};
use crate::command::{self, Artifact, Error, HostKind, Result};

pub fn run(context: &Context, command: Command) -> Result<Reply> {
    let native = context.host().native().ok_or_else(|| needs_session(purpose(&command)))?;
    match command {
        Command::Stop => {
            // A later `connect` must not take up a person's tab that was claimed in this one.
            let forgotten = context.set_current_tab(None);
            native.request_stop();
            forgotten.map(|()| Reply::Done("stopping".to_owned()))
        }
        Command::ExportState => state::export(context, native).map(Reply::State),
        Command::ImportState(state) => state::import(context, native, &state),
        Command::ClearState => state::clear(context, native),
        Command::Cookies(task) => cookies::run(context, native, task),
        Command::Pdf { path, landscape } => pdf(context, path, landscape).map(Reply::Pdf),
        Command::StartTrace => trace::start(context, native),
        Command::StopTrace { path } => trace::stop(context, native, path).map(Reply::Trace),
    }
}

fn purpose(command: &Command) -> &'static str {
    match command {
        Command::Stop => "be stopped",
        Command::ExportState | Command::ImportState(_) | Command::ClearState => "save its state",
        Command::Cookies(_) => "give access to its cookies",
        Command::Pdf { .. } => "print to PDF",
        Command::StartTrace | Command::StopTrace { .. } => "record a trace",
    }
}

/// Brings back a standalone browser that has gone since the last command. Asking after its health
/// or stopping it is no reason to.
pub fn recover(context: &Context, next: &command::Command) -> Result<()> {
    use command::Command::{Route, Standalone};
    let Some(native) = context.host().native() else { return Ok(()) };
    if matches!(next, Route(_) | Standalone(Command::Stop))
        || !native.recover(&context.wait_deadline())?
    {
        return Ok(());
    }
    // All that was set up in the tabs went with the connection.
    context.bridge.tabs.retain(|_| false);
    context.bridge.tabs.saved_current_checked.store(false, Ordering::Relaxed);
    context.note(match context.host().capabilities().host {
        HostKind::Attached => "the connection to the browser was lost, and was made anew".into(),
        _ => "the browser had quit and was started anew, without its tabs".into(),
    });
    Ok(())
}

fn pdf(context: &Context, path: Option<PathBuf>, landscape: bool) -> Result<Artifact> {
    let page = context.page()?;
    url_of(&page)?;
    let params =
        json!({ "landscape": landscape, "printBackground": true, "preferCSSPageSize": true });
    let printing = context.host().devtools(&page.id, "Page.printToPDF", params);
    let base64 = field(printing.wait(&context.wait_deadline())?, "data")?;
    Ok(Artifact { path, extension: "pdf".to_owned(), base64 })
}

/// Also applies the policy that holds for reading the page.
fn url_of(page: &Page) -> Result<String> {
    Ok(page.call::<super::navigate::State>("state", &())?.url)
}

fn field<T: DeserializeOwned>(mut answer: Value, name: &str) -> Result<T> {
    serde_json::from_value(answer[name].take())
        .map_err(|_| Error::internal(format!("the browser's answer lacks {name}")))
}

/// `what` completes "we do not …".
fn require_our_browser(context: &Context, what: &str) -> Result<()> {
    if context.host().capabilities().host == HostKind::Launched {
        return Ok(());
    }
    Err(Error::new(
        command::Code::Unsupported,
        format!("in a browser that we attached to, we do not {what}"),
        "use a browser of ours: `cursor-browser --session OTHER launch`",
    ))
}
