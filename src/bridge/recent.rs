//! Answers of the host that the quick steps of one request share, instead of each asking again.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use crate::command::Result;

/// Less than a single action may spend waiting for its target, after it has asked.
const FRESH_FOR: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Recent<K, V>(RefCell<Vec<(K, V, Instant)>>);

impl<K: Clone + PartialEq, V: Clone> Recent<K, V> {
    /// A failure is not kept.
    pub fn get_or_ask(&self, key: &K, ask: impl FnOnce() -> Result<V>) -> Result<V> {
        self.0.borrow_mut().retain(|(_, _, asked)| asked.elapsed() < FRESH_FOR);
        if let Some((_, answer, _)) = self.0.borrow().iter().find(|(own, ..)| own == key) {
            return Ok(answer.clone());
        }
        let asked = Instant::now();
        let answer = ask()?;
        self.0.borrow_mut().push((key.clone(), answer.clone(), asked));
        Ok(answer)
    }

    pub fn forget(&self) {
        self.0.borrow_mut().clear();
    }
}
