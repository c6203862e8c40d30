//! `permissions.json`. It is read anew for each decision, so a change holds at once in all windows.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::command::permissions::{Grants, Mode, Site};
use crate::command::{Code, Error, Result};
use crate::files;

const NAME: &str = "permissions.json";
const FORMAT: u32 = 1;

/// A field that we do not know would be lost by the next write.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    format: u32,
    mode: Mode,
    sites: BTreeSet<Site>,
}

pub fn read() -> Result<Grants> {
    let path = files::state_path(NAME)?;
    let unusable = |cause: String| {
        Error::new(
            Code::PermissionDenied,
            format!("{} is damaged, so it allows nothing: {cause}", path.display()),
            "ask the user to repair or delete that file",
        )
    };
    match files::read_if_present(&path).map_err(|error| unusable(error.message.clone()))? {
        Some(contents) => parse(&contents).map_err(unusable),
        None => Ok(Grants::default()),
    }
}

/// Returns the grants as they are afterwards.
pub fn change(change: impl FnOnce(&mut Grants)) -> Result<Grants> {
    files::while_locked("permissions.lock", || {
        let before = read()?;
        let mut grants = before.clone();
        change(&mut grants);
        if grants != before {
            let stored = Stored { format: FORMAT, mode: grants.mode, sites: grants.sites.clone() };
            let text = serde_json::to_string_pretty(&stored).map_err(Error::internal)? + "\n";
            files::write_durable(&files::state_path(NAME)?, text.as_bytes())?;
        }
        Ok(grants)
    })
}

fn parse(contents: &[u8]) -> std::result::Result<Grants, String> {
    let text = crate::command::saved_text(contents)?;
    match serde_json::from_str(text).map_err(|cause| cause.to_string())? {
        Stored { format: FORMAT, mode, sites } => Ok(Grants { mode, sites }),
        Stored { format, .. } => Err(format!("this version cannot read format {format}")),
    }
}
