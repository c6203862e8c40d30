//! Calls in flight to a host, matched with their answers by id.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};

use serde_json::Value;

use crate::command::{Code, Error, Result};
use crate::deadline::Deadline;
use crate::sync::lock;

type Answer = Result<Value>;

/// The calls that one connection still owes answers to.
#[derive(Clone, Default)]
pub struct Calls(Arc<Mutex<Table>>);

#[derive(Default)]
struct Table {
    last_id: u64,
    waiting: HashMap<u64, (String, SyncSender<Answer>)>,
    closed: Option<Error>,
}

impl Calls {
    /// Registers a call. `scope` names what it depends on (a tab, say) for [`Calls::fail_scope`].
    pub fn begin(&self, scope: &str) -> (u64, Pending) {
        let (sender, receiver) = sync_channel(1);
        let mut table = lock(&self.0);
        table.last_id += 1;
        let id = table.last_id;
        match table.closed.clone() {
            Some(error) => drop(sender.send(Err(error))),
            None => drop(table.waiting.insert(id, (scope.to_owned(), sender))),
        }
        (id, Pending { receiver, registration: Some((self.clone(), id)), refine: None })
    }

    /// Delivers an answer. One that nobody waits for any more is dropped.
    pub fn answer(&self, id: u64, answer: Answer) {
        if let Some((_, sender)) = lock(&self.0).waiting.remove(&id) {
            let _ = sender.send(answer);
        }
    }

    pub fn awaits(&self, scope: &str) -> bool {
        lock(&self.0).waiting.values().any(|(own, _)| own == scope)
    }

    pub fn fail_scope(&self, scope: &str, error: &Error) {
        for (_, (_, sender)) in lock(&self.0).waiting.extract_if(|_, (own, _)| own == scope) {
            let _ = sender.send(Err(error.clone()));
        }
    }

    /// Fails every call in flight and every later one.
    pub fn close(&self, error: &Error) {
        let mut table = lock(&self.0);
        table.closed = Some(error.clone());
        for (_, (_, sender)) in table.waiting.drain() {
            let _ = sender.send(Err(error.clone()));
        }
    }
}

/// A call that has been sent. Several can be sent before the first is awaited, which saves round
/// trips; dropping one abandons its answer.
pub struct Pending {
    receiver: Receiver<Answer>,
    registration: Option<(Calls, u64)>,
    refine: Option<Box<dyn Fn(Answer) -> Answer + Send>>,
}

impl Pending {
    /// A call whose answer is already known.
    pub fn ready(answer: Answer) -> Self {
        let (sender, receiver) = sync_channel(1);
        let _ = sender.send(answer);
        Self { receiver, registration: None, refine: None }
    }

    /// Passes the answer through `refine` when it arrives.
    pub fn map(mut self, refine: impl Fn(Answer) -> Answer + Send + 'static) -> Self {
        self.refine = Some(match self.refine.take() {
            Some(earlier) => Box::new(move |answer| refine(earlier(answer))),
            None => Box::new(refine),
        });
        self
    }

    /// The answer, or `None` if it has not come by `deadline`; it may still come later.
    pub fn poll(&self, deadline: &Deadline) -> Result<Option<Value>> {
        let answer = deadline.receive(&self.receiver)?;
        match &self.refine {
            Some(refine) => answer.map(refine).transpose(),
            None => answer.transpose(),
        }
    }

    pub fn wait(self, deadline: &Deadline) -> Result<Value> {
        self.poll(deadline)?.ok_or_else(no_answer)
    }
}

pub fn no_answer() -> Error {
    Error::new(
        Code::Timeout,
        "the browser did not answer in time: the page may be frozen, crashed or still loading, \
         or a native prompt may be waiting in its window",
        "look at the window, raise --timeout, or run `cursor-browser reload`",
    )
}

impl Drop for Pending {
    fn drop(&mut self) {
        if let Some((calls, id)) = &self.registration {
            lock(&calls.0).waiting.remove(id);
        }
    }
}
