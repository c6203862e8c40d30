//! One connection to one browser, from its start to its end.

use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::{Value, json};

use super::connection::{BROWSER, Connection};
use super::downloads::Downloads;
use super::faults;
use super::process::Process;
use super::targets::{Tab, Tabs};
use super::wire::Wire;
use crate::command::{Code, Error, Result};
use crate::deadline::Deadline;
use crate::host::Pending;
use crate::sync::lock;

/// Attaching involves only the browser's main process, which a page cannot hold up.
const ATTACH_TIME: Duration = Duration::from_secs(10);
/// With its session, the address of a frame that runs in a process of its own.
pub const FRAME_PREFIX: &str = "frame:";
const MOST_ORIGINS: usize = 100;

#[derive(Default)]
pub struct State {
    pub tabs: Tabs,
    pub downloads: Downloads,
    /// The session that is being traced, and then the word that its trace is complete.
    pub tracing: Option<String>,
    pub trace_complete: Option<Value>,
    /// The latest last.
    pub origins: Vec<String>,
    /// Counts responses, each of which may have set a cookie.
    pub responses: u64,
}

impl State {
    pub fn visited(&mut self, origin: String) {
        self.origins.retain(|known| *known != origin);
        self.origins.push(origin);
        self.origins.drain(..self.origins.len().saturating_sub(MOST_ORIGINS));
    }
}

/// How a browser is to be treated.
#[derive(Clone)]
pub struct Manner {
    /// Set for a browser of ours. A person's keeps its own folder, and its tabs are left alone.
    pub download_folder: Option<PathBuf>,
    /// Somebody may be looking at it, so a dialog that holds up no call of ours is theirs.
    pub attended: bool,
    /// Runs first in the documents that the bridge cannot prepare: popups and remote frames.
    pub start_script: &'static str,
}

pub struct Browser {
    pub connection: Connection,
    pub manner: Manner,
    state: Mutex<State>,
    changed: Condvar,
    process: Mutex<Option<Process>>,
}

impl Browser {
    /// Returns once the browser answers.
    pub fn open(
        wire: Wire,
        process: Option<Process>,
        manner: Manner,
        deadline: &Deadline,
    ) -> Result<Arc<Self>> {
        let browser = Arc::new(Self {
            connection: Connection::new(wire.send),
            manner,
            state: Mutex::default(),
            changed: Condvar::new(),
            process: Mutex::new(process),
        });
        let reader = Arc::clone(&browser);
        std::thread::spawn(move || reader.read(wire.incoming));
        match browser.subscribe().wait(deadline) {
            Ok(_) => Ok(browser),
            Err(error) => Err(browser.failed_to_start(error)),
        }
    }

    fn read(&self, incoming: impl Iterator<Item = Vec<u8>>) {
        for message in incoming {
            if let Some(event) = self.connection.receive(&message) {
                self.handle(&event);
                self.changed.notify_all();
            }
        }
        self.connection.close();
        // With the lock, so that whoever has just seen the connection open is waiting by now.
        let _state = self.state();
        self.changed.notify_all();
    }

    fn subscribe(&self) -> Pending {
        let pages = json!([{ "type": "page" }]);
        let mut downloads = json!({ "behavior": "default", "eventsEnabled": true });
        if let Some(folder) = &self.manner.download_folder {
            downloads["behavior"] = json!("allowAndName");
            downloads["downloadPath"] = json!(folder.to_string_lossy());
            let mut attach = auto_attach();
            attach["filter"] = pages.clone();
            self.connection.tell(BROWSER, "Target.setAutoAttach", attach);
        }
        self.connection.tell(BROWSER, "Browser.setDownloadBehavior", downloads);
        self.call("Target.setDiscoverTargets", json!({ "discover": true, "filter": pages }))
    }

