//! Starts a session's bridge as a process that outlives the command and its terminal.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::sync_channel;

use super::folder::Session;
use super::plan::Plan;
use crate::command::{Code, Error, Result};
use crate::deadline::Deadline;

/// Returns once the browser runs and the bridge is registered. The plan goes by standard input,
/// since an address may hold a token, and the bridge answers with one line.
pub fn start_bridge(session: &Session, plan: &Plan, deadline: &Deadline) -> Result<()> {
    let failed = |cause: &dyn std::fmt::Display| {
        let message = format!("the bridge of session {} did not start: {cause}", session.name);
        Error::new(Code::BridgeDown, message, "run the command again, or `cursor-browser doctor`")
    };
    let mut command = Command::new(running_program().map_err(|cause| failed(&cause))?);
    command.args(["serve-session", &session.name]).current_dir(&session.folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut bridge = detached(&mut command).spawn().map_err(|cause| failed(&cause))?;
    let input = bridge.stdin.take().expect("it is piped");
    serde_json::to_writer(input, plan).map_err(|cause| failed(&cause))?;

    let (sender, receiver) = sync_channel(1);
    std::thread::spawn(move || {
        let mut line = String::new();
        let _ = BufReader::new(bridge.stdout.take().expect("it is piped")).read_line(&mut line);
        let _ = sender.send(line);
        // An MCP server lives long enough to collect zombies.
        bridge.wait()
    });
    let line = deadline.receive(&receiver)?.ok_or_else(|| failed(&"it took too long"))?;
    serde_json::from_str(&line).map_err(|_| failed(&"it exited"))?
}

/// Linux marks the path of a program that an upgrade has replaced, as happens to an MCP server.
fn running_program() -> std::io::Result<std::path::PathBuf> {
    let path = std::env::current_exe()?;
    let replaced = path.to_str().and_then(|path| path.strip_suffix(" (deleted)"));
    Ok(replaced.map_or(path.clone(), Into::into))
}

#[cfg(unix)]
fn detached(command: &mut Command) -> &mut Command {
    use std::os::unix::process::CommandExt;
    // SAFETY: `setsid` is async-signal-safe, and cannot fail in a process that was just forked.
    unsafe {
        command.pre_exec(|| {
            libc::setsid();
            Ok(())
        })
    }
}

#[cfg(windows)]
fn detached(command: &mut Command) -> &mut Command {
    use std::os::windows::process::CommandExt;

    use crate::host::chromium::set_inheritable;
    const DETACHED_PROCESS: u32 = 0x8;
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    // A child gets every inheritable handle, and whoever reads our output would wait for it to end.
    let _ = set_inheritable(&std::io::stdin(), false);
    let _ = set_inheritable(&std::io::stdout(), false);
    let _ = set_inheritable(&std::io::stderr(), false);
    command.creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP)
}
