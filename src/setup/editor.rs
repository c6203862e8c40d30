//! Finding Cursor on this machine, and running its command-line program.

use std::ffi::OsStr;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use super::extension::{self, Installed};
use crate::command::{Code, Error, Result};
use crate::deadline::Deadline;
use crate::files;

const RUN_TIME: Duration = Duration::from_secs(90);
const RUN_CHECK: Duration = Duration::from_millis(10);

/// Names the desktop's program, in place of PATH and the usual places.
const PROGRAM_VARIABLE: &str = "CURSOR_BROWSER_CURSOR";
const SERVER_FOLDER: &str = ".cursor-server";
/// Absolute, or below the home folder.
const USUAL_PLACES: &[&str] = &[
    "/Applications/Cursor.app/Contents/Resources/app/bin/cursor",
    "Applications/Cursor.app/Contents/Resources/app/bin/cursor",
    "AppData/Local/Programs/cursor/resources/app/bin/cursor.cmd",
    "C:/Program Files/cursor/resources/app/bin/cursor.cmd",
    "/usr/share/cursor/bin/cursor",
    "/opt/cursor/bin/cursor",
];
/// Folders of a remote server's installation that hold one folder for each release.
const SERVER_RELEASES: &[&str] = &["bin", "bin/linux-x64", "bin/linux-arm64", "cli/servers"];
const SERVER_PROGRAMS: &[&str] = &["bin/cursor-server", "server/bin/cursor-server"];

/// An AppImage has no program that we can find, but has extensions.
pub fn cursor_is_installed() -> bool {
    files::home().is_ok_and(|home| {
        extension_folders(&home).iter().any(|folder| folder.is_dir()) || !programs(&home).is_empty()
    })
}

/// The desktop's, then the remote server's.
fn extension_folders(home: &Path) -> [PathBuf; 2] {
    [".cursor", SERVER_FOLDER].map(|name| home.join(name).join("extensions"))
}

/// The state of the extension in the Cursor that [`run`] would reach.
pub fn installed_extension() -> Result<Installed> {
    let home = files::home()?;
    let [desktop, server] = extension_folders(&home).map(|folder| extension::installed_in(&folder));
    let is_server = |program: &PathBuf| program.starts_with(home.join(SERVER_FOLDER));
    // Under WSL the desktop's program installs into the server's folder.
    let on_server = programs(&home).first().is_some_and(is_server) || desktop == Installed::No;
    Ok(if on_server { server } else { desktop })
}

/// The likeliest first.
fn programs(home: &Path) -> Vec<PathBuf> {
    let releases = SERVER_RELEASES
        .iter()
        .flat_map(|folder| std::fs::read_dir(home.join(SERVER_FOLDER).join(folder)))
        .flatten()
        .flatten();
    let mut servers: Vec<_> = releases
        .flat_map(|release| SERVER_PROGRAMS.iter().map(move |name| release.path().join(name)))
        .collect();
    servers.sort_unstable_by_key(|program| {
        std::cmp::Reverse(program.metadata().and_then(|file| file.modified()).ok())
    });

    let usual = USUAL_PLACES.iter().map(|place| home.join(place));
    let desktops: Vec<_> = match std::env::var_os(PROGRAM_VARIABLE).filter(|path| !path.is_empty())
    {
        Some(chosen) => vec![chosen.into()],
        None => which::which_all("cursor").into_iter().flatten().chain(usual).collect(),
    };
    desktops.into_iter().chain(servers).filter(|program| program.is_file()).collect()
}

/// Runs each of Cursor's programs until one's work passes `worked`: the `cursor` on PATH may be the
/// terminal agent's launcher, and a remote one does nothing outside the editor's own terminal, yet
/// exits with 0. `Ok(false)` means that there is no program.
pub fn run(arguments: &[&OsStr], worked: impl Fn(&str) -> bool) -> Result<bool> {
    let mut first_failure = None;
    for program in programs(&files::home()?) {
        let said = match run_one(&program, arguments) {
            Ok((true, said)) if worked(&said) => return Ok(true),
            Ok((_, said)) => said,
            Err(cause) => cause.to_string(),
        };
        let message = format!("{} failed: {}", program.display(), said.trim());
        first_failure.get_or_insert(Error::new(
            Code::HostError,
            message,
            "run it in a terminal inside Cursor",
        ));
    }
    first_failure.map_or(Ok(false), Err)
}

/// Whether it exited with 0, and what it printed.
fn run_one(program: &Path, arguments: &[&OsStr]) -> std::io::Result<(bool, String)> {
    // A file, since a pipe would stay open for as long as any process that the program starts.
    let mut output = tempfile::tempfile()?;
    let mut child = Command::new(program)
        .args(arguments)
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(output.try_clone()?)
        .spawn()?;
    let deadline = Deadline::after(RUN_TIME);
    let status = loop {
        match child.try_wait()? {
            Some(status) => break status,
            None if deadline.has_passed() => {
                child.kill()?;
                return Err(std::io::ErrorKind::TimedOut.into());
            }
            None => std::thread::sleep(RUN_CHECK),
        }
    };
    let mut said = Vec::new();
    output.rewind()?;
    output.read_to_end(&mut said)?;
    Ok((status.success(), String::from_utf8_lossy(&said).into_owned()))
}
