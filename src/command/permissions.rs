//! Which sites an agent may act on.

mod site;

use std::collections::BTreeSet;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::site::Site;
use super::{Args, Code, Effect, Error, Kind, Param, Result, Spec};

/// How long a command waits for a person.
pub const CONSENT_TIME: Duration = Duration::from_secs(30);

const ACTIONS: &[&str] = &["list", "mode", "pending", "allow-site", "revoke-site", "set-mode"];

pub const SPECS: &[Spec] = &[Spec {
    name: "permissions",
    aliases: &["permission"],
    summary: "Show or change where an agent may act; widening needs a person's consent",
    params: &[
        Param::optional("action", Kind::Choice(ACTIONS), "What to do; default list"),
        Param::optional("value", Kind::Text, "A site, or for set-mode granular or bypass"),
    ],
    example: "permissions allow-site example.com",
    effect: Effect::Changes,
    build: |args| task(args).map(super::Task::Permissions),
}];

fn task(args: &mut Args) -> Result<Task> {
    let action = args.text("action");
    Ok(match (action.as_deref().unwrap_or("list"), args.text("value")) {
        ("list", None) => Task::List,
        ("mode", None) => Task::Mode,
        ("pending", None) => Task::Pending,
        ("allow-site", Some(site)) => Task::Widen(Widening::AllowSite(Site::typed(&site)?)),
        ("revoke-site", Some(site)) => Task::Revoke(Site::typed(&site)?),
        ("set-mode", mode) => match Mode::try_from(mode.unwrap_or_default()) {
            Ok(Mode::Granular) => Task::EndBypass,
            Ok(Mode::Bypass) => Task::Widen(Widening::Bypass),
            Err(cause) => return Err(Error::usage(cause, "name one of them")),
        },
        (_, None) => return Err(Error::usage("the site is missing", "add it")),
        (action, Some(_)) => {
            return Err(Error::usage(format!("`{action}` takes no value"), "leave it out"));
        }
    })
}

pub enum Task {
    List,
    Mode,
    Pending,
    Widen(Widening),
    Revoke(Site),
    EndBypass,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Pending,
    /// Fails as unsupported where there is no editor to ask in.
    Widen(Widening),
}

/// A lasting change that only a person may make.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Widening {
    AllowSite(Site),
    Bypass,
}

/// Completes "allow agents to …".
impl fmt::Display for Widening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("act, run scripts and read cookies on ")?;
        match self {
            Self::AllowSite(site) => write!(f, "{site} from now on"),
            Self::Bypass => f.write_str("EVERY site from now on"),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Mode {
    #[default]
    Granular,
    Bypass,
}

impl TryFrom<String> for Mode {
    type Error = &'static str;

    fn try_from(name: String) -> std::result::Result<Self, Self::Error> {
        match name.trim().to_lowercase().as_str() {
            "granular" => Ok(Self::Granular),
            "bypass" => Ok(Self::Bypass),
            _ => Err("the mode is neither granular nor bypass"),
        }
    }
}

/// What a person has allowed for good.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Grants {
    pub mode: Mode,
    pub sites: BTreeSet<Site>,
}

impl Grants {
    pub fn cover(&self, site: &Site) -> bool {
        self.mode == Mode::Bypass || self.sites.contains(site)
    }

    pub fn include(&self, widening: &Widening) -> bool {
        match widening {
            Widening::AllowSite(site) => self.sites.contains(site),
            Widening::Bypass => self.mode == Mode::Bypass,
        }
    }

    pub fn widen(&mut self, widening: &Widening) {
        match widening {
            Widening::AllowSite(site) => _ = self.sites.insert(site.clone()),
            Widening::Bypass => self.mode = Mode::Bypass,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Grants(Grants),
    Mode(Mode),
    Pending(Vec<Waiting>),
}

/// A request that no person has answered yet.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Waiting {
    /// Completes "an agent asks to …".
    pub request: String,
    pub seconds: u64,
    /// Otherwise it is answered at a terminal, with `allow-site`.
    pub in_editor: bool,
}

/// `request` completes "permission to …".
pub fn denied(request: &dyn fmt::Display) -> Error {
    Error::new(
        Code::PermissionDenied,
        format!("the user refused permission to {request}"),
        "do not try again or work round it; ask the user how to go on",
    )
}
