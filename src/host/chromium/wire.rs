//! A way to exchange DevTools messages with a browser, whether over pipes or a WebSocket.

use std::time::Duration;

/// A browser that takes no data for this long has stopped.
pub const WRITE_TIME: Duration = Duration::from_secs(10);

pub type Sender = Box<dyn FnMut(String) -> std::io::Result<()> + Send>;

pub struct Wire {
    /// Ends when the browser has gone.
    pub incoming: Box<dyn Iterator<Item = Vec<u8>> + Send>,
    pub send: Sender,
}
