//! Set-up and recovery as text.

use crate::command::setup::Reply;

pub fn text(reply: &Reply) -> String {
    match *reply {}
}
