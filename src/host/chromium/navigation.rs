//! Starts navigations.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::browser::Browser;
use crate::command::{Code, Error, Result};
use crate::deadline::Deadline;
use crate::host::{Navigation, Pending};

const DOWNLOAD_TIME: Duration = Duration::from_secs(2);

impl Browser {
    pub fn navigate(
        self: Arc<Self>,
        tab: &str,
        to: Navigation,
        deadline: &Deadline,
    ) -> Result<Pending> {
        // A navigation is what brings a crashed tab back.
        self.with_tab(tab, |tab| tab.crashed = false)?;
        let (method, params) = match to {
            Navigation::To(url) => ("Page.navigate", json!({ "url": url })),
            Navigation::Reload { ignore_cache } => {
                ("Page.reload", json!({ "ignoreCache": ignore_cache }))
            }
            Navigation::Back | Navigation::Forward => {
                let step = if matches!(to, Navigation::Back) { -1 } else { 1 };
                let Some(entry) = self.history_entry(tab, step, deadline)? else {
                    return Ok(Pending::ready(Ok(json!(false))));
                };
                ("Page.navigateToHistoryEntry", json!({ "entryId": entry }))
            }
        };
        let (sent, tab) = (self.call_in(tab, method, params)?, tab.to_owned());
        let what = if let Navigation::To(url) = to { url } else { "the page" }.to_owned();
        Ok(sent.map(move |answer| match self.failure(&tab, &answer?) {
            Some((cause, next)) => Err(Error::new(
                Code::NavigationFailed,
                format!("could not load {what}: {cause}"),
                next,
            )),
            None => Ok(json!(true)),
        }))
    }

    /// The cause and the next step.
    fn failure(&self, tab: &str, answer: &Value) -> Option<(String, &'static str)> {
        let cause = answer["errorText"].as_str().filter(|cause| !cause.is_empty())?;
        if answer["isDownload"] == true {
            // Its own event may come later, and the reply is to name its file.
            let soon = Deadline::after(DOWNLOAD_TIME);
            self.wait_for(&soon, |state| state.downloads.untold().next().map(drop));
            return Some((
                "it is a download".into(),
                "use the file; the tab shows the earlier page",
            ));
        }
        let request = answer["loaderId"].as_str().unwrap_or_default();
        let status = self.with_tab(tab, |tab| tab.exchanges.status(request));
        Some(match status.ok().flatten() {
            _ if cause.ends_with("INVALID_AUTH_CREDENTIALS") => (
                "the server asks for HTTP authentication (401)".to_owned(),
                "open it as http://user:password@host",
            ),
            Some(status) if cause.ends_with("RESPONSE_CODE_FAILURE") || status == 204 => {
                (format!("the server answered HTTP {status} with no page"), "check the address")
            }
            _ => (
                cause.to_owned(),
                "check the address and that its server runs; `open --wait-server` waits for one",
            ),
        })
    }

    fn history_entry(&self, tab: &str, step: i64, deadline: &Deadline) -> Result<Option<u64>> {
        let history = self.call_in(tab, "Page.getNavigationHistory", json!({}))?.wait(deadline)?;
        let index = history["currentIndex"].as_i64().and_then(|at| usize::try_from(at + step).ok());
        Ok(index.and_then(|index| history["entries"][index]["id"].as_u64()))
    }
}
