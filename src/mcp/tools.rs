//! Which commands are tools, and their schemas, all read from the command table.

use serde_json::{Value, json};

use super::message::Object;
use super::names;
use crate::command::agents::{self, ToolList};
use crate::command::{
    Effect, Error, Kind, Param, Place, Result, Spec, closest, find_spec, setup, specs, terminal,
};

const PREFIX: &str = "browser_";

/// Clients load every schema into every conversation, so the default list has a budget. Each tool
/// here comes with the shared parameters that are worth its bytes; it takes the others all the same.
const LISTED: &[(&str, &[&str])] = &[
    ("open", &["timeout"]),
    ("navigate", &[]),
    ("snapshot", &["max-chars", "page"]),
    ("find", &[]),
    ("read", &["page"]),
    ("click", &["snap", "wait-nav", "dialog", "timeout"]),
    ("dblclick", &["snap"]),
    ("rightclick", &["snap"]),
    ("hover", &["snap"]),
    ("type", &["snap"]),
    ("fill", &["snap"]),
    ("select-option", &["snap"]),
    ("press", &["snap", "wait-nav", "dialog"]),
    ("scroll", &["snap"]),
    ("wait", &["timeout"]),
    ("screenshot", &[]),
    ("inspect", &[]),
    ("console", &["page"]),
    ("network", &["page"]),
    ("verify", &[]),
    ("evaluate", &[]),
    ("batch", &[]),
    ("back", &[]),
    ("forward", &[]),
    ("reload", &[]),
    ("resize", &[]),
    ("tabs", &[]),
    ("url", &[]),
    ("title", &[]),
    ("lock", &[]),
    ("unlock", &[]),
    ("windows", &[]),
    ("resolve", &[]),
    ("pin", &[]),
    ("status", &[]),
];

/// Other servers' names for our commands. They work and are not listed.
const HABITS: &[(&str, &str)] = &[
    ("navigate-back", "back"),
    ("navigate-forward", "forward"),
    ("navigate-page", "navigate"),
    ("take-snapshot", "snapshot"),
    ("take-screenshot", "screenshot"),
    ("press-key", "press"),
    ("fill-form", "fill"),
    ("file-upload", "upload"),
    ("resize-page", "resize"),
    ("evaluate-script", "eval"),
    ("console-messages", "console"),
    ("network-requests", "network"),
];

#[derive(Clone, Copy)]
pub enum Tool {
    Command(&'static Spec),
    /// `resolve`, whose choice then holds for the connection.
    Pin(&'static Spec),
    /// Any command, as a line of words.
    CommandLine,
}

impl Tool {
    pub fn find(name: &str) -> Result<Self> {
        let word = name.strip_prefix(PREFIX).unwrap_or(name).replace('_', "-");
        let habit = HABITS.iter().find(|(habit, _)| *habit == word);
        match find_spec(habit.map_or(&word, |(_, ours)| ours)) {
            _ if word == "command" => Ok(Self::CommandLine),
            Ok(spec) if word == "pin" => Ok(Self::Pin(spec)),
            Ok(spec) if is_offered(spec) => Ok(Self::Command(spec)),
            _ => {
                let words = listed().map(|(word, ..)| word).chain(unlisted().map(|spec| spec.name));
                let next = match closest(&word, words) {
                    Some(guess) => format!("did you mean {}?", tool_name(guess)),
                    None => "browser_command with \"help\" lists every command".to_owned(),
                };
                Err(Error::usage(format!("unknown tool {name:?}"), next))
            }
        }
    }

    pub fn pins(self) -> bool {
        matches!(self, Self::Pin(_))
    }
}

/// What installs files all over the user's machine, or only makes sense in a shell, is left out.
pub fn is_offered(spec: &Spec) -> bool {
    let mut for_shells = [setup::SPECS, agents::SPECS, terminal::SPECS].into_iter().flatten();
    matches!(spec.name, "doctor" | "recover") || !for_shells.any(|own| own.name == spec.name)
}

pub fn describe(list: ToolList) -> Vec<Value> {
    let mut tools: Vec<_> = match list {
        ToolList::Default => {
            listed().map(|(word, spec, shared)| tool(word, spec, Some(shared))).collect()
        }
        ToolList::All => listed()
            .map(|(word, spec, _)| (word, spec))
            .chain(unlisted().map(|spec| (spec.name, spec)))
            .map(|(word, spec)| tool(word, spec, None))
            .collect(),
    };
    tools.push(command_line_tool());
    tools
}

fn listed() -> impl Iterator<Item = (&'static str, &'static Spec, &'static [&'static str])> {
    LISTED.iter().filter_map(|(word, shared)| Some((*word, find_spec(word).ok()?, *shared)))
}

fn unlisted() -> impl Iterator<Item = &'static Spec> {
    let listed: Vec<_> = listed().map(|(_, spec, _)| spec.name).collect();
    specs().filter(move |spec| is_offered(spec) && !listed.contains(&spec.name))
}

