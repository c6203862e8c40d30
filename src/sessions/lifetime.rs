//! Starting, finding and stopping a session, from a command's side.

use std::time::Duration;

use super::detach::start_bridge;
use super::folder::Session;
use super::plan::{Plan, Record};
use crate::client::Client;
use crate::command::standalone::{self, Display};
use crate::command::{Code, Command, Effect, Error, Options, Request, Result};
use crate::deadline::Deadline;
use crate::files;
use crate::windows::{self, Window, registry};

/// For a browser's first start on a busy machine, or for a person to allow debugging.
pub const START_TIME: Duration = Duration::from_secs(60);
/// Enough for another command to stop the session and start it again.
const TURN_TIME: Duration = Duration::from_secs(90);
const STOP_TIME: Duration = Duration::from_secs(25);
const STOP_REQUEST_TIME: Duration = Duration::from_secs(5);
const CHECK: Duration = Duration::from_millis(5);

/// The bridge of a session. One that died is started again; one that is stopped only if `start`.
pub fn reach(name: &str, start: bool) -> Result<Window> {
    let session = Session::named(name)?;
    if let Some(window) = registered(&session)? {
        return Ok(window);
    }
    if !start && !session.folder.exists() {
        return Err(not_running(&session));
    }
    with_turn(&session, |turn| {
        if let Some(window) = turn.bridge()? {
            return Ok(window);
        }
        let record = Record::read(&session)?;
        let headless = || turn.start(&record.launch_plan(Display::Headless)?);
        match &record.running {
            // Nobody is waiting at a sign-in window any more.
            Some(Plan::Launch { display: Display::SignIn, .. }) => headless(),
            Some(plan) => turn.start(plan),
            None if start => headless(),
            None => Err(not_running(&session)),
        }
    })
}

fn registered(session: &Session) -> Result<Option<Window>> {
    registry::find(&windows::session_id(&session.name))
}

fn not_running(session: &Session) -> Error {
    Error::new(
        Code::NoBrowser,
        format!("session {0} is not running", session.name),
        format!("start it with `cursor-browser --session {} open <url>`", session.name),
    )
}

/// The right to start or stop a session, which one command has at a time.
pub struct Turn<'a>(&'a Session);

pub fn with_turn<T>(session: &Session, work: impl FnOnce(&Turn) -> Result<T>) -> Result<T> {
    files::lock_within(&session.turn_lock(), TURN_TIME, || work(&Turn(session)))
        .map_err(windows::sandbox::blame)?
}

impl Turn<'_> {
    /// The session's bridge, if one is alive. One that is starting or ending is waited for.
    pub fn bridge(&self) -> Result<Option<Window>> {
        let deadline = Deadline::after(STOP_TIME);
        while self.0.has_bridge()? {
            if let Some(window) = registered(self.0)? {
                return Ok(Some(window));
            }
            if deadline.has_passed() {
                return Err(stuck(self.0, "has a bridge that does not register"));
            }
            deadline.pause(CHECK)?;
        }
        registered(self.0)?.as_ref().map(registry::remove).transpose()?;
        Ok(None)
    }

    /// There must be no bridge.
    pub fn start(&self, plan: &Plan) -> Result<Window> {
        windows::sandbox::check()?;
        start_bridge(self.0, plan, &Deadline::after(START_TIME + STOP_TIME))?;
        registered(self.0)?.ok_or_else(|| not_running(self.0))
    }

    /// Returns when the bridge and its browser have gone, with whether there was one.
    pub fn stop(&self, client: &Client) -> Result<bool> {
        let Some(window) = self.bridge()? else {
            return Record::mark_stopped(self.0).map(|()| false);
        };
        let command = Command::Standalone(standalone::Command::Stop);
        let request = Request { command, options: Options::default() };
        // The bridge may be gone before its answer is out, so its lock is what tells.
        if window.send(client, &request, Effect::Changes, STOP_REQUEST_TIME).is_err() {
            windows::sandbox::check()?;
        }
        let deadline = Deadline::after(STOP_TIME);
        while self.0.has_bridge()? {
            if deadline.has_passed() {
                let pid = window.entry.map_or(0, |entry| entry.pid);
                return Err(stuck(self.0, "did not stop").with_next(format!("end process {pid}")));
            }
            deadline.pause(CHECK)?;
        }
        Ok(true)
    }
}

fn stuck(session: &Session, state: &str) -> Error {
    Error::new(Code::Timeout, format!("session {} {state}", session.name), "run the command again")
}
