//! A tab as a command sees it: calls to the engine, repeated only where that is safe.

mod conversation;
mod messages;

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::conversation::Attempt;
use self::messages::Unread;
use super::Context;
use super::document::{Document, decode, gone};
use super::frames::Frame;
use super::permissions::Use;
use super::tabs::{Tab, Turn};
use crate::command::{Code, Error, Result};
use crate::deadline::Deadline;
use crate::host::TabFacts;
use crate::sync::lock;

/// Between looks at a target that is not ready. The last one repeats.
const RETRY_PAUSES_MS: [u64; 5] = [0, 10, 15, 25, 50];

pub struct Page<'a> {
    pub context: &'a Context<'a>,
    pub id: String,
    pub(super) tab: Arc<Tab>,
    /// Set when calls go to a frame from another origin rather than to the top document.
    pub(super) frame: Option<Arc<Frame>>,
    /// Set when some of the time that a target gets has gone into finding its frame.
    pub(super) ready: Option<Deadline>,
}

pub enum Performed<T> {
    Done(T),
    /// The input was given, and the page left before it could say more.
    Navigated,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// Only where the tab is. This is allowed on any origin, or nobody could leave a blocked one.
    Peek,
    Read,
    /// A read, or a call that is as safe to repeat, which takes consent all the same.
    Guarded(Use),
    Act,
}

impl<'a> Page<'a> {
    pub(super) fn new(context: &'a Context<'a>, id: String) -> Self {
        Self { tab: context.bridge.tabs.get(&id), context, id, frame: None, ready: None }
    }

