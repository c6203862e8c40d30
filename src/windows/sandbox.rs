//! Agents' shell sandboxes. Inside one, a failed connection says nothing about the bridge, so
//! nothing may be pruned or restarted.

use crate::command::{Code, Error, Result};

const USE_MCP: &str = "or use the MCP server (`cursor-browser mcp`), which runs outside it";

/// The variable that gives a sandbox away, its owner, and what the user has to change.
const SANDBOXES: &[(&str, &str, &str)] = &[
    (
        "CODEX_SANDBOX_NETWORK_DISABLED",
        "Codex",
        "approve running outside it, or set `network_access = true` under [sandbox_workspace_write]",
    ),
    ("CODEX_SANDBOX", "Codex", "approve running outside it"),
    ("SANDBOX_RUNTIME", "Claude Code", "add \"cursor-browser *\" to `sandbox.excludedCommands`"),
    (
        "CURSOR_SANDBOX",
        "Cursor",
        "approve running outside it, or set `networkPolicy` in sandbox.json",
    ),
    ("__GROK_INSIDE_BWRAP", "Grok Build", "start Grok with `--sandbox workspace`"),
    ("SANDBOX", "Gemini CLI", "turn off GEMINI_SANDBOX or set `tools.sandboxNetworkAccess`"),
];

/// Fails inside a known sandbox. Call it once a bridge has proved unreachable.
pub fn check() -> Result<()> {
    let is_set = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    match SANDBOXES.iter().find(|(variable, ..)| is_set(variable)) {
        None => Ok(()),
        Some((variable, owner, cure)) => Err(Error::new(
            Code::Sandboxed,
            format!(
                "the bridge cannot be reached from inside {owner}'s sandbox ({variable} is set)"
            ),
            format!("{cure}; {USE_MCP}"),
        )),
    }
}

/// For a write under the home folder that failed, since sandboxes deny those.
pub fn blame(error: Error) -> Error {
    match check() {
        Ok(()) => error,
        Err(sandboxed) => sandboxed.within(&error.message),
    }
}

/// For a connection that the system refused to make.
pub fn forbidden() -> Error {
    check().err().unwrap_or_else(|| {
        Error::new(
            Code::Sandboxed,
            "this shell may not connect to 127.0.0.1; it is probably in a sandbox",
            format!(
                "allow loopback connections (for Grok Build: `--sandbox workspace`); {USE_MCP}"
            ),
        )
    })
}
