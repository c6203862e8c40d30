//! A browser process that we own, with DevTools on a pair of pipes.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

#[cfg(windows)]
pub use self::platform::set_inheritable;
use super::flags::flags;
use super::wire::Wire;
use crate::command::{Code, Error, Result};
use crate::deadline::Deadline;

/// How long a browser gets to write its profile and exit before it is killed.
const EXIT_TIME: Duration = Duration::from_secs(10);
/// How long its helper processes get to follow it.
const HELPERS_EXIT_TIME: Duration = Duration::from_secs(3);
const EXIT_CHECK: Duration = Duration::from_millis(5);
const READ_BUFFER: usize = 64 * 1024;

pub struct Launch {
    pub program: PathBuf,
    pub extra_flags: Vec<String>,
    pub headed: bool,
    pub profile: PathBuf,
    /// Receives what the browser prints.
    pub log: PathBuf,
}

pub struct Process {
    child: Child,
    log: PathBuf,
}

impl Process {
    pub fn start(launch: &Launch) -> Result<(Self, Wire)> {
        let log =
            claim_log(&launch.log).map_err(|cause| Error::file("open", &launch.log, cause))?;
        let mut command = Command::new(&launch.program);
        command.args(flags(&launch.profile, launch.headed, &launch.extra_flags));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log);
        let (child, from_browser, mut to_browser) = platform::spawn(command).map_err(|cause| {
            let message = format!("could not start {}: {cause}", launch.program.display());
            Error::new(Code::NoBrowser, message, "name a browser with `launch --browser PATH`")
        })?;
        let messages = BufReader::with_capacity(READ_BUFFER, from_browser).split(0);
        let wire = Wire {
            incoming: Box::new(messages.map_while(std::io::Result::ok)),
            send: Box::new(move |mut message| {
                message.push('\0');
                to_browser.write_all(message.as_bytes())
            }),
        };
        Ok((Self { child, log: launch.log.clone() }, wire))
    }

    /// The end of what the browser printed, which says why it did not start.
    pub fn last_words(&self) -> String {
        let text = String::from_utf8_lossy(&fs::read(&self.log).unwrap_or_default()).into_owned();
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        let without_prefix = |line: &&str| {
            let text = line.strip_prefix('[').and_then(|rest| rest.split_once("] "));
            text.map_or(*line, |(_, text)| text).chars().take(300).collect::<String>()
        };
        let last = &lines[lines.len().saturating_sub(3)..];
        last.iter().map(without_prefix).collect::<Vec<_>>().join(" / ")
    }

    /// Waits for a browser that has been told to close, then ends whatever is left of it.
    pub fn finish(mut self) {
        wait_until(EXIT_TIME, || !matches!(self.child.try_wait(), Ok(None)));
        platform::kill_all(&mut self.child);
        let _ = self.child.wait();
        let _ = claim_when_free(&self.log);
    }
}

/// Every process of a browser inherits its log, and with it the lock on that file. So the lock
/// tells when the last of them has gone, even after their bridge was killed. A new browser must
/// wait for that, or it would hand over to the dying one and exit.
fn claim_when_free(log: &Path) -> std::io::Result<File> {
    let file = File::options().create(true).append(true).open(log)?;
    wait_until(HELPERS_EXIT_TIME, || platform::try_lock_for_children(&file));
    Ok(file)
}

fn claim_log(log: &Path) -> std::io::Result<File> {
    let file = claim_when_free(log)?;
    File::create(log)?;
    Ok(file)
}

fn wait_until(limit: Duration, mut done: impl FnMut() -> bool) {
    let deadline = Deadline::after(limit);
    while !done() && !deadline.has_passed() {
        std::thread::sleep(EXIT_CHECK);
    }
}
