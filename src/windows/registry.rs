//! `instances.json`, where bridges register, and `projects.json`, which remembers each window from
//! its first bridge until it closes in good order. A project in the second and not in the first has
//! a bridge that is down, and commands from inside it must not drift to another window.
//!
//! Writers hold a lock on a third file and replace the others whole, so readers need no lock.

use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Entry, Project, Window, routing};
use crate::command::{Code, Error, Result};
use crate::files;

const INSTANCES: &str = "instances.json";
const PROJECTS: &str = "projects.json";
const FORMAT: u32 = 1;
/// In a project's record: when its window closed, in seconds since 1970.
const CLOSED_AT: &str = "closedAt";
/// To its extension a reload looks like closing, so for this long a closed window may yet be back.
const RELOAD_SECONDS: u64 = 8;

/// Records stay as JSON, so one that we cannot read is kept for whoever wrote it.
type Records = Map<String, Value>;

#[derive(Serialize)]
struct Record<'a> {
    format: u32,
    #[serde(flatten)]
    entry: Option<&'a Entry>,
    #[serde(flatten)]
    project: &'a Project,
}

/// Every registered bridge, then every remembered project that has none.
pub fn read() -> Result<Vec<Window>> {
    let instances = load(INSTANCES)?;
    let projects = load(PROJECTS).unwrap_or_default();
    let mut windows: Vec<Window> =
        instances.iter().filter_map(parse).filter(|window| window.entry.is_some()).collect();
    for remembered in projects.iter().filter(|(_, record)| !is_closed(record)).filter_map(parse) {
        if !windows.iter().any(|window| window.id == remembered.id) {
            windows.push(remembered);
        }
    }
    Ok(windows)
}

/// The windows that have only just closed, or are reloading.
pub fn just_closed() -> Vec<Window> {
    let projects = load(PROJECTS).unwrap_or_default();
    projects.iter().filter(|(_, record)| may_be_reloading(record)).filter_map(parse).collect()
}

fn is_closed(record: &Value) -> bool {
    record.get(CLOSED_AT).is_some()
}

fn may_be_reloading(record: &Value) -> bool {
    record[CLOSED_AT].as_u64().is_some_and(|at| at.abs_diff(now()) < RELOAD_SECONDS)
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

pub fn find(id: &str) -> Result<Option<Window>> {
    Ok(read()?.into_iter().find(|window| window.id == id))
}

/// Registers a bridge, in place of any earlier one of its window.
pub fn register(window: &Window) -> Result<()> {
    let record =
        |entry| serde_json::json!(Record { format: FORMAT, entry, project: &window.project });
    update(|instances, projects| {
        instances.insert(window.id.clone(), record(window.entry.as_ref()));
        if window.session().is_none() {
            projects.insert(window.id.clone(), record(None));
        }
    })
}

/// Forgets the projects without a bridge that lie inside a window that has just been opened, since
/// they would otherwise hide that part of it for good.
pub fn supersede(opened: &Window) -> Result<()> {
    let home = files::comparable(&files::home()?);
    let inside =
        |path: &PathBuf| opened.project.paths.iter().any(|own| routing::holds(own, path, &home));
    update(|instances, projects| {
        projects.retain(|id, record| {
            let covered =
                parse((id, record)).is_none_or(|old| old.project.paths.iter().all(inside));
            instances.contains_key(id) || !covered || may_be_reloading(record)
        });
    })
}

/// Drops a bridge's entry, unless a newer bridge has taken its place. Its project is remembered.
pub fn remove(window: &Window) -> Result<()> {
    update(|instances, projects| {
        if take_entry(instances, window) && window.session().is_none() {
            let record = Record { format: FORMAT, entry: None, project: &window.project };
            projects.insert(window.id.clone(), serde_json::json!(record));
        }
    })
}

/// [`remove`] for a window that closed in good order.
pub fn forget(window: &Window) -> Result<()> {
    update(|instances, projects| {
        take_entry(instances, window);
        projects.retain(|_, record| !is_closed(record) || may_be_reloading(record));
        if !instances.contains_key(&window.id)
            && let Some(Value::Object(record)) = projects.get_mut(&window.id)
        {
            record.insert(CLOSED_AT.to_owned(), now().into());
        }
    })
}

fn take_entry(instances: &mut Records, window: &Window) -> bool {
    let registered = instances.get_key_value(&window.id).and_then(parse);
    registered.is_some_and(|registered| registered.entry == window.entry)
        && instances.shift_remove(&window.id).is_some()
}

fn parse((id, record): (&String, &Value)) -> Option<Window> {
    let mut project = Project::deserialize(record).ok()?;
    // Our bridges register real paths; the older Node tool did not.
    if record.get("format").is_none() {
        project.paths = project.paths.iter().map(|path| files::comparable(path)).collect();
    }
    let entry = Entry::deserialize(record).ok();
    Some(Window { id: id.clone(), project, live: entry.is_some(), entry })
}

fn load(name: &str) -> Result<Records> {
    let path = files::state_path(name)?;
    let Some(contents) = files::read_if_present(&path)? else { return Ok(Records::new()) };
    serde_json::from_slice(&contents).map_err(|cause| {
        Error::new(
            Code::BridgeDown,
            format!("the registry {} is damaged: {cause}", path.display()),
            "live bridges rebuild it within a second; if none does, run `cursor-browser recover`",
        )
    })
}

/// Sets a damaged file aside. Each live bridge then registers again.
fn load_for_writing(name: &str) -> Result<Records> {
    match load(name) {
        Err(error) if error.code == Code::BridgeDown => {
            let path = files::state_path(name)?;
            std::fs::rename(&path, path.with_extension("damaged"))
                .map_err(|cause| Error::file("set aside", &path, cause))?;
            Ok(Records::new())
        }
        other => other,
    }
}

/// Sets a damaged registry aside, and otherwise changes nothing.
pub fn repair() -> Result<()> {
    update(|_, _| {})
}

fn update(change: impl FnOnce(&mut Records, &mut Records)) -> Result<()> {
    files::while_locked("instances.lock", || update_locked(change))
}

fn update_locked(change: impl FnOnce(&mut Records, &mut Records)) -> Result<()> {
    let before = (load_for_writing(INSTANCES)?, load_for_writing(PROJECTS)?);
    let (mut instances, mut projects) = before.clone();
    change(&mut instances, &mut projects);
    // Projects first: at no moment is a window missing from both files.
    for (name, old, new) in [(PROJECTS, before.1, projects), (INSTANCES, before.0, instances)] {
        if old != new {
            let text = serde_json::to_vec_pretty(&new).map_err(Error::internal)?;
            files::write_private(&files::state_path(name)?, &text)?;
        }
    }
    Ok(())
}
