//! Records a trace of one tab's processes, and reads it back from the browser.

use base64::Engine as _;
use serde_json::{Value, json};

use super::browser::Browser;
use crate::command::{Error, Result};
use crate::deadline::Deadline;
use crate::host::no_answer;

const CHUNK: usize = 1 << 20;

impl Browser {
    pub fn start_trace(&self, tab: &str, mut settings: Value, deadline: &Deadline) -> Result<()> {
        if self.traced_session().is_some() {
            let next = "run `cursor-browser trace stop` first";
            return Err(Error::usage("a trace is already being recorded", next));
        }
        settings["transferMode"] = json!("ReturnAsStream");
        self.call_in(tab, "Tracing.start", settings)?.wait(deadline)?;
        let session = self.with_tab(tab, |tab| tab.session.clone())?;
        let mut state = self.state();
        (state.tracing, state.trace_complete) = (session, None);
        Ok(())
    }

    pub fn end_trace(&self, deadline: &Deadline) -> Result<Option<(Vec<u8>, bool)>> {
        let Some(session) = self.traced_session() else { return Ok(None) };
        self.state().tracing = None;
        let call = |method, params| self.connection.call(&session, method, params).wait(deadline);
        call("Tracing.end", json!({}))?;
        let complete = self.wait_for(deadline, |state| state.trace_complete.take());
        let complete = complete.ok_or_else(no_answer)?;
        let mut trace = Vec::new();
        loop {
            let chunk = call("IO.read", json!({ "handle": complete["stream"], "size": CHUNK }))?;
            let data = chunk["data"].as_str().unwrap_or_default();
            if chunk["base64Encoded"] == true {
                let decoded = base64::prelude::BASE64_STANDARD.decode_vec(data, &mut trace);
                decoded.map_err(Error::internal)?;
            } else {
                trace.extend(data.as_bytes());
            }
            if chunk["eof"] != false {
                call("IO.close", json!({ "handle": complete["stream"] }))?;
                return Ok(Some((trace, complete["dataLossOccurred"] == true)));
            }
        }
    }

    /// A trace ends with its tab.
    fn traced_session(&self) -> Option<String> {
        let mut state = self.state();
        state.tracing.clone().filter(|session| state.tabs.by_session(session).is_some())
    }
}
