//! A key with its modifiers, from the many ways in which callers spell one.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::command::{Error, Result, closest};

const LONGEST_CHORD: usize = 100;

/// Keys as `KeyboardEvent.key` names them, each with its other spellings.
const NAMED_KEYS: &[(&str, &[&str])] = &[
    ("Enter", &["return", "numpadenter"]),
    ("Tab", &[]),
    ("Escape", &["esc"]),
    ("Backspace", &[]),
    ("Delete", &["del"]),
    ("Insert", &["ins"]),
    ("ArrowUp", &["up"]),
    ("ArrowDown", &["down"]),
    ("ArrowLeft", &["left"]),
    ("ArrowRight", &["right"]),
    ("Home", &[]),
    ("End", &[]),
    ("PageUp", &["pgup"]),
    ("PageDown", &["pgdn"]),
    ("CapsLock", &[]),
    ("Pause", &[]),
    ("ContextMenu", &["menu"]),
    (" ", &["space", "spacebar"]),
    ("+", &["plus"]),
    ("-", &["minus"]),
    ("=", &["equal"]),
    (",", &["comma"]),
    (".", &["period"]),
    ("/", &["slash"]),
    ("\\", &["backslash"]),
    (";", &["semicolon"]),
    ("'", &["quote"]),
    ("`", &["backquote"]),
    ("[", &["bracketleft"]),
    ("]", &["bracketright"]),
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Chord {
    pub modifiers: Vec<Modifier>,
    pub key: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Modifier {
    Control,
    Alt,
    Shift,
    Meta,
    /// Meta where the page runs on macOS, and Control elsewhere.
    ControlOrMeta,
}

impl Modifier {
    fn named(name: &str) -> Option<Self> {
        Some(match name.trim().to_ascii_lowercase().as_str() {
            "control" | "ctrl" => Self::Control,
            "alt" | "option" | "opt" => Self::Alt,
            "shift" => Self::Shift,
            "meta" | "cmd" | "command" | "super" | "win" => Self::Meta,
            "controlormeta" | "mod" | "cmdorctrl" => Self::ControlOrMeta,
            _ => return None,
        })
    }
}

impl FromStr for Chord {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        if typed.len() > LONGEST_CHORD {
            return Err(Error::usage("that is too long for a key", "use `type` for text"));
        }
        let (mut modifiers, mut rest) = (Vec::new(), typed);
        while let Some((name, after)) = rest.split_once(['+', '-'])
            && let Some(modifier) = Modifier::named(name)
        {
            if !modifiers.contains(&modifier) {
                modifiers.push(modifier);
            }
            rest = after;
        }
        let mut key = key_named(rest).ok_or_else(|| unknown(typed, rest))?;
        // Menus print `Ctrl+A` for a shortcut in which no Shift is held.
        if key.len() == 1 && !modifiers.is_empty() && !modifiers.contains(&Modifier::Shift) {
            key.make_ascii_lowercase();
        }
        Ok(Self { modifiers, key })
    }
}

fn key_named(typed: &str) -> Option<String> {
    let name = if typed == " " { typed } else { typed.trim() };
    let mut characters = name.chars();
    if let (Some(only), None) = (characters.next(), characters.next()) {
        return (!only.is_control()).then(|| name.to_owned());
    }
    if let Some(modifier) = Modifier::named(name).filter(|key| *key != Modifier::ControlOrMeta) {
        return Some(format!("{modifier:?}"));
    }
    let lower = name.to_ascii_lowercase().replace(['_', ' '], "");
    if let Some(number @ 1..=12) = lower.strip_prefix('f').and_then(|n| n.parse::<u8>().ok()) {
        return Some(format!("F{number}"));
    }
    // `KeyA` and `Digit1`, as `KeyboardEvent.code` has them.
    let coded = lower.strip_prefix("key").or(lower.strip_prefix("digit"));
    let named = NAMED_KEYS
        .iter()
        .find(|(key, others)| key.eq_ignore_ascii_case(&lower) || others.contains(&&*lower));
    named.map(|(key, _)| *key).or(coded.filter(|key| key.len() == 1)).map(str::to_owned)
}

fn unknown(typed: &str, key: &str) -> Error {
    let names = NAMED_KEYS.iter().map(|(name, _)| *name).filter(|name| name.len() > 1);
    let next = match closest(key, names) {
        Some(guess) => format!("did you mean {guess}?"),
        None => "name a key, as in Enter, Shift+Tab or Control+a; use `type` for text".to_owned(),
    };
    Error::usage(format!("{typed:?} is not a key"), next)
}

#[cfg(test)]
mod tests {
    use super::Modifier::*;
    use super::*;

    #[test]
    fn spellings() {
        for (typed, modifiers, key) in [
            ("Enter", &[][..], "Enter"),
            ("return", &[], "Enter"),
            ("ESC", &[], "Escape"),
            ("Page Down", &[], "PageDown"),
            ("Space", &[], " "),
            (" ", &[], " "),
            ("A", &[], "A"),
            ("é", &[], "é"),
            ("+", &[], "+"),
            ("-", &[], "-"),
            ("f", &[], "f"),
            ("f5", &[], "F5"),
            ("KeyK", &[], "k"),
            ("shift", &[], "Shift"),
            ("Shift+Tab", &[Shift], "Tab"),
            ("Ctrl+A", &[Control], "a"),
            ("ctrl-shift-Z", &[Control, Shift], "Z"),
            ("Control++", &[Control], "+"),
            ("Control+-", &[Control], "-"),
            ("Cmd + Left", &[Meta], "ArrowLeft"),
            ("Ctrl+Control+Digit1", &[Control], "1"),
            ("Mod+Enter", &[ControlOrMeta], "Enter"),
            ("Control+Shift", &[Control], "Shift"),
        ] {
            let expected = Chord { modifiers: modifiers.to_vec(), key: key.to_owned() };
            assert_eq!(typed.parse(), Ok(expected), "{typed}");
        }
    }

    #[test]
    fn refusals() {
        let long = "Shift+".repeat(100) + "a";
        for typed in
            ["", "hello", "Control+", "a+b", "Hyper+a", "F0", "F13", "Mod", "\u{1b}", &long]
        {
            assert!(typed.parse::<Chord>().is_err(), "{typed:?}");
        }
        assert_eq!("Entre".parse::<Chord>().unwrap_err().next, "did you mean Enter?");
    }
}
