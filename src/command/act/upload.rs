//! Files for `upload`. The caller's side reads them, so its sandbox applies and not the bridge's.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};

use crate::command::{Error, Result, Surroundings};

/// They cross into the page inside one message.
const LARGEST_UPLOAD: u64 = 32 << 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct UploadedFile {
    pub name: String,
    /// Empty for an unknown extension, as a browser would have it.
    pub mime: String,
    pub base64: String,
}

pub(super) fn read(paths: &[String], surroundings: &dyn Surroundings) -> Result<Vec<UploadedFile>> {
    let mut total = 0;
    let read_one = |path: &String| {
        let bytes = surroundings.read(path, LARGEST_UPLOAD)?;
        total += bytes.len() as u64;
        if total > LARGEST_UPLOAD {
            return Err(Error::usage("the files are over 32 MB in all", "upload fewer at a time"));
        }
        Ok(UploadedFile {
            name: Path::new(path).file_name().unwrap_or_default().to_string_lossy().into_owned(),
            mime: mime_guess::from_path(path).first_raw().unwrap_or_default().to_owned(),
            base64: BASE64_STANDARD.encode(bytes),
        })
    };
    paths.iter().map(read_one).collect()
}
