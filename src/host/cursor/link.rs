//! The stdio link to the extension.

use std::io::{BufRead, Write};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};

use serde_json::Value;

use super::protocol::{FromExtension, Hello, Kind, PROTOCOL, Question, ToExtension};
use crate::command::{Code, Error, Result};
use crate::host::{Calls, Pending};
use crate::sync::lock;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Closing {
    /// The window closed in good order.
    Goodbye,
    /// The extension host died, or is about to start another bridge.
    Interrupted,
}

pub struct Link {
    pub calls: Calls,
    outbox: Outbox,
    closing: Mutex<Receiver<Closing>>,
}

/// Lines go through a thread, so that an extension host that has stopped reading blocks no caller.
#[derive(Clone)]
struct Outbox(Sender<Vec<u8>>);

impl Link {
    pub fn open() -> Result<(Self, Hello)> {
        let mut first = String::new();
        std::io::stdin().read_line(&mut first).map_err(Error::internal)?;
        let hello = parse_hello(&first)?;

        let (calls, outbox) = (Calls::default(), Outbox::start());
        let (closed, closing) = channel();
        let link = Self { calls: calls.clone(), outbox: outbox.clone(), closing: closing.into() };
        std::thread::spawn(move || {
            let how = listen(&calls, &outbox);
            let message = "the window closed, or is restarting its bridge";
            calls.close(&Error::new(Code::BridgeDown, message, "run the command again"));
            closed.send(how)
        });
        Ok((link, hello))
    }

    /// What the editor throws arrives as [`Code::HostError`], with the text unchanged.
    pub fn ask(&self, scope: &str, question: Question) -> Pending {
        let (id, pending) = self.calls.begin(scope);
        self.tell(&ToExtension::Call { id, question });
        pending
    }

    pub fn tell(&self, message: &ToExtension) {
        self.outbox.send(message);
    }

    pub fn wait_until_closed(&self) -> Closing {
        lock(&self.closing).recv().unwrap_or(Closing::Interrupted)
    }
}

impl Outbox {
    fn start() -> Self {
        let (sender, lines) = channel::<Vec<u8>>();
        std::thread::spawn(move || {
            lines.iter().try_for_each(|line| std::io::stdout().write_all(&line))
        });
        Self(sender)
    }

    fn send(&self, message: &ToExtension) {
        let mut line = serde_json::to_vec(message).expect("messages hold only JSON");
        line.push(b'\n');
        // If stdout has closed, so will stdin, which fails the calls in flight.
        let _ = self.0.send(line);
    }
}

fn parse_hello(line: &str) -> Result<Hello> {
    let hello: Value = serde_json::from_str(line).map_err(|_| {
        Error::usage("`serve` is for the editor extension to start", "run `cursor-browser setup`")
    })?;
    if hello["protocol"] != PROTOCOL {
        let message = "the extension in this window and the bridge are of different versions";
        return Err(Error::new(Code::BridgeDown, message, "run `cursor-browser ensure --reload`"));
    }
    serde_json::from_value(hello).map_err(Error::internal)
}

fn listen(calls: &Calls, outbox: &Outbox) -> Closing {
    for line in std::io::stdin().lock().lines().map_while(std::io::Result::ok) {
        // A kind of message that this version does not know is none that it waits for.
        let Ok(FromExtension { kind, id, result, message }) = serde_json::from_str(&line) else {
            continue;
        };
        match kind {
            Kind::Answer => calls.answer(id, Ok(result)),
            Kind::Failure => calls.answer(id, Err(super::refusals::thrown(message))),
            Kind::Ping => outbox.send(&ToExtension::Pong),
            Kind::Goodbye => return Closing::Goodbye,
        }
    }
    Closing::Interrupted
}
