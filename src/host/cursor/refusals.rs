//! The ways in which Cursor says no. Its errors carry no codes, so they are known by their text.

use serde_json::Value;

use crate::command::{Code, Error, Result};

const DENIED_DOMAINS: &[&str] =
    &["Browser", "Input", "Storage", "SystemInfo", "Target", "Tethering"];
const DENIED_METHODS: &[&str] = &[
    "DOM.setFileInputFiles",
    "Network.clearBrowserCache",
    "Network.clearBrowserCookies",
    "Network.deleteCookies",
    "Network.getAllCookies",
    "Network.getCookies",
    "Network.setCookie",
    "Network.setCookies",
    "Page.getNavigationHistory",
    "Page.navigate",
    "Page.navigateToHistoryEntry",
];
const NO_SUCH_TAB: &[&str] = &[
    "Browser view not found",
    "No browser view available",
    "Browser tab not found",
    "No browser tab to close",
];
const STANDALONE: &str = "use a standalone browser: add `--session NAME`";

pub fn is_denied(method: &str) -> bool {
    DENIED_METHODS.contains(&method)
        || method.split_once('.').is_some_and(|(domain, _)| DENIED_DOMAINS.contains(&domain))
}

pub fn denied(method: &str) -> Error {
    Error::new(Code::Unsupported, format!("Cursor does not allow {method}"), STANDALONE)
}

pub fn missing(command: &str) -> Error {
    let message = format!("this editor has no {command} command");
    let next = format!("use Cursor 2.6 or later with its browser turned on, or {STANDALONE}");
    Error::new(Code::Unsupported, message, next)
}

pub fn tab_closed() -> Error {
    let next = "run `cursor-browser tabs`, or `open` a URL";
    Error::new(Code::TabClosed, "the tab has been closed", next)
}

pub fn blocked(reason: &str) -> Error {
    Error::new(Code::Blocked, reason, "open an allowed site, or ask your Cursor administrator")
}

/// Sorts out what any command may throw. The rest stays [`Code::HostError`] for its caller to judge.
pub fn thrown(message: String) -> Error {
    // Electron wraps whatever its main process throws.
    let text = match message.strip_prefix("Error invoking remote method '") {
        Some(wrapped) => wrapped.split_once("': ").map_or(wrapped, |(_, inner)| inner),
        None => &message,
    };
    let text = text.strip_prefix("Error: ").unwrap_or(text);
    let unknown = text.strip_prefix("command '").and_then(|rest| rest.strip_suffix("' not found"));
    if let Some(command) = unknown {
        missing(command)
    } else if NO_SUCH_TAB.iter().any(|known| text.starts_with(known)) {
        tab_closed()
    } else if text.contains("by administrator settings") {
        blocked(text)
    } else if text.starts_with("Script failed to execute") {
        // Our scripts catch their own errors, so this one was cut off or never let in.
        let message = "Cursor could not run a script in the page, which may have navigated or may \
                       forbid it by its Content Security Policy";
        Error::new(Code::HostError, message, format!("try again, or {STANDALONE}"))
    } else {
        Error::new(Code::HostError, text, "run `cursor-browser probe`")
    }
}

/// Some commands return `{success: false, error}` where others throw.
pub fn unless_failed(result: Value) -> Result<Value> {
    if result["success"] == true {
        return Ok(result);
    }
    Err(thrown(result["error"].as_str().unwrap_or("Cursor gave no result").to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_are_known_by_their_text() {
        let wrapped = "Error invoking remote method 'vscode:webviewSendCDPCommand': Error: ";
        for (text, code) in [
            ("Browser view not found".to_owned(), Code::TabClosed),
            (format!("{wrapped}No browser view available"), Code::TabClosed),
            ("command 'cursor.browserView.listTabs' not found".to_owned(), Code::Unsupported),
            ("Navigation to x is blocked by administrator settings.".to_owned(), Code::Blocked),
            ("Invalid parameters".to_owned(), Code::HostError),
        ] {
            assert_eq!(thrown(text.clone()).code, code, "{text}");
        }
        assert_eq!(thrown(format!("{wrapped}Invalid parameters")).message, "Invalid parameters");
    }

    #[test]
    fn whole_domains_and_single_methods_are_denied() {
        for (method, denied) in [
            ("Input.dispatchKeyEvent", true),
            ("Page.navigate", true),
            ("Page.reload", false),
            ("DOMStorage.getDOMStorageItems", false),
        ] {
            assert_eq!(is_denied(method), denied, "{method}");
        }
    }
}
