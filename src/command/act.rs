//! Acting on the page.

mod chord;
mod entries;
mod upload;

use serde::{Deserialize, Serialize};

pub use self::chord::{Chord, Modifier};
pub use self::entries::Entry;
pub use self::upload::UploadedFile;
pub use super::outcome::Reply;
use super::{Args, Effect, Error, Kind, Param, Result, Spec, Target, Task};

/// What `scroll left` and `scroll right` move by when no distance is given.
const SIDEWAYS_PX: f64 = 400.0;
/// Further than any page is long.
const BOTTOM_PX: f64 = 1e9;

const TARGET: Param = Param::required("target", Kind::Text, "A ref, selector, text or label");
const SUBMIT: Param = Param::switch("submit", "Then submit the form, or press Enter");
const STDIN: Param = Param::switch("stdin", "Read a secret text from standard input").cli_only();
const ENV: Param = Param::flag("env", Kind::Text, "Read a secret text from a variable").cli_only();

pub const SPECS: &[Spec] = &[
    Spec {
        name: "click",
        aliases: &["tap"],
        summary: "Click an element",
        params: &[TARGET],
        example: "click e5",
        effect: Effect::Acts,
        build: |args| on_target(args, |target| Command::Click { target }),
    },
    Spec {
        name: "dblclick",
        aliases: &["doubleclick", "double-click"],
        summary: "Double-click an element",
        params: &[TARGET],
        example: "dblclick e5",
        effect: Effect::Acts,
        build: |args| on_target(args, |target| Command::Dblclick { target }),
    },
    Spec {
        name: "rightclick",
        aliases: &["right-click"],
        summary: "Right-click an element",
        params: &[TARGET],
        example: "rightclick e5",
        effect: Effect::Acts,
        build: |args| on_target(args, |target| Command::Rightclick { target }),
    },
    Spec {
        name: "hover",
        aliases: &[],
        summary: "Move the pointer onto an element",
        params: &[TARGET],
        example: "hover Products",
        effect: Effect::Acts,
        build: |args| on_target(args, |target| Command::Hover { target }),
    },
    Spec {
        name: "focus",
        aliases: &[],
        summary: "Give an element the keyboard focus",
        params: &[TARGET],
        example: "focus Search",
        effect: Effect::Acts,
        build: |args| on_target(args, |target| Command::Focus { target }),
    },
    Spec {
        name: "check",
        aliases: &[],
        summary: "Turn a check box, radio button or switch on",
        params: &[TARGET],
        example: "check 'Remember me'",
        effect: Effect::Acts,
        build: |args| on_target(args, |target| Command::Check { target, checked: true }),
    },
    Spec {
        name: "uncheck",
        aliases: &[],
        summary: "Turn a check box or switch off",
        params: &[TARGET],
        example: "uncheck e4",
        effect: Effect::Acts,
        build: |args| on_target(args, |target| Command::Check { target, checked: false }),
    },
    Spec {
        name: "type",
        aliases: &[],
        summary: "Append text to a field, key by key",
        params: &[
            TARGET,
            Param::optional("text", Kind::Text, "The text").aliases(&["value"]),
            SUBMIT,
            STDIN,
            ENV,
        ],
        example: "type e3 'desk lamp' --submit",
        effect: Effect::Acts,
        build: |args| {
            task(Command::Type { entry: Entry::from_args(args)?, submit: args.switch("submit") })
        },
    },
    Spec {
        name: "fill",
        aliases: &[],
        summary: "Replace the value of a field, or of several",
        params: &[
            Param::optional("target", Kind::Text, TARGET.help),
            Param::optional("text", Kind::Text, "The new value").aliases(&["value"]),
            Param::optional("field", Kind::List, "Several fields, each as target=value")
                .short('f')
                .aliases(&["fields"]),
            SUBMIT,
            STDIN,
            ENV,
        ],
        example: "fill -f Email=ada@example.com -f Plan=Pro --submit",
        effect: Effect::Acts,
        build: |args| {
            task(Command::Fill { entries: entries::all(args)?, submit: args.switch("submit") })
        },
    },
    Spec {
        name: "submit",
        aliases: &[],
        summary: "Submit a form: the one named, the one with the focus, or the only one",
        params: &[
            Param::optional("target", Kind::Text, "The form, or anything in it").aliases(&["form"])
        ],
        example: "submit '#sign-in'",
        effect: Effect::Acts,
        build: |args| task(Command::Submit { target: args.target("target")? }),
    },
    Spec {
        name: "select-text",
        aliases: &[],
        summary: "Select a passage in a field, an editor or the page",
        params: &[TARGET, Param::required("text", Kind::Text, "The passage")],
        example: "select-text e7 'first draft'",
        effect: Effect::Acts,
        build: select_text,
    },
    Spec {
        name: "select-option",
        aliases: &["choose"],
        summary: "Choose from a list",
        params: &[
            TARGET,
            Param::optional("value", Kind::List, "An option's label or value")
                .aliases(&["label", "values"]),
            Param::flag("index", Kind::Count, "An option's position, from 0"),
        ],
        example: "select-option Country Portugal",
        effect: Effect::Acts,
        build: select_option,
    },
    Spec {
        name: "press",
        aliases: &["key"],
        summary: "Press a key where the focus is",
        params: &[
            Param::required("key", Kind::Text, "Such as Enter, Shift+Tab or Control+a"),
            Param::optional("then", Kind::List, "Further keys, in order"),
        ],
        example: "press ArrowDown Enter",
        effect: Effect::Acts,
        build: |args| {
            let keys = std::iter::once(args.required("key")?).chain(args.list("then"));
            task(Command::Press { chords: keys.map(|key| key.parse()).collect::<Result<_>>()? })
        },
    },
    Spec {
        name: "scroll",
        aliases: &["scrollintoview", "scroll-into-view"],
        summary: "Scroll the page or a box, or bring an element into view",
        params: &[
            Param::optional(
                "target",
                Kind::Text,
                "An element, or up, down, left, right, top, bottom",
            ),
            Param::optional("pixels", Kind::Count, "How far in that direction"),
            Param::flag("y", Kind::Number, "Pixels down; negative for up").short('y'),
            Param::flag("x", Kind::Number, "Pixels to the right").short('x'),
            Param::flag("top", Kind::Number, "Go to this many pixels from the top"),
        ],
        example: "scroll '#terms' --y 500",
        effect: Effect::Acts,
        build: |args| task(Command::Scroll(Scroll::from_args(args)?)),
    },
    Spec {
        name: "drag",
        aliases: &[],
        summary: "Drag one element onto another",
        params: &[
            Param::required("from", Kind::Text, "What to drag"),
            Param::required("to", Kind::Text, "Where to drop it"),
        ],
        example: "drag e12 e20",
        effect: Effect::Acts,
        build: |args| {
            let (from, to) = (args.required_target("from")?, args.required_target("to")?);
            task(Command::Drag { from, to })
        },
    },
    Spec {
        name: "upload",
        aliases: &[],
        summary: "Give files to a file input, an upload button or a drop zone",
        params: &[
            TARGET,
            Param::required("file", Kind::List, "Paths, up to 32 MB in all")
                .aliases(&["files", "paths"]),
        ],
        example: "upload Avatar photo.png",
        effect: Effect::Acts,
        build: |args| {
            let target = args.required_target("target")?;
            task(Command::Upload {
                target,
                files: upload::read(&args.list("file"), args.surroundings)?,
            })
        },
    },
];

