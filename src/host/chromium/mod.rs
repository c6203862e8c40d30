//! The host for a Chromium-based browser that we launch or attach to, over the DevTools protocol.

mod browser;
mod connection;
mod dialogs;
mod downloads;
mod events;
mod faults;
mod flags;
mod input_lock;
mod keepsakes;
mod locate;
mod native;
mod navigation;
mod network;
mod process;
mod socket;
mod targets;
mod tracing;
mod wire;

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use self::browser::{Browser, Manner};
pub use self::flags::extra_flags;
pub use self::keepsakes::Keepsakes;
pub use self::locate::find_browser;
pub use self::process::Launch;
use self::process::Process;
#[cfg(windows)]
pub use self::process::set_inheritable;
pub use self::socket::Endpoint;
use super::native::Native;
use super::{Host, Navigation, Pending, TabFacts};
use crate::command::{Capabilities, HostKind, Result};
use crate::deadline::Deadline;
use crate::sync::lock;

const VIEWPORT: (u32, u32) = (1280, 720);

pub enum Source {
    Launch { launch: Launch, download_folder: PathBuf },
    Attach(Endpoint),
}

pub struct ChromiumHost {
    source: Source,
    start_script: &'static str,
    keepsakes: Mutex<Keepsakes>,
    /// Held while a browser starts or ends, so that commands at the same time start one.
    stage: Mutex<Stage>,
    /// The latest one, which may have gone.
    browser: Mutex<Option<Arc<Browser>>>,
    /// The browser's ids for the tabs that we opened.
    opened: Mutex<Vec<String>>,
    calls: AtomicU64,
    stop_requests: (Sender<()>, Mutex<Receiver<()>>),
}

#[derive(PartialEq)]
enum Stage {
    Serving,
    Closed,
}

impl ChromiumHost {
    /// `start_script` runs first in every popup and cross-site frame.
    pub fn start(
        source: Source,
        start_script: &'static str,
        keepsakes: Keepsakes,
        deadline: &Deadline,
    ) -> Result<Self> {
        let (stop, stop_requested) = channel();
        let host = Self {
            source,
            start_script,
            keepsakes: Mutex::new(keepsakes),
            stage: Mutex::new(Stage::Serving),
            browser: Mutex::default(),
            opened: Mutex::default(),
            calls: AtomicU64::default(),
            stop_requests: (stop, Mutex::new(stop_requested)),
        };
        host.replace_browser(deadline)?;
        Ok(host)
    }

    /// Ends a browser that we launched, and detaches from any other, for good.
    pub fn close(&self) {
        *lock(&self.stage) = Stage::Closed;
        self.latest().iter().for_each(|browser| browser.close());
    }

    /// Whether a stop is asked for within `time`.
    pub fn await_stop(&self, time: Duration) -> bool {
        lock(&self.stop_requests.1).recv_timeout(time).is_ok()
    }

    pub fn has_tabs(&self) -> bool {
        self.latest().is_ok_and(|browser| browser.has_tabs())
    }

    /// Opens a tab unless there is one of ours.
    pub fn ensure_tab(&self, deadline: &Deadline) -> Result<()> {
        self.default_tab(deadline)?.map_or_else(|| self.open_tab(deadline), Ok).map(drop)
    }

    /// Changes with all that may have changed a cookie: a call, or the pages' own traffic.
    pub fn activity(&self) -> u64 {
        let responses = self.latest().map_or(0, |browser| browser.state().responses);
        self.calls.load(Ordering::Relaxed) + responses
    }

    /// As they are now or, if the browser does not answer, as they last were.
    pub fn keepsakes(&self, deadline: &Deadline) -> Keepsakes {
        let mut keepsakes = lock(&self.keepsakes);
        let _ = self.latest().and_then(|browser| keepsakes.refresh(&browser, deadline));
        keepsakes.clone()
    }

    fn latest(&self) -> Result<Arc<Browser>> {
        lock(&self.browser).clone().ok_or_else(faults::browser_gone)
    }

    /// A command whose browser has gone fails. It never goes on in a new one.
    fn running(&self) -> Result<Arc<Browser>> {
        self.calls.fetch_add(1, Ordering::Relaxed);
        let browser = self.latest()?;
        browser.connection.is_open().then_some(browser).ok_or_else(faults::browser_gone)
    }

    fn replace_browser(&self, deadline: &Deadline) -> Result<()> {
        self.latest().iter().for_each(|gone| gone.close());
        let browser = self.open_browser(deadline)?;
        *lock(&self.browser) = Some(browser);
        Ok(())
    }

