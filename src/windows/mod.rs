//! Which bridges exist, which of them answer, and which one a command is for.

mod export;
pub mod registry;
mod routing;
pub mod sandbox;
mod window;

use std::path::Path;
use std::time::Duration;

pub use self::export::failing_line;
pub use self::routing::Choice;
use self::routing::{Asked, Query, Wanted};
pub use self::window::{Entry, Project, Window, session_id};
use crate::client::Client;
use crate::command::route::{ChosenBy, Pin, Shell, WindowSummary};
use crate::command::{Code, Destination, Error, Result};
use crate::deadline::Deadline;
use crate::{files, setup};

/// How long a window gets to restart its bridge before a command gives up.
const REVIVAL_TIME: Duration = Duration::from_secs(5);
/// Another command's request may replace ours before the window has read it.
const REVIVAL_REPEAT: Duration = Duration::from_millis(500);
const REVIVAL_CHECK: Duration = Duration::from_millis(10);

fn asked(flags: &Destination, folder: Option<&Path>) -> Result<Asked> {
    let by_flags = *flags != Destination::default();
    let asked = if by_flags {
        flags.clone()
    } else {
        Destination::from_variables(|name| std::env::var(name).ok())?
    };
    let workspace = asked.workspace.map(|typed| wanted(typed, folder)).transpose()?;
    Ok(Asked { by_flags, workspace, port: asked.port, session: asked.session })
}

/// The standalone browser that the flags or the variables name, if they name one.
pub fn asked_session(flags: &Destination) -> Result<Option<String>> {
    asked(flags, None)?.session()
}

/// Gathers the facts and routes. Bridges are probed only when the choice depends on it.
pub fn choose(flags: &Destination, folder: Option<&Path>, client: &Client) -> Result<Choice> {
    let asked = asked(flags, folder)?;
    if let Some(name) = asked.session()? {
        return Ok(Choice::Session(name));
    }

    let (mut closed, mut windows) = (registry::just_closed(), registry::read()?);
    let query = Query {
        asked,
        folder: folder.map(files::comparable),
        home: files::comparable(&files::home()?),
        has_cursor: windows.iter().any(|window| window.session().is_none())
            || setup::cursor_is_installed(),
    };
    while is_for_closed_window(&windows, &closed, &query) {
        std::thread::sleep(REVIVAL_CHECK);
        (closed, windows) = (registry::just_closed(), registry::read()?);
    }
    // Where this takes the only registered window, the request itself shows whether it is live.
    routing::route(&windows, &query).or_else(|_| {
        probe(&mut windows, client);
        routing::route(&windows, &query).or_else(|error| {
            check_for_sandbox(&windows)?;
            Err(error)
        })
    })
}

/// From inside a sandbox, no bridge answers.
fn check_for_sandbox(probed: &[Window]) -> Result<()> {
    let all_silent = !probed.is_empty() && !probed.iter().any(|window| window.live);
    if all_silent { sandbox::check() } else { Ok(()) }
}

/// Such a command waits until the window is back or proves to be closed, rather than go to another.
fn is_for_closed_window(windows: &[Window], closed: &[Window], query: &Query) -> bool {
    !closed.is_empty()
        && matches!(
            routing::route(&[windows, closed].concat(), query),
            Ok(Choice::Window(window, _)) if closed.contains(&window)
        )
}

/// A name is never tried as a path: from inside project A, `B` would then mean `A/B`, and so A.
fn wanted(typed: String, folder: Option<&Path>) -> Result<Wanted> {
    if !typed.contains(std::path::is_separator) && !matches!(typed.as_str(), "." | ".." | "~") {
        return Ok(Wanted::Name(typed));
    }
    let path = match Path::new(&typed).strip_prefix("~") {
        Ok(in_home) => files::home()?.join(in_home),
        Err(_) => folder.unwrap_or(Path::new("")).join(&typed),
    };
    if !path.exists() {
        let message = format!("the workspace path {} does not exist", path.display());
        return Err(Error::new(Code::NoWindow, message, "run `cursor-browser windows`"));
    }
    Ok(Wanted::Path(files::comparable(&path)))
}

/// Asks every bridge at once whether it and its workbench answer.
fn probe(windows: &mut [Window], client: &Client) {
    std::thread::scope(|scope| {
        for window in windows {
            scope.spawn(move || window.live = window.answers(client));
        }
    });
}

pub fn list(client: &Client) -> Result<Vec<WindowSummary>> {
    let mut windows = registry::read()?;
    probe(&mut windows, client);
    check_for_sandbox(&windows)?;
    Ok(windows.iter().map(Window::summary).filter(|one| one.live || one.needs_setup).collect())
}

pub fn pin(window: &Window, chosen_by: ChosenBy, shell: Shell) -> Result<Pin> {
    let key = routing::key_for(window, &registry::read()?);
    let summary = window.summary();
    let export = export::line(shell, &key, summary.port);
    Ok(Pin { window: summary, chosen_by, workspace: key, export })
}

/// The same window as the registry has it now, after a request that may have revived it.
pub fn refreshed(window: Window) -> Result<Window> {
    Ok(registry::find(&window.id)?.unwrap_or(window))
}

/// Asks one window to restart its bridge, and waits for the new one to register.
pub fn revive(window: &Window) -> Result<Window> {
    let disabled = std::env::var_os("CURSOR_BROWSER_NO_AUTO_RECOVER").is_some_and(|on| on == "1");
    if disabled || window.needs_setup() {
        return Err(down(window));
    }
    let token = |window: &Window| window.entry.as_ref().and_then(|entry| entry.token.clone());
    let trigger = files::state_path("request-restart")?;

    let deadline = Deadline::after(REVIVAL_TIME);
    let mut next_request = Deadline::after(Duration::ZERO);
    while !deadline.has_passed() {
        if next_request.has_passed() {
            files::write_private(&trigger, window.trigger_line().as_bytes())?;
            next_request = Deadline::after(REVIVAL_REPEAT);
        }
        let now = registry::find(&window.id)?;
        if let Some(now) = now.filter(|now| now.entry.is_some() && token(now) != token(window)) {
            return Ok(now);
        }
        deadline.pause(REVIVAL_CHECK)?;
    }
    registry::remove(window)?;
    Err(down(window))
}

pub fn down(window: &Window) -> Error {
    if window.needs_setup() {
        return Error::new(
            Code::NoWindow,
            format!("{window} runs the older Node tool of this name"),
            "run `cursor-browser setup`, then reload that window",
        );
    }
    Error::new(
        Code::BridgeDown,
        format!("the bridge of {window} is down"),
        "open that project in Cursor or run `cursor-browser recover`; -w names another window",
    )
}