    /// Waits until no other action is running on this tab. Looks and waits need no turn.
    pub fn take_turn(&self) -> Result<Turn<'_>> {
        self.tab.queue.take_turn(&self.context.wait_deadline())
    }

    /// Calls an engine method that changes nothing. It is repeated while it is not ready, for the
    /// time that a target gets, and when the page navigates under it.
    pub fn call<T: DeserializeOwned>(&self, method: &str, args: &impl Serialize) -> Result<T> {
        self.call_until(method, args, &self.ready())
    }

    /// [`Page::call`], repeated until `ready`. A load that holds the call up may take as long.
    pub fn call_until<T: DeserializeOwned>(
        &self,
        method: &str,
        args: &impl Serialize,
        ready: &Deadline,
    ) -> Result<T> {
        self.run(Purpose::Read, method, args, ready)?.done()
    }

    /// [`Page::call`] for a method that takes the user's consent.
    pub fn call_guarded<T: DeserializeOwned>(
        &self,
        wanted: Use,
        method: &str,
        args: &impl Serialize,
    ) -> Result<T> {
        let ready = self.context.deadline(self.context.options.ready_time());
        self.run(Purpose::Guarded(wanted), method, args, &ready)?.done()
    }

    /// The page's address and title. Waking its process takes as long as all the rest of such a
    /// command, so a browser's own record is taken when it agrees with the page's last word. Alone
    /// that record could be a history entry's title, or the address for want of one.
    pub fn facts(&self) -> Result<TabFacts> {
        let (host, deadline) = (self.context.host(), self.context.call_deadline());
        let known = lock(&self.tab.document).clone();
        if host.native().is_some_and(|native| !native.has_crashed(&self.id))
            && let Some(document) = known
            && let Ok(facts) = host.tab_facts(&self.id, &deadline)
            && document.has_said(&facts)
            && self.admit(&document, Purpose::Read, &deadline).is_ok()
        {
            return Ok(facts);
        }
        self.call("state", &())
    }

    /// Where the tab is. Unlike other calls, this one never takes longer than `deadline`.
    pub fn peek<T: DeserializeOwned>(&self, deadline: &Deadline) -> Result<T> {
        self.run(Purpose::Peek, "state", &(), deadline)?.done()
    }

    /// Calls an engine method that acts. It is repeated only while it is known not to have acted.
    pub fn perform<T: DeserializeOwned>(
        &self,
        method: &str,
        args: &impl Serialize,
    ) -> Result<Performed<T>> {
        self.run(Purpose::Act, method, args, &self.ready())
    }

    fn ready(&self) -> Deadline {
        self.ready
            .clone()
            .unwrap_or_else(|| self.context.deadline(self.context.options.ready_time()))
    }

    pub fn devtools(&self, method: &str, params: Value) -> Result<Value> {
        self.context.host().devtools(&self.id, method, params).wait(&self.context.call_deadline())
    }

    /// Fails on a host without DevTools. `feature` completes "… needs".
    pub fn require_devtools(&self, feature: &str) -> Result<()> {
        if self.context.host().capabilities().devtools {
            return Ok(());
        }
        Err(Error::new(
            Code::Unsupported,
            format!("{feature} needs DevTools access, which this Cursor does not give"),
            "use a standalone browser: add `--session NAME`",
        ))
    }

    /// The tab's document, with the engine in it and the administrator's policy applied.
    pub(super) fn document(&self, deadline: &Deadline) -> Result<Arc<Document>> {
        self.find_document(Purpose::Read, deadline)
    }

    pub(super) fn forget_document(&self) {
        match &self.frame {
            Some(frame) => self.forget_frame_document(frame),
            None => *lock(&self.tab.document) = None,
        }
    }

    fn find_document(&self, purpose: Purpose, deadline: &Deadline) -> Result<Arc<Document>> {
        if let Some(frame) = &self.frame {
            let document = self.frame_document(frame, deadline)?;
            return self.admit(&document, purpose, deadline).map(|()| document);
        }
        let known = lock(&self.tab.document).clone();
        if let Some(document) = known {
            match self.admit(&document, purpose, deadline) {
                // The tab may have moved on to an allowed page since.
                Err(error) if error.code == Code::Blocked => {}
                admitted => return admitted.map(|()| document),
            }
        }
        let (host, preparation) = (self.context.host(), &self.tab.preparation);
        let (document, hello) = Document::attach(host, &self.id, preparation, deadline)?;
        document.prepare(host, &hello, &self.tab, deadline)?;
        let document = Arc::new(document);
        *lock(&self.tab.document) = Some(document.clone());
        self.admit(&document, purpose, deadline)?;
        Ok(document)
    }

    /// Every message names its document, and a document's origin is fixed. So what passes here
    /// holds for all that runs in it, with no gap between the check and the act.
    fn admit(&self, document: &Document, purpose: Purpose, deadline: &Deadline) -> Result<()> {
        if purpose == Purpose::Peek {
            return Ok(());
        }
        let url = document.url();
        if url.starts_with("file:") {
            let next = "serve the folder over HTTP and open that";
            return Err(Error::new(Code::Blocked, "the tab shows a file: address", next));
        }
        let ask = || self.context.host().admit_page(&url, deadline);
        self.context.request.admitted.get_or_ask(&document.id, ask)
    }

    fn run<T: DeserializeOwned>(
        &self,
        purpose: Purpose,
        method: &str,
        args: &impl Serialize,
        ready: &Deadline,
    ) -> Result<Performed<T>> {
        let args = serde_json::to_value(args).map_err(Error::internal)?;
        match self.repeat(purpose, method, &args, ready)? {
            Performed::Done(result) => decode(result.get()).map(Performed::Done).map_err(|error| {
                if purpose == Purpose::Act { error.after_acting() } else { error }
            }),
            Performed::Navigated => Ok(Performed::Navigated),
        }
    }

    fn repeat(
        &self,
        purpose: Purpose,
        method: &str,
        args: &Value,
        ready: &Deadline,
    ) -> Result<Performed<Unread>> {
        let call = self.context.call_deadline();
        let overall = match purpose {
            Purpose::Peek => ready.clone(),
            _ if call.remaining() > ready.remaining() => call,
            _ => ready.clone(),
        };
        let mut pauses = RETRY_PAUSES_MS.into_iter().chain(std::iter::repeat(50));
        loop {
            let deadline = match purpose {
                Purpose::Peek => overall.clone(),
                _ => overall.renewed(overall.remaining().max(super::context::CALL_GRACE)),
            };
            let attempt = self.find_document(purpose, &deadline).and_then(|document| {
                self.tab.painting.keep_up(self.context.host(), &self.id);
                self.converse(&document, purpose, method, args, deadline)
            });
            match attempt {
                Ok(Attempt::Finished(performed)) => return Ok(performed),
                Ok(Attempt::NotReady(error)) if ready.has_passed() => return Err(error),
                Ok(Attempt::NotReady(_)) => {}
                Err(error) if matches!(error.code, Code::DocumentGone | Code::Navigated) => {
                    self.forget_document();
                    if overall.has_passed() {
                        return Err(error);
                    }
                }
                Err(error) => return Err(self.noticing(error)),
            }
            overall.pause(Duration::from_millis(pauses.next().unwrap_or_default()))?;
        }
    }

    fn noticing(&self, error: Error) -> Error {
        if matches!(error.code, Code::TabClosed | Code::TabCrashed | Code::HostError) {
            self.forget_document();
        }
        match error.code {
            Code::TabClosed => self.context.tab_was_closed(&self.id).err().unwrap_or(error),
            _ => error,
        }
    }
}

impl<T> Performed<T> {
    fn done(self) -> Result<T> {
        match self {
            Self::Done(value) => Ok(value),
            Self::Navigated => Err(gone()),
        }
    }
}
