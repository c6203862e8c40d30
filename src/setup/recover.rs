//! Having windows restart their bridges or reload, and pruning what does not come back.

use std::time::Duration;

use super::survey::{self, Condition, REGISTRY_CHECK, Seen};
use super::{doctor, editor};
use crate::client::Client;
use crate::command::Result;
use crate::command::setup::{Finding, Status, Topic};
use crate::deadline::Deadline;
use crate::files;
use crate::windows::{self, Window, registry};

const RESTART_TIME: Duration = Duration::from_secs(15);
const RELOAD_TIME: Duration = Duration::from_secs(60);
/// What a reloaded window gets to answer, once its bridge is there.
const LOADING_TIME: Duration = Duration::from_secs(15);
const HEALTH_CHECK: Duration = Duration::from_millis(100);
/// A window whose bridge was not even running has most likely been closed.
const TIME_FOR_THE_DEAD: Duration = Duration::from_secs(3);
const OTHERS_WITHOUT_A_BRIDGE: &str = "* 0\n";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    Restart,
    Reload,
}

impl Remedy {
    pub fn from_reload(reload: bool) -> Self {
        if reload { Self::Reload } else { Self::Restart }
    }

    fn write(self, lines: &str) -> Result<()> {
        let name = match self {
            Self::Restart => "request-restart",
            Self::Reload => "request-reload",
        };
        files::write_private(&files::state_path(name)?, lines.as_bytes())
    }

    /// Names each bridge, since a window may start its next one before it reads this, and must
    /// keep that. A restart also wakes any other window that is pausing between failed starts.
    fn request(self, windows: &[Seen]) -> Result<()> {
        let mut lines: String = windows.iter().map(|seen| seen.window.trigger_line()).collect();
        if self == Self::Restart {
            lines.push_str(OTHERS_WITHOUT_A_BRIDGE);
        }
        self.write(&lines)
    }
}

/// Reaches the windows that we do not know of too, whichever bridge they have by then.
pub fn ask_every_window(remedy: Remedy) -> Result<()> {
    remedy.write("")
}

pub fn every_window(remedy: Remedy) -> Result<Vec<Finding>> {
    let (mut findings, windows) = take_stock()?;
    match remedy {
        Remedy::Restart => remedy.request(&windows)?,
        Remedy::Reload => ask_every_window(remedy)?,
    }
    findings.extend(await_returns(&windows, remedy)?);
    if windows.is_empty() && editor::cursor_is_installed() {
        survey::await_any_window(TIME_FOR_THE_DEAD)?;
    }
    findings.extend(doctor::lack_of_windows(&survey::windows()?));
    if findings.is_empty() {
        findings.push(Topic::State.ok("nothing needed recovering"));
    }
    Ok(findings)
}

/// Restarts what a restart can cure, and reloads, if allowed, only what is still wrong after that.
pub fn ailing_windows(strongest: Remedy) -> Result<Vec<Finding>> {
    use Condition::*;
    let mut findings = treat(Remedy::Restart, |condition| {
        matches!(condition, OtherBridge(_) | Failing(_) | Dead)
    })?;
    if strongest == Remedy::Reload {
        let needs_it = |condition: &Condition| !matches!(condition, Healthy | OlderTool);
        findings.extend(treat(Remedy::Reload, needs_it)?);
    }
    Ok(findings)
}

/// Moves the running bridges to a binary that has just been installed.
pub fn after_upgrade() -> Result<Vec<Finding>> {
    let Ok(mut windows) = survey::windows() else {
        ask_every_window(Remedy::Restart)?;
        return Ok(Vec::new());
    };
    windows.retain(|seen| seen.is_running() && seen.window.session().is_none());
    Remedy::Restart.request(&windows)?;
    await_returns(&windows, Remedy::Restart)
}

