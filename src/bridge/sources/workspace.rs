//! The project's source files: which one a browser's name stands for, and which was edited last.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use percent_encoding::percent_decode_str;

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
    files: Vec<PathBuf>,
}

impl Workspace {
    pub fn list(folders: Vec<PathBuf>) -> Self {
        let (mut files, mut seen) = (Vec::new(), 0);
        let mut queue: VecDeque<_> = folders.iter().cloned().collect();
        while let Some(folder) = queue.pop_front().filter(|_| seen < MOST_ENTRIES) {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(MOST_ENTRIES) {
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
        }
        Self { folders, listed: Instant::now(), files }
    }

    /// The one file that a URL or path can mean. Where several could, `is_it` judges their text.
    pub fn find(&self, name: &str, is_it: impl Fn(&str) -> bool) -> Option<&Path> {
        let path = source_path(name);
        let wanted: Vec<_> =
            path.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect();
        let shared = |file: &Path| {
            let pairs = file.iter().rev().zip(wanted.iter().rev());
            pairs.take_while(|(own, wanted)| own.eq_ignore_ascii_case(wanted)).count()
        };
        // The server's root may lie below the workspace's, or above it, as in a container.
        let fitting = self.files.iter().map(|file| (shared(file), file.as_path())).filter(
            |(shared, file)| {
                *shared > 0 && *shared >= wanted.len().min(self.relative(file).iter().count())
            },
        );
        let fitting: Vec<_> = fitting.collect();
        let most = fitting.iter().map(|(shared, _)| *shared).max()?;
        let mut best: Vec<_> = fitting.into_iter().filter(|(shared, _)| *shared == most).collect();
        if best.len() > 1 {
            best.retain(|(_, file)| read(file).is_some_and(|text| is_it(&text)));
        }
        (best.len() == 1).then(|| best[0].1)
    }

    /// Relative to the first folder, and in full for a file of another.
    pub fn show(&self, file: &Path) -> String {
        let below = self.folders.first().and_then(|first| file.strip_prefix(first).ok());
        below.unwrap_or(file).display().to_string()
    }

    fn relative<'a>(&self, file: &'a Path) -> &'a Path {
        self.folders.iter().find_map(|folder| file.strip_prefix(folder).ok()).unwrap_or(file)
    }

    /// How long ago a source file was last written. `names` narrows that to files called so.
    pub fn last_edit(&self, names: Option<&[String]>) -> Option<Duration> {
        let names: Option<std::collections::HashSet<_>> =
            names.map(|names| names.iter().map(|name| source_path(name)).collect());
        let is_named = |file: &&PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            names.as_ref().is_none_or(|names| names.contains(name.as_ref()))
        };
        let age = |file| fs::metadata(file).ok()?.modified().ok()?.elapsed().ok();
        self.files.iter().filter(is_named).filter_map(age).min()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_lead_to_the_one_file_they_can_mean() {
        let root = tempfile::tempdir().unwrap();
        for file in [
            "web/src/App.jsx",
            "admin/src/App.jsx",
            "web/src/my page/+page.svelte",
            "web/src/util.js",
            "node_modules/lib/src/util.js",
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, file).unwrap();
        }
        let workspace = Workspace::list(vec![root.path().to_owned()]);
        for (name, contents, expected) in [
            ("http://localhost:5173/src/util.js?t=17", "", Some("web/src/util.js")),
            (
                "http://localhost/src/my%20page/+page.svelte",
                "",
                Some("web/src/my page/+page.svelte"),
            ),
            ("webpack://_N_E/./src/util.js", "", Some("web/src/util.js")),
            ("turbopack:///[project]/admin/src/App.jsx", "", Some("admin/src/App.jsx")),
            ("file:///in/a/container/web/src/App.jsx", "", Some("web/src/App.jsx")),
            (r"C:\project\web\src\App.jsx", "", Some("web/src/App.jsx")),
            ("/src/App.jsx", "admin/src/App.jsx", Some("admin/src/App.jsx")),
            ("/src/App.jsx", "neither", None),
            ("/other/util.js", "", None),
            ("http://localhost:5173/", "", None),
        ] {
            let found = workspace.find(name, |text| text == contents);
            assert_eq!(found, expected.map(|file| root.path().join(file)).as_deref(), "{name}");
        }
    }
}
