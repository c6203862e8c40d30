//! Carries a launched browser's cookies over to the session's next start.

use std::path::PathBuf;
use std::time::Duration;

use super::stored;
use crate::command::Result;
use crate::deadline::Deadline;
use crate::host::chromium::{ChromiumHost, Keepsakes};

const READ_TIME: Duration = Duration::from_secs(5);

pub struct Jar {
    file: PathBuf,
    /// What the file holds.
    pub kept: Keepsakes,
    activity: u64,
}

impl Jar {
    pub fn open(file: PathBuf) -> Result<Self> {
        Ok(Self { kept: stored::read_if_present(&file)?.unwrap_or_default(), file, activity: 0 })
    }

    pub fn keep_if_stirred(&mut self, host: &ChromiumHost) {
        let activity = host.activity();
        if std::mem::replace(&mut self.activity, activity) != activity {
            self.keep(host);
        }
    }

    /// If the disk is full, the file stays as it was.
    pub fn keep(&mut self, host: &ChromiumHost) {
        let now = host.keepsakes(&Deadline::after(READ_TIME));
        if self.kept != now && stored::write(&self.file, &now).is_ok() {
            self.kept = now;
        }
    }
}
