//! On Unix the browser reads DevTools messages from descriptor 3 and writes them to descriptor 4.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use crate::host::chromium::wire::WRITE_TIME;

/// Starts the browser in a process group of its own. Returns our ends of its pipes.
pub fn spawn(mut command: Command) -> io::Result<(Child, impl Read + Send, impl Write + Send)> {
    // A socket pair, since a write to a pipe cannot have a time limit.
    let (ours, theirs) = UnixStream::pair()?;
    ours.set_write_timeout(Some(WRITE_TIME))?;
    // SAFETY: `geteuid` has no preconditions.
    if unsafe { libc::geteuid() } == 0 {
        // Chromium refuses to run its sandbox as root.
        command.arg("--no-sandbox");
    }
    let descriptor = theirs.as_raw_fd();
    let hand_over = move || {
        for target in [3, 4] {
            // SAFETY: both calls are async-signal-safe. `dup2` onto itself would keep the
            // close-on-exec flag, hence the second.
            let failed = unsafe {
                libc::dup2(descriptor, target) < 0 || libc::fcntl(target, libc::F_SETFD, 0) < 0
            };
            if failed {
                return Err(io::Error::last_os_error());
            }
        }
        Ok(())
    };
    // SAFETY: the closure neither allocates nor takes a lock.
    let child = unsafe { command.process_group(0).pre_exec(hand_over) }.spawn()?;
    Ok((child, ours.try_clone()?, ours))
}

pub fn kill_all(child: &mut Child) {
    // SAFETY: no memory is involved. The group's id is not given out again while it has members.
    unsafe { libc::killpg(child.id().cast_signed(), libc::SIGKILL) };
}

/// Takes a lock that lasts until every copy of the descriptor is closed.
pub fn try_lock_for_children(file: &File) -> bool {
    // SAFETY: the descriptor is open for as long as `file` is borrowed.
    unsafe { libc::flock(file.as_raw_fd(), libc::LOCK_EX | libc::LOCK_NB) == 0 }
}
