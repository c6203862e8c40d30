//! What a browser of ours would forget. It drops the cookies without an expiry, which many sign-ins
//! use, as soon as its last window closes, and writes the others to disk only twice a minute.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::browser::Browser;
use crate::command::{Error, Result};
use crate::deadline::Deadline;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Keepsakes {
    cookies: Vec<Value>,
    /// Those that it has visited, the latest last.
    pub(super) origins: Vec<String>,
}

impl Keepsakes {
    /// Takes the browser's cookies, unless it may have dropped some.
    pub(super) fn refresh(&mut self, browser: &Browser, deadline: &Deadline) -> Result<()> {
        self.origins = browser.state().origins.clone();
        let mut all = browser.call("Storage.getCookies", json!({})).wait(deadline)?;
        if browser.has_tabs() {
            self.cookies =
                serde_json::from_value(all["cookies"].take()).map_err(Error::internal)?;
        }
        Ok(())
    }

    /// One call each, since a call fails whole for one bad cookie. They reach the cookie store in
    /// order, so no page loads before they are in.
    pub(super) fn restore(&self, browser: &Browser) {
        for cookie in &self.cookies {
            drop(browser.call("Storage.setCookies", json!({ "cookies": [cookie] })));
        }
    }
}
