//! What `verify` is asked, and what it finds.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::command::activity::{Faults, RequestEntry, inline};
use crate::command::{Code, Error, Line};

pub const NEEDS_RELOAD: &str = "the last hot update could not be applied; run `reload`";

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Verification {
    pub url: Option<String>,
    pub device: Option<String>,
    pub texts: Vec<String>,
    pub absent_texts: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    pub url: String,
    pub title: String,
    pub device: Option<String>,
    pub late: bool,
    pub blank: bool,
    pub build_error: Option<BuildError>,
    /// The framework could not apply the last hot update.
    pub needs_reload: bool,
    /// There is nothing to judge without that reload.
    #[serde(default, skip_serializing)]
    pub reloads_first: bool,
    /// Before its first hot update, and nothing shows that the code behind them has run since.
    #[serde(default, skip_serializing)]
    pub had_faults: bool,
    pub lost_server: bool,
    #[serde(flatten)]
    pub faults: Faults,
    /// No fault yet, though they may become one.
    pub pending_requests: Vec<RequestEntry>,
    pub broken_images: Vec<String>,
    pub overflow: Option<Overflow>,
    pub missing_texts: Vec<String>,
    pub unwanted_texts: Vec<String>,
}

impl Verdict {
    pub fn findings(&self) -> usize {
        let flags = [self.blank, self.needs_reload, self.lost_server];
        flags.into_iter().filter(|found| *found).count()
            + self.build_error.iter().count()
            + self.overflow.iter().count()
            + self.faults.count()
            + self.broken_images.len()
            + self.missing_texts.len()
            + self.unwanted_texts.len()
    }

    pub fn failure(&self) -> Option<Error> {
        let next = "fix what is listed, then run `cursor-browser verify` again";
        (self.findings() > 0).then(|| Error::new(Code::CheckFailed, "the page has faults", next))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BuildError {
    pub message: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("build error")?;
        if let Some(file) = &self.file {
            write!(f, " in {}", inline(file, 300))?;
            self.line.iter().try_for_each(|line| write!(f, ":{line}"))?;
        }
        write!(f, ": {}", inline(&self.message, 400))
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Overflow {
    pub selector: String,
    pub element: Line,
    pub page_width: u32,
    pub viewport_width: u32,
}
