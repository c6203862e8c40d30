//! Running commands, with a file for each family.

mod act;
mod act_in_frame;
mod batch;
mod debug;
mod delegate;
mod look;
mod navigate;
mod screenshot;
mod script;
mod standalone;
mod tabs;
mod view;
mod wait;

use std::time::Duration;

pub use self::debug::Mocking;
pub use self::delegate::Sessions;
pub use self::navigate::await_load;
use super::{Context, permissions};
use crate::VERSION;
use crate::command::{Code, Command, Error, Reply, Result, route};

/// A window counts as live only while its workbench answers: a disconnected host lingers for hours.
const HEALTH_TIME: Duration = Duration::from_secs(3);

/// Runs the command of a request.
pub fn serve(context: &Context, command: Command) -> Result<Reply> {
    standalone::recover(context, &command)?;
    // A health check is nobody's command, and would swallow the news.
    let is_heard = !matches!(command, Command::Route(_));
    let reply = run(context, command);
    if is_heard {
        standalone::news::note_the_rest(context);
    }
    reply
}

pub fn run(context: &Context, command: Command) -> Result<Reply> {
    match command {
        Command::Route(route::Command::Health) => health(context).map(Reply::Route),
        Command::Navigate(command) => navigate::run(context, command).map(Reply::Navigate),
        Command::Look(command) => look::run(context, command).map(Reply::Look),
        Command::Act(command) => act::run(context, command).map(Reply::Act),
        Command::Script(command) => script::run(context, command).map(Reply::Script),
        Command::View(command) => view::run(context, command).map(Reply::View),
        Command::Debug(command) => debug::run(context, command).map(Reply::Debug),
        Command::Standalone(command) => standalone::run(context, command).map(Reply::Standalone),
        Command::Batch(command) => batch::run(context, command).map(Reply::Batch),
        Command::Delegate(command) => delegate::run(context, command).map(Reply::Delegate),
        Command::Permissions(command) => permissions::run(context, command).map(Reply::Permissions),
    }
}

fn health(context: &Context) -> Result<route::Reply> {
    let window = &context.bridge.window;
    context.host().tabs(&context.deadline(HEALTH_TIME)).map_err(|error| match error.code {
        Code::Timeout => Error::new(
            Code::BridgeDown,
            format!("the bridge of {window} runs, but its window does not answer"),
            "bring that window back, or reconnect it if it is remote",
        ),
        _ => error,
    })?;
    Ok(route::Reply::Health(route::Health {
        project: window.name().to_owned(),
        port: window.port().unwrap_or_default(),
        version: VERSION.to_owned(),
        extension_version: context.host().extension_version(),
        capabilities: context.host().capabilities(),
    }))
}
