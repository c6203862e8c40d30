//! The command line: words in, text and an exit code out.

mod completions;
mod demo;
pub mod help;
mod shell;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use self::shell::Shell;
use crate::client::Client;
use crate::command::words::{self, Parsed};
use crate::command::{Destination, Error, Invocation, Result, Task, find_spec, route, terminal};
use crate::dispatch::{self, Caller};
use crate::{VERSION, bridge, mcp, render, sessions, windows};

/// Runs a command line, given without the program's name.
pub fn run(arguments: impl Iterator<Item = OsString>) -> ExitCode {
    let words = arguments.map(OsString::into_string).collect::<std::result::Result<Vec<_>, _>>();
    let json = words.as_ref().is_ok_and(|words| words::has_switch(words, "--json"));
    let outcome = words
        .map_err(|_| Error::usage("an argument is not valid UTF-8", "pass it as UTF-8"))
        .and_then(|words| execute(&words, json));
    let code = outcome.unwrap_or_else(|error| {
        if json {
            let _ = print(&render::json_error(&error));
        } else {
            complain(&error);
        }
        error.code.exit_code()
    });
    ExitCode::from(code)
}

fn execute(words: &[String], json: bool) -> Result<u8> {
    // These two are started by the extension and by ourselves, so the table does not list them.
    match words.split_first() {
        Some((first, _)) if first == "serve" => return bridge::serve_editor().map(|()| 0),
        Some((first, rest)) if first == "serve-session" => {
            return sessions::serve(rest).map(|()| 0);
        }
        _ => {}
    }
    let parsed = words::parse(words, &Shell).inspect_err(|_| {
        let is_export = !json && words::has_switch(words, "--export");
        fail_export(is_export.then_some(route::Shell::Posix));
    });
    let text = match parsed? {
        Parsed::Version => format!("cursor-browser {VERSION}"),
        Parsed::Help(spec) => help::text(spec),
        Parsed::Run(invocation) => match &invocation.task {
            Task::Terminal(terminal::Task::Help { topic }) => {
                help::text(topic.as_deref().map(find_spec).transpose()?)
            }
            Task::Terminal(terminal::Task::Completions { shell }) => completions::script(shell),
            Task::Terminal(terminal::Task::Demo) => return run_demo(&invocation.destination, json),
            Task::Mcp(list) => {
                mcp::serve(*list, &invocation);
                return Ok(0);
            }
            _ => return perform(*invocation, json),
        },
    };
    print(&if json { render::json_result(&text) } else { text })?;
    Ok(0)
}

fn run_demo(destination: &Destination, json: bool) -> Result<u8> {
    let mut transcript = Vec::new();
    let mut show =
        |text: &str| if json { transcript.push(text.to_owned()) } else { drop(print(text)) };
    demo::run(destination, &caller(), &mut show)?;
    if json {
        print(&render::json_result(&transcript.join("\n")))?;
    }
    Ok(0)
}

fn caller() -> Caller {
    Caller { client: Client::new(), folder: std::env::current_dir().ok(), takes_only_window: true }
}

fn perform(invocation: Invocation, json: bool) -> Result<u8> {
    let export_shell = match invocation.task {
        Task::Route(route::Task::Pin { export_only: true, shell }) if !json => Some(shell),
        _ => None,
    };
    let budget = invocation.budget;
    let mut answer =
        dispatch::run(invocation, &caller()).inspect_err(|_| fail_export(export_shell))?;

    for note in &answer.notes {
        let _ = writeln!(std::io::stderr(), "{}", render::harmless(note));
    }
    let failure = answer.reply.failure();
    if json {
        print(&render::json(&mut answer.reply, failure.as_ref()))?;
    } else {
        print(&render::text(&answer.reply, budget)?)?;
        failure.iter().for_each(complain);
    }
    Ok(failure.map_or(0, |error| error.code.exit_code()))
}

/// The shell is about to evaluate our output, and would take none for a success.
fn fail_export(shell: Option<route::Shell>) {
    let _ = shell.map(|shell| print(windows::failing_line(shell)));
}

/// A closed pipe, as after `| head`, is no failure. A full disk is.
fn print(text: &str) -> Result<()> {
    match writeln!(std::io::stdout().lock(), "{text}") {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::file("write to", "standard output".as_ref(), cause)
                .with_next("the command itself has run; check where its output goes"))
        }
        _ => Ok(()),
    }
}

fn complain(error: &Error) {
    let _ = writeln!(std::io::stderr(), "{}", render::error(error));
}
