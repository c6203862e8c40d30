//! When the project's sources last changed. A file that has gone is dated by its folder.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use super::workspace::{Workspace, source_path};

/// Longer than a server takes to build.
const LOSSES_KEPT: Duration = Duration::from_secs(120);

/// What a list of files cannot tell by itself.
pub struct History {
    listed: SystemTime,
    listed_before: Option<SystemTime>,
    /// The files of earlier lists that have gone, and when.
    lost: Vec<(PathBuf, SystemTime)>,
    /// When a folder last gained or lost an entry of any kind.
    pub folders_changed: Option<SystemTime>,
    is_outdated: AtomicBool,
}

impl History {
    pub fn new() -> Self {
        Self {
            listed: SystemTime::now(),
            listed_before: None,
            lost: Vec::new(),
            folders_changed: None,
            is_outdated: AtomicBool::new(false),
        }
    }

    /// Whether an edit was seen that is newer than the list, and so may use a file that it lacks.
    pub fn is_outdated(&self) -> bool {
        self.is_outdated.load(Ordering::Relaxed)
    }
}

impl Workspace {
    /// Notes what has gone since an `earlier` list of the same folders.
    pub fn after(mut self, earlier: &Self) -> Self {
        let present: HashSet<&Path> = self.files.iter().map(PathBuf::as_path).collect();
        let gone = earlier.files.iter().filter(|file| !present.contains(file.as_path()));
        let gone = gone.filter_map(|file| Some((file.clone(), changed_or_lost(file)?)));
        let lost = gone.chain(earlier.history.lost.iter().cloned());
        self.history.lost =
            lost.filter(|(_, at)| at.elapsed().is_ok_and(|age| age < LOSSES_KEPT)).collect();
        self.history.listed_before = Some(earlier.history.listed);
        self
    }

    /// How long ago a source file was last written, moved or deleted. `names` narrows that to files
    /// called so.
    pub fn last_edit(&self, names: Option<&[String]>) -> Option<Duration> {
        let names: Option<HashSet<_>> =
            names.map(|names| names.iter().map(|name| source_path(name)).collect());
        let is_named = |file: &Path| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            names.as_ref().is_none_or(|names| names.contains(name.as_ref()))
        };
        let History { listed, listed_before, lost, folders_changed, is_outdated } = &self.history;
        let known = self.files.iter().filter(|file| is_named(file)).map(|at| changed_or_lost(at));
        let lost = lost.iter().filter(|(file, _)| is_named(file));
        let latest =
            known.chain(lost.map(|(file, at)| changed(file).or(Some(*at)))).max().flatten();
        is_outdated.fetch_or(latest > Some(*listed), Ordering::Relaxed);
        // A file that no list has held shows only in its folder's time. Logs and databases change
        // that too, so it counts only on a first list, or where an edit may have brought one in.
        let may_have_missed = listed_before.is_none() || latest > *listed_before;
        latest.max(folders_changed.filter(|_| may_have_missed))?.elapsed().ok()
    }
}

fn changed_or_lost(file: &Path) -> Option<SystemTime> {
    file.ancestors().find_map(changed)
}

/// `None` also for a time in the future, which would hide every real edit.
pub fn changed(path: &Path) -> Option<SystemTime> {
    let facts = fs::metadata(path).ok()?;
    // A file that is moved into place keeps the time of its last write.
    #[cfg(unix)]
    let time = {
        use std::os::unix::fs::MetadataExt;
        let (seconds, nanos) =
            (facts.ctime().try_into().ok()?, facts.ctime_nsec().try_into().ok()?);
        SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds, nanos))?
    };
    #[cfg(not(unix))]
    let time = facts.modified().ok()?;
    time.elapsed().is_ok().then_some(time)
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Project(tempfile::TempDir);

    impl Project {
        fn new() -> Self {
            let project = Self(tempfile::tempdir().unwrap());
            fs::create_dir_all(project.at("src/a")).unwrap();
            for file in ["src/main.ts", "src/a/index.ts", "src/unused.ts"] {
                fs::write(project.at(file), "").unwrap();
            }
            project
        }

        fn at(&self, path: &str) -> PathBuf {
            self.0.path().join(path)
        }

        fn list(&self) -> Workspace {
            self.tick();
            Workspace::list(vec![self.0.path().to_owned()])
        }

        /// A time after all that has been done, and before the stamp of all that is done next.
        fn tick(&self) -> SystemTime {
            let (probe, now) = (tempfile::NamedTempFile::new().unwrap(), SystemTime::now());
            while changed(probe.path()) <= Some(now) {
                fs::write(probe.path(), "x").unwrap();
            }
            now
        }
    }

    fn is_edited(workspace: &Workspace, since: SystemTime) -> bool {
        let names = ["main.ts", "index.ts", "new.ts"].map(str::to_owned);
        workspace.last_edit(Some(&names)).is_some_and(|age| age < since.elapsed().unwrap())
    }

    #[test]
    fn a_file_that_goes_is_an_edit_whenever_the_list_was_made() {
        let changes: [fn(&Project) -> std::io::Result<()>; 3] = [
            |project| fs::remove_file(project.at("src/a/index.ts")),
            |project| fs::rename(project.at("src/a/index.ts"), project.at("src/a/other.ts")),
            |project| fs::remove_dir_all(project.at("src/a")),
        ];
        for change in changes {
            let project = Project::new();
            let (before, start) = (project.list(), project.tick());
            assert!(!is_edited(&before, start));
            change(&project).unwrap();
            let later = project.list().after(&project.list().after(&before));
            assert!([&before, &project.list(), &later].iter().all(|list| is_edited(list, start)));

            let start = project.tick();
            fs::write(project.at("src/picture.png"), "").unwrap();
            fs::remove_file(project.at("src/unused.ts")).unwrap();
            assert!(!is_edited(&project.list().after(&later), start));
        }
    }

    #[test]
    fn so_is_one_that_no_list_has_held() {
        let project = Project::new();
        let before = project.list();
        project.tick();
        fs::write(project.at("src/new.ts"), "").unwrap();
        fs::write(project.at("src/main.ts"), "import './new'").unwrap();
        let start = project.tick();
        assert!(!is_edited(&before, start) && before.history.is_outdated());
        fs::remove_file(project.at("src/new.ts")).unwrap();
        assert!(is_edited(&project.list().after(&before), start));
    }

    #[cfg(unix)]
    #[test]
    fn and_one_that_is_moved_back() {
        let project = Project::new();
        let before = project.list();
        fs::rename(project.at("src/main.ts"), project.at("kept")).unwrap();
        let (without, start) = (project.list().after(&before), project.tick());
        fs::rename(project.at("kept"), project.at("src/main.ts")).unwrap();
        assert!(is_edited(&without, start));
    }
}
