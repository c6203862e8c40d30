//! The calls in flight, and when each may start.
//!
//! Agents send several calls in one turn and mean them in order: fill, fill, click. So calls to one
//! tab keep their order, except that a wait holds nobody up. Even a read may open a page first.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::arguments::{self, Lane};
use super::message::{self, Fault};
use super::protocol::Call;
use crate::client::Client;

const MOST_IN_FLIGHT: usize = 1024;
/// A quarter of the connections that a bridge takes.
const MOST_RUNNING: usize = 32;
const PROGRESS_EVERY_SECONDS: u64 = 2;
/// After the end of input, a script that piped its requests in still wants their answers.
const LAST_CALL_TIME: Duration = Duration::from_secs(5);
const LAST_WAIT_TIME: Duration = Duration::from_secs(1);

pub type Ticket = u64;

/// A call whose turn has come.
pub struct Start {
    pub ticket: Ticket,
    pub call: Call,
    pub client: Client,
}

/// `T` is whatever the response needs beside the id.
struct Entry<T> {
    ticket: Ticket,
    /// Taken by a cancellation, after which nothing more may be said of the call.
    addressee: Option<(Value, T)>,
    lane: Lane,
    is_wait: bool,
    /// Taken when it starts.
    call: Option<Call>,
    running: Option<(Client, Instant)>,
    progress_token: Option<Value>,
    arrived: Instant,
    reported_seconds: u64,
}

#[derive(Default)]
pub struct Queue<T> {
    entries: Vec<Entry<T>>,
    last_ticket: Ticket,
}

impl<T> Queue<T> {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn admit(&self, id: &Value) -> Result<(), Fault> {
        if self.position(id).is_some() {
            return Err(Fault::new(Fault::BAD_REQUEST, "a call with this id is in flight"));
        }
        if self.entries.len() >= MOST_IN_FLIGHT {
            let cause = format!("{MOST_IN_FLIGHT} calls are in flight; wait for their answers");
            return Err(Fault::new(Fault::INTERNAL, cause));
        }
        Ok(())
    }

    pub fn push(&mut self, id: Value, mut call: Call, context: T) {
        let (lane, spec) = arguments::preview(&call);
        self.last_ticket += 1;
        self.entries.push(Entry {
            ticket: self.last_ticket,
            addressee: Some((id, context)),
            lane,
            is_wait: spec.is_some_and(|spec| spec.name == "wait"),
            progress_token: call.progress_token.take(),
            call: Some(call),
            running: None,
            arrived: Instant::now(),
            reported_seconds: 0,
        });
    }

    pub fn start_ready(&mut self) -> Vec<Start> {
        let running = self.entries.iter().filter(|entry| entry.running.is_some()).count();
        let (mut starts, mut held) = (Vec::new(), HashSet::new());
        for entry in &mut self.entries {
            let may_start = !held.contains(&entry.lane) && running + starts.len() < MOST_RUNNING;
            if !entry.is_wait {
                held.insert(&entry.lane);
            }
            if let Some(call) = entry.call.take_if(|_| may_start) {
                let client = Client::new();
                entry.running = Some((client.clone(), Instant::now()));
                starts.push(Start { ticket: entry.ticket, call, client });
            }
        }
        starts
    }

    /// Whom to answer, unless the call was cancelled.
    pub fn finish(&mut self, ticket: Ticket) -> Option<(Value, T)> {
        let at = self.entries.iter().position(|entry| entry.ticket == ticket)?;
        self.entries.remove(at).addressee
    }

    pub fn cancel(&mut self, id: &Value) -> Option<T> {
        let at = self.position(id)?;
        let (_, context) = self.entries[at].addressee.take()?;
        match &self.entries[at].running {
            Some((client, _)) => client.hang_up(),
            None => drop(self.entries.remove(at)),
        }
        Some(context)
    }

    /// The notifications that are due. Some clients time a call out unless they get them.
    pub fn progress(&mut self) -> Vec<Value> {
        let due = |entry: &mut Entry<T>| {
            let token = entry.addressee.as_ref().and(entry.progress_token.as_ref())?;
            let seconds = entry.arrived.elapsed().as_secs();
            (seconds >= entry.reported_seconds + PROGRESS_EVERY_SECONDS).then(|| {
                entry.reported_seconds = seconds;
                message::progress(token, seconds)
            })
        };
        self.entries.iter_mut().filter_map(due).collect()
    }

    /// Whether nothing is left that is worth staying for, now that the input has `ended`.
    pub fn is_done_with(&self, ended: Instant) -> bool {
        self.entries.iter().all(|entry| {
            let time = if entry.is_wait { LAST_WAIT_TIME } else { LAST_CALL_TIME };
            entry.running.as_ref().is_none_or(|(_, since)| ended.max(*since).elapsed() > time)
        })
    }

    fn position(&self, id: &Value) -> Option<usize> {
        let has_id = |entry: &Entry<T>| entry.addressee.as_ref().is_some_and(|(own, _)| own == id);
        self.entries.iter().position(has_id)
    }
}
