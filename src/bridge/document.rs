//! The engine in one document: putting it there, and getting a message to it and back.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::tabs::Tab;
use crate::command::permissions::Site;
use crate::command::{Code, Error, Result};
use crate::deadline::Deadline;
use crate::host::{Host, Pending, TabFacts, World, no_answer};
use crate::page;
use crate::sync::lock;

const WORLD_NAME: &str = "cursor-browser";
/// Without DevTools a script is lost, unanswered, when its page navigates. After this long we ask.
const LOSS_CHECK: Duration = Duration::from_millis(200);

/// What has been set up in a tab through DevTools. It outlives documents.
#[derive(Default)]
pub struct Preparation {
    main_frame: Option<Value>,
    recorder_script: Option<Value>,
}

pub struct Document {
    pub id: String,
    pub tab: String,
    /// Whose consent it takes to act here.
    pub site: Option<Site>,
    /// The engine as a DevTools object. A stale context id can silently name another context,
    /// while a stale object id always fails.
    handle: Option<Value>,
    sighting: Mutex<Sighting>,
}

/// What the page last said of itself.
struct Sighting {
    url: String,
    /// Unless it is very long, or a caller's script has run since.
    title: Option<String>,
    page_clock_ms: f64,
    received: Instant,
}

/// What the engine says when it is first met.
#[derive(Deserialize)]
pub struct Hello {
    document: String,
    now: f64,
    url: String,
    /// Its own, then its ancestors'.
    origins: Vec<String>,
    pub top: bool,
    hidden: bool,
    recorded: bool,
}

impl Document {
    /// Installs the engine in the tab's top document, unless it is there.
    pub fn attach(
        host: &dyn Host,
        tab: &str,
        preparation: &Mutex<Preparation>,
        deadline: &Deadline,
    ) -> Result<(Self, Hello)> {
        if !host.capabilities().devtools {
            return Self::attach_by_script(host, tab, deadline);
        }
        let known = lock(preparation).main_frame.take();
        let frame = match known {
            Some(frame) => frame,
            None => host.devtools(tab, "Page.getFrameTree", json!({})).wait(deadline)?["frameTree"]
                ["frame"]["id"]
                .take(),
        };
        let (document, hello) = Self::attach_to_frame(host, tab, &frame, deadline)?;
        lock(preparation).main_frame = Some(frame);
        // The page navigated between two calls, and the context id went to one of its frames.
        if hello.top { Ok((document, hello)) } else { Err(gone()) }
    }

    pub fn attach_to_frame(
        host: &dyn Host,
        tab: &str,
        frame: &Value,
        deadline: &Deadline,
    ) -> Result<(Self, Hello)> {
        let world = json!({ "frameId": frame, "worldName": WORLD_NAME });
        let world = host.devtools(tab, "Page.createIsolatedWorld", world).wait(deadline)?;
        let evaluate = |expression: &str| {
            let params =
                json!({ "expression": expression, "contextId": world["executionContextId"] });
            host.devtools(tab, "Runtime.evaluate", params).map(remote_object)
        };
        let (engine, hello) = (evaluate(&page::INSTALL), evaluate(&page::apply(page::ENTER, &())));
        let handle = engine.wait(deadline)?["objectId"].take();
        Self::greeted(tab, Some(handle), hello.wait(deadline)?["value"].take())
    }

    fn attach_by_script(host: &dyn Host, tab: &str, deadline: &Deadline) -> Result<(Self, Hello)> {
        // Installing twice is harmless, so a lost attempt is simply followed by another.
        let script = format!("({}, {})", *page::INSTALL, page::apply(page::ENTER, &()));
        let mut attempts = Vec::new();
        while !deadline.has_passed() {
            attempts.push(host.run_script(tab, World::Isolated, &script));
            let patience = deadline.within(LOSS_CHECK * 2u32.pow(attempts.len().min(6) as u32));
            for attempt in attempts.iter().rev() {
                if let Some(hello) = attempt.poll(&patience)? {
                    return Self::greeted(tab, None, hello);
                }
            }
        }
        Err(no_answer())
    }

