//! Carries a launched browser's cookies over to its next start. The browser itself drops those
//! without an expiry, which many sign-ins use, and writes the others only twice a minute.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::stored;
use crate::command::Result;
use crate::deadline::Deadline;
use crate::host::chromium::{ChromiumHost, Keepsakes};

const READ_TIME: Duration = Duration::from_secs(5);

pub struct Jar {
    file: PathBuf,
    kept: Option<Keepsakes>,
    activity: u64,
}

impl Jar {
    pub fn new(file: PathBuf) -> Self {
        Self { file, kept: None, activity: 0 }
    }

    pub fn read(file: &Path) -> Result<Keepsakes> {
        Ok(stored::read_if_present(file)?.unwrap_or_default())
    }

    pub fn keep_if_stirred(&mut self, host: &ChromiumHost) {
        let activity = host.activity();
        if std::mem::replace(&mut self.activity, activity) != activity {
            self.keep(host);
        }
    }

    /// If the browser does not answer or the disk is full, the file stays as it was.
    pub fn keep(&mut self, host: &ChromiumHost) {
        let Ok(now) = host.keepsakes(&Deadline::after(READ_TIME)) else { return };
        if self.kept.as_ref() != Some(&now) && stored::write(&self.file, &now).is_ok() {
            self.kept = Some(now);
        }
    }
}
