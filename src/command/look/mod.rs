//! Looking at the page, and waiting for it.

mod reading;
mod snapshot;
mod specs;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use self::reading::{Block, Reading, Span};
pub use self::snapshot::{Change, Changes, Limit, Mark, Selection, Snapshot};
pub use self::specs::SPECS;
use super::{Line, Target};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Snapshot { url: Option<String>, view: View, selection: Selection },
    Find { text: String, role: Option<String> },
    Read { url: Option<String>, scope: Option<Target> },
    Links { url: Option<String>, filter: Option<String> },
    Get(Query),
    Inspect,
    Wait(Wait),
}

impl Command {
    pub fn opens_url(&self) -> bool {
        match self {
            Self::Snapshot { url, .. } | Self::Read { url, .. } | Self::Links { url, .. } => {
                url.is_some()
            }
            _ => false,
        }
    }
}

/// What the engine's `snapshot` takes.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    pub scope: Option<Target>,
    pub full: bool,
    pub urls: bool,
    pub diff: bool,
    /// Spares the engine finding out which lines are in view.
    pub uncut: bool,
}

/// What the engine's `get` takes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Query {
    pub fact: Fact,
    pub target: Target,
    /// Of an attribute, or of CSS properties.
    pub names: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fact {
    Text,
    Html,
    Value,
    Attr,
    Box,
    Styles,
    Count,
    Visible,
    Enabled,
    Checked,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wait {
    /// Passes first.
    pub ms: Option<u64>,
    /// A hot update must have finished since the last command.
    #[serde(default)]
    pub hmr: bool,
    /// Must give something true in the page's own world.
    pub script: Option<String>,
    pub conditions: Conditions,
}

/// The conditions that the engine checks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Conditions {
    pub url: Option<String>,
    pub texts: Vec<String>,
    pub targets: Vec<Target>,
    /// The texts and the targets must be absent.
    pub gone: bool,
    pub absent_texts: Vec<String>,
    pub load: bool,
    pub idle: bool,
}

impl Conditions {
    /// Each text and each target by itself, and what is left.
    pub fn split(&self) -> (Vec<Self>, Self) {
        let text =
            |text: &String, gone| Self { texts: vec![text.clone()], gone, ..Self::default() };
        let target = |target: &Target| Self {
            targets: vec![target.clone()],
            gone: self.gone,
            ..Self::default()
        };
        let texts = self.texts.iter().map(|each| text(each, self.gone));
        let absent = self.absent_texts.iter().map(|each| text(each, true));
        let rest =
            Self { url: self.url.clone(), load: self.load, idle: self.idle, ..Self::default() };
        (texts.chain(absent).chain(self.targets.iter().map(target)).collect(), rest)
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Snapshot(Snapshot),
    Found(Found),
    Reading(Reading),
    Links(Links),
    Fact(Answer),
    Inspection(Inspection),
    Waited(Waited),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Found {
    /// What was looked for.
    pub text: String,
    pub matches: Vec<Match>,
    /// Counts those too that are not listed.
    pub total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partial: Option<Limit>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Match {
    pub line: Line,
    /// The row or group that holds it, or else the heading before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<Line>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub controls: Vec<Line>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Links {
    pub links: Vec<Line>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partial: Option<Limit>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Answer {
    pub value: Value,
    /// Nothing matched a target that looks like a selector, but is none.
    #[serde(default, skip_serializing)]
    pub malformed: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Inspection {
    pub title: String,
    pub url: String,
    pub meta: Map<String, Value>,
    pub counts: Map<String, Value>,
    /// The first few of each.
    pub headings: Vec<Line>,
    pub links: Vec<Line>,
    pub inputs: Vec<Line>,
    pub text: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Waited {
    pub ms: u64,
    /// The elements that were waited for.
    pub found: Vec<Line>,
}