/// Goes to the engine's `prepareAction` as it is.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Click {
        target: Target,
    },
    Dblclick {
        target: Target,
    },
    Rightclick {
        target: Target,
    },
    Hover {
        target: Target,
    },
    Focus {
        target: Target,
    },
    Check {
        target: Target,
        checked: bool,
    },
    Type {
        #[serde(flatten)]
        entry: Entry,
        submit: bool,
    },
    Fill {
        entries: Vec<Entry>,
        submit: bool,
    },
    Submit {
        target: Option<Target>,
    },
    SelectText {
        target: Target,
        text: String,
    },
    SelectOption {
        target: Target,
        options: Vec<OptionName>,
    },
    Press {
        chords: Vec<Chord>,
    },
    Scroll(Scroll),
    Drag {
        from: Target,
        to: Target,
    },
    Upload {
        target: Target,
        files: Vec<UploadedFile>,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum OptionName {
    Index(u64),
    LabelOrValue(String),
}

/// The distances add up. With none, the target is brought into view.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Scroll {
    pub target: Option<Target>,
    pub x: f64,
    pub y: f64,
    /// Screenfuls down.
    pub pages: f64,
    /// Where to start from, if not from where it is.
    pub top: Option<f64>,
}

impl Scroll {
    fn from_args(args: &mut Args) -> Result<Self> {
        let mut scroll = Self {
            x: args.number("x").unwrap_or_default(),
            y: args.number("y").unwrap_or_default(),
            top: args.number("top"),
            ..Self::default()
        };
        let is_bare = scroll.x == 0.0 && scroll.y == 0.0 && scroll.top.is_none();
        let word = args.text("target");
        let sign = if matches!(word.as_deref(), Some("up" | "left")) { -1.0 } else { 1.0 };
        match (word.as_deref(), args.count("pixels").map(|pixels| pixels as f64)) {
            (Some("up" | "down"), Some(pixels)) => scroll.y = sign * pixels,
            (Some("up" | "down"), None) if is_bare => scroll.pages = sign,
            (Some("up" | "down"), None) => scroll.y = sign * scroll.y.abs(),
            (Some("left" | "right"), pixels) => scroll.x = sign * pixels.unwrap_or(SIDEWAYS_PX),
            (_, Some(_)) => {
                let next = "write `scroll down 500`, or `scroll <target> --y 500`";
                return Err(Error::usage("a distance needs a direction", next));
            }
            (Some("top"), None) => scroll.top = Some(0.0),
            (Some("bottom"), None) => scroll.top = Some(BOTTOM_PX),
            (Some(target), None) => scroll.target = Some(Target::parse(target)?),
            (None, None) => scroll.pages = if is_bare { 1.0 } else { 0.0 },
        }
        Ok(scroll)
    }
}

fn task(command: Command) -> Result<Task> {
    Ok(Task::Bridge(super::Command::Act(command)))
}

fn on_target(args: &mut Args, command: fn(Target) -> Command) -> Result<Task> {
    task(command(args.required_target("target")?))
}

fn select_text(args: &mut Args) -> Result<Task> {
    let (target, text) = (args.required_target("target")?, args.required("text")?);
    if text.trim().is_empty() {
        return Err(Error::usage("the text to select is empty", "give a word or a passage"));
    }
    task(Command::SelectText { target, text })
}

fn select_option(args: &mut Args) -> Result<Task> {
    let named = args.list("value").into_iter().map(OptionName::LabelOrValue);
    let options: Vec<_> = named.chain(args.count("index").map(OptionName::Index)).collect();
    if options.is_empty() {
        return Err(Error::usage("no option is named", "add its label or value, or --index"));
    }
    task(Command::SelectOption { target: args.required_target("target")?, options })
}
