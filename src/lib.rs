//! Gives terminal agents Cursor's Browser Tab. `docs/architecture.md` has the map.

mod bridge;
mod cli;
mod client;
mod command;
mod deadline;
mod dispatch;
mod files;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod host;
mod jev;
mod mcp;
mod page;
mod permissions;
mod render;
mod sessions;
mod setup;
mod sync;
mod windows;

pub use cli::run;

const VERSION: &str = env!("CARGO_PKG_VERSION");
