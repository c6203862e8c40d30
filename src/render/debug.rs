//! The replies of the `debug` family as text.

use crate::command::debug::Reply;
use crate::command::{Budget, Result};

pub fn text(reply: &Reply, _budget: Budget) -> Result<String> {
    match *reply {}
}
