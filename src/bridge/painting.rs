//! Keeping a tab painting when it may be behind another, or in a window that is not seen.

use std::sync::Mutex;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::Bridge;
use crate::host::Host;
use crate::sync::lock;

/// Work that takes longer than this may be waiting for a frame.
const LONGEST_REST: Duration = Duration::from_millis(40);

/// Without a screencast, a covered tab all but stops painting, and screenshots hang. With one, every
/// frame is composed twice, so a tab that nothing can cover goes without.
#[derive(Default)]
pub struct Painting(Mutex<Screencast>);

#[derive(Default, PartialEq)]
enum Screencast {
    /// The next call to the page starts it.
    #[default]
    Off,
    On,
    /// Off, and calls to the page leave it so.
    Resting,
}

impl Painting {
    pub fn keep_up(&self, host: &dyn Host, tab: &str) {
        let mut screencast = lock(&self.0);
        if *screencast == Screencast::Off && is_needed(host) {
            let tiny = json!({ "format": "jpeg", "quality": 1, "maxWidth": 16, "maxHeight": 16 });
            host.devtools(tab, "Page.startScreencast", tiny);
            *screencast = Screencast::On;
        }
    }

    /// For when the host may have dropped its DevTools state.
    pub fn forget(&self) {
        *lock(&self.0) = Screencast::Off;
    }

    fn rest(&self, host: &dyn Host, tab: &str) {
        let mut screencast = lock(&self.0);
        if *screencast == Screencast::On {
            host.devtools(tab, "Page.stopScreencast", json!({}));
        }
        *screencast = Screencast::Resting;
    }

    fn end_rest(&self) {
        let mut screencast = lock(&self.0);
        if *screencast == Screencast::Resting {
            *screencast = Screencast::Off;
        }
    }
}

/// Spares a series of quick pieces of work the screencast. It runs again once this is dropped.
pub struct Rests<'a> {
    bridge: &'a Bridge,
    /// The one that has been left without.
    tab: Option<String>,
    /// A page that has waited for a frame once will do so again.
    has_met_slow_work: bool,
}

impl<'a> Rests<'a> {
    pub(super) fn new(bridge: &'a Bridge) -> Self {
        Self { bridge, tab: None, has_met_slow_work: false }
    }

    /// Does `work` with the screencast of `tab` off, until it turns out slow. Other tabs have theirs.
    pub fn during<T>(&mut self, tab: Option<&str>, work: impl FnOnce() -> T) -> T {
        let host = &*self.bridge.host;
        let tab = tab.filter(|_| is_needed(host) && !self.has_met_slow_work);
        if self.tab.as_deref() != tab {
            self.end();
        }
        let Some(tab) = tab else { return work() };
        let painting = &self.bridge.tabs.get(tab).painting;
        // One that has never painted for us may not be ours to touch.
        if self.tab.is_none() && *lock(&painting.0) != Screencast::On {
            return work();
        }
        self.tab = Some(tab.to_owned());
        painting.rest(host, tab);
        let has_met_slow_work = &mut self.has_met_slow_work;
        thread::scope(|scope| {
            let (_working, done) = channel::<()>();
            scope.spawn(move || {
                let is_slow = done.recv_timeout(LONGEST_REST) == Err(RecvTimeoutError::Timeout);
                painting.end_rest();
                if is_slow {
                    painting.keep_up(host, tab);
                    *has_met_slow_work = true;
                }
            });
            work()
        })
    }

    /// The same for work that follows a rest, in whichever tab that was.
    pub fn prolong<T>(&mut self, work: impl FnOnce() -> T) -> T {
        self.during(self.tab.clone().as_deref(), work)
    }

    fn end(&mut self) {
        if let Some(tab) = self.tab.take() {
            self.bridge.tabs.get(&tab).painting.keep_up(&*self.bridge.host, &tab);
        }
    }
}

impl Drop for Rests<'_> {
    fn drop(&mut self) {
        self.end();
    }
}

fn is_needed(host: &dyn Host) -> bool {
    host.capabilities().devtools && host.may_cover_tabs()
}
