//! Addresses as people type them.

use url::{Host, Url};

use super::{Code, Error, Result};

/// The full form of an address that a tab may be sent to.
pub fn web_url(typed: &str) -> Result<String> {
    let typed = typed.trim();
    let bad = |cause: &dyn std::fmt::Display| {
        Error::usage(
            format!("{typed:?} is not a web address: {cause}"),
            "give one such as localhost:3000 or https://example.com",
        )
    };
    if typed.starts_with(['/', '.', '~', '\\']) {
        return Err(bad(&"it is a path"));
    }
    let url = if names_scheme(typed) { Url::parse(typed) } else { with_likely_scheme(typed) };
    let url = url.map_err(|cause| bad(&cause))?;
    match url.scheme() {
        "http" | "https" | "data" => Ok(url.into()),
        "about" if url.path() == "blank" => Ok(url.into()),
        "file" => Err(Error::new(
            Code::Blocked,
            "file: addresses are not allowed",
            "serve the folder over HTTP and open that",
        )),
        scheme => Err(bad(&format_args!("the scheme {scheme}: is not allowed"))),
    }
}

/// In `localhost:3000/a` the colon starts a port.
fn names_scheme(typed: &str) -> bool {
    let Some((before, after)) = typed.split_once(':') else { return false };
    let port = after.split(['/', '?', '#']).next().unwrap_or_default();
    let is_port = !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    !is_port && !before.contains(['/', '[', '?', '#'])
}

/// Development servers speak HTTP; the rest of the web speaks HTTPS.
fn with_likely_scheme(typed: &str) -> std::result::Result<Url, url::ParseError> {
    let plain = Url::parse(&format!("http://{typed}"))?;
    let is_public_name = matches!(plain.host(), Some(Host::Domain(name)) if name.contains('.')
        && ![".localhost", ".test", ".local"].iter().any(|suffix| name.ends_with(suffix)));
    if plain.port().map_or(is_public_name && !typed.contains(":80"), |port| port == 443) {
        return Url::parse(&format!("https://{typed}"));
    }
    Ok(plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn completes_what_people_type() {
        for (typed, full) in [
            ("localhost:3000", "http://localhost:3000/"),
            ("localhost", "http://localhost/"),
            ("127.0.0.1:8080/a?b=c:d", "http://127.0.0.1:8080/a?b=c:d"),
            ("[::1]:5173", "http://[::1]:5173/"),
            ("app.test", "http://app.test/"),
            ("example.com", "https://example.com/"),
            ("example.com:443", "https://example.com/"),
            ("example.com/?next=http://a", "https://example.com/?next=http://a"),
            (" HTTP://Example.com ", "http://example.com/"),
            ("about:blank", "about:blank"),
        ] {
            assert_eq!(web_url(typed).unwrap(), full);
        }
    }

    #[test]
    fn refuses_the_rest() {
        for typed in ["", "http://", "two words", "javascript:alert(1)", "chrome://gpu", "/login"] {
            assert_eq!(web_url(typed).unwrap_err().code, Code::Usage, "{typed}");
        }
        assert_eq!(web_url("FILE:///notes.txt").unwrap_err().code, Code::Blocked);
    }
}