fn treat(remedy: Remedy, needs_it: fn(&Condition) -> bool) -> Result<Vec<Finding>> {
    let (mut findings, mut windows) = take_stock()?;
    windows.retain(|seen| needs_it(&seen.condition));
    if !windows.is_empty() {
        remedy.request(&windows)?;
        findings.extend(await_returns(&windows, remedy)?);
    }
    Ok(findings)
}

/// Prunes dead standalone browsers, which nobody restarts, and returns the editor's windows.
fn take_stock() -> Result<(Vec<Finding>, Vec<Seen>)> {
    let mut findings = Vec::new();
    if registry::read().is_err() {
        registry::repair()?;
        findings.push(Topic::State.done("set the damaged registry aside"));
        survey::await_any_window(TIME_FOR_THE_DEAD)?;
    }
    let all = survey::windows()?;
    survey::check_sandbox(&all)?;
    let (editors, sessions): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|seen| seen.window.session().is_none());
    for dead in sessions.iter().filter(|seen| seen.condition == Condition::Dead) {
        findings.push(prune(&dead.window)?);
    }
    Ok((findings, editors))
}

fn await_returns(windows: &[Seen], remedy: Remedy) -> Result<Vec<Finding>> {
    let (time, starting_time, verb) = match remedy {
        Remedy::Restart => (RESTART_TIME, Duration::ZERO, "restarted the bridge of"),
        Remedy::Reload => (RELOAD_TIME, LOADING_TIME, "reloaded"),
    };
    let (long, short) = (Deadline::after(time), Deadline::after(TIME_FOR_THE_DEAD));
    let outcome = |seen: &Seen| {
        let deadline = if seen.is_running() { &long } else { &short };
        Ok(match (successor(&seen.window, windows, deadline)?, &seen.condition) {
            (Some(window), _) => match once_started(window, &long.within(starting_time))? {
                Seen { window, condition: Condition::Healthy | Condition::OtherExtension } => {
                    Topic::Window.done(format!("{verb} {window}"))
                }
                seen => doctor::describe(&seen),
            },
            (None, Condition::Dead) => prune(&seen.window)?,
            (None, Condition::Remembered | Condition::OlderTool) => {
                Finding { status: Status::Note, ..doctor::describe(seen) }
            }
            (None, _) => Topic::Window.problem(
                format!("{} has not started a new bridge", seen.window),
                "click the bridge's item in that window's status bar, or reload the window",
            ),
        })
    };
    windows.iter().map(outcome).collect()
}

/// A bridge registers before its window has finished loading, and may be restarted meanwhile.
fn once_started(mut window: Window, deadline: &Deadline) -> Result<Seen> {
    loop {
        let condition = survey::condition(&window, &Client::new());
        let may_pass =
            matches!(condition, Condition::Failing(_) | Condition::Dead | Condition::Remembered);
        if !may_pass || deadline.has_passed() {
            return Ok(Seen { window, condition });
        }
        deadline.pause(HEALTH_CHECK)?;
        window = windows::refreshed(window)?;
    }
}

/// The window once another bridge has registered for it.
fn successor(former: &Window, before: &[Seen], deadline: &Deadline) -> Result<Option<Window>> {
    let follows = |now: &Window| {
        // An empty window takes a new id when it reloads.
        let is_renamed = former.project.paths.is_empty()
            && now.project.paths.is_empty()
            && before.iter().all(|seen| seen.window.id != now.id);
        let is_new = now.entry.is_some() && now.entry != former.entry;
        is_new && now.session().is_none() && (now.id == former.id || is_renamed)
    };
    loop {
        let found = registry::read()?.into_iter().find(follows);
        if found.is_some() || deadline.has_passed() {
            return Ok(found);
        }
        deadline.pause(REGISTRY_CHECK)?;
    }
}

fn prune(window: &Window) -> Result<Finding> {
    registry::remove(window)?;
    Ok(Topic::State.done(format!("pruned the dead entry of {window}")))
}
