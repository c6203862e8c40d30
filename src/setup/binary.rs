//! The copy of this program that the extension runs as its bridge.

use std::fs;
use std::path::PathBuf;

use crate::command::{Error, Result};
use crate::files;

const NAME: &str = if cfg!(windows) { "cursor-browser.exe" } else { "cursor-browser" };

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
    let replace = || {
        let fresh = tempfile::NamedTempFile::new_in(&folder)?.into_temp_path();
        fs::copy(&own, &fresh)?;
        // Windows lets a running program be renamed, though not replaced.
        if cfg!(windows) && installed.exists() {
            let former = installed.with_extension("old");
            fs::rename(&installed, former)?;
        }
        fresh.persist(&installed).map_err(|failure| failure.error)
    };
    replace().map_err(|cause| Error::file("write", &installed, cause))
}

/// Returns whether there was a copy.
pub fn uninstall() -> Result<bool> {
    let folder = files::state_path("bin")?;
    if !folder.exists() {
        return Ok(false);
    }
    fs::remove_dir_all(&folder).map_err(|cause| Error::file("remove", &folder, cause))?;
    Ok(true)
}
