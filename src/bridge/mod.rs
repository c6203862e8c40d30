//! The long-lived process between clients and one host.

mod actions;
mod context;
mod document;
mod frames;
mod http;
mod input;
mod log;
mod page;
mod painting;
mod permissions;
mod recent;
mod server;
mod sources;
mod store;
mod tabs;
mod updates;

use std::sync::Arc;

pub use self::context::Context;
#[cfg(any(test, fuzzing))]
pub use self::http::Guard;
pub use self::page::{Page, Performed};
pub use self::server::{Farewell, Identity, Server};
use self::store::Store;
use self::tabs::Tabs;
use crate::command::Result;
use crate::files;
use crate::host::Host;
use crate::host::cursor::{Closing, CursorHost};
use crate::windows::{Project, Window};

/// What all requests share.
struct Bridge {
    host: Arc<dyn Host>,
    window: Window,
    store: Store,
    tabs: Tabs,
    prompts: permissions::Prompts,
    runs: actions::Sessions,
    workspace: sources::Listing,
}

/// Serves the window whose extension started this process, until that closes our standard input.
pub fn serve_editor() -> Result<()> {
    let (host, hello) = CursorHost::connect()?;
    let paths = hello.workspace_paths.iter().map(|path| files::comparable(path)).collect();
    let project = Project { paths, names: hello.workspace_names };
    let identity = Identity { id: hello.window_id, project, port: hello.port };
    let server = Server::start(host.clone(), identity)?;
    log::write(server.window(), &format!("extension {}", hello.extension_version));
    host.announce(server.port(), server.window().name());
    server.stop(match host.wait_until_closed() {
        Closing::Goodbye => Farewell::Closed,
        Closing::Interrupted => Farewell::Interrupted,
    })
}
