//! What a window keeps across bridge restarts: its ref counter and its current tab.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::command::{Error, Result};
use crate::files;
use crate::sync::lock;

const FORMAT: u32 = 1;
/// Numbers are written off ahead of use, so that most grants need no write.
const RESERVE: u64 = 500;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Saved {
    format: u32,
    /// No ref has this number or a higher one.
    unused_from: u64,
    pub current_tab: Option<String>,
    pub opened_tabs: Vec<String>,
}

pub struct Store {
    path: PathBuf,
    /// With the next ref number.
    state: Mutex<(Saved, u64)>,
}

impl Store {
    pub fn open(window_id: &str) -> Result<Self> {
        let name: String = url::form_urlencoded::byte_serialize(window_id.as_bytes()).collect();
        let path = files::state_path("windows")?.join(format!("{name}.json"));
        let starting_at = |unused_from| Saved { format: FORMAT, unused_from, ..Saved::default() };
        let saved = match files::read_if_present(&path)? {
            None => starting_at(1),
            // With the counter lost, the clock gives a number that it cannot have reached.
            Some(contents) => serde_json::from_slice(&contents).unwrap_or_else(|_| {
                starting_at(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs())
            }),
        };
        let next = saved.unused_from;
        Ok(Self { path, state: Mutex::new((saved, next)) })
    }

    pub fn saved(&self) -> Saved {
        lock(&self.state).0.clone()
    }

    /// Takes effect only if it could be written.
    pub fn change(&self, change: impl FnOnce(&mut Saved)) -> Result<()> {
        self.write(&mut lock(&self.state).0, change)
    }

    /// Ref numbers that this window has never used.
    pub fn grant_refs(&self, count: u64) -> Result<Range<u64>> {
        let (saved, next) = &mut *lock(&self.state);
        let granted = *next..*next + count;
        if granted.end > saved.unused_from {
            self.write(saved, |saved| saved.unused_from = granted.end + RESERVE)?;
        }
        *next = granted.end;
        Ok(granted)
    }

    fn write(&self, saved: &mut Saved, change: impl FnOnce(&mut Saved)) -> Result<()> {
        let mut changed = saved.clone();
        change(&mut changed);
        if changed != *saved {
            files::write_private(
                &self.path,
                &serde_json::to_vec(&changed).map_err(Error::internal)?,
            )?;
            *saved = changed;
        }
        Ok(())
    }
}
