//! The copy of this program that the extension runs as its bridge.

use std::fs;
use std::path::{Path, PathBuf};

use crate::command::{Error, Result};
use crate::files;

const NAME: &str = if cfg!(windows) { "cursor-browser.exe" } else { "cursor-browser" };
const RETIRED: &str = "retired";

pub fn path() -> Result<PathBuf> {
    Ok(files::state_path("bin")?.join(NAME))
}

/// The running program or, if that is only the MCP server, the whole one that is installed with it.
pub fn own_path() -> Result<PathBuf> {
    let running = std::env::current_exe().map_err(Error::internal)?;
    let is_mcp = running.file_stem().is_some_and(|name| name == "cursor-browser-mcp");
    Ok(if is_mcp { running.with_file_name(NAME) } else { running })
}

/// Compares contents, since two builds may carry the same version number.
pub fn is_current() -> Result<bool> {
    let installed = path()?;
    // `which` accepts a path only if it can be run.
    Ok(which::which(&installed).is_ok()
        && files::read_if_present(&installed)? == files::read_if_present(&own_path()?)?)
}

/// Puts the copy in place in one step. Running bridges keep the old file until they restart.
pub fn install() -> Result<()> {
    let (own, installed, folder) = (own_path()?, path()?, files::state_path("bin")?);
    files::create_private_folder(&files::state_path("")?)?;
    files::create_private_folder(&folder)?;
    let retired = files::state_path(RETIRED)?;
    let replace = || {
        let fresh = tempfile::NamedTempFile::new_in(&folder)?.into_temp_path();
        fs::copy(&own, &fresh)?;
        if cfg!(windows) {
            retire(&installed, &retired)?;
        }
        files::put_in_place(fresh, &installed)
    };
    replace().map_err(|cause| Error::file("write", &installed, cause))
}

/// Returns whether there was a copy.
pub fn uninstall() -> Result<bool> {
    let folder = files::state_path("bin")?;
    if !folder.exists() {
        return Ok(false);
    }
    retire(&path()?, &files::state_path(RETIRED)?)
        .and_then(|()| fs::remove_dir_all(&folder))
        .map_err(|cause| Error::file("remove", &folder, cause))?;
    Ok(true)
}

/// Windows lets a running program be moved, though not replaced or deleted. So the copy moves to
/// `retired`, which is emptied of all that no longer run, now and at each later call.
fn retire(installed: &Path, retired: &Path) -> std::io::Result<()> {
    if installed.exists() {
        fs::create_dir_all(retired)?;
        tempfile::Builder::new()
            .disable_cleanup(true)
            .make_in(retired, |name| fs::rename(installed, name))?;
    }
    for copy in fs::read_dir(retired).into_iter().flatten().flatten() {
        let _ = fs::remove_file(copy.path());
    }
    let _ = fs::remove_dir(retired);
    Ok(())
}
