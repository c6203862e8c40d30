//! How the page is drawn: screenshots, the viewport and devices.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Args, Artifact, Effect, Error, Kind, Param, Result, Spec, Target, Task};

const LARGEST_SIDE: u64 = 10_000;

pub const DEVICE_NAMES: &[&str] =
    &["iphone-14", "iphone-14-pro-max", "ipad", "ipad-pro", "pixel-7", "galaxy-s23", "off"];

pub const SPECS: &[Spec] = &[
    Spec {
        name: "screenshot",
        aliases: &[],
        summary: "Save a picture of the page and print its path",
        params: &[
            Param::optional("path", Kind::Text, "A .png, .jpg or .webp file; default a temp file")
                .short('o')
                .aliases(&["filename", "output"]),
            Param::flag("target", Kind::Text, "Only this element").aliases(&["ref", "selector"]),
            Param::switch("full-page", "The whole page, not the viewport").aliases(&["full"]),
            Param::switch("annotate", "Draw the refs on the controls"),
        ],
        example: "screenshot page.png --annotate",
        effect: Effect::Reads,
        build: |args| task(Command::Screenshot(capture(args)?)),
    },
    Spec {
        name: "resize",
        aliases: &["viewport"],
        summary: "Set the viewport's size, until `emulate off`",
        params: &[
            Param::required("width", Kind::Count, "In CSS pixels"),
            Param::required("height", Kind::Count, "In CSS pixels"),
        ],
        example: "resize 375 667",
        effect: Effect::Changes,
        build: |args| {
            let size = Some((side(args, "width")?, side(args, "height")?));
            task(Command::Emulate(Emulation { size, ..Emulation::default() }))
        },
    },
    Spec {
        name: "emulate",
        aliases: &[],
        summary: "Show the page as a device would",
        params: &[
            Param::optional("device", Kind::Choice(DEVICE_NAMES), "A device, or off"),
            Param::flag("dpr", Kind::Number, "Device pixel ratio"),
            Param::flag("user-agent", Kind::Text, "User agent string"),
            Param::switch("touch", "Report a touch screen"),
            Param::flag("color-scheme", Kind::Choice(&["light", "dark"]), "Preferred colours"),
        ],
        example: "emulate iphone-14 --color-scheme dark",
        effect: Effect::Changes,
        build: |args| task(Command::Emulate(emulation(args)?)),
    },
];

fn task(command: Command) -> Result<Task> {
    Ok(Task::Bridge(super::Command::View(command)))
}

fn capture(args: &mut Args) -> Result<Capture> {
    let (mut path, mut target) = (args.text("path"), args.target("target")?);
    // `screenshot e5` is a habit from other tools, and no file name.
    if let (Some(Ok(typed @ Target::Ref { .. })), None) =
        (path.as_deref().map(Target::parse), &target)
    {
        (path, target) = (None, Some(typed));
    }
    let area = match (target, args.switch("full-page")) {
        (None, false) => Area::Viewport,
        (None, true) => Area::FullPage,
        (Some(target), false) => Area::Element(target),
        _ => return Err(Error::usage("--target and --full-page exclude each other", "give one")),
    };
    Ok(Capture {
        format: path.as_deref().map_or(Ok(Format::Png), Format::of_file)?,
        path: path.map(|path| args.surroundings.path(&path)).transpose()?,
        area,
        annotate: args.switch("annotate"),
        preview: false,
    })
}

fn side(args: &mut Args, name: &str) -> Result<u64> {
    args.count(name).filter(|side| (1..=LARGEST_SIDE).contains(side)).ok_or_else(|| {
        Error::usage(format!("{name} is out of range"), format!("use 1 to {LARGEST_SIDE}"))
    })
}

