//! What the bridge knows of each tab, and the queue that makes actions on it serial.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};

use super::document::{Document, Preparation};
use super::painting::Painting;
use crate::command::view::Emulation;
use crate::command::{Code, Error, Result};
use crate::deadline::Deadline;
use crate::sync::lock;

#[derive(Default)]
pub struct Tabs {
    known: Mutex<HashMap<String, Arc<Tab>>>,
    /// False until the saved current tab has been looked for in a window or browser that is new.
    pub saved_current_checked: AtomicBool,
    /// Held while a first tab is chosen or opened, so that two first commands agree on one.
    pub choosing: Queue,
}

#[derive(Default)]
pub struct Tab {
    pub queue: Queue,
    /// The document that the engine was last found in. It may be gone by now.
    pub document: Mutex<Option<Arc<Document>>>,
    pub frames: Mutex<super::frames::Known>,
    pub preparation: Mutex<Preparation>,
    pub painting: Painting,
    pub emulation: Mutex<Emulation>,
    pub mocking: Mutex<super::actions::Mocking>,
    pub updates: Mutex<super::updates::Memory>,
}

impl Tabs {
    pub fn get(&self, id: &str) -> Arc<Tab> {
        lock(&self.known).entry(id.to_owned()).or_default().clone()
    }

    pub fn retain(&self, is_open: impl Fn(&str) -> bool) {
        lock(&self.known).retain(|id, _| is_open(id));
    }
}

/// First come, first served. The front entry belongs to whoever has the turn.
#[derive(Default)]
pub struct Queue(Mutex<VecDeque<Arc<Sender<()>>>>);

/// A place in a queue, given up when dropped.
pub struct Turn<'a> {
    queue: &'a Queue,
    ticket: Arc<Sender<()>>,
}

impl Queue {
    pub fn take_turn(&self, deadline: &Deadline) -> Result<Turn<'_>> {
        let (sender, called) = channel();
        let turn = Turn { queue: self, ticket: Arc::new(sender) };
        let mut waiting = lock(&self.0);
        waiting.push_back(turn.ticket.clone());
        let is_first = waiting.len() == 1;
        drop(waiting);
        if !is_first && deadline.receive(&called)?.is_none() {
            return Err(Error::new(
                Code::Timeout,
                "another action on this tab has not finished, so nothing was done",
                "try again, or work in another tab",
            ));
        }
        deadline.check_client()?;
        Ok(turn)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let mut waiting = lock(&self.queue.0);
        waiting.retain(|ticket| !Arc::ptr_eq(ticket, &self.ticket));
        if let Some(next) = waiting.front() {
            let _ = next.send(());
        }
    }
}