    fn greeted(tab: &str, handle: Option<Value>, hello: Value) -> Result<(Self, Hello)> {
        let hello: Hello = decode(&text_of(hello)?)?;
        let (url, page_clock_ms) = (hello.url.clone(), hello.now);
        let sighting =
            Mutex::new(Sighting { url, title: None, page_clock_ms, received: Instant::now() });
        let site = Site::of_document(&hello.url, &hello.origins);
        Ok((
            Self { id: hello.document.clone(), tab: tab.to_owned(), site, handle, sighting },
            hello,
        ))
    }

    /// Starts the recorder, and keeps the page running as if it were in front and focused. Cursor
    /// can drop its DevTools state, so what the page shows counts, not what we remember.
    pub fn prepare(
        &self,
        host: &dyn Host,
        hello: &Hello,
        Tab { preparation, painting, .. }: &Tab,
        deadline: &Deadline,
    ) -> Result<()> {
        let earlier = lock(preparation).recorder_script.clone();
        if !host.capabilities().devtools {
            if !hello.recorded {
                let script = format!("({}, true)", *page::RECORDER);
                let sent = host.run_script(&self.tab, World::Main, &script);
                match self.await_script(host, sent, deadline) {
                    // The page's policy may keep scripts out of its own world. Only the record suffers.
                    Err(error) if error.code == Code::HostError => {}
                    installed => drop(installed?),
                }
            }
            return Ok(());
        }
        if earlier.is_some() && hello.recorded && !hello.hidden {
            return Ok(());
        }
        let send = |method, params| host.devtools(&self.tab, method, params);
        if let Some(identifier) = earlier {
            send("Page.removeScriptToEvaluateOnNewDocument", json!({ "identifier": identifier }));
        }
        send("Page.enable", json!({}));
        send("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        painting.forget();
        // Before the script for all frames: only this way can it see the listeners that exist.
        let late = json!({ "expression": *page::RECORDER, "includeCommandLineAPI": true });
        send("Runtime.evaluate", late);
        let added = send(
            "Page.addScriptToEvaluateOnNewDocument",
            json!({ "source": *page::RECORDER, "runImmediately": true }),
        );
        lock(preparation).recorder_script = match added.wait(deadline) {
            // Should Cursor come to deny this method, the recorder arrives late and all else works.
            Err(error) if error.code == Code::Unsupported => None,
            added => Some(added?["identifier"].take()),
        };
        Ok(())
    }

    pub fn url(&self) -> String {
        lock(&self.sighting).url.clone()
    }

    /// Whether the page last said the same of itself.
    pub fn has_said(&self, facts: &TabFacts) -> bool {
        let sighting = lock(&self.sighting);
        sighting.url == facts.url && sighting.title.as_ref() == Some(&facts.title)
    }

    pub fn sighted(&self, url: String, title: Option<String>, page_clock_ms: f64) {
        *lock(&self.sighting) = Sighting { url, title, page_clock_ms, received: Instant::now() };
    }

    /// A deadline on the page's clock, never later than ours. The page may be on another machine,
    /// so only spans of time are compared.
    pub fn expiry(&self, deadline: &Deadline) -> f64 {
        let sighting = lock(&self.sighting);
        let ahead = sighting.received.elapsed() + deadline.remaining();
        sighting.page_clock_ms + ahead.as_secs_f64() * 1000.0
    }

    /// Fails as gone if the tab no longer shows this document.
    pub fn check_present(&self, host: &dyn Host, deadline: &Deadline) -> Result<()> {
        let sent = self.send(host, &Value::Null, false);
        let hello: Hello = decode(&self.receive(host, sent, deadline)?)?;
        if hello.document == self.id { Ok(()) } else { Err(gone()) }
    }

    /// Hands the engine a message. [`Document::receive`] gives its answer.
    pub fn send(&self, host: &dyn Host, message: &Value, as_gesture: bool) -> Pending {
        let Some(handle) = &self.handle else {
            return host.run_script(&self.tab, World::Isolated, &page::apply(page::ENTER, message));
        };
        let params = json!({
            "objectId": handle,
            "functionDeclaration": page::ENTER,
            "arguments": [{ "value": message.to_string() }],
            "awaitPromise": true,
            // Without it, a link or a script cannot open a tab.
            "userGesture": as_gesture,
        });
        host.devtools(&self.tab, "Runtime.callFunctionOn", params).map(remote_object)
    }

    /// The JSON that the engine answers a message with.
    pub fn receive(&self, host: &dyn Host, sent: Pending, deadline: &Deadline) -> Result<String> {
        text_of(match self.handle {
            Some(_) => sent.wait(deadline)?["value"].take(),
            None => self.await_script(host, sent, deadline)?,
        })
    }

    /// Hands the engine a message that it answers with an element, and yields that element's
    /// DevTools object, which lives until `group` is released.
    pub fn element(&self, host: &dyn Host, message: &Value, group: &str) -> Pending {
        let params = json!({
            "objectId": self.handle,
            "functionDeclaration": page::ENTER,
            "arguments": [{ "value": message.to_string() }],
            "objectGroup": group,
        });
        host.devtools(&self.tab, "Runtime.callFunctionOn", params).map(remote_object)
    }

    /// Evaluates an expression in the page's own world and awaits the string that it yields.
    pub fn evaluate(
        &self,
        host: &dyn Host,
        expression: &str,
        deadline: &Deadline,
    ) -> Result<String> {
        lock(&self.sighting).title = None;
        if self.handle.is_none() {
            let sent = host.run_script(&self.tab, World::Main, expression);
            return text_of(self.await_script(host, sent, deadline)?);
        }
        // `timeout` ends an endless loop, which would otherwise freeze the tab for good.
        let timeout = deadline.remaining().as_millis() as u64;
        let params = json!({ "expression": expression, "awaitPromise": true, "timeout": timeout });
        let sent = host.devtools(&self.tab, "Runtime.evaluate", params).map(remote_object);
        text_of(sent.wait(deadline)?["value"].take())
    }

    fn await_script(&self, host: &dyn Host, sent: Pending, deadline: &Deadline) -> Result<Value> {
        let mut check: Option<Pending> = None;
        while !deadline.has_passed() {
            if let Some(answer) = sent.poll(&deadline.within(LOSS_CHECK))? {
                return Ok(answer);
            }
            let who = check.and_then(|check| check.poll(&deadline.within(Duration::ZERO)).ok()?);
            if who.as_ref().and_then(Value::as_str).is_some_and(|who| !who.contains(&self.id)) {
                return Err(lost());
            }
            check =
                Some(host.run_script(&self.tab, World::Isolated, &page::apply(page::ENTER, &())));
        }
        Err(no_answer())
    }
}

pub fn decode<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T> {
    serde_json::from_str(json)
        .map_err(|cause| Error::internal(format!("the page's answer cannot be read: {cause}")))
}

pub fn gone() -> Error {
    Error::new(Code::DocumentGone, "the page keeps being replaced", "wait for it to load")
}

fn lost() -> Error {
    Error::new(Code::Navigated, "the page navigated during the call", "take a new snapshot")
}

/// Our scripts always yield a string. A detached tab yields nothing, which proves nothing.
fn text_of(answer: Value) -> Result<String> {
    match answer {
        Value::String(text) if text == "absent" => Err(gone()),
        Value::String(text) => Ok(text),
        _ => Err(Error::new(
            Code::HostError,
            "the tab is detached or unresponsive",
            "run `cursor-browser reload`, or `open <url> --new-tab`",
        )),
    }
}

fn remote_object(answer: Result<Value>) -> Result<Value> {
    let mut answer = answer?;
    match answer.get("exceptionDetails") {
        Some(details) => Err(Error::internal(format!(
            "our script failed in the page: {:.400}",
            details["exception"].get("description").unwrap_or(&details["text"]).to_string()
        ))),
        None => Ok(answer["result"].take()),
    }
}
