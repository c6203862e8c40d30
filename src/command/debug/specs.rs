//! The rows of the commands that check an app.

use super::{Command, Verification, mocks};
use crate::command::activity::Level;
use crate::command::view::DEVICE_NAMES;
use crate::command::{Args, Effect, Error, Kind, Param, Result, Spec, Task};

const LEVELS: &[&str] = &["debug", "log", "info", "warning", "warn", "error"];

const FILTER: Param = Param::flag("filter", Kind::Text, "Only entries that hold this text");
const CLEAR: Param = Param::switch("clear", "Empty the list after printing it");

pub const SPECS: &[Spec] = &[
    Spec {
        name: "console",
        aliases: &["logs"],
        summary: "Print the console since the last load, with source-mapped stacks",
        params: &[
            Param::optional("level", Kind::Choice(LEVELS), "This level and above"),
            FILTER,
            CLEAR,
        ],
        example: "console --level warning",
        effect: Effect::Reads,
        build: |args| {
            let level = match args.text("level").as_deref() {
                None | Some("debug") => Level::Debug,
                // Browsers do not tell these two apart.
                Some("log" | "info") => Level::Log,
                Some("error") => Level::Error,
                Some(_) => Level::Warning,
            };
            console(level, args)
        },
    },
    Spec {
        name: "errors",
        aliases: &[],
        summary: "Print console errors and uncaught exceptions since the last load",
        params: &[FILTER, CLEAR],
        example: "errors",
        effect: Effect::Reads,
        build: |args| console(Level::Error, args),
    },
    Spec {
        name: "network",
        aliases: &["requests"],
        summary: "List the requests since the last load, or show one with its headers and bodies",
        params: &[
            Param::optional("id", Kind::Text, "A request's number in the list"),
            Param::switch("all", "Also static files that loaded"),
            Param::switch("failed", "Only failures and 4xx and 5xx replies"),
            FILTER,
            CLEAR,
        ],
        example: "network --failed",
        effect: Effect::Reads,
        build: |args| task(network(args)?),
    },
    Spec {
        name: "mock",
        aliases: &[],
        summary: "Answer the page's fetch and XHR calls in its server's place",
        params: &[
            Param::optional("pattern", Kind::Text, "A URL glob or substring; `clear` removes all"),
            Param::flag("status", Kind::Count, "The reply's status; default 200"),
            Param::flag("body", Kind::Text, "The reply's body"),
            Param::flag("delay", Kind::Count, "Milliseconds to hold the call back"),
            Param::switch("abort", "Fail as if the network were down"),
        ],
        example: "mock '/api/orders*' --status 500",
        effect: Effect::Changes,
        build: |args| task(Command::Mock(mocks::change(args)?)),
    },
    Spec {
        name: "verify",
        aliases: &[],
        summary: "Check the page for errors, failed requests, blankness and overflow",
        params: &[
            Param::optional("url", Kind::Text, "Open this first"),
            Param::flag("device", Kind::Choice(DEVICE_NAMES), "Check as this device shows it"),
            Param::flag("text", Kind::List, "Text that must be visible"),
            Param::flag("no-text", Kind::List, "Text that must not be visible"),
        ],
        example: "verify --device iphone-14 --text Checkout",
        effect: Effect::Reads,
        build: |args| task(Command::Verify(verification(args)?)),
    },
    Spec {
        name: "source",
        aliases: &[],
        summary: "Name the components behind an element, each with its file and line",
        params: &[Param::required("target", Kind::Text, "A ref, selector or text")
            .aliases(&["ref", "selector"])],
        example: "source e5",
        effect: Effect::Reads,
        build: |args| task(Command::Source { target: args.required_target("target")? }),
    },
    Spec {
        name: "profile",
        aliases: &[],
        summary: "Record a CPU profile and summarise it",
        params: &[
            Param::required("step", Kind::Choice(&["start", "stop"]), "What to do"),
            Param::optional("path", Kind::Text, "Where `stop` saves it; default a temp file"),
        ],
        example: "profile stop app.cpuprofile",
        effect: Effect::Changes,
        build: |args| match (args.required("step")?.as_str(), args.path("path")?) {
            ("start", None) => task(Command::StartProfile),
            ("start", Some(_)) => {
                Err(Error::usage("`profile start` takes no path", "give it to `profile stop`"))
            }
            (_, path) => task(Command::StopProfile { path }),
        },
    },
];

fn task(command: Command) -> Result<Task> {
    Ok(Task::Bridge(crate::command::Command::Debug(command)))
}

fn console(level: Level, args: &mut Args) -> Result<Task> {
    task(Command::Console { level, filter: args.text("filter"), clear: args.switch("clear") })
}

fn network(args: &mut Args) -> Result<Command> {
    // `network requests` is a habit from other tools.
    if let Some(id) = args.text("id").filter(|id| id != "requests") {
        let unknown = || Error::usage(format!("{id:?} is not a request's number"), "use --filter");
        return Ok(Command::Request {
            id: id.trim_start_matches('#').parse().map_err(|_| unknown())?,
        });
    }
    Ok(Command::Network {
        all: args.switch("all"),
        failed: args.switch("failed"),
        filter: args.text("filter"),
        clear: args.switch("clear"),
    })
}

fn verification(args: &mut Args) -> Result<Verification> {
    let (texts, absent_texts) = (args.list("text"), args.list("no-text"));
    if texts.iter().chain(&absent_texts).any(|text| text.trim().is_empty()) {
        return Err(Error::usage("a text to check is empty", "give the words to look for"));
    }
    Ok(Verification { url: args.url("url")?, device: args.text("device"), texts, absent_texts })
}
