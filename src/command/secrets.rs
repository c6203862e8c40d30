//! Values that must not be shown, and the forms in which a page gives them back.

use std::fmt;

use serde_json::Value;

use super::Error;

/// Shorter values count only as whole words, and shorter remains of a clipped one not at all.
const TELLING_LENGTH: usize = 4;

/// Each value with the text that is shown in its place, the longest value first.
#[derive(Clone, Default)]
pub struct Secrets(Vec<(String, String)>);

impl Secrets {
    pub fn add(&mut self, shown: &str, value: &str) {
        // Pages trim and squeeze white space.
        let value = value.split_whitespace().collect::<Vec<_>>().join(" ");
        if !value.is_empty() && self.0.iter().all(|(known, _)| *known != value) {
            self.0.push((value, shown.to_owned()));
            self.0.sort_unstable_by_key(|(value, _)| std::cmp::Reverse(value.len()));
        }
    }

    pub fn mask(&self, text: &str) -> String {
        if self.0.is_empty() {
            return text.to_owned();
        }
        let (mut masked, mut rest, mut previous) = (String::new(), text, ' ');
        while let Some(first) = rest.chars().next() {
            let find = |(value, shown)| Some((after_echo(value, previous, rest)?, shown));
            match self.0.iter().map(|(value, shown)| (value.as_str(), shown)).find_map(find) {
                Some((after, shown)) => {
                    masked.push_str(shown);
                    (rest, previous) = (after, ' ');
                }
                None => {
                    masked.push(first);
                    (rest, previous) = (&rest[first.len_utf8()..], first);
                }
            }
        }
        masked
    }

    pub fn mask_error(&self, error: Error) -> Error {
        let next = self.mask(&error.next);
        error.with_message(|message| self.mask(message)).with_next(next)
    }

    pub fn mask_json(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.mask(text),
            Value::Number(number) => {
                // A short one would be found in every depth and count.
                let text = number.to_string();
                if text.len() >= TELLING_LENGTH && self.mask(&text) != text {
                    *value = self.mask(&text).into();
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask_json(item)),
            Value::Object(object) => {
                let entries = std::mem::take(object).into_iter();
                object.extend(entries.map(|(key, mut item)| {
                    self.mask_json(&mut item);
                    let is_secret = self.0.iter().any(|(value, _)| *value == key);
                    (if is_secret { self.mask(&key) } else { key }, item)
                }));
            }
            Value::Null | Value::Bool(_) => {}
        }
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|(_, shown)| shown)).finish()
    }
}

/// What follows `value`, if `text` starts with it, or with what is left of it beside an ellipsis.
fn after_echo<'t>(value: &str, previous: char, text: &'t str) -> Option<&'t str> {
    if value.len() < TELLING_LENGTH {
        let (matched, after) = follow(value, text);
        let is_word = !previous.is_alphanumeric() && !after.starts_with(char::is_alphanumeric);
        return (matched == value.len() && is_word).then_some(after);
    }
    let starts = value.char_indices().take(if previous == '…' { usize::MAX } else { 1 });
    starts.map(|(start, _)| &value[start..]).find_map(|part| {
        let (matched, after) = follow(part, text);
        // A bracket on the next line is the note of a cut to the output budget.
        let ends = matched == part.len() || after.starts_with('…') || after.starts_with("\n[");
        (ends && matched >= TELLING_LENGTH).then_some(after)
    })
}

/// How many bytes of `value` the start of `text` spells, and what follows them.
fn follow<'t>(value: &str, mut text: &'t str) -> (usize, &'t str) {
    let mut wanted = value.char_indices().peekable();
    while let Some((at, character)) = wanted.next() {
        let mut spellings = after_spellings(character, text).into_iter().flatten().peekable();
        let Some(&first) = spellings.peek() else { return (at, text) };
        // `%` and `\` also begin their own escaped spellings, so what comes next decides.
        let leads_on = |after: &&str| match wanted.peek() {
            Some((_, next)) => after_spellings(*next, after).iter().any(Option::is_some),
            None => true,
        };
        text = spellings.find(leads_on).unwrap_or(first);
        while character == ' '
            && let Some(after) = after_spellings(' ', text).into_iter().flatten().next()
            && !wanted.peek().is_some_and(|(_, next)| text.starts_with(*next))
        {
            text = after;
        }
    }
    (value.len(), text)
}

/// What follows `wanted` in a URL's spelling, HTML's, an escaped one, and its own in either case.
fn after_spellings(wanted: char, text: &str) -> [Option<&str>; 5] {
    let is_same = |found: char| match wanted {
        ' ' => found.is_whitespace() || found == '+',
        _ => found == wanted || found.to_lowercase().eq(wanted.to_lowercase()),
    };
    let in_url = wanted.encode_utf8(&mut [0; 4]).bytes().try_fold(text, |rest, byte| {
        let (digits, after) = rest.strip_prefix('%')?.split_at_checked(2)?;
        (u8::from_str_radix(digits, 16) == Ok(byte)).then_some(after)
    });
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;")];
    let entity = entities.iter().find(|(character, _)| *character == wanted);
    let in_html = entity.and_then(|(_, entity)| text.strip_prefix(entity));
    let escaped = text.strip_prefix('\\').and_then(|rest| {
        if wanted == '\\' {
            return rest.strip_prefix('\\');
        }
        // JSON or a selector inside a message is escaped twice.
        let rest = rest.strip_prefix(r"\\").or(rest.strip_prefix('\\')).unwrap_or(rest);
        let code = u32::from(wanted);
        rest.strip_prefix(&format!("{code:x} "))
            .or_else(|| rest.strip_prefix(&format!("u{code:04x}")))
            .or_else(|| rest.strip_prefix(['n', 'r', 't']).filter(|_| wanted == ' '))
            .or_else(|| rest.strip_prefix(wanted).filter(|_| !wanted.is_alphanumeric()))
    });
    let twice_escaped = text.strip_prefix(r"\\\\").filter(|_| wanted == '\\');
    [in_url, in_html, twice_escaped, escaped, text.strip_prefix(is_same)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn echoes_are_masked() {
        for (value, text, expected) in [
            ("hunter2", "a hunter2, HUNTER2s", "a *, *s"),
            ("a@b.c d/é", "?q=a%40b.c+d%2F%C3%A9&r=a@b.c%20d/%c3%a9", "?q=*&r=*"),
            ("50%25 off", "50%25 off 50%2525+off", "* *"),
            (r#"say "a\b""#, r#"say "a\b" and say \"a\\b\""#, "* and *"),
            (r#"say "a\b""#, r#"say \\\"a\\\\b\\\"."#, "*."),
            (r"a\\b-c", r"a\\b-c", "*"),
            ("a<b>&c", "a&lt;b&gt;&amp;c a<b>&c", "* *"),
            ("one\r\n\r\ntwo +3\n", r"one\n\ntwo +3 one two +3", "* *"),
            ("a@b.c", r#"[x="a\\40 b\\2e c"]"#, r#"[x="*"]"#),
            ("0123456789", "01234… …56789 …3456… 01…", "*… …* …*… 01…"),
            ("0123456789", "012345\n[9 bytes left out]", "*\n[9 bytes left out]"),
            ("http://localhost:3000", "http://localhost:4000", "http://localhost:4000"),
            ("12", "12 [ref=e12] 123", "* [ref=e12] 123"),
            ("", "text", "text"),
        ] {
            let mut secrets = Secrets::default();
            secrets.add("*", value);
            assert_eq!(secrets.mask(text), expected, "{value}");
        }
    }
}
