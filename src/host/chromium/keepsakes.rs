//! What a browser of ours would forget. It drops the cookies without an expiry, which many sign-ins
//! use, as soon as its last window closes, and writes the others to disk only twice a minute.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::browser::Browser;
use crate::command::{Code, Error, Result};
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

    /// Returns once they are in, so that no page loads and nothing is kept without them.
    pub(super) fn restore(&self, browser: &Browser, deadline: &Deadline) -> Result<()> {
        // One call each, since a call fails whole for one bad cookie.
        let set = |cookie| browser.call("Storage.setCookies", json!({ "cookies": [cookie] }));
        let sent: Vec<_> = self.cookies.iter().map(set).collect();
        sent.into_iter().try_for_each(|call| match call.wait(deadline) {
            Err(error) if error.code != Code::HostError => Err(error),
            _ => Ok(()),
        })
    }
}
