//! Which browser a session has, kept on disk so that any later command can bring it back.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::folder::Session;
use super::stored;
use crate::command::Result;
use crate::command::standalone::Display;
use crate::host::chromium::{Endpoint, extra_flags, find_browser};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Plan {
    Launch { program: PathBuf, flags: Vec<String>, display: Display },
    Connect { address: String },
}

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    /// Set from a session's start until it is stopped in good order.
    pub running: Option<Plan>,
    /// The browser named with `--browser`. It made the profile, so later starts use it too.
    pub chosen: Option<PathBuf>,
}

impl Record {
    pub fn read(session: &Session) -> Result<Self> {
        Ok(stored::read_if_present(&session.plan_file())?.unwrap_or_default())
    }

    pub fn write(&self, session: &Session) -> Result<()> {
        stored::write(&session.plan_file(), self)
    }

    pub fn mark_stopped(session: &Session) -> Result<()> {
        Self { running: None, ..Self::read(session)? }.write(session)
    }

    pub fn launch_plan(&self, display: Display) -> Result<Plan> {
        let chosen = self.chosen.clone().filter(|program| program.is_file());
        let program = chosen.map_or_else(|| find_browser(None), Ok)?;
        Ok(Plan::Launch { program, flags: extra_flags()?, display })
    }
}

impl Plan {
    /// As in `chromium, headless`.
    pub fn describe(&self) -> String {
        match self {
            Self::Launch { program, display, .. } => {
                let manner = if *display == Display::Headless { "headless" } else { "in a window" };
                format!("{}, {manner}", program.file_stem().unwrap_or_default().display())
            }
            Self::Connect { address } => {
                let shown = Endpoint::parse(address).map(|endpoint| endpoint.address());
                format!("attached to {}", shown.unwrap_or_default())
            }
        }
    }
}
