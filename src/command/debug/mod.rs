//! Checking an app: its console and requests, mocks, a verdict, sources and profiles.

mod logs;
mod mocks;
mod profile;
mod source;
mod specs;
mod verdict;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use self::logs::{Body, Detail, Exchange, Log};
pub use self::mocks::{MockChange, MockRule, Mocks};
pub use self::profile::{HotFunction, Profile};
pub use self::source::{ComponentChain, ComponentUse};
pub use self::specs::SPECS;
pub use self::verdict::{BuildError, NEEDS_RELOAD, Verdict, Verification};
use super::Target;
use super::activity::{ConsoleEntry, Level, RequestEntry};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Console { level: Level, filter: Option<String>, clear: bool },
    Network { all: bool, failed: bool, filter: Option<String>, clear: bool },
    Request { id: u64 },
    Mock(MockChange),
    Verify(Verification),
    Source { target: Target },
    StartProfile,
    StopProfile { path: Option<PathBuf> },
}

impl Command {
    /// A mock may be set up before the page that it is for is opened.
    pub fn opens_url(&self) -> bool {
        matches!(
            self,
            Self::Verify(Verification { url: Some(_), .. }) | Self::Mock(MockChange::Add(_))
        )
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Console(Log<ConsoleEntry>),
    Network(Log<RequestEntry>),
    Request(Exchange),
    Mocks(Mocks),
    Verdict(Box<Verdict>),
    Source(ComponentChain),
    Profiling(bool),
    Profile(Profile),
}
