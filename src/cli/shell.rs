//! What a command may take from the shell that ran it: anything that the shell itself could.

use std::io::Read;
use std::path::PathBuf;

use crate::command::{Error, Result, Surroundings};
use crate::files;

const LARGEST_INPUT: u64 = 16 << 20;

pub struct Shell;

impl Surroundings for Shell {
    fn stdin(&self) -> Result<String> {
        let text = std::io::read_to_string(std::io::stdin().take(LARGEST_INPUT + 1))
            .map_err(|cause| Error::usage(format!("standard input: {cause}"), "send UTF-8 text"))?;
        if text.len() as u64 > LARGEST_INPUT {
            return Err(Error::usage("standard input is over 16 MiB", "send less"));
        }
        Ok(text.strip_prefix('\u{feff}').unwrap_or(&text).to_owned())
    }

    fn variable(&self, name: &str) -> Result<String> {
        // The error's own text would show the value.
        std::env::var(name).map_err(|_| {
            Error::usage(format!("the variable {name} is not set, or not UTF-8"), "export it first")
        })
    }

    fn path(&self, path: &str) -> Result<PathBuf> {
        std::path::absolute(path).map_err(|cause| Error::file("find", path.as_ref(), cause))
    }

    fn program(&self, name: &str) -> Result<String> {
        Ok(name.to_owned())
    }

    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>> {
        files::read_at_most(&self.path(path)?, limit)
    }
}
