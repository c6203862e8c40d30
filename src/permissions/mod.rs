//! The `permissions` command. Narrowing needs no bridge; widening needs a person.

pub mod file;

use std::io::{IsTerminal, Write};
use std::sync::mpsc::channel;

use crate::command::permissions::{self, CONSENT_TIME, Mode, Reply, Task, Widening, denied};
use crate::command::{
    self, Answer, Code, Command, Destination, Effect, Error, Options, Request, Result,
};
use crate::deadline::Deadline;
use crate::dispatch::Caller;

pub fn run(task: Task, destination: &Destination, caller: &Caller) -> Result<Answer> {
    let ask_bridge = |command| {
        let request =
            Request { command: Command::Permissions(command), options: Options::default() };
        // A repeated request joins the prompt that is already open.
        caller.deliver(destination, &request, Effect::Reads)
    };
    let reply = match task {
        Task::List => Reply::Grants(file::read()?),
        Task::Mode => Reply::Mode(file::read()?.mode),
        Task::Pending => return ask_bridge(permissions::Command::Pending),
        Task::EndBypass => Reply::Grants(file::change(|grants| grants.mode = Mode::Granular)?),
        Task::Revoke(site) if !file::read()?.sites.contains(&site) => {
            let next = "run `cursor-browser permissions list`; scheme and port must match";
            return Err(Error::usage(format!("{site} is not among the allowed sites"), next));
        }
        Task::Revoke(site) => Reply::Grants(file::change(|grants| _ = grants.sites.remove(&site))?),
        Task::Widen(widening) if file::read()?.include(&widening) => Reply::Grants(file::read()?),
        Task::Widen(widening) => match ask_bridge(permissions::Command::Widen(widening.clone())) {
            Err(error) if is_without_editor(&error) => {
                confirm_at_terminal(&widening, &error)?;
                Reply::Grants(file::change(|grants| grants.widen(&widening))?)
            }
            answer => return answer,
        },
    };
    Ok(command::Reply::Permissions(reply).into())
}

fn is_without_editor(error: &Error) -> bool {
    matches!(error.code, Code::Unsupported | Code::NoWindow | Code::NoBrowser)
}

fn confirm_at_terminal(widening: &Widening, no_editor: &Error) -> Result<()> {
    if !(std::io::stdin().is_terminal() && std::io::stderr().is_terminal()) {
        return Err(Error::new(
            Code::PermissionDenied,
            format!("only a person can allow that, and none can be asked: {}", no_editor.message),
            "ask the user to run this command in a terminal",
        ));
    }
    let _ = write!(std::io::stderr(), "Allow agents to {widening}? Type yes to allow: ");
    let (sender, typed) = channel();
    std::thread::spawn(move || sender.send(std::io::stdin().lines().next()));
    match Deadline::after(CONSENT_TIME).receive(&typed)? {
        Some(Some(Ok(line))) if matches!(&*line.trim().to_lowercase(), "yes" | "y") => Ok(()),
        Some(_) => Err(denied(widening)),
        None => Err(Error::new(Code::PermissionTimeout, "nobody answered", "run it again")),
    }
}
