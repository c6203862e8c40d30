//! The project's source files.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use percent_encoding::percent_decode_str;

use super::edits::{History, changed};
use crate::files;

/// Shallow folders come first, so this cuts off only the depths of a very large project.
const MOST_ENTRIES: usize = 30_000;
const LARGEST_SOURCE: u64 = 5_000_000;
const GENERATED: &[&str] = &["node_modules", "target", "dist", "coverage", "venv", "__pycache__"];
const EXTENSIONS: &[&str] = &[
    "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "vue", "svelte", "astro", "mdx", "html", "css",
    "scss", "sass", "less", "json",
];

pub struct Workspace {
    pub folders: Vec<PathBuf>,
    pub listed: Instant,
    pub(super) files: Vec<PathBuf>,
    pub(super) history: History,
}

impl Workspace {
    pub fn list(folders: Vec<PathBuf>) -> Self {
        let (mut files, mut seen, mut history) = (Vec::new(), 0, History::new());
        let mut queue: VecDeque<_> = folders.iter().cloned().collect();
        while let Some(folder) = queue.pop_front().filter(|_| seen < MOST_ENTRIES) {
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten().take(MOST_ENTRIES) {
                seen += 1;
                let name = entry.file_name().to_string_lossy().into_owned();
                if name.starts_with('.') || GENERATED.contains(&name.as_str()) {
                    continue;
                }
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    queue.push_back(entry.path());
                } else if name.rsplit_once('.').is_some_and(|(_, end)| EXTENSIONS.contains(&end)) {
                    files.push(entry.path());
                }
            }
            history.folders_changed = history.folders_changed.max(changed(&folder));
        }
        Self { folders, listed: Instant::now(), files, history }
    }

    /// A name comes from the page, so only a listed file is read for it.
    pub fn text_of(&self, file: &Path) -> Option<String> {
        read(self.files.iter().find(|own| *own == file)?)
    }

    /// Relative to the first folder, and in full for a file of another.
    pub fn show(&self, file: &Path) -> String {
        let below = self.folders.first().and_then(|first| file.strip_prefix(first).ok());
        below.unwrap_or(file).display().to_string()
    }

    pub(super) fn relative<'a>(&self, file: &'a Path) -> &'a Path {
        self.folders.iter().find_map(|folder| file.strip_prefix(folder).ok()).unwrap_or(file)
    }
}

pub fn read(file: &Path) -> Option<String> {
    let bytes = files::read_at_most(file, LARGEST_SOURCE).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

/// The path in a URL or a bundler's name for a source, without what only they add to it.
pub fn source_path(name: &str) -> String {
    let name = name.replace('\\', "/");
    let path = match name.split_once("://") {
        Some((_, rest)) => rest.find('/').map_or("", |at| &rest[at..]),
        None => &name,
    };
    let path = percent_decode_str(path.split(['?', '#']).next().unwrap_or_default());
    let path = path.decode_utf8_lossy();
    let after = |mark: &str| path.split_once(mark).map(|(_, rest)| rest);
    let own = after("[project]/").or(after("/./")).or(after("/@fs"));
    own.unwrap_or(&path).trim_start_matches("./").to_owned()
}
