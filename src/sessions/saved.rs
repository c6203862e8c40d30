//! `session save`, `load` and `clear`: the files' side of them. The bridge does the browser's.

use std::fs;
use std::path::{Path, PathBuf};

use super::folder::{Session, checked_name, names_in};
use super::lifetime::{reach, with_turn};
use super::stored::{self, LARGEST_FILE};
use crate::command::standalone::{Command, Reply, SiteState, StateFile, StateSummary};
use crate::command::{self, Code, Effect, Error, Options, Request, Result};
use crate::dispatch::Caller;
use crate::files;

const FOLDER: &str = "saved";

pub fn names() -> Result<Vec<String>> {
    names_in(FOLDER, ".json")
}

fn path_of(file: &StateFile, session: &Session) -> Result<PathBuf> {
    let name = match file {
        StateFile::Path(path) => return Ok(path.clone()),
        StateFile::Named(name) => checked_name(name)?,
        StateFile::SessionsOwn => session.name.clone(),
    };
    Ok(files::state_path(FOLDER)?.join(format!("{name}.json")))
}

pub struct Errand<'a> {
    pub session: Session,
    pub options: Options,
    pub caller: &'a Caller,
}

impl Errand<'_> {
    pub fn save(&self, file: &StateFile) -> Result<Reply> {
        let path = path_of(file, &self.session)?;
        // Starting a browser for a mistyped name would save its nothing over a good file.
        let Reply::State(state) =
            self.ask(Command::ExportState, self.session.profile().exists())?
        else {
            return Err(Error::internal("the bridge did not send its state"));
        };
        let contents = stored::encode(&state)?;
        if contents.len() as u64 > LARGEST_FILE {
            let message = format!("the state is over the limit of {LARGEST_FILE} bytes");
            return Err(Error::new(
                Code::File,
                message,
                "go on using this session, which keeps it",
            ));
        }
        match file {
            StateFile::Path(_) => files::write_secret(&path, &contents)?,
            _ => files::write_durable(&path, &contents)?,
        }
        Ok(Reply::Saved(summary(&state, path)))
    }

    pub fn load(&self, file: &StateFile) -> Result<Reply> {
        let path = path_of(file, &self.session)?;
        let contents = files::read_at_most(&path, LARGEST_FILE).map_err(|error| {
            error.with_next("`cursor-browser session list` names the saved states")
        })?;
        let state: SiteState = stored::decode(&path, &contents)?;
        let loaded = summary(&state, path);
        self.ask(Command::ImportState(state), true)?;
        Ok(Reply::Loaded(loaded))
    }

    pub fn delete(&self, file: &StateFile) -> Result<Reply> {
        let path = path_of(file, &self.session)?;
        if let StateFile::Path(_) = file {
            return Err(Error::usage("`session clear` takes a name", "delete the file yourself"));
        }
        fs::remove_file(&path).map_err(|cause| {
            Error::file("delete", &path, cause).with_next(
                "to sign a session out, run `cursor-browser --session NAME session clear`",
            )
        })?;
        Ok(Reply::Deleted(path))
    }

    /// Signs the session out of everything. Saved states stay.
    pub fn clear(&self) -> Result<Reply> {
        let session = &self.session;
        let is_running = session.folder.exists()
            && with_turn(session, |turn| match turn.bridge()? {
                Some(_) => Ok(true),
                None => {
                    remove(&session.cookie_file(), |path| fs::remove_file(path))?;
                    remove(&session.profile(), |path| fs::remove_dir_all(path)).map(|()| false)
                }
            })?;
        if is_running {
            self.ask(Command::ClearState, false)?;
        }
        Ok(Reply::Cleared(session.name.clone()))
    }

    fn ask(&self, command: Command, may_start: bool) -> Result<Reply> {
        let command = command::Command::Standalone(command);
        let request = Request { command, options: self.options.clone() };
        let window = reach(&self.session.name, may_start)?;
        match self.caller.deliver_to(&window, &request, Effect::Changes)?.reply {
            command::Reply::Standalone(reply) => Ok(reply),
            _ => Err(Error::internal("the bridge answered another command")),
        }
    }
}

fn remove(path: &Path, how: fn(&Path) -> std::io::Result<()>) -> Result<()> {
    match how(path) {
        Err(cause) if path.exists() => Err(Error::file("delete", path, cause)),
        _ => Ok(()),
    }
}

fn summary(state: &SiteState, path: PathBuf) -> StateSummary {
    StateSummary { path, cookies: state.cookies.len(), origins: state.origins.len() }
}
