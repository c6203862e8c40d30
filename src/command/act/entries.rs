//! The text that `type` and `fill` put into fields.

use serde::{Deserialize, Serialize};

use crate::command::{Args, Error, Result, Target};

const LONGEST_TEXT: usize = 1 << 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub target: Target,
    pub text: String,
    /// Keeps the field's value out of this reply and of all later ones.
    #[serde(default)]
    pub secret: bool,
}

impl Entry {
    /// Fields hold line breaks as `\n` alone, whatever the file that the text came from had.
    pub fn new(target: Target, text: &str) -> Result<Self> {
        if text.len() > LONGEST_TEXT {
            return Err(Error::usage(
                "the text is over 1 MB",
                "use `upload`, or set it with `eval`",
            ));
        }
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Ok(Self { target, text: text.replace("\r\n", "\n").replace('\r', "\n"), secret: false })
    }

    pub(super) fn from_args(args: &mut Args) -> Result<Self> {
        let secret = args.has("stdin") || args.has("env");
        let entry = Self::new(args.required_target("target")?, &args.text_from_anywhere("text")?)?;
        Ok(Self { secret, ..entry })
    }

    /// The error does not repeat the pair, which may be a secret that lost its name.
    fn from_pair(pair: &str) -> Result<Self> {
        let (target, text) = split_pair(pair).ok_or_else(|| {
            Error::usage(
                "a field is not written as target=value",
                "quote text that holds spaces; for several fields write -f Email=… -f Name=…",
            )
        })?;
        Self::new(Target::parse(target)?, text)
    }
}

/// One field, or with `-f` several. The words after one `-f` arrive as `target` and `text`.
pub(super) fn all(args: &mut Args) -> Result<Vec<Entry>> {
    let mut pairs = args.list("field");
    if pairs.is_empty() {
        return Ok(vec![Entry::from_args(args)?]);
    }
    if args.has("stdin") || args.has("env") {
        let next = "fill the secret field with a command of its own";
        return Err(Error::usage("--stdin and --env do not go with -f", next));
    }
    pairs.splice(1..1, args.text("target").into_iter().chain(args.text("text")));
    pairs.iter().map(|pair| Entry::from_pair(pair)).collect()
}

/// Splits at the first `=` that is not the target's own, as it is in `css=input[name=q]`.
fn split_pair(pair: &str) -> Option<(&str, &str)> {
    let mut depth = 0usize;
    let mut signs = pair.char_indices().filter_map(|(at, character)| {
        match character {
            '[' => depth += 1,
            ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        (character == '=' && depth == 0).then_some(at)
    });
    let first = signs.next()?;
    // With no second sign, `role=admin` is a field named "role".
    let is_prefix = matches!(&pair[..first], "css" | "text" | "testid" | "role" | "ref");
    let at = signs.next().filter(|_| is_prefix).unwrap_or(first);
    Some((&pair[..at], &pair[at + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs() {
        for (pair, expected) in [
            ("Email=a@b.c", Some(("Email", "a@b.c"))),
            ("q=a=b", Some(("q", "a=b"))),
            ("Note=", Some(("Note", ""))),
            ("role=admin", Some(("role", "admin"))),
            ("user[name]=[x", Some(("user[name]", "[x"))),
            ("css=input[name=q]=x=y", Some(("css=input[name=q]", "x=y"))),
            ("role=textbox[name=\"A\"]=1", Some(("role=textbox[name=\"A\"]", "1"))),
            ("input[name=q]", None),
            ("hello", None),
        ] {
            assert_eq!(split_pair(pair), expected, "{pair}");
        }
    }

    #[test]
    fn text_as_editors_save_it() {
        let entry = Entry::new(Target::Ref { number: 1 }, "\u{feff}a\r\nb\rc\n").unwrap();
        assert_eq!(entry.text, "a\nb\nc\n");
        assert!(Entry::new(entry.target, &"x".repeat(LONGEST_TEXT + 1)).is_err());
    }
}
