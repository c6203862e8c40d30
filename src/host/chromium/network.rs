//! The browser's own record of a tab's requests. Bodies stay in the browser until asked for.

use std::collections::{BTreeMap, VecDeque};

use serde::Deserialize;

use super::connection::Event;
use crate::host::native::Exchange;

const MOST_RECORDS: usize = 500;

type Headers = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sent {
    request_id: String,
    request: Request,
}

#[derive(Deserialize)]
struct Request {
    url: String,
    method: String,
    headers: Headers,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Received {
    request_id: String,
    response: Response,
}

#[derive(Deserialize)]
struct Response {
    status: u16,
    headers: Headers,
}

pub struct Record {
    pub session: String,
    pub request_id: String,
    pub exchange: Exchange,
}

/// The newest last.
#[derive(Default)]
pub struct Exchanges(pub VecDeque<Record>);

impl Exchanges {
    pub fn note(&mut self, event: &Event) -> Option<()> {
        if event.method == "Network.requestWillBeSent" {
            self.begin(event.session, event.params()?);
            return Some(());
        }
        let Received { request_id, response } = event.params()?;
        let record = self.find(&request_id)?;
        // The document of a frame is requested in one session and received in another.
        record.session = event.session.to_owned();
        record.exchange.status = Some(response.status);
        record.exchange.response_headers = response.headers.into_iter().collect();
        Some(())
    }

    /// A redirect keeps its request's id, and its record keeps the address that was asked for.
    fn begin(&mut self, session: &str, Sent { request_id, request }: Sent) {
        if !request.url.starts_with("http") {
            return;
        }
        if let Some(redirected) = self.find(&request_id) {
            redirected.exchange.final_url = request.url;
            return;
        }
        if self.0.len() == MOST_RECORDS {
            self.0.pop_front();
        }
        let exchange = Exchange {
            method: request.method,
            final_url: request.url.clone(),
            url: request.url,
            status: None,
            request_headers: request.headers.into_iter().collect(),
            response_headers: Vec::new(),
        };
        self.0.push_back(Record { session: session.to_owned(), request_id, exchange });
    }

    pub fn find(&mut self, request_id: &str) -> Option<&mut Record> {
        self.0.iter_mut().rev().find(|record| record.request_id == request_id)
    }
}
