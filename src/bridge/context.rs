//! One request's view of the bridge: its options, its client, and the tab that it means.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::permissions::Use;
use super::recent::Recent;
use super::{Bridge, Page};
use crate::command::permissions::Site;
use crate::command::{Code, Error, HostKind, Options, Result};
use crate::deadline::Deadline;
use crate::host::Host;

/// How long a host call may take when the caller has set no timeout.
const CALL_TIME: Duration = Duration::from_secs(10);
/// Lets the last look within a short timeout finish, so that the error names the real cause.
pub(super) const CALL_GRACE: Duration = Duration::from_secs(2);

pub struct Context<'a> {
    pub(super) bridge: &'a Bridge,
    pub options: Options,
    /// The batch that this is a step of. It gives one account of the page for all its steps.
    pub batch: Option<u32>,
    client: Deadline,
    pub(super) request: Rc<Gathered>,
}

/// What a request collects on its way, over all of its steps.
#[derive(Default)]
pub(super) struct Gathered {
    notes: RefCell<Vec<String>>,
    pub allowed_once: RefCell<Vec<(Site, Use)>>,
    /// By document, that the administrator's policy allows it.
    pub admitted: Recent<String, ()>,
    open_tabs: Recent<(), Vec<String>>,
}

impl<'a> Context<'a> {
    pub(super) fn new(bridge: &'a Bridge, options: Options, client: Deadline) -> Self {
        Self { bridge, options, batch: None, client, request: Rc::default() }
    }

    /// For one of several commands in this request.
    pub(super) fn for_step(&self, options: Options, batch: Option<u32>) -> Self {
        let (client, request) = (self.client.clone(), self.request.clone());
        Self { bridge: self.bridge, options, batch, client, request }
    }

    pub fn host(&self) -> &'a dyn Host {
        &*self.bridge.host
    }

    /// `time` from now, or sooner if the client hangs up.
    pub fn deadline(&self, time: Duration) -> Deadline {
        self.client.renewed(time)
    }

    /// For a wait or a navigation that starts now.
    pub fn wait_deadline(&self) -> Deadline {
        self.deadline(self.options.wait_time())
    }

    /// For one call to the host that starts now.
    pub fn call_deadline(&self) -> Deadline {
        self.deadline(match self.options.timeout_ms {
            Some(_) => self.options.wait_time() + CALL_GRACE,
            None => CALL_TIME,
        })
    }

    /// Adds a line beside the result.
    pub fn note(&self, note: String) {
        self.request.notes.borrow_mut().push(note);
    }

    pub(super) fn into_notes(self) -> Vec<String> {
        self.request.notes.take()
    }

    /// The tab named by `--tab`, or else the current one.
    pub fn page(&self) -> Result<Page<'_>> {
        let id = match &self.options.tab {
            Some(id) => self.listed_tab(id)?,
            None => self.current_tab()?.ok_or_else(|| {
                Error::new(Code::NoTab, "no tab is open", "run `cursor-browser open <url>`")
            })?,
        };
        Ok(Page::new(self, id))
    }

    /// [`Context::page`], opening a tab if there is no current one any more.
    pub fn page_to_load_in(&self) -> Result<Page<'_>> {
        if self.options.tab.is_some() {
            return self.page();
        }
        let _choosing = self.bridge.tabs.choosing.take_turn(&self.wait_deadline())?;
        match self.current_tab()? {
            Some(id) if self.open_tabs()?.contains(&id) => Ok(Page::new(self, id)),
            _ => self.new_page(),
        }
    }

    /// Opens a tab and makes it current.
    pub fn new_page(&self) -> Result<Page<'_>> {
        self.forget_open_tabs();
        let id = self.host().open_tab(&self.wait_deadline())?;
        self.bridge.store.change(|saved| {
            saved.opened_tabs.push(id.clone());
            saved.current_tab = Some(id.clone());
        })?;
        Ok(Page::new(self, id))
    }

    pub fn open_tabs(&self) -> Result<Vec<String>> {
        self.forget_open_tabs();
        let open = self.host().tabs(&self.call_deadline())?;
        self.bridge.tabs.retain(|id| open.iter().any(|open| open == id));
        Ok(open)
    }

    /// [`Context::open_tabs`], as the action before this one found them if that was just now.
    pub fn tabs_before_acting(&self) -> Result<Vec<String>> {
        self.request.open_tabs.get_or_ask(&(), || self.open_tabs())
    }

    /// For whatever may open a tab without reporting it.
    pub fn forget_open_tabs(&self) {
        self.request.open_tabs.forget();
    }

    /// Checks an id from the caller: some of Cursor's commands would create a tab for a wrong one.
    pub fn listed_tab(&self, id: &str) -> Result<String> {
        self.open_tabs()?.into_iter().find(|open| open == id).ok_or_else(|| {
            Error::new(Code::NoTab, format!("there is no tab {id:?}"), "run `cursor-browser tabs`")
        })
    }

    /// Once chosen it stays, even when it has been closed: the next command must fail rather than
    /// land in whichever tab the person has in front.
    pub fn current_tab(&self) -> Result<Option<String>> {
        let checked = &self.bridge.tabs.saved_current_checked;
        if let Some(id) = self.bridge.store.saved().current_tab
            && (checked.load(Ordering::Relaxed) || self.open_tabs()?.contains(&id))
        {
            checked.store(true, Ordering::Relaxed);
            return Ok(Some(id));
        }
        let id = self.host().default_tab(&self.call_deadline())?;
        self.set_current_tab(id.clone())?;
        checked.store(true, Ordering::Relaxed);
        Ok(id)
    }

    pub fn set_current_tab(&self, id: Option<String>) -> Result<()> {
        self.bridge.store.change(|saved| saved.current_tab = id)
    }

    /// A standalone browser has only our tabs to offer, so there a closed one is simply replaced.
    pub(super) fn tab_was_closed(&self, id: &str) -> Result<()> {
        let replaceable = self.host().capabilities().host != HostKind::Cursor;
        self.bridge.store.change(|saved| {
            saved.current_tab.take_if(|current| replaceable && current == id);
        })
    }
}
