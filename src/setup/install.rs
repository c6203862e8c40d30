//! `setup` and `setup --uninstall`.

use std::ffi::OsStr;

use super::extension::{self, Installed};
use super::survey::{self, Condition};
use super::{binary, doctor, editor, recover, skill};
use crate::command::agents::{Change, SkillFile};
use crate::command::setup::{Finding, Status, Topic};
use crate::command::{Error, Result};
use crate::render::agents::file_line;
use crate::windows::sandbox;

const NO_PROGRAM: &str =
    "Cursor's `cursor` program was not found; CURSOR_BROWSER_CURSOR can name it";

pub fn install(profile: Option<&str>) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    if editor::cursor_is_installed() {
        // The bridge comes first: a running window starts the extension as soon as it arrives.
        findings.extend(install_bridge().map_err(sandbox::blame)?);
        findings.push(install_extension(profile).map_err(sandbox::blame)?);
        findings.extend(pending_reloads());
    } else {
        findings.push(doctor::no_cursor());
    }
    findings.extend(skill::install()?.into_iter().map(skill_finding));
    Ok(findings)
}

fn skill_finding(outcome: Result<SkillFile>) -> Finding {
    match outcome {
        Ok(file) if matches!(file.change, Change::Unchanged | Change::Kept) => {
            Topic::Skill.ok(file_line(&file))
        }
        Ok(file) => Topic::Skill.done(file_line(&file)),
        Err(error) => Topic::Skill.failed(sandbox::blame(error)),
    }
}

fn install_bridge() -> Result<Vec<Finding>> {
    if binary::is_current()? {
        return Ok(vec![doctor::current_bridge()?]);
    }
    binary::install()?;
    let installed = format!("installed the bridge as {}", binary::path()?.display());
    let mut findings = vec![Topic::Bridge.done(installed)];
    findings.extend(recover::after_upgrade()?);
    Ok(findings)
}

fn install_extension(profile: Option<&str>) -> Result<Finding> {
    // Where a profile lists its extensions is Cursor's business, so there we always install.
    if profile.is_none() && editor::installed_extension()? == Installed::Current {
        return Ok(doctor::current_extension());
    }
    let vsix = extension::write_vsix()?;
    let by_hand =
        format!("in Cursor, run \"Extensions: Install from VSIX…\" on {}", vsix.display());
    // `--force` allows a lower version too, such as ours after a downgrade.
    let arguments = ["--install-extension".as_ref(), vsix.as_os_str(), "--force".as_ref()];
    let worked = |said: &str| {
        said.contains("successfully installed")
            || editor::installed_extension() == Ok(Installed::Current)
    };
    match editor::run(&in_profile(&arguments, profile), worked) {
        Ok(true) => Ok(Topic::Extension.done(format!("installed the extension {}", extension::ID))),
        Ok(false) => Ok(Topic::Extension.problem(NO_PROGRAM, by_hand)),
        Err(error) => Err(error.with_next(by_hand)),
    }
}

/// A window keeps the extension that it has loaded.
fn pending_reloads() -> Vec<Finding> {
    let windows = survey::windows().unwrap_or_default();
    let stale = windows
        .iter()
        .filter(|seen| matches!(seen.condition, Condition::OtherExtension | Condition::OlderTool));
    stale.map(|seen| Finding { status: Status::Note, ..doctor::describe(seen) }).collect()
}

/// Sessions, permissions and the log stay.
pub fn uninstall(profile: Option<&str>) -> Result<Vec<Finding>> {
    let mut findings = vec![uninstall_extension(profile)?];
    // The other profiles may still need the rest.
    if profile.is_some() {
        return Ok(findings);
    }
    if binary::uninstall().map_err(sandbox::blame)? {
        // With no program left to start, a restart is a stop.
        recover::ask_every_window(recover::Remedy::Restart)?;
        findings.push(Topic::Bridge.done("removed the bridge"));
    }
    findings.extend(skill::uninstall()?.into_iter().map(skill_finding));
    Ok(findings)
}

fn uninstall_extension(profile: Option<&str>) -> Result<Finding> {
    let absent = Topic::Extension.ok("the extension is not installed");
    let by_hand = "uninstall \"Cursor Browser CLI\" in Cursor's Extensions view";
    let arguments = ["--uninstall-extension", extension::ID].map(OsStr::new);
    let is_gone = || editor::installed_extension() == Ok(Installed::No);
    let worked = |said: &str| said.contains("successfully") || is_gone();
    match editor::run(&in_profile(&arguments, profile), worked) {
        Ok(true) => Ok(Topic::Extension.done("removed the extension")),
        Ok(false) if is_gone() => Ok(absent),
        Ok(false) => Ok(Topic::Extension.problem(NO_PROGRAM, by_hand)),
        Err(error) if error.message.contains("is not installed") => Ok(absent),
        Err(error) => Err(sandbox::blame(error.with_next(by_hand))),
    }
}

fn in_profile<'a>(arguments: &[&'a OsStr], profile: Option<&'a str>) -> Vec<&'a OsStr> {
    let flag = profile.into_iter().flat_map(|name| ["--profile", name]).map(OsStr::new);
    arguments.iter().copied().chain(flag).collect()
}

/// With the whole path, since an agent that an app started may have another PATH.
pub fn mcp_registration() -> Result<Vec<String>> {
    let program = binary::own_path()?;
    let program = program.to_string_lossy();
    let word = shlex::try_quote(&program).map_err(Error::internal)?;
    let server = serde_json::json!({ "command": program, "args": ["mcp"] });
    Ok(vec![
        format!("claude mcp add --scope user cursor-browser -- {word} mcp"),
        format!("codex mcp add cursor-browser -- {word} mcp"),
        format!("grok mcp add cursor-browser -- {word} mcp"),
        format!("gemini mcp add --scope user cursor-browser {word} mcp"),
        format!("others, under \"mcpServers\": \"cursor-browser\": {server}"),
    ])
}
