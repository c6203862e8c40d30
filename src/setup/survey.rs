//! Asking every known window how it is.

use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use super::extension;
use crate::VERSION;
use crate::client::{CONNECT_TIME, Client, Fault};
use crate::command::{Answer, Error, Reply, Result, route};
use crate::deadline::Deadline;
use crate::windows::{Window, registry, sandbox};

pub const REGISTRY_CHECK: Duration = Duration::from_millis(20);

#[derive(Debug, PartialEq)]
pub enum Condition {
    Healthy,
    /// The bridge is of this other version.
    OtherBridge(String),
    /// The window has loaded another extension than ours.
    OtherExtension,
    OlderTool,
    /// The bridge is there, and it or the workbench behind it does not work.
    Failing(Error),
    /// Registered, and nothing listens.
    Dead,
    /// A project whose bridge has gone without its window saying goodbye.
    Remembered,
    /// This shell may not connect, so nothing is known.
    Forbidden,
}

pub struct Seen {
    pub window: Window,
    pub condition: Condition,
}

impl Seen {
    /// Whether one of our bridges is there, working or not.
    pub fn is_running(&self) -> bool {
        use Condition::*;
        matches!(self.condition, Healthy | OtherBridge(_) | OtherExtension | Failing(_))
    }
}

/// Editor windows and standalone browsers alike.
pub fn windows() -> Result<Vec<Seen>> {
    let (windows, client) = (registry::read()?, &Client::new());
    let see = |window| Seen { condition: condition(&window, client), window };
    Ok(std::thread::scope(|scope| {
        let threads: Vec<_> =
            windows.into_iter().map(|window| scope.spawn(move || see(window))).collect();
        threads.into_iter().flat_map(|thread| thread.join()).collect()
    }))
}

pub fn condition(window: &Window, client: &Client) -> Condition {
    let Some(entry) = &window.entry else { return Condition::Remembered };
    if window.needs_setup() {
        let listens =
            TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, entry.port).into(), CONNECT_TIME);
        return if listens.is_ok() { Condition::OlderTool } else { Condition::Dead };
    }
    let other_version = entry.version.clone().filter(|version| version != VERSION);
    match (window.health(client), other_version) {
        (Err(Fault::Absent), _) => Condition::Dead,
        (Err(Fault::Forbidden), _) => Condition::Forbidden,
        (_, Some(version)) => Condition::OtherBridge(version),
        (Ok(Err(error)) | Err(Fault::Refused(error) | Fault::Unanswered(error)), _) => {
            Condition::Failing(error)
        }
        (Ok(Ok(answer)), _) if has_other_extension(&answer) => Condition::OtherExtension,
        (Ok(Ok(_)), _) => Condition::Healthy,
    }
}

fn has_other_extension(answer: &Answer) -> bool {
    let Reply::Route(route::Reply::Health(health)) = &answer.reply else { return false };
    health.extension_version.as_ref().is_some_and(|loaded| *loaded != extension::version())
}

/// Fails if a sandbox may be all that is wrong. Nothing may then be pruned or restarted.
pub fn check_sandbox(windows: &[Seen]) -> Result<()> {
    if windows.iter().any(|seen| seen.condition == Condition::Forbidden) {
        return Err(sandbox::forbidden());
    }
    if windows.iter().any(Seen::is_running) { Ok(()) } else { sandbox::check() }
}

/// Gives a window that we do not know of yet some time to register.
pub fn await_any_window(time: Duration) -> Result<()> {
    let deadline = Deadline::after(time);
    let is_editor = |window: &Window| window.entry.is_some() && window.session().is_none();
    while !deadline.has_passed() && !registry::read()?.iter().any(is_editor) {
        deadline.pause(REGISTRY_CHECK)?;
    }
    Ok(())
}
