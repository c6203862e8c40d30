//! `doctor`: how things stand, each finding with its fix. It changes nothing.

use std::net::{Ipv4Addr, TcpListener};

use super::extension::{self, Installed};
use super::survey::{self, Condition, Seen};
use super::{binary, editor, skill};
use crate::command::setup::{Finding, Topic};
use crate::command::{Destination, Error, Result};
use crate::host::chromium::find_browser;
use crate::windows::sandbox;
use crate::{VERSION, files};

const SETUP: &str = "run `cursor-browser setup`";
const RECOVER: &str = "run `cursor-browser recover`";

pub fn examine() -> Result<Vec<Finding>> {
    let mut findings = installation()?;
    let windows = survey::windows().unwrap_or_else(|error| {
        findings.push(Topic::State.failed(error));
        Vec::new()
    });
    // From inside a sandbox every other check would only mislead.
    if let Err(error) = survey::check_sandbox(&windows) {
        findings.push(Topic::Sandbox.failed(error));
        return Ok(findings);
    }
    if let Err(error) = ["", "windows"].into_iter().try_for_each(check_writable) {
        findings.push(Topic::State.failed(error));
    }
    findings.extend(skill::outdated()?.iter().map(|path| {
        Topic::Skill.note(format!("{} is missing or not this version's", path.display()), SETUP)
    }));
    findings.extend(ports(&windows));
    findings.extend(windows.iter().map(describe));
    findings.extend(lack_of_windows(&windows));
    Ok(findings)
}

pub fn no_cursor() -> Finding {
    Topic::Cursor.note(
        "Cursor was not found, so commands use a standalone browser",
        "if you have Cursor, run `cursor-browser setup` in a terminal inside it",
    )
}

pub fn current_extension() -> Finding {
    Topic::Extension.ok(format!("the extension {} is up to date", extension::ID))
}

pub fn current_bridge() -> Result<Finding> {
    Ok(Topic::Bridge.ok(format!("the bridge {} is up to date", binary::path()?.display())))
}

fn installation() -> Result<Vec<Finding>> {
    if !editor::cursor_is_installed() {
        let browser = match find_browser(None) {
            Ok(path) => Topic::Browser.ok(format!("that browser is {}", path.display())),
            Err(error) => Topic::Browser.failed(error),
        };
        return Ok(vec![no_cursor(), browser]);
    }
    let extension = match editor::installed_extension()? {
        Installed::Current => current_extension(),
        Installed::Differs => {
            Topic::Extension.problem("the installed extension is not this version's", SETUP)
        }
        // It may be in another profile. If it is in none, the lack of windows is the problem.
        Installed::No => {
            Topic::Extension.note("the extension is not in Cursor's default profile", SETUP)
        }
    };
    let bridge = if binary::is_current()? {
        current_bridge()?
    } else {
        let message = format!("{} is missing or is not this program", binary::path()?.display());
        Topic::Bridge.problem(message, SETUP)
    };
    Ok(vec![extension, bridge])
}

fn check_writable(state_folder: &str) -> Result<()> {
    let folder = files::state_path(state_folder)?;
    let written = if folder.exists() { tempfile::tempfile_in(&folder).map(drop) } else { Ok(()) };
    written.map_err(|cause| Error::file("write in", &folder, cause))
}

fn ports(windows: &[Seen]) -> Option<Finding> {
    if let Err(cause) = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)) {
        let message = format!("no port can be opened on 127.0.0.1: {cause}");
        return Some(
            Topic::Ports.problem(message, "check the firewall and the loopback interface"),
        );
    }
    let pinned = match Destination::from_variables(|name| std::env::var(name).ok()) {
        Ok(pinned) => pinned,
        Err(error) => return Some(Topic::Ports.failed(error)),
    };
    // Beside a pinned workspace, a port that has moved does no harm.
    let port = pinned.port.filter(|_| pinned.workspace.is_none())?;
    let is_served =
        windows.iter().any(|seen| seen.is_running() && seen.window.port() == Some(port));
    (!is_served).then(|| {
        let message = format!("CURSOR_BROWSER_CLI_PORT is {port}, where no bridge listens");
        Topic::Ports.problem(message, "unset it, then run `eval $(cursor-browser pin --export)`")
    })
}

pub fn describe(Seen { window, condition }: &Seen) -> Finding {
    let port = window.port().unwrap_or_default();
    let problem = |what: &str, fix: &str| Topic::Window.problem(format!("{window} {what}"), fix);
    match condition {
        Condition::Healthy => Topic::Window.ok(format!("{window} answers on port {port}")),
        Condition::OtherBridge(version) => problem(
            &format!("runs version {version} of the bridge, and this is {VERSION}"),
            match window.session() {
                Some(_) => "`stop` that session; the next `open` starts it again",
                None => "run `cursor-browser ensure`",
            },
        ),
        Condition::OtherExtension => problem(
            "has loaded another version of the extension",
            "reload that window, or run `cursor-browser ensure --reload`",
        ),
        Condition::OlderTool => problem(
            "runs the older Node tool of this name",
            "run `cursor-browser setup`, then reload that window",
        ),
        Condition::Failing(error) => {
            problem(&format!("does not work: {}", error.message), &error.next)
        }
        Condition::Dead => {
            problem(&format!("is registered on port {port}, where no bridge listens"), RECOVER)
        }
        Condition::Remembered => Topic::Window.note(
            format!("{window} has no bridge, so commands from inside it go to no other window"),
            "open it in Cursor, with the setting cursorBrowserCli.enabled on",
        ),
        Condition::Forbidden => Topic::Sandbox.failed(sandbox::forbidden()),
    }
}

pub fn lack_of_windows(windows: &[Seen]) -> Option<Finding> {
    let has_window =
        windows.iter().any(|seen| seen.is_running() && seen.window.session().is_none());
    (!has_window && editor::cursor_is_installed()).then(|| {
        Topic::Window.problem(
            "no Cursor window has a bridge; Cursor's Agents window loads no extensions",
            "open the project in an editor window; if it is open, reload it (under a profile of \
             its own, run `cursor-browser setup --profile NAME` first)",
        )
    })
}
