//! One element or line of a page, and messages that mention them.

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
    #[serde(default)]
    pub depth: usize,
    pub role: String,
    pub name: Option<String>,
    pub value: Option<String>,
    #[serde(default)]
    pub states: Vec<String>,
    #[serde(rename = "ref")]
    pub reference: Option<Ref>,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.role)?;
        if let Some(name) = self.name.as_deref().filter(|name| !name.is_empty()) {
            write!(f, " {}", quote(name))?;
        }
        self.states.iter().try_for_each(|state| write!(f, " [{state}]"))?;
        self.reference.iter().try_for_each(|reference| write!(f, " [ref={reference}]"))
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
    serde_json::Value::from(text).to_string().replace("[ref=", "[ref\\=")
}
