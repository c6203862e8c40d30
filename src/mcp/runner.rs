//! Running one tool call: where it goes, and what it may do.

use std::path::PathBuf;
use std::sync::Mutex;

use serde_json::Value;

use super::confinement::{Confinement, is_project};
use super::protocol::{Call, Era};
use super::{arguments, content};
use crate::client::Client;
use crate::command::route::{self, Pin, Whoami};
use crate::command::words::Parsed;
use crate::command::{
    Budget, Command, DEFAULT_MAX_CHARS, Destination, Invocation, Options, Reply, Result, Task, view,
};
use crate::dispatch::{self, Caller};
use crate::sync::lock;
use crate::windows::Choice;
use crate::{VERSION, cli};

pub struct Runner {
    /// The client's project, or else wherever it started us.
    folder: Option<PathBuf>,
    /// What the server's own flags say.
    destination: Destination,
    options: Options,
    budget: Budget,
    /// A window's id, which unlike its name or port never passes to another project.
    pinned: Mutex<Option<String>>,
}

impl Runner {
    pub fn new(started_as: &Invocation) -> Self {
        Self {
            folder: client_project().or_else(|| std::env::current_dir().ok()),
            destination: started_as.destination.clone(),
            options: started_as.options.clone(),
            budget: started_as.budget,
            pinned: Mutex::default(),
        }
    }

    /// The call's result, whether its work succeeded or not.
    pub fn run(&self, call: Call, client: Client) -> Value {
        let folder = self.folder.clone();
        // A client that is in one project never means another, even if that is the only one open.
        let takes_only_window = !folder.as_deref().is_some_and(is_project);
        let result = self.attempt(&call, &Caller { client, folder, takes_only_window });
        call.era.complete(result.unwrap_or_else(|error| content::error(&error)))
    }

    fn attempt(&self, call: &Call, caller: &Caller) -> Result<Value> {
        let fallback = self.fallback(call);
        let surroundings = Confinement::new(|| workspace_folders(&fallback, caller));
        let mut invocation = match arguments::parse(call.tool, &call.arguments, &surroundings)? {
            Parsed::Run(invocation) => *invocation,
            Parsed::Help(spec) => return Ok(content::text(cli::help::text(spec))),
            Parsed::Version => return Ok(content::text(VERSION.to_owned())),
        };
        if invocation.destination == Destination::default() {
            invocation.destination = fallback.clone();
        }
        self.adjust(&mut invocation);

        let budget = invocation.budget;
        let mut answer = dispatch::run(invocation, caller)?;
        if let Reply::Route(route::Reply::Pin(pin) | route::Reply::Whoami(Whoami { pin, .. })) =
            &mut answer.reply
        {
            pin.export = self.keep(call, pin);
        }
        content::answer(answer, budget)
    }

    /// Where the call goes unless its own flags say otherwise. With none of these, routing goes on to
    /// the `CURSOR_BROWSER_` variables and the folder.
    fn fallback(&self, call: &Call) -> Destination {
        let asked = arguments::workspace(&call.arguments).map(str::to_owned);
        let is_pinnable = call.era == Era::Handshake && !call.tool.pins();
        match asked.or_else(|| lock(&self.pinned).clone().filter(|_| is_pinnable)) {
            Some(name) => Destination { workspace: Some(name), ..Destination::default() },
            None => self.destination.clone(),
        }
    }

    fn adjust(&self, invocation: &mut Invocation) {
        let Invocation { task, options, budget, .. } = invocation;
        options.timeout_ms = options.timeout_ms.or(self.options.timeout_ms);
        options.tab = options.tab.take().or_else(|| self.options.tab.clone());
        if budget.bytes == Some(DEFAULT_MAX_CHARS as usize) {
            budget.bytes = self.budget.bytes;
        }
        let commands = match task {
            Task::Bridge(command) => vec![command],
            Task::Steps(batch, _) => {
                batch.steps.iter_mut().map(|s| &mut s.request.command).collect()
            }
            _ => Vec::new(),
        };
        for command in commands {
            if let Command::View(view::Command::Screenshot(shot)) = command {
                shot.preview = true;
            }
        }
    }

    /// Pins the window if the call asks for that, and says how to stay with it, in place of the
    /// shell's export line. The stateless revision forbids state between calls.
    fn keep(&self, call: &Call, pin: &Pin) -> String {
        let argument = format!("workspace: {:?}", pin.workspace);
        match (call.tool.pins(), call.era) {
            (true, Era::Handshake) => {
                *lock(&self.pinned) = Some(pin.window.id.clone());
                format!("pinned: calls that name no workspace now go to {argument}")
            }
            (true, Era::Stateless) => {
                format!(
                    "not pinned, as this client's protocol is stateless: give {argument} in every call"
                )
            }
            (false, _) => argument,
        }
    }
}

/// Claude Code sets the first. Cursor sets the second, with commas between a workspace's folders.
fn client_project() -> Option<PathBuf> {
    let folder_in = |name| {
        let value = std::env::var(name).ok()?;
        // A comma may also be part of a folder's name.
        let ends = [value.len()].into_iter().chain(value.rmatch_indices(',').map(|(at, _)| at));
        ends.map(|end| PathBuf::from(&value[..end]))
            .find(|path| path.is_absolute() && path.is_dir())
    };
    ["CLAUDE_PROJECT_DIR", "WORKSPACE_FOLDER_PATHS"].into_iter().find_map(folder_in)
}

/// The client's own folder, then those of the window that the call goes to.
fn workspace_folders(destination: &Destination, caller: &Caller) -> Vec<PathBuf> {
    let of_window = match caller.choose(destination) {
        Ok(Choice::Window(window, _)) => window.project.paths,
        _ => Vec::new(),
    };
    caller.folder.iter().cloned().chain(of_window).collect()
}
