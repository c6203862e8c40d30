//! The rows of the command table for standalone browsers.

use super::{Command, CookieTask, Display, StateFile, Task};
use crate::command::{self, Args, Effect, Error, Kind, Param, Result, Spec, web_url};

const BROWSER: Param =
    Param::flag("browser", Kind::Text, "chrome, chromium, edge, brave, comet or a path");
const BROWSER_NAMES: &[&str] = &["chrome", "chromium", "edge", "brave", "comet"];

pub const SPECS: &[Spec] = &[
    Spec {
        name: "launch",
        aliases: &[],
        summary: "Start a standalone browser with a profile of its own",
        params: &[Param::switch("headed", "Show its window"), BROWSER],
        example: "--session work launch --headed",
        effect: Effect::Changes,
        build: |args| {
            let display = if args.switch("headed") { Display::Window } else { Display::Headless };
            here(Task::Launch { browser: browser(args)?, display })
        },
    },
    Spec {
        name: "connect",
        aliases: &["attach"],
        summary: "Attach to a running browser and work in a tab of our own",
        params: &[Param::required("address", Kind::Text, "A port, host:port or ws:// URL")],
        example: "--session mine connect 9222",
        effect: Effect::Changes,
        build: |args| here(Task::Connect { address: args.required("address")? }),
    },
    Spec {
        name: "stop",
        aliases: &["quit", "disconnect"],
        summary: "End a browser that we launched, or detach from any other",
        params: &[Param::switch("all", "Every session")],
        example: "--session work stop",
        effect: Effect::Changes,
        build: |args| here(if args.switch("all") { Task::StopAll } else { Task::Stop }),
    },
    Spec {
        name: "login",
        aliases: &[],
        summary: "Open a window for a person to sign in; the session then stays signed in",
        params: &[Param::required("url", Kind::Text, "The sign-in page"), BROWSER],
        example: "--session work login example.com/login",
        effect: Effect::Changes,
        build: |args| {
            here(Task::Login { url: web_url(&args.required("url")?)?, browser: browser(args)? })
        },
    },
    Spec {
        name: "session",
        aliases: &["sessions"],
        summary: "List sessions, or save, load or clear one's cookies and local storage",
        params: &[
            Param::optional(
                "action",
                Kind::Choice(&["list", "save", "load", "clear"]),
                "What to do",
            ),
            Param::optional("name", Kind::Text, "A saved state's name, or a path ending in .json"),
        ],
        example: "--session work session save",
        effect: Effect::Changes,
        build: session,
    },
    Spec {
        name: "cookies",
        aliases: &["cookie"],
        summary: "List the page's cookies without their values, or get, set or clear them",
        params: &[
            Param::optional("action", Kind::Choice(&["list", "get", "set", "clear"]), "What to do"),
            Param::optional("name", Kind::Text, "The cookie's name"),
            Param::optional("value", Kind::Text, "The value to set"),
            Param::switch("all", "List the cookies of every site"),
            Param::switch("http-only", "Hide the new cookie from scripts"),
            Param::switch("stdin", "Read the value from standard input").cli_only(),
            Param::flag("env", Kind::Text, "Read the value from this variable").cli_only(),
        ],
        example: "--session work cookies get theme",
        effect: Effect::Changes,
        build: cookies,
    },
    Spec {
        name: "pdf",
        aliases: &[],
        summary: "Print the page to a PDF file",
        params: &[
            Param::optional("path", Kind::Text, "By default a new file in the temp folder"),
            Param::switch("landscape", "Turn the paper sideways"),
        ],
        example: "--session work pdf invoice.pdf",
        effect: Effect::Changes,
        build: |args| {
            in_bridge(Command::Pdf {
                path: args.path("path")?,
                landscape: args.switch("landscape"),
            })
        },
    },
    Spec {
        name: "trace",
        aliases: &[],
        summary: "Record a performance trace, and list its longest events",
        params: &[
            Param::required("action", Kind::Choice(&["start", "stop"]), "Begin or end it"),
            Param::optional("path", Kind::Text, "Where `stop` writes it"),
        ],
        example: "--session work trace stop trace.json",
        effect: Effect::Changes,
        build: |args| match (args.required("action")?.as_str(), args.path("path")?) {
            ("start", None) => in_bridge(Command::StartTrace),
            ("start", Some(_)) => {
                Err(Error::usage("start takes no path", "give it to `trace stop`"))
            }
            (_, path) => in_bridge(Command::StopTrace { path }),
        },
    },
];

fn here(task: Task) -> Result<command::Task> {
    Ok(command::Task::Standalone(task))
}

fn in_bridge(command: Command) -> Result<command::Task> {
    Ok(command::Task::Bridge(command::Command::Standalone(command)))
}

/// A program to run is a path like any other, which the caller must be allowed to name.
fn browser(args: &mut Args) -> Result<Option<String>> {
    let Some(typed) = args.text("browser") else { return Ok(None) };
    if BROWSER_NAMES.iter().any(|brand| brand.eq_ignore_ascii_case(&typed)) {
        return Ok(Some(typed));
    }
    Ok(Some(args.surroundings.program(&typed)?))
}

fn session(args: &mut Args) -> Result<command::Task> {
    let file = match args.text("name") {
        None => StateFile::SessionsOwn,
        Some(path) if path.to_lowercase().ends_with(".json") => {
            StateFile::Path(args.surroundings.path(&path)?)
        }
        Some(name) => StateFile::Named(name),
    };
    match (args.text("action").as_deref(), file) {
        (Some("save"), file) => here(Task::Save(file)),
        (Some("load"), file) => here(Task::Load(file)),
        (Some("clear"), file) => here(Task::Clear(file)),
        (_, StateFile::SessionsOwn) => here(Task::List),
        _ => Err(Error::usage("`session list` takes no name", "leave it out")),
    }
}

fn cookies(args: &mut Args) -> Result<command::Task> {
    let task = match args.text("action").as_deref() {
        Some("set") => CookieTask::Set {
            name: args.required("name")?,
            value: args.text_from_anywhere("value")?,
            http_only: args.switch("http-only"),
        },
        Some("get") if args.has("name") => CookieTask::Get(args.required("name")?),
        Some("clear") => CookieTask::Clear(args.text("name")),
        _ => CookieTask::List { every_site: args.switch("all") },
    };
    match ["name", "value", "all", "http-only", "stdin", "env"].iter().find(|it| args.has(it)) {
        Some(unused) => Err(Error::usage(
            format!("this form of `cookies` takes no {unused}"),
            "run `cursor-browser help cookies`",
        )),
        None => in_bridge(Command::Cookies(task)),
    }
}
