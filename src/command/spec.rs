//! The shape of a row of the command table. Parsing, help, completions and MCP schemas read it.

use super::{ACTION_PARAMS, Args, Result, Task};

pub struct Spec {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// One sentence without a full stop.
    pub summary: &'static str,
    /// Positional parameters come in the order they are typed.
    pub params: &'static [Param],
    /// The words after `cursor-browser`.
    pub example: &'static str,
    pub effect: Effect,
    /// Turns checked arguments into a typed task.
    pub build: fn(&mut Args) -> Result<Task>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Changes nothing, so it may be paged and repeated.
    Reads,
    Changes,
    /// Gives the page input and replies with what that did. Takes [`ACTION_PARAMS`].
    Acts,
}

impl Spec {
    pub fn all_params(&self) -> impl Iterator<Item = &'static Param> + use<> {
        let shared = if self.effect == Effect::Acts { ACTION_PARAMS } else { &[] };
        self.params.iter().chain(shared)
    }

    /// As in `fill <target> [text]`.
    pub fn synopsis(&self) -> String {
        let words = self.params.iter().filter_map(|param| {
            let name = match param.kind {
                Kind::Choice(choices) => choices.join("|"),
                _ => param.name.to_owned(),
            };
            let more = if param.kind == Kind::List { "…" } else { "" };
            match param.place {
                Place::Required => Some(format!(" <{name}>{more}")),
                Place::Optional => Some(format!(" [{name}]{more}")),
                Place::Flag => None,
            }
        });
        std::iter::once(self.name.to_owned()).chain(words).collect()
    }
}

/// Every parameter can be given as `--name`; positional ones can also be given bare.
#[derive(Debug)]
pub struct Param {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub short: Option<char>,
    pub kind: Kind,
    pub place: Place,
    pub help: &'static str,
    /// Needs the caller's standard input or environment, so MCP does not offer it.
    pub cli_only: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Switch,
    Text,
    /// A whole number, zero or more.
    Count,
    Number,
    Choice(&'static [&'static str]),
    /// A flag that may be repeated, or all the remaining words.
    List,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Flag,
    Optional,
    Required,
}

impl Param {
    pub const fn flag(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self { name, aliases: &[], short: None, kind, place: Place::Flag, help, cli_only: false }
    }

    pub const fn switch(name: &'static str, help: &'static str) -> Self {
        Self::flag(name, Kind::Switch, help)
    }

    pub const fn required(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self { place: Place::Required, ..Self::flag(name, kind, help) }
    }

    pub const fn optional(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self { place: Place::Optional, ..Self::flag(name, kind, help) }
    }

    pub const fn short(self, short: char) -> Self {
        Self { short: Some(short), ..self }
    }

    pub const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub const fn cli_only(self) -> Self {
        Self { cli_only: true, ..self }
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.aliases.contains(&name)
    }
}
