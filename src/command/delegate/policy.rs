//! What the model may be offered: explicit controls, a policy for finding more, and what never is.

use serde::{Deserialize, Serialize};

use crate::command::{Code, Error, Result};

const DANGEROUS: &str = "publish,send,like,follow,subscribe,purchase,buy,pay,delete,remove,logout,\
    log out,signout,sign out,save,submit,confirm,create,update,edit,password,account";

/// The word that keeps a control with this name from being offered, if it has one.
pub fn dangerous_word(name: &str) -> Option<&'static str> {
    // Soft hyphens and joiners are not drawn, so they do not end a word.
    let is_drawn =
        |c: &char| !matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    let drawn: String = name.to_lowercase().chars().filter(is_drawn).collect();
    let words = drawn.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let spaced = format!(" {} ", words.collect::<Vec<_>>().join(" "));
    DANGEROUS.split(',').find(|word| spaced.contains(&format!(" {word} ")))
}

pub fn is_same_name(typed: &str, name: &str) -> bool {
    typed.trim().to_lowercase() == name.to_lowercase()
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "lowercase", deny_unknown_fields)]
pub enum Control {
    Click {
        name: String,
        #[serde(default)]
        aliases: Vec<String>,
    },
    Scroll(Scrolling),
    Press {
        key: Key,
    },
    Reload {},
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Scrolling {
    pub direction: Direction,
    /// Screenfuls.
    pub amount: Option<u8>,
    pub target_name: Option<String>,
    #[serde(default)]
    pub target_aliases: Vec<String>,
    /// In the viewport.
    pub point: Option<[f64; 2]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    Down,
}

/// The keys that type nothing.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Key {
    Enter,
    Escape,
    Tab,
    #[serde(rename = "Shift+Tab")]
    ShiftTab,
    PageUp,
    PageDown,
    Home,
    End,
}

impl Key {
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Policy {
    click: bool,
    allow_names: Option<Vec<String>>,
    deny_names: Vec<String>,
    /// Kept for the calling agent to click.
    require_codex_names: Vec<String>,
    scroll_directions: Vec<Direction>,
    scroll_amount: Option<u8>,
    scroll_target_name: Option<String>,
    scroll_target_aliases: Vec<String>,
    scroll_point: Option<[f64; 2]>,
    keys: Vec<Key>,
    reload: bool,
}

impl Policy {
    pub fn browsing() -> Self {
        let scroll_directions = vec![Direction::Down, Direction::Up];
        Self { click: true, scroll_directions, ..Self::default() }
    }

    pub fn discovers(&self, name: &str) -> bool {
        self.click && !self.refuses(name)
    }

    pub fn refuses(&self, name: &str) -> bool {
        let lists = |names: &[String]| names.iter().any(|listed| is_same_name(listed, name));
        !self.allow_names.as_deref().is_none_or(lists)
            || lists(&self.deny_names)
            || lists(&self.require_codex_names)
    }

    /// What it offers on every page.
    pub fn fixed_controls(&self) -> Vec<Control> {
        let scrolls = self.scroll_directions.iter().map(|&direction| {
            Control::Scroll(Scrolling {
                direction,
                amount: self.scroll_amount,
                target_name: self.scroll_target_name.clone(),
                target_aliases: self.scroll_target_aliases.clone(),
                point: self.scroll_point,
            })
        });
        let keys = self.keys.iter().map(|&key| Control::Press { key });
        scrolls.chain(keys).chain(self.reload.then_some(Control::Reload {})).collect()
    }
}

impl Control {
    pub(super) fn check(&self) -> Result<()> {
        match self {
            Self::Click { name, aliases } => {
                match aliases.iter().chain([name]).find_map(|name| dangerous_word(name)) {
                    Some(word) => Err(Error::new(
                        Code::PermissionDenied,
                        format!("`run` never clicks a control that says {word:?}"),
                        "leave it out, and click it yourself afterwards",
                    )),
                    None => Ok(()),
                }
            }
            Self::Scroll(Scrolling { amount: Some(0 | 6..), .. }) => {
                Err(Error::usage("a scroll's amount is out of range", "use 1 to 5"))
            }
            Self::Scroll(Scrolling { target_name: Some(_), point: Some(_), .. }) => {
                Err(Error::usage("a scroll has both a target and a point", "give one of them"))
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::dangerous_word;

    #[test]
    fn dangerous_names_are_whole_words() {
        for name in
            ["SEND", "Pay $5 now", "Log-out", "Sign\u{a0} out", "De\u{ad}lete", "my_account"]
        {
            assert!(dangerous_word(name).is_some(), "{name}");
        }
        for name in ["Sender", "Payments", "Editorial", "Sign in", "Blog outline", ""] {
            assert_eq!(dangerous_word(name), None, "{name}");
        }
    }
}
