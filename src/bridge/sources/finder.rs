//! Which file of the workspace a browser's or a bundler's name stands for.

use std::path::{Path, PathBuf};

use super::workspace::{Workspace, read, source_path};

/// What is known of a file besides its name.
#[derive(Clone, Copy)]
pub enum Clue<'a> {
    None,
    Text(&'a str),
    Lines(usize),
}

impl Clue<'_> {
    pub fn fits(self, file: &Path) -> bool {
        match self {
            Self::None => false,
            Self::Text(known) => read(file).is_some_and(|text| text == known),
            Self::Lines(count) => {
                read(file).is_some_and(|text| text.trim_end().lines().count() == count)
            }
        }
    }
}

/// The names that begin with `prefix` are served from `folder`.
#[derive(PartialEq, Clone)]
struct Mount {
    prefix: String,
    folder: PathBuf,
}

/// A file whose path ends as the name does, in `shared` parts.
struct Candidate<'a> {
    file: &'a Path,
    shared: usize,
    mount: Mount,
    /// One of the two paths is all of the other's end. The server's root may lie below the
    /// workspace's, or above it, as in a container.
    is_whole: bool,
}

/// Remembers where the names of one page led, which tells the apps of a monorepo apart.
#[derive(Default)]
pub struct Finder {
    mounts: Vec<Mount>,
}

impl Finder {
    pub fn has_settled(&self) -> bool {
        !self.mounts.is_empty()
    }

    /// The one file that a URL or path can mean.
    pub fn find(&mut self, workspace: &Workspace, name: &str, clue: Clue) -> Option<PathBuf> {
        let path = source_path(name);
        let is_on_disk = !name.starts_with("http") || name.contains("/@fs/");
        let is_on_disk = is_on_disk && !path.contains("/../");
        if is_on_disk && workspace.folders.iter().any(|own| Path::new(&path).starts_with(own)) {
            return Some(path.into());
        }
        let candidates = candidates(workspace, name, &path);
        let best = |test: &dyn Fn(&Candidate) -> bool| {
            let mut passing: Vec<_> = candidates.iter().filter(|each| test(each)).collect();
            let most = passing.iter().map(|each| each.shared).max();
            passing.retain(|each| Some(each.shared) == most);
            passing
        };
        let by_path = best(&|each| each.is_whole);
        // Under a base path, such as Vite's `/shop/`, only the text can vouch for a file.
        let may_be = |each: &Candidate| matches!(clue, Clue::Text(_)) || each.is_whole;
        let by_clue = || best(&|each| may_be(each) && clue.fits(each.file));
        // The text may be that of before an edit, so where it contradicts the path, neither wins.
        let by_mount = best(&|each| self.mounts.contains(&each.mount));
        let found = match (&by_mount[..], &by_path[..]) {
            ([only], _) | (_, [only]) if clue.fits(only.file) => *only,
            ([only], _) | (_, [only]) => return by_clue().is_empty().then(|| only.file.to_owned()),
            (_, rivals) => match by_clue()[..] {
                [only] if rivals.iter().all(|rival| rival.shared == only.shared) => only,
                _ => return None,
            },
        };
        if matches!(clue, Clue::Text(_)) && !self.mounts.contains(&found.mount) {
            self.mounts.push(found.mount.clone());
        }
        Some(found.file.to_owned())
    }
}

fn candidates<'a>(workspace: &'a Workspace, name: &str, path: &str) -> Vec<Candidate<'a>> {
    let (scheme, rest) = name.split_once("://").unwrap_or_default();
    let server = rest.split('/').next().unwrap_or_default();
    let wanted: Vec<_> = path.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect();
    let candidate = |file: &'a PathBuf| {
        let pairs = file.iter().rev().zip(wanted.iter().rev());
        let shared = pairs.take_while(|(own, wanted)| own.eq_ignore_ascii_case(wanted)).count();
        let folder = file.ancestors().nth(shared).filter(|_| shared > 0)?.to_owned();
        let base = wanted[..wanted.len() - shared].join("/");
        let mount = Mount { prefix: format!("{scheme}://{server}/{base}"), folder };
        let is_whole = shared >= wanted.len().min(workspace.relative(file).iter().count());
        Some(Candidate { file, shared, mount, is_whole })
    };
    workspace.files.iter().filter_map(candidate).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each file holds its own path, but the `main.jsx` are alike.
    fn project() -> (tempfile::TempDir, Workspace) {
        let root = tempfile::tempdir().unwrap();
        for file in [
            "web/src/App.jsx",
            "admin/src/App.jsx",
            "web/src/main.jsx",
            "admin/src/main.jsx",
            "web/src/my page/+page.svelte",
            "web/src/util.js",
            "node_modules/lib/src/util.js",
            "index.js",
        ] {
            let path = root.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, if file.ends_with("main.jsx") { "main" } else { file }).unwrap();
        }
        let workspace = Workspace::list(vec![root.path().to_owned()]);
        (root, workspace)
    }

    #[test]
    fn names_lead_to_the_one_file_they_can_mean() {
        let (root, workspace) = project();
        let deleted = root.path().join("web/index.js");
        for (name, text, expected) in [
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
            (deleted.to_str().unwrap(), "", Some("web/index.js")),
            ("/src/App.jsx", "admin/src/App.jsx", Some("admin/src/App.jsx")),
            ("/src/App.jsx", "neither", None),
            ("http://localhost/shop/src/App.jsx", "web/src/App.jsx", Some("web/src/App.jsx")),
            ("http://localhost/admin/src/App.jsx", "web/src/App.jsx", None),
            ("http://localhost/shop/src/main.jsx", "main", None),
            ("/other/util.js", "", None),
            ("http://localhost:5173/", "", None),
        ] {
            let found = Finder::default().find(&workspace, name, Clue::Text(text));
            assert_eq!(found, expected.map(|file| root.path().join(file)), "{name}");
        }
    }

    #[test]
    fn a_file_that_is_certain_settles_its_server() {
        let (root, workspace) = project();
        for base in ["http://localhost:1", "http://localhost:1/shop"] {
            let mut finder = Finder::default();
            let mut find = |name: &str, text| finder.find(&workspace, name, Clue::Text(text));
            find(&format!("{base}/src/App.jsx"), "web/src/App.jsx");
            let main = find(&format!("{base}/src/main.jsx"), "main");
            assert_eq!(main, Some(root.path().join("web/src/main.jsx")));
            assert_eq!(find("http://localhost:2/src/main.jsx", "main"), None);
        }
    }
}
