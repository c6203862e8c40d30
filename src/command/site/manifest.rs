//! The manifest's format. Parsing is pure, and checks all flows as far as their values allow.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, MapAccess};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::placeholders::{Piece, is_name, pieces};
use super::{FlowSummary, invalid};
use crate::command::batch::{Written, WrittenStep};
use crate::command::{Error, Result, closest, saved_text, words};

const FORMAT: u64 = 1;

pub struct Manifest {
    /// By the name in their placeholder, as in `pages.home`.
    pub(super) constants: HashMap<String, String>,
    pub(super) flows: Vec<Flow>,
}

pub struct Flow {
    pub name: String,
    description: Option<String>,
    args: Vec<Argument>,
    pub steps: Vec<Written>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Argument {
    pub name: String,
    pub description: Option<String>,
    pub default: Option<String>,
}

#[derive(Deserialize)]
struct Version {
    format: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(rename = "format")]
    _format: u64,
    #[serde(rename = "description")]
    _description: Option<String>,
    pages: Option<Named<String>>,
    selectors: Option<Named<String>>,
    commands: Named<StoredFlow>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredFlow {
    description: Option<String>,
    #[serde(default)]
    args: Vec<StoredArgument>,
    steps: Vec<WrittenStep>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "an argument must be a name, or texts under name, description, default"
)]
enum StoredArgument {
    Name(String),
    Described(Argument),
}

impl Manifest {
    pub fn parse(contents: &[u8]) -> Result<Self> {
        let text = saved_text(contents).map_err(invalid)?;
        let malformed = |cause: serde_json::Error| invalid(cause.to_string());
        // Another format's fields would give a misleading error.
        match serde_json::from_str::<Version>(text).map_err(malformed)?.format {
            Some(format) if format == FORMAT => {}
            Some(other) => return Err(invalid(format!("this version cannot read format {other}"))),
            None => return Err(invalid(format!("\"format\": {FORMAT} is missing"))),
        }
        let Stored { pages, selectors, commands, .. } =
            serde_json::from_str(text).map_err(malformed)?;

        let mut manifest = Self { constants: HashMap::new(), flows: Vec::new() };
        for (kind, named) in [("pages", pages), ("selectors", selectors)] {
            for (name, text) in named.into_iter().flat_map(|named| named.0) {
                if text.trim().is_empty() {
                    return Err(invalid(format!("{kind}.{name} is empty")));
                }
                manifest.constants.insert(format!("{kind}.{name}"), text);
            }
        }
        for (name, stored) in commands.0 {
            let place = format!("flow `{name}`");
            let flow = manifest.checked_flow(name, stored).map_err(|error| error.within(&place))?;
            manifest.flows.push(flow);
        }
        Ok(manifest)
    }

    pub(super) fn flow(&self, name: &str) -> Result<&Flow> {
        self.flows.iter().find(|flow| flow.name == name).ok_or_else(|| {
            let next = match closest(name, self.flows.iter().map(|flow| flow.name.as_str())) {
                Some(guess) => format!("did you mean `{guess}`?"),
                None => "leave the name out to list the flows".to_owned(),
            };
            Error::usage(format!("there is no flow {name:?}"), next)
        })
    }

    fn checked_flow(&self, name: String, stored: StoredFlow) -> Result<Flow> {
        let argument = |stored| match stored {
            StoredArgument::Name(name) => Argument { name, description: None, default: None },
            StoredArgument::Described(argument) => argument,
        };
        let args: Vec<_> = stored.args.into_iter().map(argument).collect();
        let mut names = HashSet::new();
        if let Some(odd) = args.iter().find(|arg| !is_name(&arg.name) || !names.insert(&*arg.name))
        {
            return Err(invalid(format!("the argument {:?} is repeated or no name", odd.name)));
        }
        if !args.is_sorted_by_key(|argument| argument.default.is_some()) {
            return Err(invalid("an argument without a default follows one that has one"));
        }
        let steps = Written::from_json(&stored.steps)?;
        for step in &steps {
            self.check_step(step, &names).map_err(|error| error.within(&step.place))?;
        }
        Ok(Flow { name, description: stored.description, args, steps })
    }

    fn check_step(&self, step: &Written, arguments: &HashSet<&str>) -> Result<()> {
        words::find_command(step.command_line())?;
        for piece in step.words.iter().flat_map(|word| pieces(word)) {
            match piece {
                Piece::Constant(name) if !self.constants.contains_key(name) => {
                    return Err(undeclared(name));
                }
                Piece::Argument(name) if !arguments.contains(name) => return Err(undeclared(name)),
                _ => {}
            }
        }
        Ok(())
    }
}

pub(super) fn undeclared(name: &str) -> Error {
    let next = format!("declare it, or write {{{{{name}}}}} for the braces themselves");
    Error::usage(format!("{{{name}}} is not declared"), next)
}

impl Flow {
    pub fn summary(&self) -> FlowSummary {
        let word = |Argument { name, default, .. }: &Argument| match default {
            Some(_) => format!(" [{name}]"),
            None => format!(" <{name}>"),
        };
        FlowSummary {
            name: self.name.clone(),
            usage: self.name.clone() + &self.args.iter().map(word).collect::<String>(),
            description: self.description.clone(),
            args: self.args.clone(),
        }
    }

    /// Each argument's value, by its name.
    pub fn bind(&self, values: Vec<String>) -> Result<HashMap<&str, String>> {
        let misused =
            |cause: String| Error::usage(cause, format!("write `{}`", self.summary().usage));
        if values.len() > self.args.len() {
            return Err(misused("there are too many arguments; quote text with spaces".to_owned()));
        }
        let mut values = values.into_iter();
        self.args
            .iter()
            .map(|Argument { name, default, .. }| {
                let value = values.next().or_else(|| default.clone());
                Ok((name.as_str(), value.ok_or_else(|| misused(format!("{name} is missing")))?))
            })
            .collect()
    }
}

/// An object's entries in their order. A repeated name is refused, where a map would lose one.
struct Named<T>(Vec<(String, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: de::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        from.deserialize_map(NamedVisitor(PhantomData))
    }
}

struct NamedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for NamedVisitor<T> {
    type Value = Named<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Named<T>, A::Error> {
        let (mut entries, mut seen) = (Vec::new(), HashSet::new());
        while let Some(name) = map.next_key::<String>()? {
            if !is_name(&name) || !seen.insert(name.clone()) {
                let rule = "is repeated, or is not a letter followed by letters, digits, - and _";
                return Err(de::Error::custom(format!("the name {name:?} {rule}")));
            }
            entries.push((name, map.next_value()?));
        }
        Ok(Named(entries))
    }
}
