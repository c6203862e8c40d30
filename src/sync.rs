//! Locking that outlives a panic in one request.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A request that panicked must not take the bridge's shared state down with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
