//! Windows, pins and health as text.

use super::navigate::tab_list;
use crate::command::HostKind;
use crate::command::route::{ChosenBy, Health, Pin, Reply, WindowSummary};

pub fn text(reply: &Reply) -> String {
    match reply {
        Reply::Windows(windows) if windows.is_empty() => {
            "no live windows (Cursor's Agents window loads no extensions); \
             `cursor-browser doctor` says why"
                .to_owned()
        }
        Reply::Windows(windows) => windows.iter().map(row).collect::<Vec<_>>().join("\n"),
        Reply::Pin(pinned) => pin(pinned),
        Reply::Export(line) => line.clone(),
        Reply::Whoami(whoami) => format!("{}\n{}", pin(&whoami.pin), tab_list(&whoami.tabs)),
        Reply::Health(report) => health(report),
    }
}

fn row(window: &WindowSummary) -> String {
    let paths = window.paths.iter().map(|path| path.display().to_string());
    let port = window.port.map(|port| format!("port {port}"));
    let version = match (&window.version, window.needs_setup) {
        (_, true) => Some("older Node tool: needs `cursor-browser setup`".to_owned()),
        (version, false) => version.as_ref().map(|version| format!("v{version}")),
    };
    let cells = [window.project.clone()].into_iter().chain(paths).chain(port).chain(version);
    cells.collect::<Vec<_>>().join("  ")
}

fn pin(pin: &Pin) -> String {
    let how = match pin.chosen_by {
        ChosenBy::Port => "by port",
        ChosenBy::Workspace => "by workspace",
        ChosenBy::WorkingDirectory => "by working directory",
        ChosenBy::OnlyLiveWindow => "as the only live window",
        ChosenBy::Session => "by session",
    };
    let state = if pin.window.live { "live" } else { "not live" };
    format!("{}\n{state}, chosen {how}\n{}", row(&pin.window), pin.export)
}

fn health(health: &Health) -> String {
    let Health { project, port, version, capabilities, .. } = health;
    let host = match capabilities.host {
        HostKind::Cursor => "Cursor's Browser Tab",
        HostKind::Launched => "a browser that we launched",
        HostKind::Attached => "an attached browser",
    };
    let input = if capabilities.real_input { "real mouse and keyboard" } else { "DOM events" };
    let devtools = match (capabilities.devtools, capabilities.host) {
        (false, _) => "no (no CSS :hover, resize, emulate or profile; recording starts late)",
        (true, HostKind::Cursor) => "yes (cookies, pdf, trace and foreign frames need --session)",
        (true, _) => "yes",
    };
    format!(
        "{project}  port {port}  v{version}  reachable\nhost: {host}\ninput: {input}\ndevtools: {devtools}"
    )
}
