//! Standalone browsers. A session is a name, a profile, and a bridge process that owns its browser.

mod detach;
mod folder;
mod jar;
mod lifetime;
mod plan;
mod saved;
mod serve;
mod stored;

use self::folder::Session;
pub use self::lifetime::reach;
use self::lifetime::with_turn;
use self::plan::{Plan, Record};
use self::saved::Errand;
pub use self::serve::serve;
use crate::command::standalone::{
    Display, Listing, Reply, SessionSummary, StateFile, Stopped, Task, needs_session,
};
use crate::command::{
    self, Answer, Command, Destination, Effect, Error, Options, Request, Result, navigate,
};
use crate::dispatch::Caller;
use crate::host::chromium::{Endpoint, find_browser};
use crate::windows::{self, Choice};

const DEFAULT_NAME: &str = "default";

pub fn run(task: Task, to: &Destination, options: Options, caller: &Caller) -> Result<Answer> {
    let errand = |options| Ok(Errand { session: routed(to, caller)?, options, caller });
    let reply = match task {
        Task::Launch { browser, display } => launch(&named(to)?, browser.as_deref(), display)?,
        Task::Connect { address } => {
            Endpoint::parse(&address)?;
            start(&named(to)?, &Plan::Connect { address })?
        }
        Task::Login { url, browser } => {
            login(&named(to)?, url, browser.as_deref(), options, caller)?
        }
        Task::Stop => Reply::Stopped(vec![stop(&named(to)?, caller)?]),
        Task::StopAll => {
            // One that fails must not leave the others running.
            let tried: Vec<_> = Session::all()?.iter().map(|it| stop(it, caller)).collect();
            let all: Result<Vec<_>> = tried.into_iter().collect();
            Reply::Stopped(all?.into_iter().filter(|one| one.was_running).collect())
        }
        Task::List => Reply::Listing(list()?),
        Task::Save(file) => errand(options)?.save(&file)?,
        Task::Load(file) => errand(options)?.load(&file)?,
        Task::Clear(StateFile::SessionsOwn) => errand(options)?.clear()?,
        Task::Clear(file) => Errand { session: named(to)?, options, caller }.delete(&file)?,
    };
    Ok(command::Reply::Standalone(reply).into())
}

/// For a command that can only mean a standalone browser.
fn named(to: &Destination) -> Result<Session> {
    match windows::asked_session(to)? {
        Some(name) => Session::named(&name),
        None if *to == Destination::default() => Session::named(DEFAULT_NAME),
        None => Err(needs_session("do this")),
    }
}

/// For a command that could be taken to mean Cursor's tab, for which no session may stand in.
fn routed(to: &Destination, caller: &Caller) -> Result<Session> {
    match caller.choose(to)? {
        Choice::Session(name) => Session::named(&name),
        Choice::Window(window, _) => {
            Session::named(window.session().ok_or_else(|| needs_session("hand over its state"))?)
        }
    }
}

/// The plan for a browser of ours, and the record to keep once it has started.
fn prepare(session: &Session, browser: Option<&str>, display: Display) -> Result<(Plan, Record)> {
    let mut record = Record::read(session)?;
    if browser.is_some() {
        record.chosen = Some(find_browser(browser)?);
    }
    let plan = record.launch_plan(display)?;
    Ok((plan.clone(), Record { running: Some(plan), ..record }))
}

fn launch(session: &Session, browser: Option<&str>, display: Display) -> Result<Reply> {
    let (plan, record) = prepare(session, browser, display)?;
    let reply = start(session, &plan)?;
    record.write(session)?;
    Ok(reply)
}

fn start(session: &Session, plan: &Plan) -> Result<Reply> {
    with_turn(session, |turn| match (turn.bridge()?, Record::read(session)?.running) {
        (None, _) => turn.start(plan).map(drop),
        (Some(_), Some(running)) if running != *plan => Err(Error::usage(
            format!("session {} is already running ({})", session.name, running.describe()),
            format!(
                "run `cursor-browser --session {} stop` first, or use another name",
                session.name
            ),
        )),
        (Some(_), _) => Ok(()),
    })?;
    Ok(Reply::Started(summary(session, Some(plan))))
}

/// Returns once the page is on screen. The bridge ends by itself when the window is closed.
fn login(
    session: &Session,
    url: String,
    browser: Option<&str>,
    options: Options,
    caller: &Caller,
) -> Result<Reply> {
    let (plan, record) = prepare(session, browser, Display::SignIn)?;
    let window = with_turn(session, |turn| {
        turn.stop(&caller.client)?;
        turn.start(&plan)
    })?;
    record.write(session)?;
    let open = navigate::Command::Open { url, new_tab: false, wait_server: false };
    let request = Request { command: Command::Navigate(open), options };
    if let Err(error) = caller.deliver_to(&window, &request, Effect::Changes) {
        stop(session, caller)?;
        return Err(error);
    }
    Ok(Reply::SigningIn(summary(session, Some(&plan))))
}

fn stop(session: &Session, caller: &Caller) -> Result<Stopped> {
    let was = Record::read(session).unwrap_or_default().running;
    let was_running =
        session.folder.exists() && with_turn(session, |turn| turn.stop(&caller.client))?;
    let detached = was_running && matches!(was, Some(Plan::Connect { .. }));
    Ok(Stopped { name: session.name.clone(), was_running, detached })
}

fn list() -> Result<Listing> {
    let describe = |session: &Session| {
        let running = Record::read(session).unwrap_or_default().running;
        let is_alive = session.has_bridge()?;
        Ok(summary(session, running.as_ref().filter(|_| is_alive)))
    };
    let sessions = Session::all()?.iter().map(describe).collect::<Result<_>>()?;
    Ok(Listing { sessions, saved: saved::names()? })
}

fn summary(session: &Session, plan: Option<&Plan>) -> SessionSummary {
    SessionSummary { name: session.name.clone(), browser: plan.map(Plan::describe) }
}
