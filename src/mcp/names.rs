//! Where MCP's names differ from the table's. Types, help and checks all stay in the table.

use serde_json::Value;

use crate::command::{GLOBAL_PARAMS, Kind, Param, Spec};

/// The command (or any), its parameter, and the names that the schema offers. The first row wins.
const OFFERED: &[(Option<&str>, &str, &[&str])] = &[
    (Some("snapshot"), "target", &["url"]),
    (Some("snapshot"), "scope", &["ref", "selector"]),
    (Some("read"), "scope", &["selector"]),
    (Some("wait"), "text", &["text"]),
    (Some("wait"), "no-text", &["textGone"]),
    (None, "target", &["ref", "selector"]),
    (None, "timeout", &["timeoutMs"]),
    (None, "snap", &["snapshot"]),
    (None, "wait-nav", &["waitNavigation"]),
    (Some("type"), "text", &["text", "value"]),
    (Some("fill"), "text", &["text", "value"]),
    (Some("fill"), "field", &["fields"]),
    (Some("select-option"), "value", &["value", "label", "values"]),
    (Some("upload"), "file", &["files"]),
];

/// Other servers' names for our parameters. They work and are not listed.
const HABITS: &[(&str, &str)] = &[
    ("uid", "target"),
    ("uid", "ref"),
    ("target", "selector"),
    ("expression", "script"),
    ("filePath", "path"),
    ("includeSnapshot", "snap"),
    ("startRef", "from"),
    ("startTarget", "from"),
    ("endRef", "to"),
    ("endTarget", "to"),
];

/// The global flags that mean something in a tool call.
const SHARED: &[&str] = &["workspace", "port", "session", "tab", "timeout", "max-chars", "page"];

/// Every parameter that a call of this command may give.
pub fn params(spec: &Spec) -> impl Iterator<Item = &'static Param> + use<> {
    let shared = GLOBAL_PARAMS.iter().filter(|param| SHARED.contains(&param.name));
    spec.all_params().filter(|param| !param.cli_only).chain(shared)
}

pub fn offered(spec: &Spec, param: &Param) -> Vec<String> {
    match overlay(spec, param) {
        Some(names) => names.iter().map(|name| (*name).to_owned()).collect(),
        None => vec![camel_case(param.name)],
    }
}

/// A list that has several names takes an array under the plural one.
pub fn takes_array(spec: &Spec, param: &Param, name: &str) -> bool {
    param.kind == Kind::List && (overlay(spec, param).is_none() || name.ends_with('s'))
}

/// The parameter that an argument means, in camel, snake or kebab case.
pub fn find(spec: &Spec, argument: &str) -> Option<&'static Param> {
    let is_meant = |name: &&str| letters(name).eq(letters(argument));
    let by = |names: &dyn Fn(&Param) -> Option<&'static [&'static str]>| {
        params(spec).find(|param| names(param).unwrap_or_default().iter().any(is_meant))
    };
    let named = |name: &str| params(spec).find(|param| param.is_called(name));
    params(spec)
        .find(|param| is_meant(&param.name))
        .or_else(|| by(&|param| overlay(spec, param)))
        .or_else(|| by(&|param| Some(param.aliases)))
        .or_else(|| {
            HABITS.iter().filter(|(habit, _)| is_meant(habit)).find_map(|(_, ours)| named(ours))
        })
}

/// Arguments that need more than another name: Playwright's, and JSON given as itself.
pub fn translate(spec: &Spec, name: &str, value: &Value) -> Option<(String, Value)> {
    let (name, value) = match (spec.name, name, value) {
        // Playwright's description of the target, for the person who approves the call.
        (_, "element", _) => return None,
        ("eval", "function", Value::String(source)) => {
            ("script", format!("({}\n)()", source.trim_end().trim_end_matches(';')).into())
        }
        ("wait", "time", Value::Number(seconds)) => {
            ("selector", ((seconds.as_f64()? * 1000.0) as u64).into())
        }
        ("batch", "steps", Value::Array(steps)) if steps.iter().any(Value::is_array) => {
            (name, value.to_string().into())
        }
        ("run", "controls" | "policy", Value::Array(_) | Value::Object(_)) => {
            (name, value.to_string().into())
        }
        _ => (name, value.clone()),
    };
    Some((name.to_owned(), value))
}

fn overlay(spec: &Spec, param: &Param) -> Option<&'static [&'static str]> {
    let applies = |command: Option<&str>| command.is_none_or(|command| command == spec.name);
    let row = OFFERED.iter().find(|(command, own, _)| applies(*command) && *own == param.name);
    row.map(|(.., names)| *names)
}

fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| !matches!(byte, b'-' | b'_')).map(|byte| byte.to_ascii_lowercase())
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('-');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_ascii_uppercase() + &word[1..])
}
