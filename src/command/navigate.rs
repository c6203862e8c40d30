//! Tabs and navigation.

use serde::{Deserialize, Serialize};

use super::look::Snapshot;
use super::{Effect, Kind, Param, Result, Spec, Task, web_url};

const URL: Param = Param::required("url", Kind::Text, "Such as localhost:3000 or example.com");

pub const SPECS: &[Spec] = &[
    Spec {
        name: "open",
        aliases: &[],
        summary: "Load a page in the current tab, or a new one, and print its snapshot",
        params: &[
            URL,
            Param::switch("new-tab", "Open another tab and make it current"),
            Param::switch("wait-server", "Keep trying while the server starts"),
        ],
        example: "open localhost:3000",
        effect: Effect::Changes,
        build: |args| {
            let (new_tab, wait_server) = (args.switch("new-tab"), args.switch("wait-server"));
            task(Command::Open { url: web_url(&args.required("url")?)?, new_tab, wait_server })
        },
    },
    Spec {
        name: "navigate",
        aliases: &["nav", "goto"],
        summary: "Load a page in the current tab and print its snapshot",
        params: &[URL],
        example: "navigate example.com",
        effect: Effect::Changes,
        build: |args| {
            let url = web_url(&args.required("url")?)?;
            task(Command::Open { url, new_tab: false, wait_server: false })
        },
    },
    Spec {
        name: "back",
        aliases: &["go-back"],
        summary: "Go back and print the snapshot",
        params: &[],
        example: "back",
        effect: Effect::Changes,
        build: |_| task(Command::Back),
    },
    Spec {
        name: "forward",
        aliases: &["go-forward"],
        summary: "Go forward and print the snapshot",
        params: &[],
        example: "forward",
        effect: Effect::Changes,
        build: |_| task(Command::Forward),
    },
    Spec {
        name: "reload",
        aliases: &["refresh"],
        summary: "Reload and print the snapshot",
        params: &[Param::switch("hard", "Ignore the cache, as Cursor always does")],
        example: "reload",
        effect: Effect::Changes,
        build: |args| task(Command::Reload { hard: args.switch("hard") }),
    },
    Spec {
        name: "tabs",
        aliases: &["tab", "tab-list"],
        summary: "List the tabs",
        params: &[],
        example: "tabs",
        effect: Effect::Reads,
        build: |_| task(Command::Tabs),
    },
    Spec {
        name: "select",
        aliases: &["tab-select"],
        summary: "Make a tab current (for a list box, see select-option)",
        params: &[Param::required("id", Kind::Text, "A tab id from `tabs`")],
        example: "select 3fa9c1",
        effect: Effect::Changes,
        build: |args| task(Command::Select { id: args.required("id")? }),
    },
    Spec {
        name: "close",
        aliases: &["tab-close"],
        summary: "Close a tab, or else the extra tabs that we opened",
        params: &[
            Param::optional("id", Kind::Text, "A tab id from `tabs`"),
            Param::switch("all", "Close every tab but the current one"),
        ],
        example: "close",
        effect: Effect::Changes,
        build: |args| match (args.text("id"), args.switch("all")) {
            (Some(id), false) => task(Command::Close(Closing::Tab(id))),
            (None, false) => task(Command::Close(Closing::OurExtras)),
            (None, true) => task(Command::Close(Closing::AllOthers)),
            (Some(_), true) => Err(super::Error::usage("--all takes no id", "give one of them")),
        },
    },
    Spec {
        name: "lock",
        aliases: &[],
        summary: "Keep a person's input out of the tab",
        params: &[],
        example: "lock",
        effect: Effect::Changes,
        build: |_| task(Command::Lock(true)),
    },
    Spec {
        name: "unlock",
        aliases: &[],
        summary: "Give the tab back to the person",
        params: &[],
        example: "unlock",
        effect: Effect::Changes,
        build: |_| task(Command::Lock(false)),
    },
    Spec {
        name: "url",
        aliases: &[],
        summary: "Print the page's URL",
        params: &[],
        example: "url",
        effect: Effect::Reads,
        build: |_| task(Command::Url),
    },
    Spec {
        name: "title",
        aliases: &[],
        summary: "Print the page's title",
        params: &[],
        example: "title",
        effect: Effect::Reads,
        build: |_| task(Command::Title),
    },
];

fn task(command: Command) -> Result<Task> {
    Ok(Task::Bridge(super::Command::Navigate(command)))
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Open { url: String, new_tab: bool, wait_server: bool },
    Back,
    Forward,
    Reload { hard: bool },
    Tabs,
    Select { id: String },
    Close(Closing),
    Lock(bool),
    Url,
    Title,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Closing {
    Tab(String),
    OurExtras,
    AllOthers,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Arrival(Arrival),
    Tabs(Vec<TabSummary>),
    Selected(TabSummary),
    Closed(Vec<String>),
    Locked(bool),
    Value(String),
}

/// A page that has just loaded.
#[derive(Debug, Serialize, Deserialize)]
pub struct Arrival {
    pub tab: String,
    /// The HTTP status of the document, where the browser tells.
    pub status: Option<u16>,
    pub activity: Box<super::activity::Activity>,
    pub snapshot: Snapshot,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TabSummary {
    pub id: String,
    pub title: String,
    pub url: String,
    pub current: bool,
}
