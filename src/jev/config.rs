//! `~/.config/jev-browser-use/config.json`, and the dotenv file that holds the key. Nothing is
//! taken from the process environment, which a steered agent could set.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use url::{Host, Url};

use crate::command::permissions::Site;
use crate::command::{Code, Error, Result, saved_text};
use crate::files;

pub const LARGEST_FILE: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Provider {
    pub name: &'static str,
    base: &'static str,
    path: &'static str,
    variable: &'static str,
    model: &'static str,
    /// What may stand before a model's name.
    prefixes: &'static [&'static str],
}

const PROVIDERS: [Provider; 2] = [
    Provider {
        name: "typesafe",
        base: "https://api.typesafe.ai",
        path: "/v1/systemone",
        variable: "TYPESAFE_API_KEY",
        model: "jev-latest",
        prefixes: &[""],
    },
    Provider {
        name: "openrouter",
        base: "https://openrouter.ai",
        path: "/api/alpha/decisions",
        variable: "OPENROUTER_API_KEY",
        model: "~typesafe/jev-latest",
        prefixes: &["", "typesafe/", "~typesafe/"],
    },
];

impl Provider {
    pub fn has_model(&self, model: &str) -> bool {
        let is_version = |version: &str| {
            let is_allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-');
            (1..=80).contains(&version.len()) && version.bytes().all(is_allowed)
        };
        let version = |prefix: &&str| model.strip_prefix(prefix)?.strip_prefix("jev-");
        self.prefixes.iter().filter_map(version).any(is_version)
    }
}

/// A misspelt limit must not pass for no limit, so unknown fields are refused.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Stored {
    env_file: PathBuf,
    provider: Option<String>,
    model: Option<String>,
    base_url: Option<String>,
    ca_file: Option<PathBuf>,
    #[serde(default)]
    browser: Restrictions,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Restrictions {
    pub allowed_origins: Option<Vec<Site>>,
    pub allowed_actors: Option<Vec<String>>,
}

pub struct Config {
    pub provider: Provider,
    pub model: String,
    pub endpoint: Url,
    pub restrictions: Restrictions,
    #[cfg_attr(not(feature = "https"), expect(dead_code))]
    pub ca_file: Option<PathBuf>,
    env_file: PathBuf,
}

impl Config {
    pub fn read() -> Result<Self> {
        let path = files::home()?.join(".config").join("jev-browser-use").join("config.json");
        if !path.exists() {
            return Err(Error::new(
                Code::Unsupported,
                format!("`run` needs a Jev provider, and there is no {}", path.display()),
                r#"use `batch`, or ask the user to create it: {"envFile": "/path/to/keys.env"}"#,
            ));
        }
        Self::parse(&files::read_at_most(&path, LARGEST_FILE)?)
            .map_err(|cause| unusable(&path, cause))
    }

