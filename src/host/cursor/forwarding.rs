//! Over Remote-SSH the page runs on the person's machine, where this one's loopback ports go by
//! other numbers.

use std::collections::HashSet;
use std::net::TcpStream;
use std::sync::Mutex;
use std::time::Duration;

use url::{Host, Url};

use super::link::Link;
use super::protocol::Question;
use crate::command::{Error, Result};
use crate::deadline::Deadline;
use crate::sync::lock;

const CONNECT_TIME: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Forwarding {
    handed_out: Mutex<HashSet<url::Origin>>,
}

impl Forwarding {
    /// The address under which the page's machine reaches `url`.
    pub fn map(&self, link: &Link, url: Url, deadline: &Deadline) -> Result<Url> {
        if !is_loopback(&url) || self.is_already_mapped(&url) {
            return Ok(url);
        }
        // Only the origin goes to the editor, whose URI class would re-encode a path or a query.
        let origin = url.origin().ascii_serialization();
        let answer = link.ask("", Question::Forward { origin: &origin }).wait(deadline)?;
        let base = Url::parse(answer.as_str().unwrap_or_default()).map_err(Error::internal)?;
        lock(&self.handed_out).insert(base.origin());
        Ok(rebase(&url, base))
    }

    /// An address copied from the page, unless a server on this machine has the same port.
    fn is_already_mapped(&self, url: &Url) -> bool {
        let is_served = |address| TcpStream::connect_timeout(address, CONNECT_TIME).is_ok();
        lock(&self.handed_out).contains(&url.origin())
            && !url.socket_addrs(|| None).unwrap_or_default().iter().any(is_served)
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => address.is_loopback() || address.is_unspecified(),
        None => false,
    }
}

fn rebase(url: &Url, mut base: Url) -> Url {
    base.set_path(&format!("{}{}", base.path().trim_end_matches('/'), url.path()));
    base.set_query(url.query());
    base.set_fragment(url.fragment());
    // These fail only for addresses without a host, which carry no credentials.
    let _ = (base.set_username(url.username()), base.set_password(url.password()));
    base
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_origin_changes() {
        let url = Url::parse("http://a:b@localhost:3000/x%2Fy?q=%26#top").unwrap();
        for (base, expected) in [
            ("http://localhost:3001/", "http://a:b@localhost:3001/x%2Fy?q=%26#top"),
            ("https://box.test/proxy/3000/", "https://a:b@box.test/proxy/3000/x%2Fy?q=%26#top"),
        ] {
            assert_eq!(rebase(&url, Url::parse(base).unwrap()).as_str(), expected);
        }
    }
}
