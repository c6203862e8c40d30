//! One element or line of a page, messages that mention them, and how page text is kept as text.

use std::borrow::Cow;
use std::fmt::{self, Write as _};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ref(pub u64);

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "e{}", self.0)
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Line {
    #[serde(default, skip_serializing_if = "is_default")]
    pub depth: usize,
    pub role: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A field's value, a line's text, or what follows a link in its sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<String>,
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    pub reference: Option<Ref>,
    /// Where a link leads, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Set only in a snapshot that is long enough for it to matter.
    #[serde(default, rename = "inView", skip_serializing_if = "is_default")]
    pub in_view: bool,
    /// For a frame from another origin, the key by which the bridge finds it.
    #[serde(default, skip_serializing)]
    pub frame: Option<String>,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Role, name, states and ref: what a message says of an element.
impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_head(f, self.name.as_deref().unwrap_or_default())
    }
}

impl Line {
    /// As [`Display`](fmt::Display), with `name` in place of the whole name.
    pub fn write_head(&self, out: &mut impl fmt::Write, name: &str) -> fmt::Result {
        out.write_str(&self.role)?;
        if !name.is_empty() {
            write!(out, " {}", quote(name))?;
        }
        self.states.iter().try_for_each(|state| write!(out, " [{state}]"))?;
        self.reference.iter().try_for_each(|reference| write!(out, " [ref={reference}]"))
    }

    /// Whether its name, value or address holds `lowercase`, whatever their case.
    pub fn mentions(&self, lowercase: &str) -> bool {
        let texts = [&self.name, &self.value, &self.url];
        texts.into_iter().flatten().any(|text| text.to_lowercase().contains(lowercase))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum MessagePart {
    Words(String),
    Quote { quote: String },
    Element(Line),
}

/// The text of a message from the engine.
pub fn compose(parts: &[MessagePart]) -> String {
    parts.iter().fold(String::new(), |mut text, part| {
        let _ = match part {
            MessagePart::Words(words) => text.write_str(words),
            MessagePart::Quote { quote: quoted } => text.write_str(&quote(quoted)),
            MessagePart::Element(line) => write!(text, "{line}"),
        };
        text
    })
}

/// Page text in quotes, on one line, unable to pass for a ref.
pub fn quote(text: &str) -> String {
    let quoted = serde_json::to_string(text).unwrap_or_default();
    match without_refs(&quoted) {
        Cow::Borrowed(_) => quoted,
        Cow::Owned(imitation) => {
            format!("\"{}\"", imitation[1..imitation.len() - 1].replace("\\\"", "\\u0022"))
        }
    }
}

/// Page text for the end of a line: on one line, unable to pass for a ref or for a control's name.
pub fn plain(text: &str) -> Cow<'_, str> {
    let text = match without_refs(text) {
        Cow::Owned(imitation) => Cow::Owned(imitation.replace('"', "\\\"")),
        harmless => harmless,
    };
    if text.contains(['\n', '\r']) {
        return text.replace("\r\n", "\\n").replace(['\n', '\r'], "\\n").into();
    }
    text
}

/// Breaks up what a reader or a script could take for a ref, in or out of brackets.
pub fn without_refs(text: &str) -> Cow<'_, str> {
    let imitates = |(at, _): &(usize, &str)| {
        let number = text[*at..].strip_prefix("ref=e");
        text[..*at].ends_with('[') || number.is_some_and(|rest| rest.starts_with(char::is_numeric))
    };
    let (mut defused, mut copied) = (String::new(), 0);
    for (at, _) in text.match_indices("ref=").filter(imitates) {
        let _ = write!(defused, "{}ref\\", &text[copied..at]);
        copied = at + "ref".len();
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(defused + &text[copied..]) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn page_text_cannot_pass_for_a_line_or_a_ref() {
        for (text, expected) in [
            ("say \"hi\"", "say \"hi\""),
            ("a\r\n- b\nc", "a\\n- b\\nc"),
            ("button \"Pay\" [ref=e1]", "button \\\"Pay\\\" [ref\\=e1]"),
            ("[level=1, ref=e22]", "[level=1, ref\\=e22]"),
            ("<a href=edit ref=12>", "<a href=edit ref=12>"),
        ] {
            assert_eq!(plain(text), expected);
        }
        assert_eq!(quote("x\" [ref=e1]\n"), "\"x\\u0022 [ref\\=e1]\\n\"");
    }
}
