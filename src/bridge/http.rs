//! Just enough HTTP for one request a connection, and the guard in front of it.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use crate::command::{Answer, Code, Error, Result};
use crate::deadline::Deadline;

const LARGEST_HEAD: usize = 16 << 10;
const MOST_HEADERS: usize = 64;
/// Holds the largest upload in base64.
const LARGEST_BODY: usize = 96 << 20;
const SENDING_TIME: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub struct Refusal {
    pub status: u16,
    pub error: Error,
}

impl Refusal {
    pub fn new(status: u16, cause: impl Into<String>) -> Self {
        let (code, next) = match status {
            401 | 403 => (Code::PermissionDenied, "use the cursor-browser program"),
            408 => (Code::Timeout, "send the whole request at once"),
            413 | 431 => (Code::Usage, "send less"),
            503 => (Code::BridgeDown, "try again when fewer commands are running"),
            _ => (Code::Usage, "if the versions differ, run `cursor-browser setup`"),
        };
        Self { status, error: Error::new(code, cause, next) }
    }
}

pub struct Guard {
    pub port: u16,
    pub token: String,
}

/// Where an admitted request's body starts, and how long it is.
#[derive(Debug, PartialEq)]
pub struct Admitted {
    head_length: usize,
    body_length: usize,
    /// The client sends its body only when asked to.
    holds_back: bool,
}

impl Guard {
    /// Judges the bytes received so far. `None` asks for more.
    pub fn inspect(&self, received: &[u8]) -> std::result::Result<Option<Admitted>, Refusal> {
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut head = httparse::Request::new(&mut headers);
        let head_length = match head.parse(&received[..received.len().min(LARGEST_HEAD)]) {
            Ok(httparse::Status::Complete(length)) => length,
            Ok(httparse::Status::Partial) if received.len() < LARGEST_HEAD => return Ok(None),
            Ok(httparse::Status::Partial) | Err(httparse::Error::TooManyHeaders) => {
                return Err(Refusal::new(431, "the request's head is too large"));
            }
            Err(cause) => return Err(Refusal::new(400, format!("malformed request: {cause}"))),
        };
        let values = |name: &str| -> Vec<&[u8]> {
            let named = head.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
            named.map(|header| header.value).collect()
        };

        // A web page cannot leave out `Origin` on a POST, nor choose `Host` after rebinding a name.
        if !values("origin").is_empty() || !matches!(values("host")[..], [host] if self.is_us(host))
        {
            return Err(Refusal::new(403, "requests from web pages or other hosts are refused"));
        }
        if !matches!(values("authorization")[..], [offered] if self.is_token(offered)) {
            return Err(Refusal::new(401, "the request lacks this window's token"));
        }
        if (head.method, head.path) != (Some("POST"), Some("/command")) {
            return Err(Refusal::new(404, "the only route is POST /command"));
        }
        let length = match values("content-length")[..] {
            [length] if values("transfer-encoding").is_empty() => str::from_utf8(length).ok(),
            _ => None,
        };
        match length.and_then(|length| length.parse().ok()) {
            None => Err(Refusal::new(411, "the request needs one Content-Length")),
            Some(length) if length > LARGEST_BODY => {
                Err(Refusal::new(413, format!("the request is over {LARGEST_BODY} bytes")))
            }
            Some(body_length) => {
                let holds_back = values("expect") == [b"100-continue"];
                Ok(Some(Admitted { head_length, body_length, holds_back }))
            }
        }
    }

    fn is_us(&self, host: &[u8]) -> bool {
        ["127.0.0.1", "localhost"]
            .iter()
            .any(|name| host == format!("{name}:{}", self.port).as_bytes())
    }

    /// Takes the same time wherever the first difference is.
    fn is_token(&self, offered: &[u8]) -> bool {
        let offered = offered.strip_prefix(b"Bearer ").unwrap_or_default();
        let difference =
            offered.iter().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        offered.len() == self.token.len() && difference == 0
    }

    /// The body of the request on this connection, if it may come in.
    pub fn receive(&self, mut stream: &TcpStream) -> std::result::Result<Vec<u8>, Refusal> {
        let deadline = Deadline::after(SENDING_TIME);
        let mut received = Vec::new();
        let Admitted { head_length, body_length, holds_back } = loop {
            read_more(stream, &mut received, &deadline)?;
            if let Some(admitted) = self.inspect(&received)? {
                break admitted;
            }
        };
        if holds_back {
            // If this fails, so does the read below.
            let _ = stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
        }
        received.drain(..head_length);
        while received.len() < body_length {
            read_more(stream, &mut received, &deadline)?;
        }
        received.truncate(body_length);
        Ok(received)
    }
}

