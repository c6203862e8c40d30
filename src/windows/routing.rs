//! Routing as a pure function. Where it is not sure, it fails.

use std::path::{Path, PathBuf};

use super::Window;
use super::window::SESSION_PREFIX;
use crate::command::route::ChosenBy;
use crate::command::{Code, Error, Result, closest};

#[cfg(test)]
mod tests;

#[derive(Debug, PartialEq)]
pub enum Choice {
    /// It may be down. That is for the caller to find out, and never a reason to take another.
    Window(Window, ChosenBy),
    Session(String),
}

/// Paths here and in the windows are real paths, made comparable.
pub struct Query {
    pub asked: Asked,
    pub folder: Option<PathBuf>,
    pub home: PathBuf,
    pub has_cursor: bool,
}

/// What the flags say or, where there are none, the variables.
#[derive(Default)]
pub struct Asked {
    pub by_flags: bool,
    pub workspace: Option<Wanted>,
    pub port: Option<u16>,
    pub session: Option<String>,
}

pub enum Wanted {
    Name(String),
    Path(PathBuf),
}

impl Asked {
    /// The standalone browser that was asked for, by `--session` or as `session:NAME`.
    pub fn session(&self) -> Result<Option<String>> {
        let as_workspace = match &self.workspace {
            Some(Wanted::Name(name)) => name.strip_prefix(SESSION_PREFIX),
            _ => None,
        };
        let Some(name) = self.session.as_deref().or(as_workspace) else { return Ok(None) };
        let pinned = as_workspace == Some(name) && !self.by_flags;
        let other_workspace = self.workspace.is_some() && as_workspace != Some(name);
        if other_workspace || (self.port.is_some() && !pinned) {
            return Err(Error::usage(
                format!("both the session {name:?} and a window were asked for"),
                if self.by_flags {
                    "give only one of --session, --workspace and --port"
                } else {
                    "unset CURSOR_BROWSER_SESSION or the pinned variables, or choose with a flag"
                },
            ));
        }
        Ok(Some(name.to_owned()))
    }
}

pub fn route(windows: &[Window], query: &Query) -> Result<Choice> {
    if let Some(name) = query.asked.session()? {
        return Ok(Choice::Session(name));
    }
    let chosen = |window: &Window, by| Ok(Choice::Window(window.clone(), by));
    let fail = |cause: String| Err(no_window(cause, windows));
    let on_port =
        |window: &&Window| query.asked.port.is_some_and(|port| window.port() == Some(port));

    if let Some(wanted) = &query.asked.workspace {
        let matches = matching(windows, wanted, &query.home)?;
        return match (matches.iter().copied().find(on_port), query.asked.port) {
            (Some(window), _) => chosen(window, ChosenBy::Port),
            (None, Some(port)) if query.asked.by_flags => {
                fail(format!("port {port} does not belong to {}", matches[0]))
            }
            // A pinned port may have passed to another project; the pinned workspace has not.
            (None, _) => chosen(single(&matches, windows)?, ChosenBy::Workspace),
        };
    }
    if let Some(port) = query.asked.port {
        return match windows.iter().filter(on_port).collect::<Vec<_>>().as_slice() {
            [] => fail(format!("no bridge is registered on port {port}")),
            // A dead entry can name a port that a newer bridge has taken.
            several => match several.iter().filter(|window| window.live).collect::<Vec<_>>()[..] {
                [window] => chosen(window, ChosenBy::Port),
                _ => chosen(single(several, windows)?, ChosenBy::Port),
            },
        };
    }
    let containing = query.folder.as_ref().map(|folder| containing(windows, folder, &query.home));
    if let Some(matches) = containing.filter(|matches| !matches.is_empty()) {
        return chosen(single(&matches, windows)?, ChosenBy::WorkingDirectory);
    }
    let live: Vec<_> =
        windows.iter().filter(|window| window.live && window.session().is_none()).collect();
    match live[..] {
        [window] => chosen(window, ChosenBy::OnlyLiveWindow),
        [] if !query.has_cursor => Ok(Choice::Session("default".to_owned())),
        [] => Err(Error::new(
            Code::NoWindow,
            "no Cursor window has a live bridge; Cursor's Agents window loads no extensions",
            "open the project in an editor window, or run `cursor-browser ensure`; \
             `--session NAME` uses a standalone browser",
        )),
        _ => fail("the working directory is in no open window".to_owned()),
    }
}

