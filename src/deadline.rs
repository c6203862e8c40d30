//! When to stop waiting: at a point in time, or once the client has hung up.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::command::{Code, Error, Result};

/// How soon a wait notices that its client has gone.
const HANGUP_CHECK: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub struct Deadline {
    /// Without the extension.
    at: Instant,
    /// Microseconds, shared by all the deadlines that come from one [`Deadline::after`].
    extension: Arc<AtomicU64>,
    hung_up: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl Deadline {
    pub fn after(time: Duration) -> Self {
        Self { at: Instant::now() + time, extension: Arc::default(), hung_up: None }
    }

    pub fn cancelled_when(self, hung_up: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { hung_up: Some(Arc::new(hung_up)), ..self }
    }

    /// A fresh allowance of time for the same client.
    pub fn renewed(&self, time: Duration) -> Self {
        Self { at: self.now() + time, ..self.clone() }
    }

    /// Gives `time` back to every deadline of this client: what a person took is not the page's.
    pub fn extend_all(&self, time: Duration) {
        self.extension.fetch_add(time.as_micros() as u64, Ordering::Relaxed);
    }

    fn now(&self) -> Instant {
        Instant::now() - Duration::from_micros(self.extension.load(Ordering::Relaxed))
    }

    /// This deadline, or `time` from now if that comes first.
    pub fn within(&self, time: Duration) -> Self {
        self.renewed(time.min(self.remaining()))
    }

    pub fn remaining(&self) -> Duration {
        self.at.saturating_duration_since(self.now())
    }

    pub fn has_passed(&self) -> bool {
        self.remaining().is_zero()
    }

    pub fn check_client(&self) -> Result<()> {
        if self.hung_up.as_ref().is_some_and(|hung_up| hung_up()) {
            return Err(Error::new(Code::Cancelled, "the client hung up", "run it again"));
        }
        Ok(())
    }

    /// Pauses between two checks of a condition, for `time` or until the deadline.
    pub fn pause(&self, time: Duration) -> Result<()> {
        let end = self.within(time);
        while !end.has_passed() {
            std::thread::sleep(end.remaining().min(HANGUP_CHECK));
            self.check_client()?;
        }
        Ok(())
    }

    /// The next message, or `None` if the deadline came first or nobody can send one.
    pub fn receive<T>(&self, receiver: &Receiver<T>) -> Result<Option<T>> {
        loop {
            match receiver.recv_timeout(self.remaining().min(HANGUP_CHECK)) {
                Ok(message) => return Ok(Some(message)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => self.check_client()?,
            }
            if self.has_passed() {
                return Ok(None);
            }
        }
    }
}
