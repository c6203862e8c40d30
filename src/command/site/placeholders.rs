//! Filling in placeholders. It happens after a step's words have been matched to their parameters,
//! and each value is spelled for its place. So a value is never a flag, a second word, a selector's
//! syntax, another part of a URL, or code.

use std::cell::Cell;
use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::Value;

use super::invalid;
use super::manifest::{Manifest, undeclared};
use crate::command::batch::{Step, StepBuilder, Written};
use crate::command::{Error, Param, Result, Surroundings, Target};

const LONGEST_NAME: usize = 100;
/// How far pages and selectors may be built from one another.
const DEEPEST: usize = 8;
const LARGEST_FLOW: usize = 8 << 20;

pub enum Piece<'a> {
    Text(&'a str),
    /// `{pages.x}` or `{selectors.x}`: the author's own text, which may hold placeholders.
    Constant(&'a str),
    Argument(&'a str),
    Variable(&'a str),
    /// `{{x}}`, with both pairs of braces.
    Escaped(&'a str),
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && text.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
        && text.len() <= LONGEST_NAME
}

/// Braces around anything but a name are text, so JSON and most scripts need no escaping.
pub fn pieces(template: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut copied) = (Vec::new(), 0);
    for (open, _) in template.match_indices('{') {
        let inside = &template[open + 1..];
        let Some((name, after)) = inside.find(['{', '}']).map(|end| inside.split_at(end)) else {
            break;
        };
        let constant = name.strip_prefix("pages.").or(name.strip_prefix("selectors."));
        if !after.starts_with('}') || !is_name(constant.unwrap_or(name)) {
            continue;
        }
        let (before, close) = (&template[copied..open], open + name.len() + 2);
        let (start, piece, end) = if before.ends_with('{') && after.starts_with("}}") {
            (open - 1, Piece::Escaped(&template[open - 1..=close]), close + 1)
        } else if constant.is_some() {
            (open, Piece::Constant(name), close)
        } else if before.ends_with('$') {
            (open - 1, Piece::Variable(name), close)
        } else {
            (open, Piece::Argument(name), close)
        };
        pieces.extend([Piece::Text(&template[copied..start]), piece]);
        copied = end;
    }
    pieces.push(Piece::Text(&template[copied..]));
    pieces.retain(|piece| !matches!(piece, Piece::Text("")));
    pieces
}

fn is_value(piece: &Piece) -> bool {
    matches!(piece, Piece::Argument(_) | Piece::Variable(_))
}

pub struct Filler<'a> {
    manifest: &'a Manifest,
    arguments: HashMap<&'a str, String>,
    builder: &'a StepBuilder<'a>,
    bytes_left: Cell<usize>,
    /// Of the step being built.
    has_value: Cell<bool>,
    has_pairs: Cell<bool>,
}

impl<'a> Filler<'a> {
    pub fn new(
        manifest: &'a Manifest,
        arguments: HashMap<&'a str, String>,
        builder: &'a StepBuilder<'a>,
    ) -> Self {
        let (has_value, has_pairs) = Default::default();
        Self { manifest, arguments, builder, bytes_left: LARGEST_FLOW.into(), has_value, has_pairs }
    }

    pub fn build(&self, written: &Written) -> Result<Step> {
        let step = self.builder.build(written, self);
        // `fill -f` looks for the `=` in each pair, and would find those of a value.
        if self.has_value.take() & self.has_pairs.take() {
            let next = "fill that field in a step of its own";
            return Err(
                Error::usage("-f takes no arguments or variables", next).within(&written.place)
            );
        }
        step
    }

    fn write(&self, out: &mut String, text: &str) -> Result<()> {
        let left = self.bytes_left.get().checked_sub(text.len());
        self.bytes_left.set(left.ok_or_else(|| invalid("filled in, the flow is over 8 MiB"))?);
        out.push_str(text);
        Ok(())
    }

    fn write_constants(&self, out: &mut String, template: &str, depth: usize) -> Result<()> {
        pieces(template).into_iter().try_for_each(|piece| match piece {
            Piece::Text(text) | Piece::Escaped(text) => self.write(out, text),
            Piece::Argument(name) => self.write(out, &format!("{{{name}}}")),
            Piece::Variable(name) => self.write(out, &format!("${{{name}}}")),
            Piece::Constant(name) if depth == DEEPEST => {
                Err(invalid(format!("{{{name}}} is built from itself, or nested too deeply")))
            }
            Piece::Constant(name) => {
                let text = self.manifest.constants.get(name).ok_or_else(|| undeclared(name))?;
                self.write_constants(out, text, depth + 1)
            }
        })
    }

    /// `spell` is given each value and the text so far.
    fn with_values(
        &self,
        template: &str,
        spell: impl Fn(&str, &str) -> Result<String>,
    ) -> Result<String> {
        let mut out = String::new();
        for piece in pieces(template) {
            let text = match piece {
                Piece::Text(text) => text.to_owned(),
                Piece::Escaped(text) => text[1..text.len() - 1].to_owned(),
                Piece::Variable(name) => spell(&self.builder.variable(name)?, &out)?,
                Piece::Argument(name) | Piece::Constant(name) => {
                    spell(self.arguments.get(name).ok_or_else(|| undeclared(name))?, &out)?
                }
            };
            self.write(&mut out, &text)?;
        }
        Ok(out)
    }

    fn text(&self, template: &str) -> Result<String> {
        self.with_values(template, |value, _| Ok(value.to_owned()))
    }

    /// A value that stands first, alone or before a path, is the address itself.
    fn url(&self, template: &str) -> Result<String> {
        let starts_with_address = match &pieces(template)[..] {
            [_, Piece::Text(rest), ..] => rest.starts_with(['/', '?', '#']),
            pieces => pieces.len() == 1,
        };
        self.with_values(template, |value, before| match value {
            _ if before.is_empty() && starts_with_address && template.contains("}/") => {
                Ok(value.trim_end_matches('/').to_owned())
            }
            _ if before.is_empty() && starts_with_address => Ok(value.to_owned()),
            // Even when it is percent-encoded, a browser goes up a level for it.
            "." | ".." if !before.contains(['?', '#']) => {
                Err(Error::usage("a value in a URL's path is only dots", "give another value"))
            }
            _ => Ok(url::form_urlencoded::byte_serialize(value.as_bytes())
                .collect::<String>()
                .replace('+', "%20")),
        })
    }

    /// A string literal with nothing in it that could end a string or a comment around it.
    fn script(&self, template: &str) -> Result<String> {
        let unit = |unit: u16| match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
            _ => format!("\\u{unit:04x}"),
        };
        self.with_values(template, |value, _| {
            Ok(format!("\"{}\"", value.encode_utf16().map(unit).collect::<String>()))
        })
    }

    /// The kind of target is read from the template, and then spelled out.
    fn target(&self, template: &str) -> Result<String> {
        let quoted = |template: &str| self.text(template).map(Value::from);
        let in_css = |c: char| match c.is_alphanumeric() {
            true => c.to_string(),
            false => format!("\\{:x} ", u32::from(c)),
        };
        Ok(match Target::parse(template)? {
            Target::Css { text } => {
                let spell = |value: &str, _: &str| Ok(value.chars().map(in_css).collect());
                format!("css={}", self.with_values(&text, spell)?)
            }
            Target::Text { text } => format!("text={}", quoted(&text)?),
            Target::Any { text } if pieces(&text).len() == 1 => format!("text={}", quoted(&text)?),
            Target::TestId { text } => format!("testid={}", quoted(&text)?),
            Target::Role { role, name: Some(name) } => {
                format!("role={role}[name={}]", quoted(&name)?)
            }
            _ => {
                let cause = format!("the target {template:?} could be text or a selector");
                return Err(Error::usage(cause, "start it with text= or css="));
            }
        })
    }
}

impl Surroundings for Filler<'_> {
    fn fill_in(&self, param: &Param, word: String) -> Result<String> {
        let mut template = String::new();
        self.write_constants(&mut template, &word, 0)?;
        let has_value = pieces(&template).iter().any(is_value);
        self.has_value.set(self.has_value.get() || has_value);
        self.has_pairs.set(self.has_pairs.get() || param.name == "field");
        match param.name {
            _ if !has_value => self.text(&template),
            _ if word.starts_with("{pages.") => self.url(&template),
            "url" | "pattern" => self.url(&template),
            "script" | "fn" => self.script(&template),
            "target" | "from" | "to" | "scope" | "selector" | "ref" => self.target(&template),
            _ => self.text(&template),
        }
    }

    fn stdin(&self) -> Result<String> {
        self.builder.stdin()
    }

    fn variable(&self, name: &str) -> Result<String> {
        self.builder.variable(name)
    }

    fn path(&self, path: &str) -> Result<PathBuf> {
        self.builder.path(path)
    }

    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>> {
        self.builder.read(path, limit)
    }
}
