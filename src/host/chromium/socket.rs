//! Reaches a running browser through its debugging port.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::Value;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};
use url::Url;

use super::wire::{WRITE_TIME, Wire};
use crate::command::{Code, Error, Result};
use crate::deadline::Deadline;
use crate::sync::lock;

const CONNECT_TIME: Duration = Duration::from_secs(5);
/// A full-page screenshot comes as one message.
const LARGEST_MESSAGE: usize = 256 << 20;

/// Where a browser listens: `9222`, `host:9222`, or an `http:` or `ws:` URL.
#[derive(Clone)]
pub struct Endpoint(Url);

impl Endpoint {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let spelled_out = match text {
            _ if text.contains("://") => text.to_owned(),
            _ if text.contains(':') => format!("http://{text}"),
            _ => format!("http://localhost:{text}"),
        };
        match Url::parse(&spelled_out) {
            Ok(url) if matches!(url.scheme(), "https" | "wss") => Err(Error::new(
                Code::Unsupported,
                "a debugging address with TLS is not supported",
                "forward the port with `ssh -L` and connect to that",
            )),
            Ok(url) if matches!(url.scheme(), "http" | "ws") && !text.is_empty() => Ok(Self(url)),
            _ => Err(Error::usage(
                format!("{text:?} is not a debugging address"),
                "give a port (9222), host:port, or a ws:// URL",
            )),
        }
    }

    /// Host and port alone: the rest of a URL may hold a token.
    pub fn address(&self) -> String {
        let host = self.0.host_str().unwrap_or_default();
        format!("{host}:{}", self.0.port_or_known_default().unwrap_or_default())
    }

    pub(super) fn connect(&self, deadline: &Deadline) -> Result<Wire> {
        self.open(deadline).map_err(|cause| {
            Error::new(
                Code::NoBrowser,
                format!("could not attach to a browser at {}: {cause}", self.address()),
                "start it with --remote-debugging-port=PORT and a --user-data-dir of its own, or \
                 allow debugging at chrome://inspect/#remote-debugging",
            )
        })
    }

    fn open(&self, deadline: &Deadline) -> io::Result<Wire> {
        let stream = self.dial()?;
        let url = match self.0.scheme() {
            "ws" => self.0.to_string(),
            _ => discover(stream.peer_addr()?)?,
        };
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(WRITE_TIME))?;
        // The handshake may be waiting for a person to press Allow.
        stream.set_read_timeout(Some(deadline.remaining().max(CONNECT_TIME)))?;
        let shared = Arc::new(Mutex::new(stream.try_clone()?));
        let half = || io::Result::Ok(Half { stream: stream.try_clone()?, shared: shared.clone() });
        let config = WebSocketConfig::default()
            .max_message_size(Some(LARGEST_MESSAGE))
            .max_frame_size(Some(LARGEST_MESSAGE));
        let (mut reader, _) = tungstenite::client::client_with_config(url, half()?, Some(config))
            .map_err(|cause| io::Error::other(cause.to_string()))?;
        stream.set_read_timeout(None)?;
        let mut writer = WebSocket::from_raw_socket(half()?, Role::Client, None);
        let messages = std::iter::from_fn(move || reader.read().ok());
        Ok(Wire {
            incoming: Box::new(messages.filter(Message::is_text).map(|it| it.into_data().into())),
            send: Box::new(move |text| writer.send(Message::text(text)).map_err(io::Error::other)),
        })
    }

    fn dial(&self) -> io::Result<TcpStream> {
        let mut failure = io::Error::other("the name has no address");
        let mut addresses = self.0.socket_addrs(|| None)?;
        // Browsers listen on IPv4 where they can, and Windows takes 2 s to refuse a connection.
        addresses.sort_by_key(SocketAddr::is_ipv6);
        for address in addresses {
            match TcpStream::connect_timeout(&address, CONNECT_TIME) {
                Ok(stream) => return Ok(stream),
                Err(cause) => failure = cause,
            }
        }
        Err(failure)
    }
}

/// Asks for the browser's WebSocket URL, by IP address since Chrome refuses other `Host` names.
fn discover(address: SocketAddr) -> io::Result<String> {
    let request = ureq::get(format!("http://{address}/json/version")).config();
    let request = request.proxy(None).max_redirects(0).timeout_global(Some(CONNECT_TIME)).build();
    let text = match request.call().and_then(|reply| reply.into_body().read_to_string()) {
        // With debugging allowed at chrome://inspect, only the WebSocket is served.
        Err(ureq::Error::StatusCode(404)) => return Ok(format!("ws://{address}/devtools/browser")),
        reply => reply.map_err(io::Error::other)?,
    };
    let version: Value = serde_json::from_str(&text).unwrap_or_default();
    let url = version["webSocketDebuggerUrl"].as_str().and_then(|url| Url::parse(url).ok());
    let url = url.ok_or_else(|| io::Error::other("what answers there is not a debugging port"))?;
    Ok(format!("ws://{address}{}", &url[url::Position::BeforePath..]))
}

/// One direction of the socket. The reading half also writes, to answer pings, so writes are
/// whole and take turns.
struct Half {
    stream: TcpStream,
    shared: Arc<Mutex<TcpStream>>,
}

impl Read for Half {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer)
    }
}

impl Write for Half {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.shared).write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Dropping either half ends the other.
impl Drop for Half {
    fn drop(&mut self) {
        let _ = self.stream.shutdown(Shutdown::Both);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_forms_of_an_address() {
        let cases = [
            ("9222", Ok("localhost:9222")),
            ("build-box:9333", Ok("build-box:9333")),
            ("[::1]:9222", Ok("[::1]:9222")),
            ("http://127.0.0.1:9222/", Ok("127.0.0.1:9222")),
            ("ws://127.0.0.1:9222/devtools/browser/id?token=secret", Ok("127.0.0.1:9222")),
            ("wss://example.test/", Err(Code::Unsupported)),
            ("ftp://example.test/", Err(Code::Usage)),
            ("99999", Err(Code::Usage)),
            ("chrome", Err(Code::Usage)),
            ("", Err(Code::Usage)),
        ];
        for (text, expected) in cases {
            let found = Endpoint::parse(text).map(|it| it.address()).map_err(|error| error.code);
            assert_eq!(found, expected.map(str::to_owned), "{text}");
        }
    }
}
