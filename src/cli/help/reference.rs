//! Keeps `docs/commands.md` equal to the table. `UPDATE_DOCS=1 cargo test reference` rewrites it.

use std::fmt::Write as _;

use super::spelling;
use crate::command::{ACTION_PARAMS, Effect, GLOBAL_PARAMS, Param, SECTIONS, Spec};

/// What stands above this line is written by hand.
const MARKER: &str =
    "<!-- Generated from the command table: UPDATE_DOCS=1 cargo test reference -->";

fn table(params: &[Param]) -> String {
    let rows = params.iter().map(|param| format!("`{}` \0 {}", spelling(param), param.help));
    let rows = rows.map(|row| format!("| {} |\n", row.replace('|', "\\|").replace('\0', "|")));
    format!("\n| Argument | Meaning |\n|---|---|\n{}", rows.collect::<String>())
}

fn entry(spec: &Spec) -> String {
    let mut text = format!("\n### `{}`\n\n{}.", spec.synopsis(), spec.summary);
    if !spec.aliases.is_empty() {
        let _ = write!(text, " Also `{}`.", spec.aliases.join("`, `"));
    }
    if spec.effect == Effect::Acts {
        text.push_str(" Takes the [flags of actions](#flags-of-actions).");
    }
    let _ = writeln!(text, "\n\n    cursor-browser {}", spec.example);
    if spec.params.is_empty() { text } else { text + &table(spec.params) }
}

#[test]
fn the_command_reference_is_current() {
    let mut generated = format!("\n\n## Flags of every command\n{}", table(GLOBAL_PARAMS));
    let _ = write!(generated, "\n## Flags of actions\n{}", table(ACTION_PARAMS));
    for (title, families) in SECTIONS {
        let _ = writeln!(generated, "\n## {title}");
        generated.extend(families.iter().copied().flatten().map(entry));
    }

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/commands.md");
    let written = std::fs::read_to_string(path).unwrap();
    let (introduction, reference) = written.split_once(MARKER).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, format!("{introduction}{MARKER}{generated}")).unwrap();
    }
    assert!(reference == generated, "run `UPDATE_DOCS=1 cargo test reference`");
}