    fn failed_to_start(&self, error: Error) -> Error {
        let printed = lock(&self.process).as_ref().map(Process::last_words);
        self.close();
        match printed {
            Some(printed) if error.code == Code::BrowserGone => Error::new(
                Code::NoBrowser,
                format!("the browser quit as it started, and printed {printed:?}"),
                "fix that, or name another with `launch --browser PATH`",
            ),
            _ => error,
        }
    }

    pub fn is_ours(&self) -> bool {
        self.manner.download_folder.is_some()
    }

    pub fn has_tabs(&self) -> bool {
        self.connection.is_open() && !self.state().tabs.0.is_empty()
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Waits until `found` gives something, which is `None` if the time or the browser ran out.
    pub fn wait_for<T>(
        &self,
        deadline: &Deadline,
        mut found: impl FnMut(&mut State) -> Option<T>,
    ) -> Option<T> {
        let mut state = self.state();
        loop {
            let value = found(&mut state);
            if value.is_some() || deadline.has_passed() || !self.connection.is_open() {
                return value;
            }
            let waited = self.changed.wait_timeout(state, deadline.remaining());
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    pub fn call(&self, method: &str, params: Value) -> Pending {
        self.connection.call(BROWSER, method, params)
    }

    pub fn with_tab<T>(&self, id: &str, read: impl FnOnce(&mut Tab) -> T) -> Result<T> {
        self.state().tabs.by_id(id).map(read).ok_or_else(faults::tab_closed)
    }

    /// A call to the browser about a tab.
    pub fn call_about(&self, tab: &str, method: &str) -> Result<Pending> {
        let target = self.with_tab(tab, |tab| tab.target.clone())?;
        Ok(self.call(method, json!({ "targetId": target })))
    }

    /// A call to a tab or a remote frame. The first one claims a tab of a person's browser.
    pub fn call_in(&self, address: &str, method: &str, params: Value) -> Result<Pending> {
        let frame = address.strip_prefix(FRAME_PREFIX);
        let session = frame.map_or_else(|| self.session_of(address), |it| Ok(it.to_owned()))?;
        let pending = self.connection.call(&session, method, params);
        self.settle_dialog(&session);
        Ok(if frame.is_some() { pending.map(faults::of_frame) } else { pending })
    }

    fn session_of(&self, tab: &str) -> Result<String> {
        match self.with_tab(tab, |tab| (tab.crashed, tab.session.clone(), tab.target.clone()))? {
            (true, ..) => Err(faults::tab_crashed()),
            (_, Some(session), _) => Ok(session),
            (_, None, target) => self.attach(&target),
        }
    }

    /// The session of a tab, made if there is none.
    pub fn attach(&self, target: &str) -> Result<String> {
        let session = |state: &mut State| state.tabs.by_target(target)?.session.clone();
        let deadline = Deadline::after(ATTACH_TIME);
        // In a browser of ours every tab is attached to as it appears.
        if !self.is_ours() && session(&mut self.state()).is_none() {
            self.request_session(target).wait(&deadline)?;
        }
        self.wait_for(&deadline, session).ok_or_else(faults::tab_closed)
    }

    pub fn request_session(&self, target: &str) -> Pending {
        self.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }))
    }

    /// Answers the dialog that is open in a session's tab, if there is one.
    pub fn settle_dialog(&self, session: &str) {
        let answer = self.state().tabs.by_session(session).and_then(|tab| tab.dialogs.settle());
        if let Some((session, params)) = answer {
            self.connection.tell(&session, "Page.handleJavaScriptDialog", params);
        }
    }

    /// Ends a browser of ours, and lets go of anybody else's.
    pub fn close(&self) {
        let mut process = lock(&self.process);
        if let Some(process) = process.take() {
            self.connection.tell(BROWSER, "Browser.close", json!({}));
            process.finish();
        }
        self.connection.close();
    }
}

/// New targets wait for us, so that nothing in them happens before we listen.
pub fn auto_attach() -> Value {
    json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true })
}
