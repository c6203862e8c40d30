//! Runs the `debug` family.

use crate::bridge::Context;
use crate::command::Result;
use crate::command::debug::{Command, Reply};

pub fn run(_context: &Context, command: Command) -> Result<Reply> {
    match command {}
}
