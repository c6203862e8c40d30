//! Installing the tool into Cursor, checking it, and repairing it.

mod binary;
mod doctor;
mod editor;
mod extension;
mod install;
mod recover;
pub mod skill;
mod survey;

use std::time::Duration;

pub use self::editor::cursor_is_installed;
use self::recover::Remedy;
use crate::command::Result;
use crate::command::setup::{Finding, Reply, Report, Status, Task, Topic};

/// A running window starts an extension a few seconds after it has been installed.
const ACTIVATION_TIME: Duration = Duration::from_secs(8);

pub fn run(task: Task) -> Result<Reply> {
    let mut mcp_registration = Vec::new();
    let findings = match task {
        Task::Install { profile } => {
            mcp_registration = install::mcp_registration()?;
            install::install(profile.as_deref())?
        }
        Task::Uninstall { profile } => install::uninstall(profile.as_deref())?,
        Task::Doctor => doctor::examine()?,
        Task::Recover { reload } => recover::every_window(Remedy::from_reload(reload))?,
        Task::Ensure { reload } => ensure(Remedy::from_reload(reload))?,
    };
    Ok(Reply::Report(Report { findings, mcp_registration }))
}

/// What had to be done, then how things stand. Healthy windows are not disturbed.
fn ensure(remedy: Remedy) -> Result<Vec<Finding>> {
    let mut findings = install::install(None)?;
    let has_installed = findings.iter().any(|finding| {
        finding.status == Status::Done && matches!(finding.topic, Topic::Extension | Topic::Bridge)
    });
    findings.extend(recover::ailing_windows(remedy)?);
    if has_installed {
        survey::await_any_window(ACTIVATION_TIME)?;
    }
    // The rest is how things stand, which the doctor says once more.
    findings.retain(|finding| match finding.status {
        Status::Done => true,
        Status::Problem => finding.topic != Topic::Window,
        Status::Ok | Status::Note => false,
    });
    findings.extend(doctor::examine()?);
    Ok(findings)
}
