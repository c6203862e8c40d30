//! Installing the extension and the skills, and finding out why a bridge is missing.

use crate::command::Result;
use crate::command::setup::{Reply, Task};

pub fn run(task: Task) -> Result<Reply> {
    match task {}
}

pub fn cursor_is_installed() -> bool {
    which::which("cursor").is_ok()
}
