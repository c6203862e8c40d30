//! Help, from the table.

use std::fmt::Write as _;

use crate::command::{GLOBAL_PARAMS, Kind, Param, Place, SECTIONS, Spec};

#[cfg(test)]
mod reference;

const COLUMN: usize = 28;

const INTRODUCTION: &str = "\
Drive Cursor's Browser Tab, or a standalone browser, from a terminal.

Usage: cursor-browser [flags] <command> [arguments]

The loop: `open URL` prints a snapshot with refs such as e5; `click e5` or `fill e3 TEXT` acts
and replies with what changed. A target is a ref, a CSS selector, visible text or a field's label.
";

const EXIT_CODES: &str = "\
Exit codes: 0 done, 1 a check or script failed, 2 usage, 3 navigation, 4 target,
5 routing or bridge, 6 timeout, 7 not permitted or unsupported.
`cursor-browser help <command>` shows a command's arguments.";

pub fn text(spec: Option<&Spec>) -> String {
    spec.map_or_else(overview, command)
}

fn overview() -> String {
    let mut text = INTRODUCTION.to_owned();
    for (title, families) in SECTIONS {
        let _ = writeln!(text, "\n{title}:");
        for spec in families.iter().copied().flatten() {
            row(&mut text, &spec.synopsis(), spec.summary);
        }
    }
    text.push_str("\nFlags, anywhere on the line:\n");
    GLOBAL_PARAMS.iter().for_each(|param| row(&mut text, &spelling(param), param.help));
    format!("{text}\n{EXIT_CODES}")
}

fn command(spec: &Spec) -> String {
    let mut text = format!("{}.\n\nUsage: cursor-browser {}\n", spec.summary, spec.synopsis());
    if !spec.aliases.is_empty() {
        let _ = writeln!(text, "Also: {}", spec.aliases.join(", "));
    }
    if spec.all_params().next().is_some() {
        text.push('\n');
    }
    spec.all_params().for_each(|param| row(&mut text, &spelling(param), param.help));
    format!("{text}\nExample: cursor-browser {}", spec.example)
}

/// As in `-w, --workspace, --project TEXT`.
fn spelling(param: &Param) -> String {
    if param.place != Place::Flag {
        return param.name.to_owned();
    }
    let long = [param.name].into_iter().chain(param.aliases.iter().copied());
    let short = param.short.map(|letter| format!("-{letter}"));
    let names: Vec<_> = short.into_iter().chain(long.map(|name| format!("--{name}"))).collect();
    let value = match param.kind {
        Kind::Switch => String::new(),
        Kind::Text => " TEXT".to_owned(),
        Kind::List => " TEXT…".to_owned(),
        Kind::Count | Kind::Number => " N".to_owned(),
        Kind::Choice(choices) => format!(" {}", choices.join("|")),
    };
    names.join(", ") + &value
}

fn row(text: &mut String, term: &str, explanation: &str) {
    let _ = if term.chars().count() > COLUMN {
        writeln!(text, "  {term}\n  {:COLUMN$}  {explanation}", "")
    } else {
        writeln!(text, "  {term:COLUMN$}  {explanation}")
    };
}