fn emulation(args: &mut Args) -> Result<Emulation> {
    let base = args.text("device").map(|name| Emulation::device(&name)).unwrap_or_default();
    let emulation = Emulation {
        dpr: args.number("dpr").or(base.dpr),
        user_agent: args.text("user-agent").or(base.user_agent),
        touch: args.switch("touch") || base.touch,
        color_scheme: args.text("color-scheme"),
        ..base
    };
    if emulation.dpr.is_some_and(|dpr| !(0.1..=10.0).contains(&dpr)) {
        return Err(Error::usage("dpr is out of range", "use 0.1 to 10"));
    }
    if emulation == Emulation::default() {
        return Err(Error::usage("nothing to emulate", "name a device or give a flag"));
    }
    Ok(emulation)
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Screenshot(Capture),
    Emulate(Emulation),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Capture {
    pub path: Option<PathBuf>,
    pub format: Format,
    pub area: Area,
    pub annotate: bool,
    /// Also make sure of a picture that is small enough to show to a model.
    pub preview: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Area {
    Viewport,
    FullPage,
    Element(Target),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Png,
    Jpeg,
    Webp,
}

impl Format {
    fn of_file(path: &str) -> Result<Self> {
        match path.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).as_deref() {
            Some("png") => Ok(Self::Png),
            Some("jpg" | "jpeg") => Ok(Self::Jpeg),
            Some("webp") => Ok(Self::Webp),
            _ => Err(Error::usage(
                format!("{path:?} does not name an image format"),
                "end it in .png, .jpg or .webp; an element goes in --target",
            )),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpeg",
            Self::Webp => "webp",
        }
    }
}

/// What to override. A part that is not set stays as it is, unless `reset` is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Emulation {
    pub reset: bool,
    pub size: Option<(u64, u64)>,
    pub dpr: Option<f64>,
    pub mobile: bool,
    pub touch: bool,
    pub user_agent: Option<String>,
    pub color_scheme: Option<String>,
}

impl Emulation {
    /// One of [`DEVICE_NAMES`].
    pub fn device(name: &str) -> Self {
        let apple = |system| {
            format!(
                "Mozilla/5.0 ({system} 17_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like \
                 Gecko) Version/17.0 Mobile/15E148 Safari/604.1"
            )
        };
        let android = |model| {
            format!(
                "Mozilla/5.0 (Linux; Android 14; {model}) AppleWebKit/537.36 (KHTML, like Gecko) \
                 Chrome/140.0.0.0 Mobile Safari/537.36"
            )
        };
        let (size, dpr, user_agent) = match name {
            "iphone-14" => ((390, 844), 3.0, apple("iPhone; CPU iPhone OS")),
            "iphone-14-pro-max" => ((430, 932), 3.0, apple("iPhone; CPU iPhone OS")),
            "ipad" => ((810, 1080), 2.0, apple("iPad; CPU OS")),
            "ipad-pro" => ((1024, 1366), 2.0, apple("iPad; CPU OS")),
            "pixel-7" => ((412, 915), 2.625, android("Pixel 7")),
            "galaxy-s23" => ((360, 780), 3.0, android("SM-S911B")),
            _ => return Self { reset: true, ..Self::default() },
        };
        let (size, dpr, user_agent) = (Some(size), Some(dpr), Some(user_agent));
        Self { reset: true, size, dpr, mobile: true, touch: true, user_agent, color_scheme: None }
    }

    /// This emulation on top of an earlier one.
    pub fn over(self, earlier: Self) -> Self {
        if self.reset {
            return self;
        }
        Self {
            reset: earlier.reset,
            size: self.size.or(earlier.size),
            dpr: self.dpr.or(earlier.dpr),
            mobile: earlier.mobile,
            touch: self.touch || earlier.touch,
            user_agent: self.user_agent.or(earlier.user_agent),
            color_scheme: self.color_scheme.or(earlier.color_scheme),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Screenshot(Screenshot),
    Viewport(Viewport),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Screenshot {
    #[serde(flatten)]
    pub file: Artifact,
    /// A smaller JPEG in base64, when one was asked for and the file itself is too large to show.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preview: Option<String>,
}

/// As the page measures it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Viewport {
    pub width: f64,
    pub height: f64,
    pub dpr: f64,
    pub touch: bool,
    pub dark: bool,
}
