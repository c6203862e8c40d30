//! Follows downloads, and gives each finished one its own name in the session's folder.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::host::native::{Download, DownloadState};

const MOST_RECORDS: usize = 100;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Beginning {
    pub frame_id: String,
    guid: String,
    suggested_filename: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    guid: String,
    state: String,
    received_bytes: f64,
    file_path: Option<PathBuf>,
}

/// The downloads whose end has not been reported yet, by the browser's id for each.
#[derive(Default)]
pub struct Downloads(Vec<(String, Download)>);

impl Downloads {
    pub fn begin(&mut self, Beginning { guid, suggested_filename: name, .. }: Beginning) {
        if self.0.len() == MOST_RECORDS {
            self.0.remove(0);
        }
        self.0.push((guid, Download { name, bytes: 0, state: DownloadState::Running }));
    }

    /// `folder` is where a browser of ours puts downloads, each under its id.
    pub fn advance(&mut self, progress: Progress, folder: Option<&Path>) {
        let Some((guid, download)) = self.0.iter_mut().find(|(id, _)| *id == progress.guid) else {
            return;
        };
        if download.state != DownloadState::Running {
            return;
        }
        download.bytes = progress.received_bytes as u64;
        download.state = match progress.state.as_str() {
            "completed" => {
                let ours = folder.map(|folder| rename(&folder.join(guid), &download.name));
                DownloadState::Saved(ours.or(progress.file_path))
            }
            "canceled" => DownloadState::Failed,
            _ => DownloadState::Running,
        };
    }

    pub fn running(&self) -> usize {
        self.0.iter().filter(|(_, download)| download.state == DownloadState::Running).count()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// All of them. Those that have ended are then forgotten.
    pub fn take(&mut self) -> Vec<Download> {
        let all = self.0.iter().map(|(_, download)| download.clone()).collect();
        self.0.retain(|(_, download)| download.state == DownloadState::Running);
        all
    }
}

/// Returns where the file now is. The page chose `name`, so only its last part counts.
fn rename(file: &Path, name: &str) -> PathBuf {
    let name = Path::new(name).file_name().and_then(|name| name.to_str()).unwrap_or("download");
    let (stem, extension) =
        name.split_at(name.rfind('.').filter(|at| *at > 0).unwrap_or(name.len()));
    let numbered = (2..).map(|number| format!("{stem}-{number}{extension}"));
    let mut paths = [name.to_owned()].into_iter().chain(numbered).map(|it| file.with_file_name(it));
    let free = paths.find(|path| !path.exists());
    free.filter(|path| fs::rename(file, path).is_ok()).unwrap_or_else(|| file.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_download_stays_in_its_folder_and_replaces_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let cases = [("a.csv", "a.csv"), ("a.csv", "a-2.csv"), ("../b", "b"), ("..", "download")];
        for (suggested, expected) in cases {
            let file = folder.path().join("guid");
            fs::write(&file, suggested).unwrap();
            assert_eq!(rename(&file, suggested), folder.path().join(expected));
        }
    }
}
