//! Follows downloads, and gives each finished one its own name in the session's folder.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::command::standalone::{Download, DownloadState};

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

struct Record {
    guid: String,
    download: Download,
    /// Its beginning has been reported.
    told: bool,
}

/// The downloads whose end has not been reported yet.
#[derive(Default)]
pub struct Downloads(Vec<Record>);

impl Downloads {
    pub fn begin(&mut self, Beginning { guid, suggested_filename: name, .. }: Beginning) {
        if self.0.len() == MOST_RECORDS {
            self.0.remove(0);
        }
        let download = Download { name, bytes: 0, state: DownloadState::Running };
        self.0.push(Record { guid, download, told: false });
    }

    /// `folder` is where a browser of ours puts downloads, each under its id.
    pub fn advance(&mut self, progress: Progress, folder: Option<&Path>) {
        let is_it = |it: &&mut Record| it.guid == progress.guid && is_running(it);
        let Some(Record { guid, download, .. }) = self.0.iter_mut().find(is_it) else { return };
        download.bytes = progress.received_bytes as u64;
        download.state = match progress.state.as_str() {
            "completed" => {
                let ours = folder.map(|folder| rename(&folder.join(guid), &download.name));
                DownloadState::Saved { path: ours.or(progress.file_path) }
            }
            "canceled" => DownloadState::Failed,
            _ => DownloadState::Running,
        };
    }

    pub fn untold(&self) -> impl Iterator<Item = &Download> {
        self.0.iter().filter(|record| !record.told).map(|record| &record.download)
    }

    /// Those that have begun or ended since the last time.
    pub fn take(&mut self) -> Vec<Download> {
        let news = self.0.iter().filter(|record| !record.told || !is_running(record));
        let news = news.map(|record| record.download.clone()).collect();
        self.0.retain(is_running);
        self.0.iter_mut().for_each(|record| record.told = true);
        news
    }
}

fn is_running(record: &Record) -> bool {
    record.download.state == DownloadState::Running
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