fn tool_name(word: &str) -> String {
    format!("{PREFIX}{}", word.replace('-', "_"))
}

/// With `only_shared` the schema is brief: the server's instructions explain those parameters once.
fn tool(word: &str, spec: &Spec, only_shared: Option<&[&str]>) -> Value {
    let (mut properties, mut required) = (Object::new(), Vec::new());
    for param in names::params(spec) {
        let is_own = spec.params.iter().any(|own| own.name == param.name);
        let is_shown = match only_shared {
            _ if is_own || param.name == "workspace" => true,
            Some(shared) => shared.contains(&param.name),
            None => is_of_use(spec, param),
        };
        if !is_shown {
            continue;
        }
        let names = names::offered(spec, param);
        if let ([name], Place::Required) = (&names[..], param.place) {
            required.push(name.clone());
        }
        for name in &names {
            let mut schema = property(param.kind, names::takes_array(spec, param, name));
            if *name == names[0] && (is_own || only_shared.is_none()) {
                schema["description"] = param.help.into();
            }
            properties.insert(name.clone(), schema);
        }
    }
    let description = match word {
        "pin" => "Keep later calls on one window",
        "resolve" => "Show which window a call would reach",
        _ => spec.summary,
    };
    entry(word, description, properties, &required, spec.effect)
}

fn is_of_use(spec: &Spec, shared: &Param) -> bool {
    match shared.name {
        // `workspace` says both.
        "port" | "session" => false,
        "page" => spec.effect == Effect::Reads,
        _ => true,
    }
}

fn command_line_tool() -> Value {
    let others: Vec<_> = unlisted().map(|spec| spec.name).collect();
    let description =
        format!("Run any other command: {}. \"help NAME\" gives its arguments", others.join(", "));
    let mut properties = Object::new();
    for (name, kind, help) in [
        ("command", Kind::Text, Some("Quoted as in a shell, such as: check 'Remember me'")),
        ("args", Kind::List, Some("More words, taken as they are")),
        ("workspace", Kind::Text, None),
    ] {
        let mut schema = property(kind, kind == Kind::List);
        help.into_iter().for_each(|help| schema["description"] = help.into());
        properties.insert(name.to_owned(), schema);
    }
    entry("command", &description, properties, &["command".to_owned()], Effect::Changes)
}

fn entry(
    word: &str,
    description: &str,
    properties: Object,
    required: &[String],
    effect: Effect,
) -> Value {
    let mut schema = json!({ "type": "object", "properties": properties });
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    let mut tool =
        json!({ "name": tool_name(word), "description": description, "inputSchema": schema });
    // The protocol's defaults describe the other tools.
    if effect == Effect::Reads {
        tool["annotations"] = json!({ "readOnlyHint": true });
    }
    tool
}

/// Flat, with one type a property: the least that every client understands.
fn property(kind: Kind, is_array: bool) -> Value {
    match kind {
        _ if is_array => json!({ "type": "array", "items": { "type": "string" } }),
        Kind::Switch => json!({ "type": "boolean" }),
        Kind::Text | Kind::List => json!({ "type": "string" }),
        Kind::Count => json!({ "type": "integer" }),
        Kind::Number => json!({ "type": "number" }),
        Kind::Choice(choices) => json!({ "type": "string", "enum": choices }),
    }
}
