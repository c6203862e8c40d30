//! How a caller names an element.

use serde::{Deserialize, Serialize};

use super::{Error, Result};

const LONGEST_TARGET: usize = 10_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "by", rename_all = "lowercase")]
pub enum Target {
    Ref {
        #[serde(rename = "ref")]
        number: u64,
    },
    Css {
        text: String,
    },
    Text {
        text: String,
    },
    TestId {
        text: String,
    },
    Role {
        role: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<String>,
    },
    /// A CSS selector, visible text, or a field's name or label: the page decides which.
    Any {
        text: String,
    },
}

impl Target {
    pub fn parse(typed: &str) -> Result<Self> {
        let typed = typed.trim();
        if typed.len() > LONGEST_TARGET {
            return Err(bad(&format!("the target is over {LONGEST_TARGET} bytes")));
        }
        if let Some(number) = ref_number(typed) {
            return Ok(Self::Ref { number });
        }
        let filled = |text: &str| match text {
            "" => Err(bad("the target is empty")),
            _ => Ok(text.to_owned()),
        };
        Ok(match typed.split_once('=') {
            Some(("css", css)) => Self::Css { text: filled(css)? },
            Some(("text", text)) => Self::Text { text: filled(&unquote(text))? },
            Some(("testid", id)) => Self::TestId { text: filled(&unquote(id))? },
            Some(("role", role)) => parse_role(role)?,
            _ => Self::Any { text: filled(typed)? },
        })
    }
}

/// Takes `e5`, `@e5` and `5`, and `ref=e5` as copied from a snapshot, with or without brackets.
fn ref_number(typed: &str) -> Option<u64> {
    let copied = typed.strip_prefix("[ref=").and_then(|rest| rest.strip_suffix(']'));
    let name = copied.or(typed.strip_prefix("ref=")).or(typed.strip_prefix('@')).unwrap_or(typed);
    let digits = name.strip_prefix('e').unwrap_or(name);
    // Beyond 15 digits JavaScript would round it to another number.
    let is_number = digits.len() <= 15 && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|_| is_number)
}

fn parse_role(typed: &str) -> Result<Target> {
    let malformed = || bad(&format!("role={typed} is malformed"));
    let (role, name) = match typed.split_once('[') {
        None => (typed, None),
        Some((role, filter)) => {
            let name = filter.strip_prefix("name=").and_then(|name| name.strip_suffix(']'));
            (role, Some(unquote(name.ok_or_else(malformed)?)))
        }
    };
    if role.is_empty() || !role.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-') {
        return Err(malformed());
    }
    Ok(Target::Role { role: role.to_ascii_lowercase(), name })
}

fn unquote(text: &str) -> String {
    let between = |mark| text.strip_prefix(mark)?.strip_suffix(mark);
    serde_json::from_str(text)
        .unwrap_or_else(|_| between('"').or(between('\'')).unwrap_or(text).to_owned())
}

fn bad(cause: &str) -> Error {
    Error::usage(cause, "give a ref such as e5, a selector, text, or role=button[name=\"Save\"]")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn spellings() {
        for (typed, expected) in [
            ("e5", json!({"by": "ref", "ref": 5})),
            ("@e5", json!({"by": "ref", "ref": 5})),
            ("5", json!({"by": "ref", "ref": 5})),
            ("[ref=e5]", json!({"by": "ref", "ref": 5})),
            ("+5", json!({"by": "any", "text": "+5"})),
            ("text=5", json!({"by": "text", "text": "5"})),
            ("text=\"a \\\"b\\\"\"", json!({"by": "text", "text": "a \"b\""})),
            ("css=a[href='=']", json!({"by": "css", "text": "a[href='=']"})),
            ("input[name=q]", json!({"by": "any", "text": "input[name=q]"})),
            ("testid=save", json!({"by": "testid", "text": "save"})),
            ("role=Button", json!({"by": "role", "role": "button"})),
            ("role=link[name='A [b]']", json!({"by": "role", "role": "link", "name": "A [b]"})),
        ] {
            assert_eq!(json!(Target::parse(typed).unwrap()), expected, "{typed}");
        }
    }

    #[test]
    fn malformed() {
        for typed in ["", " ", "css=", "text=\"\"", "role=", "role=a[level=2]", "role=a[name=b"] {
            assert!(Target::parse(typed).is_err(), "{typed}");
        }
    }
}
