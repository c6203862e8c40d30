//! Keeps a person's input out of a tab. The browser's switch for that blocks our input as well, so
//! it is off for as long as some of ours is under way.

use std::sync::Arc;

use serde_json::{Value, json};

use super::browser::{Browser, FRAME_PREFIX};
use crate::command::Result;
use crate::host::Pending;

const SWITCH: &str = "Input.setIgnoreInputEvents";

#[derive(Default)]
pub struct InputLock {
    locked: bool,
    events_under_way: usize,
}

/// Lets one event of ours through.
struct Pass {
    browser: Arc<Browser>,
    tab: String,
}

impl Browser {
    pub fn set_locked(&self, tab: &str, locked: bool) -> Result<Pending> {
        self.with_tab(tab, |tab| tab.input_lock.locked = locked)?;
        self.call_in(tab, SWITCH, json!({ "ignore": locked }))
    }

    pub fn send_input(
        self: Arc<Self>,
        address: &str,
        method: &str,
        params: Value,
    ) -> Result<Pending> {
        let mut state = self.state();
        let tab = match address.strip_prefix(FRAME_PREFIX) {
            Some(session) => state.tabs.by_session(session),
            None => state.tabs.by_id(address),
        };
        let pass = tab.filter(|tab| tab.input_lock.locked).map(|tab| {
            tab.input_lock.events_under_way += 1;
            Pass { browser: Arc::clone(&self), tab: tab.id.clone() }
        });
        drop(state);
        let Some(pass) = pass else { return self.call_in(address, method, params) };
        self.call_in(&pass.tab, SWITCH, json!({ "ignore": false }))?;
        Ok(self.call_in(address, method, params)?.map(move |answer| {
            let _held_until_the_call_is_dropped = &pass;
            answer
        }))
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let locks_again = self.browser.with_tab(&self.tab, |tab| {
            tab.input_lock.events_under_way -= 1;
            tab.input_lock.locked && tab.input_lock.events_under_way == 0
        });
        if locks_again == Ok(true) {
            drop(self.browser.call_in(&self.tab, SWITCH, json!({ "ignore": true })));
        }
    }
}
