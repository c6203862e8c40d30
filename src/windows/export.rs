//! The line that pins a shell to a window.

use crate::command::route::Shell;

pub fn line(shell: Shell, workspace: &str, port: Option<u16>) -> String {
    let port = port.map_or("''".to_owned(), |port| port.to_string());
    match shell {
        Shell::Posix => format!(
            "export CURSOR_BROWSER_WORKSPACE='{}' CURSOR_BROWSER_CLI_PORT={port}",
            posix_quoted(workspace)
        ),
        Shell::Fish => format!(
            "set -gx CURSOR_BROWSER_WORKSPACE '{}'; set -gx CURSOR_BROWSER_CLI_PORT {port}",
            workspace.replace('\\', r"\\").replace('\'', r"\'")
        ),
        Shell::Pwsh => {
            // PowerShell also ends a string at a typographic quote.
            let is_quote = |c| matches!(c, '\'' | '\u{2018}'..='\u{201b}');
            let doubled = workspace.chars().flat_map(|c| [c].repeat(1 + usize::from(is_quote(c))));
            format!(
                "$env:CURSOR_BROWSER_WORKSPACE='{}'; $env:CURSOR_BROWSER_CLI_PORT={port}",
                doubled.collect::<String>()
            )
        }
    }
}

/// What to print in place of the line, so that evaluating it fails too.
pub fn failing_line(shell: Shell) -> &'static str {
    match shell {
        Shell::Posix | Shell::Fish => "false",
        Shell::Pwsh => "throw 'cursor-browser could not pin a window'",
    }
}

/// In `eval $(…)` the shell splits words and expands patterns before it sees our quotes. So no two
/// spaces may touch, and no pattern character may appear at all.
fn posix_quoted(text: &str) -> String {
    let mut quoted = String::new();
    for c in text.chars() {
        match c {
            '\'' => quoted.push_str(r#"'"'"'"#),
            '*' | '?' | '[' | '(' => {
                quoted.push_str(&format!(r#"'"$(printf '\{:03o}')"'"#, u32::from(c)));
            }
            ' ' if quoted.ends_with(' ') => quoted.push_str("'' "),
            c => quoted.push(c),
        }
    }
    quoted
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn any_folder_name_survives_an_unquoted_eval() {
        let names = ["app", "it's \"a\"  b ", "a * b", "$(echo x)`y`;z", "[a]?", r"a\b\", "é ü"];
        for (shell, name) in ["sh", "bash"].into_iter().flat_map(|s| names.map(|name| (s, name))) {
            let script = r#"eval $(printf %s "$1"); printf %s "$CURSOR_BROWSER_WORKSPACE""#;
            let output = std::process::Command::new(shell)
                .args(["-c", script, shell, &line(Shell::Posix, name, Some(1))])
                .output()
                .unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stdout), name, "{shell}");
        }
    }

    #[test]
    fn other_shells_escape_their_own_quotes() {
        assert!(line(Shell::Fish, r"a'b\", Some(1)).contains(r"'a\'b\\';"));
        assert!(line(Shell::Pwsh, "a'b’", Some(1)).contains("'a''b’’';"));
    }
}
