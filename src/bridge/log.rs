//! `bridge.log`: starts, stops and faults. Never arguments or page text, which may be secret.

use std::io::Write;
use std::time::SystemTime;

use crate::files;
use crate::windows::Window;

const ROTATE_AT: u64 = 1 << 20;

/// A log that cannot be written must not stop the bridge.
pub fn write(window: &Window, event: &str) {
    let Ok(path) = files::state_path("bridge.log") else { return };
    if path.metadata().is_ok_and(|metadata| metadata.len() > ROTATE_AT) {
        let _ = std::fs::rename(&path, path.with_extension("log.1"));
    }
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let line = format!("{seconds} pid {} {:?} {event}\n", std::process::id(), window.name());
    let _ = files::open_private(&path).map(|mut file| file.write_all(line.as_bytes()));
}