fn read_more(
    mut stream: &TcpStream,
    received: &mut Vec<u8>,
    deadline: &Deadline,
) -> std::result::Result<(), Refusal> {
    let mut chunk = [0; 16 << 10];
    // A timeout of zero is an error, which is just what a passed deadline should give.
    match stream.set_read_timeout(Some(deadline.remaining())).and_then(|()| stream.read(&mut chunk))
    {
        Ok(length @ 1..) => {
            received.extend_from_slice(&chunk[..length]);
            Ok(())
        }
        _ => Err(Refusal::new(408, "only part of the request arrived")),
    }
}

/// A client that has gone cannot be told anything, so failures to write are ignored.
pub fn respond(mut stream: &TcpStream, status: u16, answer: &Result<Answer>) {
    let body = serde_json::to_vec(answer)
        .or_else(|cause| serde_json::to_vec(&Result::<()>::Err(Error::internal(cause))))
        .unwrap_or_default();
    let reason = ureq::http::StatusCode::from_u16(status).ok().and_then(|s| s.canonical_reason());
    let mut message = format!(
        "HTTP/1.1 {status} {}\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\
         connection: close\r\n\r\n",
        reason.unwrap_or_default(),
        body.len()
    )
    .into_bytes();
    message.extend(body);
    let _ = stream.set_write_timeout(Some(SENDING_TIME)).and_then(|()| stream.write_all(&message));
}

/// Closing a socket with unread input resets it, and the client would lose the refusal.
pub fn refuse(stream: &TcpStream, refusal: Refusal) {
    respond(stream, refusal.status, &Err(refusal.error));
    let _ = stream.shutdown(Shutdown::Write);
    let (deadline, mut discarded) = (Deadline::after(Duration::from_secs(1)), Vec::new());
    while read_more(stream, &mut discarded, &deadline).is_ok() {
        discarded.clear();
    }
}

/// Whether the client has closed its end. It sends nothing after its request.
pub fn has_hung_up(stream: &TcpStream) -> bool {
    let peeked = stream.set_nonblocking(true).and_then(|()| stream.peek(&mut [0]));
    let _ = stream.set_nonblocking(false);
    peeked.map_or_else(|cause| cause.kind() != std::io::ErrorKind::WouldBlock, |bytes| bytes == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_guard_comes_before_everything_else() {
        let guard = Guard { port: 7, token: "secret".into() };
        let (host, token) = ("Host: 127.0.0.1:7\r\n", "Authorization: Bearer secret\r\n");
        let post = |headers: &[&str]| format!("POST /command HTTP/1.1\r\n{}\r\n", headers.concat());
        for (request, status) in [
            (post(&[host, token, "Content-Length: 2\r\n"]), 200),
            (post(&[host, "Content-Length: 999999999999\r\n"]), 401),
            (post(&[host, "Authorization: Bearer secre\r\n"]), 401),
            (post(&[host, "Authorization: Bearer secreT\r\n"]), 401),
            (post(&[host, token, "Origin: null\r\n"]), 403),
            (post(&["Host: rebound.test:7\r\n", token]), 403),
            (post(&[host, host, token]), 403),
            (post(&[token]), 403),
            (format!("GET /other HTTP/1.1\r\n{host}\r\n"), 401),
            (format!("GET /command HTTP/1.1\r\n{host}{token}\r\n"), 404),
            (post(&[host, token]), 411),
            (post(&[host, token, "Content-Length: -1\r\n"]), 411),
            (post(&[host, token, "Content-Length: 999999999999\r\n"]), 413),
            (post(&[host, token, &"X: y\r\n".repeat(100)]), 431),
            (post(&[host, token, "X: ", &"y".repeat(LARGEST_HEAD), "\r\n"]), 431),
            ("\u{0}nonsense\r\n\r\n".to_owned(), 400),
        ] {
            let got = guard.inspect(request.as_bytes()).map_or_else(|r| r.status, |_| 200);
            assert_eq!(got, status, "{request:.200}");
        }
        assert_eq!(guard.inspect(b"POST /command HT").unwrap(), None);
    }
}
