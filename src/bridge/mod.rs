//! The long-lived process between clients and one host.

mod actions;
mod context;
mod document;
mod http;
mod input;
mod log;
mod page;
mod server;
mod store;
mod tabs;

use std::sync::Arc;

pub use self::context::Context;
pub use self::page::{Page, Performed};
pub use self::server::{Farewell, Identity, Server};
use self::store::Store;
use self::tabs::Tabs;
use crate::command::Result;
use crate::files;
use crate::host::Host;
use crate::windows::{Project, Window};

/// What all requests share.
struct Bridge {
    host: Arc<dyn Host>,
    window: Window,
    store: Store,
    tabs: Tabs,
}

pub fn serve_editor() -> Result<()> {
    Err(crate::command::Error::internal("the Cursor host is not built yet"))
}
