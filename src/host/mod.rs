//! What the bridge needs from a browser, whichever it is. Hosts know nothing of commands.

pub mod chromium;
pub mod cursor;
pub mod native;
mod pending;

use std::ops::Range;

use serde_json::Value;

pub use self::pending::{Calls, Pending, no_answer};
use crate::command::{Capabilities, Code, Error, Result};
use crate::deadline::Deadline;

#[derive(Clone, PartialEq, serde::Deserialize)]
pub struct TabFacts {
    pub title: String,
    pub url: String,
}

#[derive(serde::Serialize)]
pub struct Message {
    pub level: crate::command::activity::Level,
    pub text: String,
    pub stack: Option<String>,
    /// Milliseconds since 1970, on the clock of the machine that shows the page.
    pub timestamp: f64,
}

#[derive(Default, serde::Serialize)]
pub struct Messages {
    pub kept: Vec<Message>,
    pub dropped: usize,
}

#[derive(Clone, Copy)]
pub enum Navigation<'a> {
    To(&'a str),
    Back,
    Forward,
    Reload { ignore_cache: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum World {
    Main,
    /// Hidden from the page's scripts. A host that has no such world uses the main one.
    Isolated,
}

/// Tabs are named by opaque ids. An id that names no tab gives [`Code::TabClosed`].
pub trait Host: Send + Sync {
    /// Does no I/O.
    fn capabilities(&self) -> Capabilities;

    /// The version of the editor extension that stands in between, if one does.
    fn extension_version(&self) -> Option<String> {
        None
    }

    /// What only a standalone browser offers.
    fn native(&self) -> Option<&dyn native::Native> {
        None
    }

    /// The tabs that we may use, the one that a person would call current first.
    fn tabs(&self, deadline: &Deadline) -> Result<Vec<String>>;

    /// The tab to work in when none has been chosen, if taking one is in order.
    fn default_tab(&self, deadline: &Deadline) -> Result<Option<String>> {
        Ok(self.tabs(deadline)?.into_iter().next())
    }

    /// Whether a tab can be behind another, or in a window that is not seen. Does no I/O.
    fn may_cover_tabs(&self) -> bool {
        true
    }

    /// Answers even when the page is frozen.
    fn tab_facts(&self, tab: &str, deadline: &Deadline) -> Result<TabFacts>;

    /// Opens a blank tab that is ready for calls, without taking the keyboard focus.
    fn open_tab(&self, deadline: &Deadline) -> Result<String>;

    fn close_tab(&self, tab: &str, deadline: &Deadline) -> Result<()>;

    /// Brings a tab to the front without taking the keyboard focus.
    fn show_tab(&self, tab: &str, deadline: &Deadline) -> Result<()>;

    fn set_locked(&self, tab: &str, locked: bool, deadline: &Deadline) -> Result<()>;

    /// Starts a navigation. The answer comes at some time between its start and the page's load,
    /// or never; it is `false` when the history has no entry in that direction, and
    /// [`Code::NavigationFailed`] when the host knows that the load failed.
    fn navigate(&self, tab: &str, navigation: Navigation, deadline: &Deadline) -> Result<Pending>;

    /// One DevTools call. Calls to a tab reach it in the order they were sent.
    fn devtools(&self, tab: &str, method: &str, params: Value) -> Pending;

    /// Evaluates an expression in the top frame and awaits it. For hosts without DevTools.
    fn run_script(&self, _tab: &str, _world: World, _script: &str) -> Pending {
        Pending::ready(Err(Error::internal("this host runs scripts through DevTools")))
    }

    /// A picture of the viewport, as a `data:` URL. For hosts without DevTools.
    fn capture(&self, _tab: &str, _jpeg: bool, _full_page: bool) -> Pending {
        Pending::ready(Err(Error::internal("this host takes screenshots through DevTools")))
    }

    /// The console messages that the host has kept by itself, oldest first.
    fn console(&self, _tab: &str, _during: Range<f64>, _deadline: &Deadline) -> Result<Messages> {
        Ok(Messages::default())
    }

    /// Applies the administrator's policy to a destination, and returns the address under which
    /// the browser reaches it (over Remote-SSH, a forwarded port).
    fn admit_destination(&self, url: &str, _deadline: &Deadline) -> Result<String> {
        Ok(url.to_owned())
    }

    /// Applies the administrator's policy to a page that is about to be read or acted on.
    fn admit_page(&self, _url: &str, _deadline: &Deadline) -> Result<()> {
        Ok(())
    }

    /// Asks the person at the editor. The answer is the chosen label, or null if they closed the
    /// prompt. `None` when there is no editor to ask in.
    fn prompt(&self, _message: &str, _choices: &[&str]) -> Option<Pending> {
        None
    }
}

/// Classifies the text of a DevTools error, which is all that Cursor passes on.
pub fn devtools_error(message: &str) -> Error {
    let mentions = |texts: &[&str]| texts.iter().any(|text| message.contains(text));
    if mentions(&["Cannot find context with", "Could not find object with", "No frame for given"]) {
        Error::new(Code::DocumentGone, "the page was replaced", "run the command again")
    } else if mentions(&[
        "navigated or closed",
        "context was destroyed",
        "Promise was collected",
        "Not attached to an active page",
    ]) {
        Error::new(Code::Navigated, "the page navigated during the call", "take a new snapshot")
    } else if mentions(&["Target crashed"]) {
        Error::new(Code::TabCrashed, "the tab crashed", "run `cursor-browser reload`")
    } else if mentions(&["is not allowed", "wasn't found"]) {
        Error::new(Code::Unsupported, message, "use a standalone browser: add `--session NAME`")
    } else {
        Error::new(Code::HostError, message, "run `cursor-browser probe`")
    }
}
