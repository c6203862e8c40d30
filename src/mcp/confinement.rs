//! What a tool call may take from this machine. The server runs outside the agent's sandbox, so
//! that is less than a shell has: files in the workspace and the temp folder, and the variables
//! that were set aside for it.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use crate::command::{Code, Error, Result, Surroundings};
use crate::files;

/// The workspace's folders are looked up only by a call that names a file.
pub struct Confinement<F> {
    workspace: LazyCell<Vec<PathBuf>, F>,
}

impl<F: FnOnce() -> Vec<PathBuf>> Confinement<F> {
    /// Relative paths start at the first of the folders.
    pub fn new(workspace: F) -> Self {
        Self { workspace: LazyCell::new(workspace) }
    }

    fn roots(&self) -> Vec<PathBuf> {
        let projects = self.workspace.iter().filter(|folder| is_project(folder)).cloned();
        // There the temp folder is a private one, and everybody writes to /tmp all the same.
        let shared_temp = cfg!(target_os = "macos").then(|| "/tmp".into());
        projects.chain([std::env::temp_dir()]).chain(shared_temp).collect()
    }
}

/// Clients with a window of their own start servers in the home or the root folder.
pub fn is_project(folder: &Path) -> bool {
    folder.parent().is_some() && files::home().is_ok_and(|home| !files::is_inside(&home, folder))
}

impl<F: FnOnce() -> Vec<PathBuf>> Surroundings for Confinement<F> {
    fn stdin(&self) -> Result<String> {
        Err(withheld("standard input"))
    }

    /// Only what the user has set aside for this, so a manifest cannot name the server's own keys.
    fn variable(&self, name: &str) -> Result<String> {
        let offered = format!("CURSOR_BROWSER_ENV_{name}");
        std::env::var(&offered).map_err(|_| {
            let next = format!("ask the user to set {offered} in this MCP server's configuration");
            withheld("environment variables").with_next(next)
        })
    }

    fn path(&self, typed: &str) -> Result<PathBuf> {
        let roots = self.roots();
        let path = match Path::new(typed).strip_prefix("~") {
            Ok(in_home) => files::home()?.join(in_home),
            Err(_) => roots[0].join(typed),
        };
        let real = files::resolve(&path)?;
        // The bridges' tokens and the user's permissions are in the state folder.
        let is_ours = files::is_inside(&real, &files::state_path("")?);
        if is_ours || !roots.iter().any(|root| files::is_inside(&real, root)) {
            let mut allowed: Vec<_> = roots.iter().map(|root| root.display().to_string()).collect();
            allowed.dedup();
            return Err(Error::new(
                Code::Blocked,
                format!("{typed:?} is outside the workspace and the temp folder"),
                format!("use a path in {}", allowed.join(" or ")),
            ));
        }
        // Opening a pipe would block for good.
        if real.exists() && !real.is_file() {
            return Err(Error::file("use", &path, "it is not a file"));
        }
        Ok(real)
    }

    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>> {
        files::read_at_most(&self.path(path)?, limit)
    }
}

fn withheld(what: &str) -> Error {
    Error::new(
        Code::Unsupported,
        format!("a tool call cannot read {what}"),
        "give the value as an argument, or run the command in a shell",
    )
}
