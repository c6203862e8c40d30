//! From a tool call's JSON to the same invocation that the command line would give.

use serde_json::Value;

use super::message::Object;
use super::names;
use super::protocol::Call;
use super::tools::{self, Tool};
use crate::command::words::{self, Parsed};
use crate::command::{
    Args, Code, Error, Invocation, Kind, Param, Place, Result, Spec, Surroundings, Task, closest,
    find_spec, terminal,
};

/// The window and the tab that a call names, as it names them.
pub type Lane = [Option<String>; 2];

pub fn workspace(arguments: &Object) -> Option<&str> {
    arguments.get("workspace")?.as_str().filter(|name| !name.is_empty())
}

/// Where a call goes and which command it is, as far as that shows without any I/O.
pub fn preview(call: &Call) -> (Lane, Option<&'static Spec>) {
    let tab = call.arguments.get("tab").and_then(Value::as_str).filter(|tab| !tab.is_empty());
    let lane = [workspace(&call.arguments), tab].map(|name| name.map(str::to_owned));
    match call.tool {
        Tool::Command(spec) => (lane, Some(spec)),
        // It matters to the calls that name no window.
        Tool::Pin(spec) => (Lane::default(), Some(spec)),
        Tool::CommandLine => {
            let found = line_words(&call.arguments).and_then(|line| words::find_command(&line));
            (lane, found.ok().flatten().map(|(_, spec)| spec))
        }
    }
}

pub fn parse(tool: Tool, arguments: &Object, surroundings: &dyn Surroundings) -> Result<Parsed> {
    match tool {
        Tool::Command(spec) | Tool::Pin(spec) => invocation(spec, arguments, surroundings)
            .map(|invocation| Parsed::Run(Box::new(invocation)))
            .map_err(|error| with_usage(error, spec)),
        Tool::CommandLine => command_line(arguments, surroundings),
    }
}

fn invocation(
    spec: &'static Spec,
    arguments: &Object,
    surroundings: &dyn Surroundings,
) -> Result<Invocation> {
    let mut given: Vec<(String, &Param, Vec<String>)> = Vec::new();
    for (name, value) in
        arguments.iter().filter_map(|(name, value)| names::translate(spec, name, value))
    {
        let Some((param, texts)) = read(spec, &name, &value)? else { continue };
        match given.iter_mut().find(|(_, earlier, _)| earlier.name == param.name) {
            None => given.push((name, param, texts)),
            Some((.., earlier)) if *earlier == texts || texts == [""] => {}
            Some((.., earlier)) if *earlier == [""] => *earlier = texts,
            Some((other, ..)) => {
                return Err(Error::usage(
                    format!("{other} and {name} disagree"),
                    "give one of them",
                ));
            }
        }
    }
    let mut args = Args::new(surroundings);
    for (_, param, texts) in given {
        texts.into_iter().try_for_each(|text| args.push(param, text))?;
    }
    Invocation::new(spec, args)
}

/// One argument's parameter and values, or `None` if it says nothing. Some models fill in every
/// property, so an empty text counts only where it can be the point, as in clearing a field.
fn read(spec: &Spec, name: &str, value: &Value) -> Result<Option<(&'static Param, Vec<String>)>> {
    let param = names::find(spec, name).ok_or_else(|| unknown(spec, name))?;
    let may_be_empty = param.place != Place::Flag && param.is_called("value");
    if value.is_null() || (value == "" && !may_be_empty) {
        return Ok(None);
    }
    Ok(Some((param, texts(name, param.kind, value)?)).filter(|(_, texts)| !texts.is_empty()))
}

/// The value as the command line would spell it. `Args::push` then checks it against the table.
fn texts(name: &str, kind: Kind, value: &Value) -> Result<Vec<String>> {
    let wrong = |wanted: &str| Error::usage(format!("{name} takes {wanted}"), "correct the value");
    let spelled = |value: &Value| match value {
        Value::String(text) => Ok(text.clone()),
        // Clients that have only floats send 5.0.
        Value::Number(number) if number.is_f64() => {
            Ok(number.as_f64().unwrap_or_default().to_string())
        }
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(wrong(match kind {
            Kind::Count | Kind::Number => "a number",
            Kind::List => "a string or an array of strings",
            _ => "a string",
        })),
    };
    match (kind, value) {
        (Kind::Switch, _) => match value.as_bool().or_else(|| value.as_str()?.parse().ok()) {
            Some(on) => Ok(vec![String::new(); usize::from(on)]),
            None => Err(wrong("true or false")),
        },
        (Kind::List, Value::Array(items)) => items.iter().map(spelled).collect(),
        _ => Ok(vec![spelled(value)?]),
    }
}

fn unknown(spec: &Spec, name: &str) -> Error {
    let offered: Vec<_> =
        names::params(spec).flat_map(|param| names::offered(spec, param)).collect();
    let next = match closest(name, offered.iter().map(String::as_str)) {
        Some(guess) => format!("did you mean {guess}?"),
        None => "leave it out".to_owned(),
    };
    Error::usage(format!("unknown argument {name:?}"), next)
}

fn with_usage(error: Error, spec: &Spec) -> Error {
    let own = spec.params.iter().filter(|param| !param.cli_only);
    let offered: Vec<_> = own.map(|param| names::offered(spec, param).join(" or ")).collect();
    if error.code != Code::Usage || offered.is_empty() {
        return error;
    }
    let next = format!("{} (arguments: {})", error.next, offered.join(", "));
    error.with_next(next)
}

fn command_line(arguments: &Object, surroundings: &dyn Surroundings) -> Result<Parsed> {
    let line = line_words(arguments)?;
    let spec = words::find_command(&line)?.map(|(_, spec)| spec);
    if let Some(spec) = spec.filter(|spec| !tools::is_offered(spec) && spec.name != "help") {
        let message = format!("`{}` is not offered over MCP", spec.name);
        return Err(Error::new(Code::Unsupported, message, "run it in a shell"));
    }
    if words::has_switch(&line, "--json") {
        return Err(Error::usage("a tool's result is text", "leave out --json"));
    }
    match words::parse(&line, surroundings)? {
        Parsed::Run(invocation) => match &invocation.task {
            Task::Terminal(terminal::Task::Help { topic }) => {
                topic.as_deref().map(find_spec).transpose().map(Parsed::Help)
            }
            _ => Ok(Parsed::Run(invocation)),
        },
        other => Ok(other),
    }
}

/// Arguments beside `command` and `args` are flags, so that they mean what they do in other tools.
fn line_words(arguments: &Object) -> Result<Vec<String>> {
    let text = arguments.get("command").and_then(Value::as_str);
    let text = text.ok_or_else(|| Error::usage("command is missing", "\"help\" lists them"))?;
    let mut line = words::split(text)?;
    if line.first().is_some_and(|word| word == "cursor-browser") {
        line.remove(0);
    }
    if let Some(more) = arguments.get("args").filter(|more| !more.is_null()) {
        line.extend(texts("args", Kind::List, more)?);
    }
    let Some((_, spec)) = words::find_command(&line)? else { return Ok(line) };
    let mut flags = Vec::new();
    for (name, value) in arguments.iter().filter(|(name, _)| *name != "command" && *name != "args")
    {
        let Some((param, texts)) = read(spec, name, value)? else { continue };
        flags.extend(texts.iter().map(|text| match param.kind {
            Kind::Switch => format!("--{}", param.name),
            _ => format!("--{}={text}", param.name),
        }));
    }
    line.splice(..0, flags);
    Ok(line)
}
