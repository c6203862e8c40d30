//! The replies of the `standalone` family as text.

use crate::command::standalone::Reply;
use crate::command::{Budget, Result};

pub fn text(reply: &Reply, _budget: Budget) -> Result<String> {
    match *reply {}
}
