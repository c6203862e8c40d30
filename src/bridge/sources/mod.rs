//! From the places that a browser names to files and lines in the workspace.

mod build_error;
mod edits;
mod finder;
mod stack;
mod template;
mod workspace;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use sourcemap::DecodedMap;
use url::Url;

use self::finder::{Clue, Finder};
pub use self::stack::{jsx_frame, served as served_frame};
pub use self::template::TagHints;
pub use self::workspace::Workspace;
use super::{Context, Page};
use crate::command::activity::{ConsoleEntry, Frame, Origin};
use crate::command::debug::BuildError;
use crate::deadline::Deadline;
use crate::sync::lock;

/// After this long, the frames that are left are given as they were served.
const MAPPING_TIME: Duration = Duration::from_secs(5);

pub type Listing = Mutex<Option<Arc<Workspace>>>;

/// The workspace's files, listed again if the last list is older than `age`, or than an edit.
pub fn workspace(context: &Context, age: Duration) -> Arc<Workspace> {
    let folders = match &context.bridge.window.project.paths[..] {
        [] => context.options.folder.iter().cloned().collect(),
        own => own.to_vec(),
    };
    let mut kept = lock(&context.bridge.workspace);
    let current = match kept.take().filter(|known| known.folders == folders) {
        Some(known) if known.listed.elapsed() <= age && !known.history.is_outdated() => known,
        Some(known) => Arc::new(Workspace::list(folders).after(&known)),
        None => Arc::new(Workspace::list(folders)),
    };
    kept.insert(current).clone()
}

/// Maps places for one command. Scripts change between commands, so nothing is kept for longer.
pub struct Sources<'a> {
    page: &'a Page<'a>,
    deadline: Deadline,
    workspace: OnceCell<Arc<Workspace>>,
    finder: RefCell<Finder>,
    scripts: HashMap<String, Script>,
}

enum Script {
    /// The map's sources are relative to `base`.
    Mapped {
        base: String,
        map: Box<DecodedMap>,
    },
    Unmapped {
        lines: Option<usize>,
    },
}

#[derive(Deserialize)]
struct Download {
    url: String,
    map: Option<String>,
    lines: Option<usize>,
}

impl<'a> Sources<'a> {
    pub fn new(page: &'a Page<'a>) -> Self {
        let deadline = page.context.deadline(MAPPING_TIME);
        Self {
            page,
            deadline,
            workspace: OnceCell::new(),
            finder: RefCell::default(),
            scripts: HashMap::new(),
        }
    }

    fn workspace(&self) -> &Workspace {
        self.workspace.get_or_init(|| workspace(self.page.context, Duration::ZERO))
    }

    fn find(&self, name: &str, clue: Clue) -> Option<PathBuf> {
        self.finder.borrow_mut().find(self.workspace(), name, clue)
    }

    pub fn map_stacks(&mut self, entries: &mut [ConsoleEntry]) {
        for entry in entries {
            let frames = entry.stack.take().map(|text| stack::parse(&text)).unwrap_or_default();
            self.survey(frames.iter().cloned());
            entry.frames = frames.into_iter().map(|frame| self.map(frame)).collect();
        }
    }

    /// To be called before mapping them, since a later frame may tell which app an earlier is in.
    pub fn survey(&mut self, frames: impl Iterator<Item = Frame>) {
        for frame in frames {
            if !self.finder.borrow().has_settled() {
                self.map(frame);
            }
        }
    }

    pub fn map(&mut self, frame: Frame) -> Frame {
        if frame.origin == Origin::Library {
            return frame;
        }
        if !self.scripts.contains_key(&frame.file) {
            self.scripts.insert(frame.file.clone(), self.load(&frame.file));
        }
        match &self.scripts[&frame.file] {
            Script::Mapped { base, map } => self.original(&frame, base, map),
            Script::Unmapped { lines } => self.unchanged(&frame, *lines),
        }
        .unwrap_or(frame)
    }

    fn load(&self, url: &str) -> Script {
        let ask = || self.page.call_until("loadSourceMap", &json!({ "url": url }), &self.deadline);
        let download = if self.deadline.has_passed() { None } else { ask().ok().flatten() };
        let Some(Download { url: base, map, lines }) = download else {
            return Script::Unmapped { lines: None };
        };
        let decoded = map.and_then(|map| match map.starts_with("data:") {
            true => sourcemap::decode_data_url(&map).ok(),
            false => sourcemap::decode_slice(map.as_bytes()).ok(),
        });
        decoded
            .map_or(Script::Unmapped { lines }, |map| Script::Mapped { base, map: Box::new(map) })
    }

    fn original(&self, frame: &Frame, base: &str, map: &DecodedMap) -> Option<Frame> {
        // An unknown column is taken for the line's end, since its start may map to nothing.
        let column = frame.column.checked_sub(1).unwrap_or(u32::MAX);
        let token = map.lookup_token(frame.line.checked_sub(1)?, column)?;
        let source = token.get_source()?;
        let resolved = Url::parse(base).and_then(|base| base.join(source));
        let name = resolved.as_ref().map_or(source, Url::as_str);
        let contents = token.get_source_view().map(|view| view.source());
        let (file, origin) = match stack::is_library(name) {
            true => (workspace::source_path(name), Origin::Library),
            false => (self.locate(name, contents.map_or(Clue::None, Clue::Text)), Origin::Source),
        };
        let (line, column) = token.get_src();
        let column = if frame.column == 0 { 0 } else { column.checked_add(1)? };
        Some(Frame {
            function: frame.function.clone(),
            file,
            line: line.checked_add(1)?,
            column,
            origin,
        })
    }

    /// A script without a map is its own source if it was served as it was written.
    fn unchanged(&self, frame: &Frame, lines: Option<usize>) -> Option<Frame> {
        let clue = Clue::Lines(lines.filter(|lines| *lines > 1)?);
        let file = self.find(&frame.file, clue).filter(|file| clue.fits(file))?;
        Some(Frame { file: self.workspace().show(&file), origin: Origin::Source, ..frame.clone() })
    }

    /// The path in the workspace, or else the source's own name.
    fn locate(&self, name: &str, clue: Clue) -> String {
        let found = self.find(name, clue);
        found.map_or_else(|| workspace::source_path(name), |file| self.workspace().show(&file))
    }

    /// `None` for a file of a library.
    pub fn own_file(&self, name: &str) -> Option<String> {
        (!stack::is_library(name)).then(|| self.locate(name, Clue::None))
    }

    pub fn line_of_tag(&self, file: &str, tag: &str, hints: &TagHints) -> Option<u32> {
        let source = self.workspace().text_of(&self.find(file, Clue::None)?)?;
        template::line_of_tag(&source, tag, hints)
    }

    /// The component whose tag is at that place. `file` is as it is shown.
    pub fn component_at(&self, file: &str, line: u32, column: u32) -> Option<String> {
        let path = self.workspace().folders.first()?.join(file);
        let source = self.workspace().text_of(&path)?;
        template::component_at(&source, line, column).map(str::to_owned)
    }

    pub fn summarise(&self, error: &BuildError) -> BuildError {
        let summary = build_error::summarise(error);
        BuildError { file: summary.file.map(|file| self.locate(&file, Clue::None)), ..summary }
    }
}
