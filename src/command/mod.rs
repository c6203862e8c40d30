//! The one table of commands, and the typed requests, replies and errors. Nothing here does I/O.
//!
//! Each family holds its rows of the table, its requests and its replies.

pub mod act;
pub mod activity;
pub mod agents;
pub mod batch;
pub mod debug;
pub mod delegate;
pub mod look;
pub mod navigate;
pub mod outcome;
pub mod permissions;
pub mod route;
pub mod script;
pub mod setup;
pub mod site;
pub mod standalone;
pub mod terminal;
pub mod view;

mod args;
mod error;
mod line;
mod options;
mod request;
mod secrets;
mod spec;
mod table;
mod target;
mod text;
mod url;
pub mod words;

pub use self::args::{Args, Surroundings};
pub use self::error::{Code, Error, Result};
pub use self::line::{Line, MessagePart, Ref, compose, plain, quote, without_refs};
pub use self::options::{
    ACTION_PARAMS, Budget, DEFAULT_MAX_CHARS, Destination, DialogAnswer, GLOBAL_PARAMS, Invocation,
    Options,
};
pub use self::request::{Answer, Artifact, Capabilities, Command, HostKind, Reply, Request, Task};
pub use self::secrets::Secrets;
pub use self::spec::{Effect, Kind, Param, Place, Spec};
pub use self::table::{SECTIONS, closest, find_spec, specs};
pub use self::target::Target;
pub use self::text::saved_text;
pub use self::url::web_url;
