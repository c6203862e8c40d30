//! Arguments that have been checked against the table, on their way into a typed request.

use std::path::PathBuf;

use super::{Error, Kind, Param, Result, Target, web_url};

/// What a command may take from its caller's side. The CLI and MCP differ in what they allow.
pub trait Surroundings {
    fn stdin(&self) -> Result<String>;
    fn variable(&self, name: &str) -> Result<String>;
    /// The absolute form of a path that the caller may read or write.
    fn path(&self, path: &str) -> Result<PathBuf>;
    /// Refuses a file of more than `limit` bytes without reading it.
    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>>;
    /// A word as it is meant, once its parameter is known. A site flow fills in placeholders here.
    fn fill_in(&self, _param: &Param, word: String) -> Result<String> {
        Ok(word)
    }
    /// A program that the caller wants started. Only one who could start it anyway may name it.
    fn program(&self, name: &str) -> Result<String> {
        let next = "name chrome, chromium, edge, brave or comet, or set CURSOR_BROWSER_BROWSER";
        Err(Error::usage(format!("the program {name:?} can be named only in a terminal"), next))
    }
}

enum Value {
    On,
    Text(String),
    Count(u64),
    Number(f64),
}

pub struct Args<'a> {
    values: Vec<(&'static str, Value)>,
    pub surroundings: &'a dyn Surroundings,
}

impl<'a> Args<'a> {
    pub fn new(surroundings: &'a dyn Surroundings) -> Self {
        Self { values: Vec::new(), surroundings }
    }

    /// Checks a value against its parameter and keeps it. A switch ignores `text`.
    pub fn push(&mut self, param: &Param, text: String) -> Result<()> {
        let (name, text) = (param.name, self.surroundings.fill_in(param, text)?);
        let wants = |what: &str| {
            Error::usage(format!("{name} takes {what}, not {text:?}"), "correct the value")
        };
        let value = match param.kind {
            Kind::Switch => Value::On,
            Kind::Count => Value::Count(text.parse().map_err(|_| wants("a whole number"))?),
            Kind::Number => {
                let number = text.parse().ok().filter(|number: &f64| number.is_finite());
                Value::Number(number.ok_or_else(|| wants("a number"))?)
            }
            Kind::Choice(choices) => {
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(&text));
                let choice = choice.ok_or_else(|| wants(&format!("one of {}", choices.join(", "))));
                Value::Text((*choice?).to_owned())
            }
            Kind::Text | Kind::List => Value::Text(text),
        };
        if !matches!(param.kind, Kind::List | Kind::Switch) && self.has(name) {
            return Err(Error::usage(format!("{name} is given twice"), "give it once"));
        }
        self.values.push((name, value));
        Ok(())
    }

    pub fn has(&self, name: &str) -> bool {
        self.values.iter().any(|(own, _)| *own == name)
    }

    fn take(&mut self, name: &str) -> Option<Value> {
        let index = self.values.iter().position(|(own, _)| *own == name)?;
        Some(self.values.remove(index).1)
    }

    pub fn switch(&mut self, name: &str) -> bool {
        self.values.extract_if(.., |(own, _)| *own == name).count() > 0
    }

    pub fn text(&mut self, name: &str) -> Option<String> {
        self.take(name)?.into_text()
    }

    pub fn required(&mut self, name: &str) -> Result<String> {
        self.text(name).ok_or_else(|| missing(name))
    }

    pub fn list(&mut self, name: &str) -> Vec<String> {
        let values = self.values.extract_if(.., |(own, _)| *own == name);
        values.filter_map(|(_, value)| value.into_text()).collect()
    }

    pub fn count(&mut self, name: &str) -> Option<u64> {
        match self.take(name)? {
            Value::Count(count) => Some(count),
            _ => None,
        }
    }

    pub fn number(&mut self, name: &str) -> Option<f64> {
        match self.take(name)? {
            Value::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn target(&mut self, name: &str) -> Result<Option<Target>> {
        self.text(name).as_deref().map(Target::parse).transpose()
    }

    pub fn required_target(&mut self, name: &str) -> Result<Target> {
        Target::parse(&self.required(name)?)
    }

    pub fn url(&mut self, name: &str) -> Result<Option<String>> {
        self.text(name).as_deref().map(web_url).transpose()
    }

    pub fn path(&mut self, name: &str) -> Result<Option<PathBuf>> {
        self.text(name).map(|path| self.surroundings.path(&path)).transpose()
    }

    /// The text given as `name`, by `--stdin` or by `--env`: exactly one of them.
    pub fn text_from_anywhere(&mut self, name: &str) -> Result<String> {
        match (self.text(name), self.switch("stdin"), self.text("env")) {
            (Some(text), false, None) => Ok(text),
            (None, true, None) => {
                // `echo secret |` ends in a line break that is no part of the secret.
                let text = self.surroundings.stdin()?;
                let line = text.strip_suffix("\r\n").or(text.strip_suffix('\n'));
                Ok(line.unwrap_or(&text).to_owned())
            }
            (None, false, Some(variable)) => self.surroundings.variable(&variable),
            (None, false, None) => Err(missing(name)),
            _ => Err(Error::usage(format!("{name} is given in two ways"), "give it once")),
        }
    }
}

impl Value {
    fn into_text(self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

pub(super) fn missing(name: &str) -> Error {
    Error::usage(format!("{name} is missing"), "add it")
}
