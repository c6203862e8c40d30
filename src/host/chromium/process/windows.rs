//! On Windows the browser inherits two pipe handles, whose numbers are on its command line.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::process::{Child, Command};

const HANDLE_FLAG_INHERIT: u32 = 1;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
}

/// Starts the browser. Returns our ends of its pipes.
pub fn spawn(mut command: Command) -> io::Result<(Child, impl Read + Send, impl Write + Send)> {
    let (its_input, to_browser) = io::pipe()?;
    let (from_browser, its_output) = io::pipe()?;
    let (input, output) = (set_inheritable(&its_input, true)?, set_inheritable(&its_output, true)?);
    let child = command.arg(format!("--remote-debugging-io-pipes={input},{output}")).spawn()?;
    Ok((child, from_browser, to_browser))
}

/// Returns the handle's number.
pub fn set_inheritable(pipe: &impl AsRawHandle, inherit: bool) -> io::Result<usize> {
    let handle = pipe.as_raw_handle();
    // SAFETY: the handle is open for as long as `pipe` is borrowed.
    match unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, u32::from(inherit)) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(handle.addr()),
    }
}

/// The browser keeps its helpers in a job, which ends with it.
pub fn kill_all(child: &mut Child) {
    let _ = child.kill();
}

/// Locks are not inherited on Windows, so there is none to wait for.
pub fn try_lock_for_children(_file: &File) -> bool {
    true
}