    fn parse(contents: &[u8]) -> std::result::Result<Self, String> {
        let Stored { env_file, provider, model, base_url, ca_file, browser } =
            serde_json::from_str(saved_text(contents)?).map_err(|cause| cause.to_string())?;
        let name = provider.as_deref().map_or(PROVIDERS[0].name, str::trim);
        let provider = PROVIDERS.into_iter().find(|known| known.name.eq_ignore_ascii_case(name));
        let provider = provider.ok_or("provider must be typesafe or openrouter")?;
        let model = model.unwrap_or_else(|| provider.model.to_owned());
        if !provider.has_model(&model) {
            return Err(format!("model must be a name like {}", provider.model));
        }
        for (field, path) in [("envFile", Some(&env_file)), ("caFile", ca_file.as_ref())] {
            if path.is_some_and(|path| !path.is_absolute()) {
                return Err(format!("{field} must be an absolute path"));
            }
        }
        if browser.allowed_origins.as_ref().is_some_and(Vec::is_empty)
            || browser.allowed_actors.as_ref().is_some_and(Vec::is_empty)
        {
            return Err("a list under browser is empty; fill it or leave it out".to_owned());
        }
        let base = base_url.as_deref().unwrap_or(provider.base).trim_end_matches('/');
        let endpoint = Url::parse(&format!("{base}{}", provider.path)).ok();
        let endpoint = endpoint
            .filter(|url| url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url)))
            .ok_or("baseUrl must be an https address, or http on loopback")?;
        Ok(Self { provider, model, endpoint, restrictions: browser, ca_file, env_file })
    }

    pub fn read_key(&self) -> Result<String> {
        let contents = files::read_at_most(&self.env_file, LARGEST_FILE)?;
        key_in(&contents, self.provider.variable).map_err(|cause| unusable(&self.env_file, cause))
    }
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// No error repeats a line, since any line of such a file may be a secret.
fn key_in(contents: &[u8], variable: &str) -> std::result::Result<String, String> {
    // The parser would fill `$NAME` in from the process environment.
    let text = saved_text(contents)?.replace('$', "\0").replace('\r', "\n") + "\n";
    let entries = dotenvy::from_read_iter(text.as_bytes()).flatten();
    match entries.filter(|(name, _)| name.eq_ignore_ascii_case(variable)).last() {
        Some((_, key)) if !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic()) => {
            Ok(key)
        }
        Some(_) => Err(format!("{variable} must be the key itself, with no spaces and no $")),
        None => Err(format!("it has no readable line {variable}=…")),
    }
}

pub fn unusable(path: &Path, cause: String) -> Error {
    Error::new(Code::File, format!("{}: {cause}", path.display()), "ask the user to correct it")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn parse(mut fields: Value) -> std::result::Result<Config, String> {
        fields["envFile"] = json!(std::env::temp_dir());
        Config::parse(format!("\u{feff}{fields}\r\n").as_bytes())
    }

    #[test]
    fn defaults() {
        for (fields, endpoint, model) in [
            (json!({}), "https://api.typesafe.ai/v1/systemone", "jev-latest"),
            (
                json!({ "provider": "OpenRouter" }),
                "https://openrouter.ai/api/alpha/decisions",
                "~typesafe/jev-latest",
            ),
        ] {
            let config = parse(fields).unwrap();
            assert_eq!((config.endpoint.as_str(), &*config.model), (endpoint, model));
        }
    }

    #[test]
    fn refusals() {
        for (fields, expected) in [
            (json!({ "provider": "other" }), "provider must"),
            (json!({ "model": "typesafe/jev-1" }), "model must"),
            (json!({ "model": "jev-" }), "model must"),
            (json!({ "baseUrl": "http://jev.example" }), "baseUrl must"),
            (json!({ "browser": { "allowedOrigins": [] } }), "is empty"),
            (json!({ "browser": { "allowedOrigins": ["*"] } }), "not a site"),
            (json!({ "browser": { "allowedActor": ["a"] } }), "unknown field"),
        ] {
            assert!(parse(fields).err().unwrap().contains(expected), "{expected}");
        }
        assert!(Config::parse(br#"{"envFile": ".env"}"#).err().unwrap().contains("absolute"));
    }

    #[test]
    fn dotenv_files_as_people_save_them() {
        for text in [
            "KEY=k-1",
            "\u{feff}KEY=k-1\r\n",
            "# keys\r\n\r\nOTHER=two words\r\nexport key = \"k-1\" # mine\r\n",
            "KEY=old\nKEY='k-1' ",
        ] {
            assert_eq!(key_in(text.as_bytes(), "KEY").as_deref(), Ok("k-1"), "{text}");
        }
        for text in ["", "KEY=", "KEY=$PATH", "KEY=\"k-1", "KEY=k-1 k-2", "MY_KEY=k-1"] {
            assert!(!key_in(text.as_bytes(), "KEY").unwrap_err().contains("k-1"), "{text}");
        }
    }
}
