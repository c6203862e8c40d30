//! What the Chromium host offers beyond any other.

use serde_json::{Value, json};

use super::browser::FRAME_PREFIX;
use super::targets::Tab;
use super::{ChromiumHost, Stage};
use crate::command::activity::Dialog;
use crate::command::debug::Detail;
use crate::command::standalone::{Download, DownloadState};
use crate::command::{DialogAnswer, Result};
use crate::deadline::Deadline;
use crate::host::Host;
use crate::host::native::{Native, Patience};
use crate::sync::lock;

impl ChromiumHost {
    /// Of a tab that has gone there is nothing to tell.
    fn with_tab<T: Default>(&self, tab: &str, read: impl FnOnce(&mut Tab) -> T) -> T {
        self.latest().and_then(|browser| browser.with_tab(tab, read)).unwrap_or_default()
    }
}

impl Native for ChromiumHost {
    fn browser_call(&self, method: &str, params: Value, deadline: &Deadline) -> Result<Value> {
        self.running()?.call(method, params).wait(deadline)
    }

    fn recover(&self, deadline: &Deadline) -> Result<bool> {
        let stage = lock(&self.stage);
        if *stage == Stage::Closed || self.running().is_ok() {
            return Ok(false);
        }
        self.replace_browser(deadline)?;
        self.ensure_tab(deadline).map(|()| true)
    }

    fn request_stop(&self) {
        let _ = self.stop_requests.0.send(());
    }

    fn visited_origins(&self) -> Vec<String> {
        self.latest().map(|browser| browser.state().origins.clone()).unwrap_or_default()
    }

    fn keep_offline(&self, tab: &str, deadline: &Deadline) -> Result<()> {
        self.devtools(tab, "Network.setBypassServiceWorker", json!({ "bypass": true }));
        self.devtools(tab, "Fetch.enable", json!({})).wait(deadline).map(drop)
    }

    fn has_crashed(&self, tab: &str) -> bool {
        self.with_tab(tab, |tab| tab.crashed)
    }

    fn may_have_frames(&self, tab: &str) -> bool {
        self.with_tab(tab, |tab| !tab.frameless)
    }

    fn frame_address(&self, frame: &str) -> Option<String> {
        let browser = self.latest().ok()?;
        let state = browser.state();
        let mut frames = state.tabs.0.iter().flat_map(|tab| &tab.frames);
        frames.find(|it| it.id == frame).map(|it| format!("{FRAME_PREFIX}{}", it.session))
    }

    fn answer_dialogs_with(&self, tab: &str, answer: DialogAnswer) {
        self.with_tab(tab, |tab| tab.dialogs.answer = answer);
    }

    fn take_dialogs(&self, tab: &str) -> Vec<Dialog> {
        self.with_tab(tab, |tab| std::mem::take(&mut tab.dialogs.answered))
    }

    fn has_new_download(&self) -> bool {
        self.latest().is_ok_and(|browser| browser.state().downloads.untold().count() > 0)
    }

    fn take_downloads(&self, patience: &Patience) -> Vec<Download> {
        let Ok(browser) = self.latest() else { return Vec::new() };
        browser.wait_for(&patience.begin, |state| state.downloads.untold().next().map(drop));
        browser.wait_for(&patience.end, |state| {
            state.downloads.untold().all(|it| it.state != DownloadState::Running).then_some(())
        });
        browser.state().downloads.take()
    }

    fn exchange(
        &self,
        tab: &str,
        url: &str,
        later: usize,
        by: &Deadline,
    ) -> Result<Option<Detail>> {
        self.running()?.exchange(tab, url, later, by)
    }

    fn start_trace(&self, tab: &str, settings: Value, deadline: &Deadline) -> Result<()> {
        self.running()?.start_trace(tab, settings, deadline)
    }

    fn end_trace(&self, deadline: &Deadline) -> Result<Option<(Vec<u8>, bool)>> {
        self.running()?.end_trace(deadline)
    }
}
