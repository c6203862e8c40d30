//! Our state folder, and reading and writing files there and for the caller.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use base64::Engine as _;

use crate::command::{Artifact, Code, Error, Result};
use crate::deadline::Deadline;

const LOCK_TIME: Duration = Duration::from_secs(10);
const LOCK_CHECK: Duration = Duration::from_millis(2);

pub fn home() -> Result<PathBuf> {
    home::home_dir().ok_or_else(|| Error::new(Code::File, "the home folder is unknown", "set HOME"))
}

/// A path under `~/.cursor-browser-cli`.
pub fn state_path(name: &str) -> Result<PathBuf> {
    Ok(home()?.join(".cursor-browser-cli").join(name))
}

/// Creates a folder of ours that only this user can enter. On Windows the profile sees to that.
pub fn create_private_folder(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(|cause| Error::file("create", path, cause))?;
    // The older Node tool left the state folder open to everyone.
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = fs::metadata(path).map_or(0, |metadata| metadata.permissions().mode());
        if mode & 0o077 != 0 {
            fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700))
                .map_err(|cause| Error::file("restrict", path, cause))?;
        }
    }
    Ok(())
}

/// Replaces a file of ours in one step, with mode 0600, so that a reader never sees half of it.
pub fn write_private(path: &Path, contents: &[u8]) -> Result<()> {
    replace(path, |file| file.write_all(contents))
}

/// [`write_private`] for what must also survive a power cut.
pub fn write_durable(path: &Path, contents: &[u8]) -> Result<()> {
    replace(path, |file| file.write_all(contents).and_then(|()| file.sync_all()))
}

/// [`write_durable`] for a path that the caller named, whose folder is not ours to restrict.
pub fn write_secret(path: &Path, contents: &[u8]) -> Result<()> {
    fs::create_dir_all(folder_of(path)).map_err(|cause| Error::file("write", path, cause))?;
    swap_in(path, |file| file.write_all(contents).and_then(|()| file.sync_all()))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new("."))
}

fn replace(path: &Path, write: impl FnOnce(&mut File) -> std::io::Result<()>) -> Result<()> {
    create_private_folder(folder_of(path))?;
    swap_in(path, write)
}

fn swap_in(path: &Path, write: impl FnOnce(&mut File) -> std::io::Result<()>) -> Result<()> {
    tempfile::NamedTempFile::new_in(folder_of(path))
        .and_then(|mut file| {
            write(file.as_file_mut())?;
            put_in_place(file.into_temp_path(), path)
        })
        .map_err(|cause| Error::file("write", path, cause))
}

/// On Windows `tempfile`'s own `persist` fails while anybody reads the old file, and `rename` does not.
pub fn put_in_place(draft: tempfile::TempPath, path: &Path) -> std::io::Result<()> {
    let draft = draft.keep()?;
    fs::rename(&draft, path).inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Opens a file of ours for appending or locking, creating it with mode 0600.
pub fn open_private(path: &Path) -> Result<File> {
    path.parent().map(create_private_folder).transpose()?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let opened = options.create(true).read(true).append(true).open(path);
    opened.map_err(|cause| Error::file("open", path, cause))
}

/// Runs `work` under a lock on a file of its own: on Windows, a lock would block a file's readers.
pub fn while_locked<T>(lock_name: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    lock_within(&state_path(lock_name)?, LOCK_TIME, work)?
}

/// The outer error says that the lock was not had within `time`, and so `work` did not run.
pub fn lock_within<T>(path: &Path, time: Duration, work: impl FnOnce() -> T) -> Result<T> {
    let mut lock = fd_lock::RwLock::new(open_private(path)?);
    let deadline = Deadline::after(time);
    loop {
        match lock.try_write() {
            Ok(_held) => return Ok(work()),
            Err(cause) if cause.kind() != ErrorKind::WouldBlock => {
                return Err(Error::file("lock", path, cause));
            }
            Err(_) if deadline.has_passed() => {
                let message = format!("another cursor-browser process holds {}", path.display());
                return Err(Error::new(Code::Timeout, message, "run the command again"));
            }
            Err(_) => deadline.pause(LOCK_CHECK)?,
        }
    }
}

pub fn is_locked(path: &Path) -> Result<bool> {
    Ok(fd_lock::RwLock::new(open_private(path)?).try_read().is_err())
}

pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(|cause| Error::file("read", path, cause)),
    }
}

pub fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let unreadable = |cause| Error::file("read", path, cause);
    let file = File::open(path).map_err(unreadable)?;
    let mut contents = Vec::new();
    let size = file.metadata().map_err(unreadable)?.len();
    if size <= limit {
        // A pipe has no size, so the read is bounded too.
        file.take(limit + 1).read_to_end(&mut contents).map_err(unreadable)?;
    }
    if size.max(contents.len() as u64) > limit {
        let message = format!("{} is over the limit of {limit} bytes", path.display());
        return Err(Error::new(Code::File, message, "use a smaller file"));
    }
    Ok(contents)
}

/// Writes an artifact where the caller asked, and fills in its path if they did not.
pub fn save(artifact: &mut Artifact) -> Result<()> {
    let contents =
        base64::prelude::BASE64_STANDARD.decode(&artifact.base64).map_err(Error::internal)?;
    let path = match artifact.path.take() {
        Some(path) => path,
        None => tempfile::Builder::new()
            .prefix("cursor-browser-")
            .suffix(&format!(".{}", artifact.extension))
            .tempfile()
            .and_then(|file| file.into_temp_path().keep().map_err(|failure| failure.error))
            .map_err(|cause| Error::file("write to", &std::env::temp_dir(), cause))?,
    };
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(&path, contents))
        .map_err(|cause| Error::file("write", &path, cause))?;
    artifact.path = Some(path);
    Ok(())
}

/// Where a path really leads, whether or not the file exists yet.
pub fn resolve(path: &Path) -> Result<PathBuf> {
    let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok()).unwrap_or(path);
    let missing = path.strip_prefix(existing).map_err(Error::internal)?;
    if missing.components().any(|part| part == std::path::Component::ParentDir) {
        return Err(Error::file("find", path, "`..` follows a folder that does not exist"));
    }
    // This fails on a link to nothing, which a write would follow.
    let real = real_path(existing).map_err(|cause| Error::file("follow", existing, cause))?;
    Ok(real.iter().chain(missing).collect())
}

pub fn is_inside(path: &Path, folder: &Path) -> bool {
    comparable(path).starts_with(comparable(folder))
}

/// The real path in the form that paths are compared in, or the path itself if it does not exist.
pub fn comparable(path: &Path) -> PathBuf {
    let real = real_path(path).unwrap_or_else(|_| path.to_owned());
    // Windows ignores case.
    if cfg!(windows) { real.to_string_lossy().to_lowercase().into() } else { real }
}

/// On Windows `canonicalize` adds a prefix that editors do not use and many programs cannot read.
fn real_path(path: &Path) -> std::io::Result<PathBuf> {
    let real = fs::canonicalize(path)?;
    if cfg!(windows) {
        return Ok(real.to_string_lossy().replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "").into());
    }
    Ok(real)
}
