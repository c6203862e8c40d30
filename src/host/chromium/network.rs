//! The browser's own record of a tab's requests. Bodies stay in the browser until asked for.

use std::collections::{BTreeMap, VecDeque};

use base64::Engine as _;
use serde::Deserialize;
use serde_json::{Value, json};

use super::browser::Browser;
use super::connection::Event;
use crate::command::Result;
use crate::command::debug::{Body, Detail};
use crate::deadline::Deadline;

const MOST_RECORDS: usize = 1000;
const LONGEST_BODY: usize = 1 << 20;

type Headers = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sent {
    request_id: String,
    request: Request,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    url: String,
    headers: Headers,
    #[serde(default)]
    has_post_data: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Received {
    request_id: String,
    response: Response,
}

#[derive(Clone, Deserialize)]
struct Response {
    /// After redirects.
    url: String,
    status: u16,
    headers: Headers,
}

#[derive(Clone)]
struct Record {
    session: String,
    id: String,
    request: Request,
    response: Option<Response>,
}

impl Record {
    fn is_for(&self, url: &str) -> bool {
        self.request.url == url || self.response.as_ref().is_some_and(|it| it.url == url)
    }
}

/// The newest last.
#[derive(Default)]
pub struct Exchanges(VecDeque<Record>);

impl Exchanges {
    /// A redirect keeps its request's id, and the record keeps what was first asked for.
    pub fn note_request(&mut self, event: &Event) -> Option<()> {
        let Sent { request_id: id, request } = event.params()?;
        if request.url.starts_with("http") && self.find(&id).is_none() {
            self.0.drain(..(self.0.len() + 1).saturating_sub(MOST_RECORDS));
            self.0.push_back(Record { session: event.session.into(), id, request, response: None });
        }
        Some(())
    }

    pub fn note_response(&mut self, event: &Event) -> Option<()> {
        let Received { request_id, response } = event.params()?;
        self.find(&request_id)?.response = Some(response);
        Some(())
    }

    pub fn status(&mut self, id: &str) -> Option<u16> {
        self.find(id)?.response.as_ref().map(|response| response.status)
    }

    fn find(&mut self, id: &str) -> Option<&mut Record> {
        self.0.iter_mut().rev().find(|record| record.id == id)
    }
}

impl Browser {
    pub fn exchange(
        &self,
        tab: &str,
        url: &str,
        later: usize,
        deadline: &Deadline,
    ) -> Result<Option<Detail>> {
        let url = url.split('#').next().unwrap_or_default();
        let record = self.with_tab(tab, |tab| {
            tab.exchanges.0.iter().rev().filter(|record| record.is_for(url)).nth(later).cloned()
        })?;
        let Some(Record { session, id, request, response }) = record else { return Ok(None) };
        let fetch = |method, field| {
            let sent = self.connection.call(&session, method, json!({ "requestId": id }));
            sent.wait(deadline).ok().map(|answer| body(&answer, field))
        };
        let posted = request.has_post_data.then(|| fetch("Network.getRequestPostData", "postData"));
        Ok(Some(Detail {
            request_headers: request.headers.into_iter().collect(),
            response_headers: response.into_iter().flat_map(|it| it.headers).collect(),
            request_body: posted.flatten(),
            response_body: fetch("Network.getResponseBody", "body"),
        }))
    }
}

fn body(answer: &Value, field: &str) -> Body {
    let sent = answer[field].as_str().unwrap_or_default();
    let bytes = match answer["base64Encoded"] == true {
        true => base64::prelude::BASE64_STANDARD.decode(sent).unwrap_or_default(),
        false => sent.into(),
    };
    let size = bytes.len();
    let Ok(mut text) = String::from_utf8(bytes) else {
        return Body { text: String::new(), cut: Some(format!("{size} bytes that are not text")) };
    };
    let end = (0..=size.min(LONGEST_BODY)).rfind(|at| text.is_char_boundary(*at));
    text.truncate(end.unwrap_or_default());
    Body {
        text,
        cut: (size > LONGEST_BODY).then(|| format!("the rest of {size} bytes is left out")),
    }
}
