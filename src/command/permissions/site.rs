//! The unit of consent: one scheme, host and port.

use std::fmt;

use serde::{Deserialize, Serialize};
use url::{Host, Origin, Url};

use crate::command::{Error, Result, web_url};

/// An origin in the URL standard's spelling, so look-alike names differ visibly (`xn--…`).
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Site(String);

impl Site {
    /// The site of an address as a person types it.
    pub fn typed(typed: &str) -> Result<Self> {
        let site = web_url(typed).ok().and_then(|url| Self::of_url(&url));
        site.filter(|site| !site.0.contains('*')).ok_or_else(|| {
            Error::usage(
                format!("{typed:?} is not a site"),
                "give one origin, such as https://example.com; there are no wildcards",
            )
        })
    }

    /// `None` unless it is an `http:` or `https:` address, or a `blob:` made by one.
    pub fn of_url(url: &str) -> Option<Self> {
        match Url::parse(url).ok()?.origin() {
            ref origin @ Origin::Tuple(ref scheme, ..) if matches!(&**scheme, "http" | "https") => {
                Some(Self(origin.ascii_serialization()))
            }
            _ => None,
        }
    }

    /// Whose a document is. `origins` are its own and then its ancestors', as the page gives them:
    /// a document without an address of its own belongs to whoever made it or shows it. `None` is
    /// a blank tab or a `data:` page at the top, which is nobody's and holds no logins.
    pub fn of_document(url: &str, origins: &[String]) -> Option<Self> {
        if let Some(site) = Self::of_url(url) {
            return Some(site);
        }
        let scheme = url.split(':').next().unwrap_or_default();
        let owner = origins.iter().find(|origin| *origin != "null");
        match (scheme, owner) {
            ("about" | "data" | "blob", Some(owner)) => {
                Some(Self::of_url(owner).unwrap_or_else(|| Self::internal(owner)))
            }
            ("about" | "data", None) => None,
            _ => Some(Self::internal(url)),
        }
    }

    /// A page of the browser's own, such as `chrome://settings`.
    fn internal(url: &str) -> Self {
        let is_plain = |c: &char| c.is_ascii_alphanumeric() || matches!(c, '-' | '.');
        let plain = |text: &str| text.chars().take_while(is_plain).take(64).collect::<String>();
        let (scheme, rest) = url.split_once(':').unwrap_or(("unknown", ""));
        Self(format!("{}://{}", plain(scheme), plain(rest.trim_start_matches('/'))))
    }

    /// Only these can be allowed for good.
    pub fn is_web(&self) -> bool {
        Self::of_url(&self.0).is_some()
    }

    /// Whether it is this machine, or a name that is reserved for testing.
    pub fn is_local(&self) -> bool {
        let url = Url::parse(&self.0).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        match url.as_ref().and_then(Url::host) {
            Some(Host::Domain(name)) => {
                let name = name.strip_suffix('.').unwrap_or(name);
                name == "localhost" || name.ends_with(".localhost") || name.ends_with(".test")
            }
            // Development servers print 0.0.0.0, which reaches this machine too.
            Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        }
    }
}

impl TryFrom<String> for Site {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Self, String> {
        Self::typed(&text).map_err(|error| error.message.clone())
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_sites_are_whole_origins() {
        for (typed, site) in [
            ("Example.com/inbox?x=1", "https://example.com"),
            ("https://example.com:443", "https://example.com"),
            ("example.com:8080", "http://example.com:8080"),
            ("https://example.com@other.example/", "https://other.example"),
            ("https://ex\u{430}mple.com", "https://xn--exmple-4nf.com"),
        ] {
            assert_eq!(Site::typed(typed).unwrap().0, site);
        }
        for typed in ["", "*", "*.example.com", "about:blank", "data:,x", "file:///a", "ftp://a.b"]
        {
            assert!(Site::typed(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn only_this_machine_and_test_names_are_local() {
        let is_local = |host: &str| Site::typed(&format!("http://{host}")).unwrap().is_local();
        for host in
            "localhost:3000 localhost. a.localhost a.b.test 127.8.0.1 [::1] 0.0.0.0".split(' ')
        {
            assert!(is_local(host), "{host}");
        }
        let others = "localhost.example notlocalhost 127.0.0.1.example a.test.example latest test \
            localhost@shop.example 192.168.1.2 a.local";
        for host in others.split(' ') {
            assert!(!is_local(host), "{host}");
        }
    }

    #[test]
    fn documents_belong_to_whoever_made_them() {
        const SHOP: &str = "https://shop.example";
        for (url, origins, site) in [
            ("https://shop.example/a", &["http://localhost"][..], Some(SHOP)),
            ("blob:https://shop.example/1", &[], Some(SHOP)),
            ("about:blank", &[SHOP], Some(SHOP)),
            ("about:srcdoc", &["null", SHOP, "http://localhost"], Some(SHOP)),
            ("data:text/html,x", &["null", "null", SHOP], Some(SHOP)),
            ("about:blank", &["null"], None),
            ("data:text/html,x", &["null"], None),
            ("blob:null/1", &["null"], Some("blob://null")),
            ("chrome://settings/[a](b)", &["chrome://settings"], Some("chrome://settings")),
            ("about:blank", &["chrome-extension://abc"], Some("chrome-extension://abc")),
        ] {
            let origins: Vec<_> = origins.iter().map(|origin| origin.to_string()).collect();
            let found = Site::of_document(url, &origins).map(|site| site.0);
            assert_eq!(found.as_deref(), site, "{url}");
        }
    }
}
