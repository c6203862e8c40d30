//! A session's name, and its folder under `~/.cursor-browser-cli/sessions`.

use std::fs;
use std::path::PathBuf;

use crate::command::{Error, Result};
use crate::files;

const LONGEST_NAME: usize = 64;

/// A name that is safe as a file's. It is lower case, since most file systems ignore case.
pub fn checked_name(typed: &str) -> Result<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    let fits = typed.len() <= LONGEST_NAME
        && typed.starts_with(is_plain)
        && !typed.ends_with('.')
        && typed.chars().all(|c| is_plain(c) || "-_.".contains(c));
    fits.then(|| typed.to_ascii_lowercase()).ok_or_else(|| {
        Error::usage(
            format!("{typed:?} cannot be a session name"),
            format!("use up to {LONGEST_NAME} letters, digits, - and _, such as `work`"),
        )
    })
}

/// The valid names in a folder of the state folder, of files that end in `suffix`.
pub fn names_in(folder: &str, suffix: &str) -> Result<Vec<String>> {
    let entries = fs::read_dir(files::state_path(folder)?).into_iter().flatten().flatten();
    let name =
        |entry: fs::DirEntry| checked_name(entry.file_name().to_str()?.strip_suffix(suffix)?).ok();
    let mut names: Vec<_> = entries.filter_map(name).collect();
    names.sort_unstable();
    Ok(names)
}

#[derive(Clone)]
pub struct Session {
    pub name: String,
    pub folder: PathBuf,
}

impl Session {
    pub fn named(typed: &str) -> Result<Self> {
        let name = checked_name(typed)?;
        Ok(Self { folder: files::state_path("sessions")?.join(&name), name })
    }

    pub fn all() -> Result<Vec<Self>> {
        names_in("sessions", "")?.iter().map(|name| Self::named(name)).collect()
    }

    pub fn profile(&self) -> PathBuf {
        self.folder.join("profile")
    }

    pub fn downloads(&self) -> PathBuf {
        self.folder.join("downloads")
    }

    pub fn browser_log(&self) -> PathBuf {
        self.folder.join("browser.log")
    }

    pub fn plan_file(&self) -> PathBuf {
        self.folder.join("browser.json")
    }

    pub fn cookie_file(&self) -> PathBuf {
        self.folder.join("cookies.json")
    }

    /// Held by a command while it starts or stops the session.
    pub fn turn_lock(&self) -> PathBuf {
        self.folder.join("turn.lock")
    }

    /// Held by the session's bridge for as long as it lives.
    pub fn bridge_lock(&self) -> PathBuf {
        self.folder.join("bridge.lock")
    }

    pub fn has_bridge(&self) -> Result<bool> {
        files::is_locked(&self.bridge_lock())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_leave_its_folder() {
        for typed in ["", "../x", "..", "a/b", r"a\b", "c:", ".hidden", "a.", "-a", "a b", "é"] {
            assert!(checked_name(typed).is_err(), "{typed}");
        }
        assert!(checked_name(&"a".repeat(LONGEST_NAME + 1)).is_err());
        assert_eq!(checked_name("My_app-2.0").unwrap(), "my_app-2.0");
    }
}
