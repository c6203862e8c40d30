//! Writing into the user's folders without losing what is there.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::block;
use crate::command::agents::{Change, SkillFile};
use crate::command::{Error, Result};
use crate::files;

const LARGEST_FILE: u64 = 16 << 20;

/// Writes a file that is ours alone. A different one may hold the user's edits, so it is kept.
pub fn write_whole(path: PathBuf, text: &str) -> Result<SkillFile> {
    let (change, backup) = match read(&path)? {
        Some(old) if is_same(&old, text) => (Change::Unchanged, None),
        Some(old) => (Change::Updated, Some(back_up(&path, &old)?)),
        None => (Change::Created, None),
    };
    if change != Change::Unchanged {
        replace(&path, text.as_bytes())?;
    }
    Ok(SkillFile { path, change, backup })
}

pub fn write_block(path: PathBuf, marked: &str) -> Result<SkillFile> {
    let old = read(&path)?;
    let new = block::splice(old.as_deref().unwrap_or_default(), marked).map_err(|fault| {
        Error::file("update", &path, fault.cause)
            .with_next(format!("{}; nothing was changed", fault.cure))
    })?;
    let change = match old {
        Some(old) if old == new => Change::Unchanged,
        Some(_) => Change::Updated,
        None => Change::Created,
    };
    if change != Change::Unchanged {
        replace(&path, &new)?;
    }
    Ok(SkillFile { path, change, backup: None })
}

/// Removes a file that holds `text`, and its folder if that leaves it empty.
pub fn remove(path: PathBuf, text: &str) -> Result<Option<SkillFile>> {
    let Some(old) = read(&path)? else { return Ok(None) };
    let folder = path.parent().unwrap_or(&path);
    // A linked folder is somebody's checkout.
    if !is_same(&old, text) || folder.is_symlink() {
        return Ok(Some(SkillFile { path, change: Change::Kept, backup: None }));
    }
    fs::remove_file(&path).map_err(|cause| Error::file("remove", &path, cause))?;
    let _ = fs::remove_dir(folder);
    Ok(Some(SkillFile { path, change: Change::Removed, backup: None }))
}

pub fn holds(path: &Path, text: &str) -> bool {
    matches!(read(path), Ok(Some(old)) if is_same(&old, text))
}

/// Git and editors add carriage returns and byte-order marks on their own.
fn is_same(old: &[u8], text: &str) -> bool {
    String::from_utf8_lossy(old).trim_start_matches('\u{feff}').lines().eq(text.lines())
}

fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::metadata(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Ok(metadata) if !metadata.is_file() => Err(Error::file("read", path, "it is not a file")),
        _ => files::read_at_most(path, LARGEST_FILE).map(Some),
    }
}

fn back_up(path: &Path, contents: &[u8]) -> Result<PathBuf> {
    let named = |number| {
        let mut name = path.as_os_str().to_owned();
        name.push(format!(".{number}.bak"));
        PathBuf::from(name)
    };
    let backup = (1..).map(named).find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    fs::File::create_new(&backup)
        .and_then(|mut file| file.write_all(contents))
        .map_err(|cause| Error::file("write", &backup, cause))?;
    Ok(backup)
}

/// Replaces the file in one step. Links to it and its permissions stay.
fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let real = files::resolve(path)?;
    let folder = real.parent().unwrap_or(&real);
    let write = || {
        let permissions = fs::metadata(&real).ok().map(|metadata| metadata.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::other("it is read-only"));
        }
        fs::create_dir_all(folder)?;
        // Made like any other file, since a temporary one would be private.
        let mut file =
            tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
        permissions.map(|permissions| file.as_file().set_permissions(permissions)).transpose()?;
        file.write_all(contents)?;
        file.as_file().sync_all()?;
        files::put_in_place(file.into_temp_path(), &real)
    };
    write().map_err(|cause| Error::file("write", path, cause))
}
