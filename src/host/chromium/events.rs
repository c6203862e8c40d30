//! Keeps a browser's state in step with its events. All of this runs on the thread that reads
//! them, so nothing here waits for an answer.

use base64::Engine as _;
use serde::Deserialize;
use serde_json::{Value, json};

use super::browser::{Browser, auto_attach};
use super::connection::{BROWSER, Event};
use super::downloads::Beginning;
use super::faults;
use super::targets::{RemoteFrame, Tab};
use crate::command::Error;

/// How much of a tab's response bodies the browser keeps for us, and of any one of them.
const BODIES_KEPT: usize = 50 << 20;
const LARGEST_BODY: usize = 10 << 20;
/// Without an icon the browser asks for one, and that request goes out if the tab closes first.
const EMPTY_PAGE: &str = r#"<link rel="icon" href="data:,">"#;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TargetInfo {
    target_id: String,
    #[serde(rename = "type")]
    kind: String,
    /// Marks a page that is no tab, such as one that is being prerendered.
    subtype: Option<String>,
    opener_id: Option<String>,
}

impl TargetInfo {
    fn is_tab(&self) -> bool {
        self.kind == "page" && self.subtype.is_none()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Created {
    target_info: TargetInfo,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attached {
    session_id: String,
    target_info: TargetInfo,
}

impl Browser {
    pub fn handle(&self, event: &Event) -> Option<()> {
        let text = |name: &str| Some(event.params::<Value>()?[name].as_str()?.to_owned());
        match event.method {
            "Target.targetCreated" => self.created(&event.params::<Created>()?.target_info),
            "Target.attachedToTarget" => self.attached(event.session, &event.params()?),
            "Target.detachedFromTarget" => self.detached(&text("sessionId")?),
            "Target.targetDestroyed" => {
                let tab = self.state().tabs.remove(&text("targetId")?)?;
                self.fail_calls(&tab, &faults::tab_closed());
            }
            "Inspector.targetCrashed" => self.crashed(event.session)?,
            "Inspector.targetReloadedAfterCrash" => {
                self.state().tabs.by_session(event.session)?.crashed = false;
            }
            "Page.javascriptDialogOpening" => self.dialog_opened(event)?,
            "Page.javascriptDialogClosed" => {
                self.state().tabs.by_session(event.session)?.dialogs.open = None;
            }
            "Network.requestWillBeSent" => {
                self.state().tabs.by_session(event.session)?.exchanges.note_request(event)?;
            }
            "Network.responseReceived" => {
                let mut state = self.state();
                state.responses += 1;
                state.tabs.by_session(event.session)?.exchanges.note_response(event)?;
            }
            "Browser.downloadWillBegin" => self.download_began(event.params()?),
            "Browser.downloadProgress" => {
                let folder = self.manner.download_folder.as_deref();
                self.state().downloads.advance(event.params()?, folder);
            }
            "Page.frameAttached" => self.state().tabs.by_session(event.session)?.frameless = false,
            "Page.frameNavigated" => self.navigated(event.session, &event.params()?)?,
            "Fetch.requestPaused" => self.answer_with_nothing(event.session, &text("requestId")?),
            "Tracing.tracingComplete" => self.state().trace_complete = event.params(),
            _ => {}
        }
        Some(())
    }

    fn created(&self, target: &TargetInfo) {
        if !target.is_tab() {
            return;
        }
        let mut state = self.state();
        state.tabs.admit(&target.target_id);
        let opener = target.opener_id.as_ref().and_then(|opener| state.tabs.by_target(opener));
        let opened_by_ours = opener.is_some_and(|opener| opener.session.is_some());
        drop(state);
        if opened_by_ours && !self.is_ours() {
            drop(self.request_session(&target.target_id));
        }
    }

    fn attached(&self, parent: &str, attached: &Attached) {
        let Attached { session_id: session, target_info: target } = attached;
        let tell = |method, params| self.connection.tell(session, method, params);
        let is_frame = target.kind == "iframe";
        let kept = is_frame || (parent == BROWSER && target.is_tab());
        if kept {
            tell("Page.enable", json!({}));
            let limits =
                json!({ "maxTotalBufferSize": BODIES_KEPT, "maxResourceBufferSize": LARGEST_BODY });
            tell("Network.enable", limits);
            tell("Target.setAutoAttach", auto_attach());
        }
        if is_frame || (kept && target.opener_id.is_some()) {
            let script = json!({ "source": self.manner.start_script, "runImmediately": true });
            tell("Page.addScriptToEvaluateOnNewDocument", script);
        }
        // Workers wait too, even when a filter leaves them out. We stay attached to them, since a
        // service worker that is let go before it has heard this never starts.
        tell("Runtime.runIfWaitingForDebugger", json!({}));
        if !kept {
            return;
        }
        if !is_frame {
            self.state().tabs.admit(&target.target_id).session = Some(session.clone());
        } else if let Some(tab) = self.state().tabs.by_session(parent) {
            tab.frames.push(RemoteFrame { id: target.target_id.clone(), session: session.clone() });
        }
    }

    fn detached(&self, session: &str) {
        let mut state = self.state();
        let Some(tab) = state.tabs.by_session(session) else { return };
        if tab.session.as_deref() == Some(session) {
            self.fail_calls(tab, &faults::tab_closed());
            // Only its closing takes a tab from us, and the event that says so comes later.
            let target = tab.target.clone();
            state.tabs.remove(&target);
        } else {
            tab.frames.retain(|frame| frame.session != session);
            self.connection.calls.fail_scope(session, &faults::frame_gone());
        }
    }

    fn navigated(&self, session: &str, navigation: &Value) -> Option<()> {
        let frame = navigation.get("frame").filter(|frame| frame.get("parentId").is_none())?;
        let mut state = self.state();
        // A page that comes back from the back-forward cache brings its frames unannounced.
        state.tabs.by_session(session)?.frameless = navigation["type"] == "Navigation";
        let origin = frame["securityOrigin"].as_str().filter(|it| it.starts_with("http"))?;
        state.visited(origin.to_owned());
        Some(())
    }

    /// Only a tab that is kept offline pauses its requests.
    fn answer_with_nothing(&self, session: &str, request: &str) {
        let empty = json!({
            "requestId": request,
            "responseCode": 200,
            "responseHeaders": [{ "name": "content-type", "value": "text/html" }],
            "body": base64::prelude::BASE64_STANDARD.encode(EMPTY_PAGE),
        });
        self.connection.tell(session, "Fetch.fulfillRequest", empty);
    }

    fn crashed(&self, session: &str) -> Option<()> {
        let mut state = self.state();
        let tab = state.tabs.by_session(session)?;
        if tab.session.as_deref() == Some(session) {
            tab.crashed = true;
            self.fail_calls(tab, &faults::tab_crashed());
        } else {
            self.connection.calls.fail_scope(session, &faults::tab_crashed());
        }
        Some(())
    }

    fn fail_calls(&self, tab: &Tab, error: &Error) {
        tab.sessions().for_each(|session| self.connection.calls.fail_scope(session, error));
    }

    fn dialog_opened(&self, event: &Event) -> Option<()> {
        let mut state = self.state();
        let tab = state.tabs.by_session(event.session)?;
        tab.dialogs.open = Some((event.session.to_owned(), event.params()?));
        let blocks_us = tab.sessions().any(|session| self.connection.calls.awaits(session));
        drop(state);
        if blocks_us || !self.manner.attended {
            self.settle_dialog(event.session);
        }
        Some(())
    }

    fn download_began(&self, download: Beginning) {
        let mut state = self.state();
        let is_ours = |tab: &Tab| tab.session.is_some() && tab.holds_frame(&download.frame_id);
        if self.is_ours() || state.tabs.0.iter().any(is_ours) {
            state.downloads.begin(download);
        }
    }
}