/// What `--workspace` must be for this window: its name, or its path where names collide.
pub fn key_for(window: &Window, windows: &[Window]) -> String {
    let name = window.name();
    let is_plain = |key: &&str| !key.contains(char::is_control);
    let collides = windows.iter().any(|other| other.id != window.id && is_named(other, name));
    let reads_as_name =
        !name.contains(std::path::is_separator) && !matches!(name, "." | ".." | "~");
    let path = window.project.paths.first().and_then(|path| path.to_str());
    let key = if collides || !reads_as_name { path } else { Some(name) };
    key.filter(is_plain).unwrap_or(&window.id).to_owned()
}

fn is_named(window: &Window, name: &str) -> bool {
    let folder_is_named = |path: &PathBuf| path.file_name().is_some_and(|own| own == name);
    window.id == name
        || window.project.names.iter().any(|own| own == name)
        || window.project.paths.iter().any(folder_is_named)
}

/// Never empty.
fn matching<'a>(windows: &'a [Window], wanted: &Wanted, home: &Path) -> Result<Vec<&'a Window>> {
    let matches = match wanted {
        Wanted::Name(name) => windows.iter().filter(|window| is_named(window, name)).collect(),
        Wanted::Path(path) => containing(windows, path, home),
    };
    if !matches.is_empty() {
        return Ok(matches);
    }
    let cause = match wanted {
        Wanted::Path(path) => format!("no window has {} open", path.display()),
        Wanted::Name(name) => match closest(name, windows.iter().map(Window::name)) {
            Some(guess) => format!("no window is named {name:?}; did you mean {guess:?}?"),
            None => format!("no window is named {name:?}"),
        },
    };
    Err(no_window(cause, windows))
}

/// Whether `path` belongs to a window's folder. The home folder holds only itself.
pub fn holds(folder: &Path, path: &Path, home: &Path) -> bool {
    if folder == home { path == home } else { path.starts_with(folder) }
}

/// The windows with the longest folder that holds `path`.
fn containing<'a>(windows: &'a [Window], path: &Path, home: &Path) -> Vec<&'a Window> {
    let depth = |window: &Window| {
        let holding = window.project.paths.iter().filter(|own| holds(own, path, home));
        holding.map(|own| own.components().count()).max()
    };
    let deepest = windows.iter().filter_map(depth).max();
    windows.iter().filter(|window| deepest.is_some() && depth(window) == deepest).collect()
}

/// A dead window gives way only to a live one on the same folders.
fn single<'a>(matches: &[&'a Window], all: &[Window]) -> Result<&'a Window> {
    let one_project = matches.iter().all(|window| window.project.paths == matches[0].project.paths);
    let live: Vec<_> = matches.iter().filter(|window| window.live).collect();
    match live[..] {
        [window] if one_project => Ok(window),
        [] if one_project => Ok(matches[0]),
        _ => {
            let tied: Vec<_> = matches.iter().map(ToString::to_string).collect();
            Err(no_window(format!("several windows match: {}", tied.join(", ")), all))
        }
    }
}

fn no_window(mut message: String, windows: &[Window]) -> Error {
    let live: Vec<_> = windows.iter().filter(|window| window.live).collect();
    if live.is_empty() {
        message.push_str("; none is live (Cursor's Agents window loads no extensions)");
    }
    for window in live {
        message.push_str(&format!("\n  {window} port {}", window.port().unwrap_or_default()));
    }
    Error::new(Code::NoWindow, message, "choose one with --workspace NAME|PATH or --port N")
}
