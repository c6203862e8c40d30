//! From a step's words to its typed request, through the same table as any command line.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;

use super::{Command, Step, Written};
use crate::command::options::DEFAULT_MAX_CHARS;
use crate::command::words::{self, Parsed};
use crate::command::{
    self, Destination, Effect, Error, Invocation, Request, Result, Secrets, Surroundings, Task, act,
};

/// What all steps together may read, since they travel in one request.
const MOST_FILE_BYTES: u64 = 32 << 20;

/// Stands between the steps and their caller, and notes each variable that they read.
pub struct StepBuilder<'a> {
    caller: &'a dyn Surroundings,
    secrets: RefCell<Secrets>,
    file_bytes_left: Cell<u64>,
}

impl<'a> StepBuilder<'a> {
    pub fn new(caller: &'a dyn Surroundings) -> Self {
        Self { caller, secrets: RefCell::default(), file_bytes_left: MOST_FILE_BYTES.into() }
    }

    /// `surroundings` is this builder, or something that reads variables through it.
    pub fn build(&self, written: &Written, surroundings: &dyn Surroundings) -> Result<Step> {
        let step = self.checked(written, surroundings);
        step.map_err(|error| self.secrets.borrow().mask_error(error).within(&written.place))
    }

    pub fn finish(self, command: Command) -> Task {
        Task::Steps(command, self.secrets.into_inner())
    }

    fn checked(&self, written: &Written, surroundings: &dyn Surroundings) -> Result<Step> {
        let words = written.command_line();
        let refusal = |what: &str| Error::usage(format!("{what} cannot be a step"), "run it alone");
        // Looked at before parsing, or a batch file that names itself would be read without end.
        if let Some((_, spec)) = words::find_command(words)?
            && matches!(spec.name, "batch" | "site")
        {
            return Err(refusal(&format!("`{}`", spec.name)));
        }
        let Parsed::Run(invocation) = words::parse(words, surroundings)? else {
            return Err(refusal("help or an empty command"));
        };
        let Invocation { spec, task, destination, options, budget } = *invocation;
        let Task::Bridge(mut command) = task else {
            return Err(refusal(&format!("`{}`", spec.name)));
        };
        let has_budget = budget.page != 1 || budget.bytes != Some(DEFAULT_MAX_CHARS as usize);
        if destination != Destination::default() || has_budget || words::has_switch(words, "--json")
        {
            let message = "a step cannot choose the window or the form of the output";
            return Err(Error::usage(message, "give that flag to the whole command"));
        }
        self.mark_secret_entries(&mut command);
        Ok(Step {
            name: spec.name.to_owned(),
            place: written.place.clone(),
            only_reads: spec.effect == Effect::Reads,
            request: Request { command, options },
        })
    }

    /// Their fields then stay masked in later commands too.
    fn mark_secret_entries(&self, command: &mut command::Command) {
        let entries = match command {
            command::Command::Act(act::Command::Fill { entries, .. }) => &mut entries[..],
            command::Command::Act(act::Command::Type { entry, .. }) => std::slice::from_mut(entry),
            _ => return,
        };
        let secrets = self.secrets.borrow();
        entries
            .iter_mut()
            .for_each(|entry| entry.secret |= secrets.mask(&entry.text) != entry.text);
    }
}

impl Surroundings for StepBuilder<'_> {
    fn stdin(&self) -> Result<String> {
        Err(Error::usage("a step cannot read standard input", "use --env NAME"))
    }

    fn variable(&self, name: &str) -> Result<String> {
        let value = self.caller.variable(name)?;
        self.secrets.borrow_mut().add(&format!("${{{name}}}"), &value);
        Ok(value)
    }

    fn path(&self, path: &str) -> Result<PathBuf> {
        self.caller.path(path)
    }

    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>> {
        let left = self.file_bytes_left.get();
        let contents = self.caller.read(path, limit.min(left))?;
        self.file_bytes_left.set(left.saturating_sub(contents.len() as u64));
        Ok(contents)
    }
}
