//! The one error type: a code for programs, and a cause and a next step for whoever reads it.

use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// A check ran and found a fault.
    CheckFailed,
    /// The caller's script threw.
    ScriptError,
    Usage,
    /// A file that the caller named, or one that we keep, cannot be read or written.
    File,
    NavigationFailed,
    /// The document was replaced before the call reached it, so nothing ran.
    DocumentGone,
    /// The document was replaced while the call was running.
    Navigated,
    NotFound,
    StaleRef,
    Ambiguous,
    NotVisible,
    Covered,
    Disabled,
    /// The element is of the wrong kind for the action, or did not take the input.
    Rejected,
    NoTab,
    NoWindow,
    NoBrowser,
    BridgeDown,
    Sandboxed,
    TabClosed,
    TabCrashed,
    BrowserGone,
    HostError,
    /// The action was sent and no answer came. It is never sent again.
    OutcomeUnknown,
    Internal,
    Timeout,
    Cancelled,
    /// Refused by the administrator's allowlist or by the ban on `file:`.
    Blocked,
    PermissionDenied,
    PermissionTimeout,
    Unsupported,
}

impl Code {
    pub fn exit_code(self) -> u8 {
        use Code::*;
        match self {
            CheckFailed | ScriptError => 1,
            Usage | File => 2,
            NavigationFailed | DocumentGone | Navigated => 3,
            NotFound | StaleRef | Ambiguous | NotVisible | Covered | Disabled | Rejected => 4,
            NoTab | NoWindow | NoBrowser | BridgeDown | Sandboxed | TabClosed | TabCrashed
            | BrowserGone | HostError | OutcomeUnknown | Internal => 5,
            Timeout | Cancelled => 6,
            Blocked | PermissionDenied | PermissionTimeout | Unsupported => 7,
        }
    }

    /// Whether sending the same command again is safe and may succeed.
    fn retryable(self) -> bool {
        use Code::*;
        matches!(
            self,
            DocumentGone | Navigated | BridgeDown | BrowserGone | Timeout | PermissionTimeout
        )
    }
}

/// Boxed, since nearly every function returns one and would otherwise copy it whole.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub code: Code,
    /// The cause. Text from a page is quoted by whoever builds the message.
    pub message: String,
    pub retryable: bool,
    /// What to do about it.
    pub next: String,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>, next: impl Into<String>) -> Self {
        let (message, next) = (message.into(), next.into());
        Self(Box::new(Details { code, message, retryable: code.retryable(), next }))
    }

    pub fn usage(message: impl Into<String>, next: impl Into<String>) -> Self {
        Self::new(Code::Usage, message, next)
    }

    /// `doing` completes "could not …", as in `Error::file("write", path, cause)`.
    pub fn file(doing: &str, path: &std::path::Path, cause: impl fmt::Display) -> Self {
        Self::new(
            Code::File,
            format!("could not {doing} {}: {cause}", path.display()),
            "check the path and its permissions",
        )
    }

    /// A fault of ours, such as two parts that disagree about a message.
    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::new(Code::Internal, cause.to_string(), "run `cursor-browser doctor`")
    }

    pub fn with_message(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        self.message = reword(&self.message);
        self
    }

    pub fn with_next(mut self, next: impl Into<String>) -> Self {
        self.next = next.into();
        self
    }

    pub fn not_retryable(mut self) -> Self {
        self.retryable = false;
        self
    }

    /// Says where it happened, as in `step 2`.
    pub fn within(self, place: &str) -> Self {
        self.with_message(|message| format!("{place}: {message}"))
    }

    /// Marks a failure that came after something may have run, so that nobody repeats it blindly.
    pub fn after_acting(mut self) -> Self {
        self.message.push_str("; the action may or may not have run");
        self.next.insert_str(0, "look at the page before repeating it; ");
        if matches!(self.code, Code::Navigated | Code::BridgeDown | Code::HostError) {
            self.code = Code::OutcomeUnknown;
        }
        self.not_retryable()
    }
}

impl Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\nnext: {}", self.message, self.next)
    }
}

impl std::error::Error for Error {}