    fn open_browser(&self, deadline: &Deadline) -> Result<Arc<Browser>> {
        let start_script = self.start_script;
        let manner = |download_folder, attended| Manner { download_folder, attended, start_script };
        match &self.source {
            Source::Attach(endpoint) => {
                Browser::open(endpoint.connect(deadline)?, None, manner(None, true), deadline)
            }
            Source::Launch { launch, download_folder } => {
                let (process, wire) = Process::start(launch)?;
                let manner = manner(Some(download_folder.clone()), launch.headed);
                let browser = Browser::open(wire, Some(process), manner, deadline)?;
                let origins = lock(&self.keepsakes).origins.clone();
                browser.state().origins = origins;
                Ok(browser)
            }
        }
    }
}

impl Host for ChromiumHost {
    fn capabilities(&self) -> Capabilities {
        let host = match self.source {
            Source::Launch { .. } => HostKind::Launched,
            Source::Attach(_) => HostKind::Attached,
        };
        Capabilities { host, devtools: true, real_input: true }
    }

    fn tabs(&self, _deadline: &Deadline) -> Result<Vec<String>> {
        Ok(self.running()?.state().tabs.0.iter().map(|tab| tab.id.clone()).collect())
    }

    fn may_cover_tabs(&self) -> bool {
        let is_headless = matches!(&self.source, Source::Launch { launch, .. } if !launch.headed);
        !is_headless || self.latest().is_ok_and(|browser| browser.state().tabs.0.len() > 1)
    }

    /// Never a person's tab.
    fn default_tab(&self, _deadline: &Deadline) -> Result<Option<String>> {
        let browser = self.running()?;
        let (opened, state) = (lock(&self.opened), browser.state());
        let ours =
            state.tabs.0.iter().find(|tab| browser.is_ours() || opened.contains(&tab.target));
        Ok(ours.map(|tab| tab.id.clone()))
    }

    fn tab_facts(&self, tab: &str, deadline: &Deadline) -> Result<TabFacts> {
        let reply = self.running()?.call_about(tab, "Target.getTargetInfo")?.wait(deadline)?;
        let text = |name| reply["targetInfo"][name].as_str().unwrap_or_default().to_owned();
        Ok(TabFacts { title: text("title"), url: text("url") })
    }

    fn open_tab(&self, deadline: &Deadline) -> Result<String> {
        let browser = self.running()?;
        let params = json!({ "url": "about:blank", "background": !browser.is_ours() });
        // Held until a first tab's cookies are back, so that their absence is not kept.
        let keepsakes = (!browser.has_tabs()).then(|| lock(&self.keepsakes));
        let created = browser.call("Target.createTarget", params).wait(deadline)?;
        keepsakes.map(|keepsakes| keepsakes.restore(&browser, deadline)).transpose()?;
        let target = created["targetId"].as_str().unwrap_or_default();
        browser.attach(target)?;
        if !browser.is_ours() {
            lock(&self.opened).push(target.to_owned());
        }
        if !browser.manner.attended {
            let window = browser.call("Browser.getWindowForTarget", created.clone());
            let (id, (width, height)) = (window.wait(deadline)?["windowId"].take(), VIEWPORT);
            // Older browsers lack this call, and keep the size that their command line gave.
            let size = json!({ "windowId": id, "width": width, "height": height });
            drop(browser.call("Browser.setContentsSize", size));
        }
        let id = browser.state().tabs.by_target(target).map(|tab| tab.id.clone());
        id.ok_or_else(faults::tab_closed)
    }

    fn close_tab(&self, tab: &str, deadline: &Deadline) -> Result<()> {
        let browser = self.running()?;
        if browser.is_ours() && browser.state().tabs.0.len() == 1 {
            lock(&self.keepsakes).refresh(&browser, deadline)?;
        }
        browser.call_about(tab, "Target.closeTarget")?.wait(deadline)?;
        let gone =
            browser.wait_for(deadline, |state| state.tabs.by_id(tab).is_none().then_some(()));
        gone.ok_or_else(super::no_answer)
    }

    fn show_tab(&self, tab: &str, deadline: &Deadline) -> Result<()> {
        self.running()?.call_about(tab, "Target.activateTarget")?.wait(deadline).map(drop)
    }

    fn set_locked(&self, tab: &str, locked: bool, deadline: &Deadline) -> Result<()> {
        self.running()?.set_locked(tab, locked)?.wait(deadline).map(drop)
    }

    fn navigate(&self, tab: &str, navigation: Navigation, deadline: &Deadline) -> Result<Pending> {
        self.running()?.navigate(tab, navigation, deadline)
    }

    fn devtools(&self, tab: &str, method: &str, params: Value) -> Pending {
        let call = self.running().and_then(|browser| match method.starts_with("Input.") {
            true => browser.send_input(tab, method, params),
            false => browser.call_in(tab, method, params),
        });
        call.unwrap_or_else(|error| Pending::ready(Err(error)))
    }

    fn native(&self) -> Option<&dyn Native> {
        Some(self)
    }
}
