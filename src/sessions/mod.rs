//! Standalone browsers, each behind a bridge of its own.

use crate::command::standalone::Task;
use crate::command::{Answer, Destination, Error, Options, Result};
use crate::dispatch::Caller;
use crate::windows::Window;

pub fn run(task: Task, _to: &Destination, _options: Options, _caller: &Caller) -> Result<Answer> {
    match task {}
}

/// The hidden command `serve-session`.
pub fn serve(_words: &[String]) -> Result<()> {
    Err(Error::internal("standalone browsers are not built yet"))
}

/// The session's bridge, started first if `may_start` and there is none.
pub fn reach(_name: &str, _may_start: bool) -> Result<Window> {
    Err(Error::internal("standalone browsers are not built yet"))
}
