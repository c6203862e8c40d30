//! The one HTTP request to a bridge.

use std::io::{Cursor, ErrorKind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::command::{Answer, Code, Effect, Error, Request, Result};

/// The system itself completes a loopback connection, at once. Windows takes 2 s to refuse one.
pub const CONNECT_TIME: Duration = Duration::from_millis(if cfg!(windows) { 400 } else { 2000 });
const LARGEST_REPLY: u64 = 1 << 30;
/// Clearing the default two buffers of 128 KB takes a tenth of a short command's time.
const BUFFER_SIZE: usize = 16 << 10;

/// Why no answer came.
pub enum Fault {
    /// Nothing listens there, or another window's bridge does. Nothing ran.
    Absent,
    /// The system would not let us connect, which says nothing about the bridge. Nothing ran.
    Forbidden,
    /// The bridge turned the request away. Nothing ran.
    Refused(Error),
    /// The request went out, so it may have run.
    Unanswered(Error),
}

/// Clones share their connections, so one thread can hang up on another's request.
#[derive(Clone)]
pub struct Client {
    agent: ureq::Agent,
    hung_up: Arc<AtomicBool>,
}

impl Client {
    pub fn new() -> Self {
        let config = ureq::Agent::config_builder()
            // Left alone, ureq sends even loopback requests, and so the token, to `HTTP_PROXY`.
            .proxy(None)
            .max_redirects(0)
            .max_idle_connections(0)
            .http_status_as_error(false)
            .input_buffer_size(BUFFER_SIZE)
            .output_buffer_size(BUFFER_SIZE)
            // A global timeout would start a resolver thread.
            .timeout_connect(Some(CONNECT_TIME));
        Self { agent: config.build().into(), hung_up: Arc::default() }
    }

    /// Ends the request in flight and every later one. The bridge then cancels its wait.
    pub fn hang_up(&self) {
        self.hung_up.store(true, Ordering::Relaxed);
        self.agent.clone().shutdown();
    }

    pub fn send(
        &self,
        port: u16,
        token: &str,
        request: &Request,
        effect: Effect,
        patience: Duration,
    ) -> std::result::Result<Result<Answer>, Fault> {
        let body = serde_json::to_vec(request).map_err(|e| Fault::Refused(Error::internal(e)))?;
        let mut post = self
            .agent
            .post(format!("http://127.0.0.1:{port}/command"))
            .header("authorization", format!("Bearer {token}"))
            .header("content-length", body.len());
        // The system accepts connections for a bridge that is stuck or has just been killed. What
        // must not run twice is held back until the bridge asks for it; until then it cannot run.
        if effect != Effect::Reads {
            post = post.header("expect", "100-continue");
        }
        let mut body = Cursor::new(body);
        let (status, reply) = post
            .config()
            .timeout_await_100(Some(patience))
            .timeout_send_body(Some(patience))
            .timeout_recv_response(Some(patience))
            .timeout_recv_body(Some(patience))
            .build()
            .send(ureq::SendBody::from_reader(&mut body))
            .and_then(|mut response| {
                let reply =
                    response.body_mut().with_config().limit(LARGEST_REPLY).read_to_string()?;
                Ok((response.status().as_u16(), reply))
            })
            .map_err(|cause| match self.classify(cause) {
                Fault::Unanswered(_) if body.position() == 0 => Fault::Absent,
                fault => fault,
            })?;
        match (status, serde_json::from_str::<Result<Answer>>(&reply)) {
            (200, Ok(answer)) => Ok(answer),
            (200, Err(cause)) => Err(Fault::Unanswered(Error::new(
                Code::Internal,
                format!("the bridge's reply cannot be read: {cause}"),
                "it may be of another version: run `cursor-browser setup`",
            ))),
            (402.., Ok(Err(error))) | (400, Ok(Err(error))) => Err(Fault::Refused(error)),
            _ => Err(Fault::Absent),
        }
    }

    fn classify(&self, cause: ureq::Error) -> Fault {
        if self.hung_up.load(Ordering::Relaxed) {
            return Fault::Refused(Error::new(Code::Cancelled, "cancelled", "run it again"));
        }
        match cause {
            ureq::Error::Io(io) if io.kind() == ErrorKind::ConnectionRefused => Fault::Absent,
            ureq::Error::Io(io) if io.kind() == ErrorKind::PermissionDenied => Fault::Forbidden,
            ureq::Error::Io(io) if io.kind() == ErrorKind::NetworkUnreachable => Fault::Forbidden,
            ureq::Error::ConnectionFailed | ureq::Error::Timeout(ureq::Timeout::Connect) => {
                Fault::Absent
            }
            cause => Fault::Unanswered(Error::new(
                Code::BridgeDown,
                format!("the bridge stopped answering ({cause})"),
                "run `cursor-browser recover` if it does not come back by itself",
            )),
        }
    }
}
