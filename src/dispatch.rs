//! Runs a task for a front end: here, or in the bridge that routing picks.

use std::path::PathBuf;

use crate::client::{Client, Fault};
use crate::command::route::{self, ChosenBy, Whoami};
use crate::command::{
    Answer, Code, Command, Destination, Effect, Error, Invocation, Options, Reply, Request, Result,
    Task, batch, navigate,
};
use crate::windows::{self, Choice, Window};
use crate::{files, permissions, sessions, setup};

/// Where a command comes from.
pub struct Caller {
    pub client: Client,
    /// Stands in for the working directory in routing.
    pub folder: Option<PathBuf>,
    /// Whether the only live window will do when the folder is in none.
    pub takes_only_window: bool,
}

/// Runs everything but the commands for a terminal, and writes the reply's files.
pub fn run(invocation: Invocation, caller: &Caller) -> Result<Answer> {
    let Invocation { spec, task, destination, options, .. } = invocation;
    // JSON has no way to spell a path that is not Unicode.
    let folder = caller.folder.clone().filter(|folder| folder.to_str().is_some());
    let options = Options { folder, ..options };
    let deliver = |command| {
        caller.deliver(&destination, &Request { command, options: options.clone() }, spec.effect)
    };
    let mut answer = match task {
        Task::Bridge(command) => deliver(command)?,
        Task::Steps(steps, secrets) => batch::conceal(secrets, deliver(Command::Batch(steps)))?,
        Task::Delegate(mut run) => {
            run.actor = std::env::var("JEV_BROWSER_ACTOR").ok();
            deliver(Command::Delegate(run))?
        }
        Task::Answered(reply) => (*reply).into(),
        Task::Route(task) => Reply::Route(caller.describe(&destination, &task)?).into(),
        Task::Setup(task) => Reply::Setup(setup::run(task)?).into(),
        Task::Standalone(task) => sessions::run(task, &destination, options, caller)?,
        Task::Skill(task) => Reply::Skill(setup::skill::run(task)?).into(),
        Task::Permissions(task) => permissions::run(task, &destination, caller)?,
        Task::Terminal(_) | Task::Mcp(_) => {
            return Err(Error::usage("this command is for a terminal", "run it in a shell"));
        }
    };
    answer.reply.artifacts().into_iter().try_for_each(files::save)?;
    Ok(answer)
}

impl Caller {
    /// Routes a request and sends it. It is sent a second time only if it cannot have had an effect.
    pub fn deliver(&self, to: &Destination, request: &Request, effect: Effect) -> Result<Answer> {
        let (window, chosen_by) = self.locate(to, request.command.opens_url())?;
        let mut answer = self.deliver_to(&window, request, effect)?;
        if chosen_by == ChosenBy::OnlyLiveWindow {
            answer.notes.insert(0, format!("using the only live window: {window}"));
        }
        Ok(answer)
    }

    pub fn deliver_to(&self, window: &Window, request: &Request, effect: Effect) -> Result<Answer> {
        // Even a look may load an address first, and a link may be good for one visit.
        let effect = if request.command.opens_url() { Effect::Changes } else { effect };
        let send =
            |window: &Window| window.send(&self.client, request, effect, request.longest_time());
        let outcome = match send(window) {
            Err(Fault::Absent) => send(&revive(window, request)?),
            Err(Fault::Unanswered(error))
                if effect == Effect::Reads && error.code == Code::BridgeDown =>
            {
                send(&revive(window, request)?)
            }
            outcome => outcome,
        };
        outcome.map_err(|fault| match fault {
            Fault::Absent => windows::down(window),
            Fault::Forbidden => windows::sandbox::forbidden(),
            Fault::Unanswered(error) if effect != Effect::Reads => error.after_acting(),
            Fault::Refused(error) | Fault::Unanswered(error) => error,
        })?
    }

    pub fn choose(&self, destination: &Destination) -> Result<Choice> {
        match windows::choose(destination, self.folder.as_deref(), &self.client)? {
            Choice::Window(window, ChosenBy::OnlyLiveWindow) if !self.takes_only_window => {
                Err(Error::new(
                    Code::NoWindow,
                    format!("this project is in no open window; the only live one is {window}"),
                    "open the project in Cursor, or name that window as the workspace",
                ))
            }
            choice => Ok(choice),
        }
    }

    fn locate(&self, destination: &Destination, may_start: bool) -> Result<(Window, ChosenBy)> {
        match self.choose(destination)? {
            Choice::Window(window, chosen_by) => Ok((window, chosen_by)),
            Choice::Session(name) => Ok((sessions::reach(&name, may_start)?, ChosenBy::Session)),
        }
    }

    fn describe(&self, destination: &Destination, task: &route::Task) -> Result<route::Reply> {
        let health = Request { command: Command::Route(route::Command::Health), ..tabs_request() };
        match *task {
            route::Task::Windows => Ok(route::Reply::Windows(windows::list(&self.client)?)),
            route::Task::Pin { export_only: false, shell } => {
                let (mut window, chosen_by) = self.locate(destination, false)?;
                window.live = window.answers(&self.client);
                Ok(route::Reply::Pin(windows::pin(&window, chosen_by, shell)?))
            }
            route::Task::Pin { export_only: true, shell } => {
                let (window, chosen_by) = self.locate(destination, false)?;
                self.deliver_to(&window, &health, Effect::Reads)?;
                let pin = windows::pin(&windows::refreshed(window)?, chosen_by, shell)?;
                Ok(route::Reply::Export(pin.export))
            }
            route::Task::Whoami => {
                let (window, chosen_by) = self.locate(destination, false)?;
                let answer = self.deliver_to(&window, &tabs_request(), Effect::Reads)?;
                let Reply::Navigate(navigate::Reply::Tabs(tabs)) = answer.reply else {
                    return Err(Error::internal("the bridge did not list its tabs"));
                };
                let window = windows::refreshed(window)?;
                let pin = windows::pin(&window, chosen_by, route::Shell::Posix)?;
                Ok(route::Reply::Whoami(Whoami { pin, tabs }))
            }
        }
    }
}

fn tabs_request() -> Request {
    Request { command: Command::Navigate(navigate::Command::Tabs), options: Options::default() }
}

fn revive(window: &Window, request: &Request) -> Result<Window> {
    windows::sandbox::check()?;
    match window.session() {
        Some(name) => {
            windows::registry::remove(window)?;
            sessions::reach(name, request.command.opens_url())
        }
        None => windows::revive(window),
    }
}
