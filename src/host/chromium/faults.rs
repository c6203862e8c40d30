//! The ways in which a browser or a tab goes away, as errors.

use crate::command::{Code, Error, Result};
use crate::host::devtools_error;

pub fn browser_gone() -> Error {
    Error::new(
        Code::BrowserGone,
        "the browser quit, or its debugger was detached",
        "run it again, or `open <url>`: that starts the browser or attaches to it anew",
    )
}

pub fn tab_closed() -> Error {
    let next = "run `cursor-browser tabs`, or `cursor-browser open URL`";
    Error::new(Code::TabClosed, "the tab was closed", next)
}

pub fn tab_crashed() -> Error {
    devtools_error("Target crashed")
}

pub fn frame_gone() -> Error {
    devtools_error("navigated or closed")
}

/// A frame whose session is unknown has not taken its tab with it.
pub fn of_frame<T>(answer: Result<T>) -> Result<T> {
    answer.map_err(|error| match error.code {
        Code::TabClosed => devtools_error("No frame for given id"),
        _ => error,
    })
}
