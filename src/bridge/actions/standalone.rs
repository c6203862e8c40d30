//! Runs the `standalone` family.

use crate::bridge::Context;
use crate::command::Result;
use crate::command::standalone::{Command, Reply};

pub fn run(_context: &Context, command: Command) -> Result<Reply> {
    match command {}
}
