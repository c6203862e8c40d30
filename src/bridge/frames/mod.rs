//! Frames from another origin, on a host that can reach them. Each gets an engine of its own, and a
//! [`Page`] can stand for one, so that every call works in it as it does in the top document.

mod locate;
mod looking;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::locate::Wanted;
use super::Page;
use super::document::{Document, gone};
use crate::command::{Code, Error, Result};
use crate::deadline::Deadline;
use crate::sync::lock;

/// A page full of advertisements must not make every command slow.
const MOST_FRAMES: usize = 20;
/// How long a frame may take to answer before a command goes on without it.
const ANSWER_TIME: Duration = Duration::from_secs(3);
/// The same for one that did not answer the last time.
const SECOND_CHANCE_TIME: Duration = Duration::from_millis(300);
const OBJECT_GROUP: &str = "frame";

/// What is known of a tab's frames, by their keys.
#[derive(Default)]
pub struct Known {
    documents: HashMap<String, Arc<Document>>,
    silent: HashSet<String>,
}

pub struct Frame {
    /// What the engine of the document around it calls it.
    key: String,
    parent: Option<Arc<Frame>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl<'a> Page<'a> {
    /// Whether there may be more to this tab than its top document's engine can see.
    pub fn may_have_frames(&self) -> bool {
        self.context.host().native().is_some_and(|native| native.may_have_frames(&self.id))
    }

    /// The frame with that key in this document, unless it does not answer.
    fn child(&self, key: &str) -> Option<Page<'a>> {
        let frame = Frame { key: key.to_owned(), parent: self.frame.clone() };
        let child = self.at(Some(Arc::new(frame)));
        let was_silent = lock(&self.tab.frames).silent.remove(key);
        let time = if was_silent { SECOND_CHANCE_TIME } else { ANSWER_TIME };
        let answer = child.peek::<Value>(&self.context.deadline(time));
        if answer.as_ref().is_err_and(|error| error.code != Code::StaleRef) {
            lock(&self.tab.frames).silent.insert(key.to_owned());
        }
        answer.ok().map(|_| child)
    }

    pub fn top(&self) -> Page<'a> {
        self.at(None)
    }

    fn at(&self, frame: Option<Arc<Frame>>) -> Page<'a> {
        let mut page = Page::new(self.context, self.id.clone());
        page.frame = frame;
        page
    }

    /// The document of one of this tab's frames, with the engine in it.
    pub(super) fn frame_document(
        &self,
        frame: &Frame,
        deadline: &Deadline,
    ) -> Result<Arc<Document>> {
        if let Some(known) = lock(&self.tab.frames).documents.get(&frame.key) {
            return Ok(known.clone());
        }
        let (host, parent) = (self.context.host(), self.at(frame.parent.clone()));
        let around = parent.document(deadline)?;
        let id =
            self.frame_id(&around, frame, deadline).inspect_err(|_| parent.forget_document())?;
        let own_process = host.native().and_then(|native| native.frame_address(id.as_str()?));
        let address = own_process.as_ref().unwrap_or(&around.tab);
        let (document, hello) = Document::attach_to_frame(host, address, &id, deadline)?;
        if hello.top {
            return Err(gone());
        }
        let document = Arc::new(document);
        let mut known = lock(&self.tab.frames);
        // Frames come and go unseen, and one that is still there is simply found again.
        if known.documents.len() > 4 * MOST_FRAMES {
            *known = Known::default();
        }
        known.documents.insert(frame.key.clone(), document.clone());
        Ok(document)
    }

    pub(super) fn forget_frame_document(&self, frame: &Frame) {
        lock(&self.tab.frames).documents.remove(&frame.key);
    }

    fn frame_id(&self, around: &Document, frame: &Frame, deadline: &Deadline) -> Result<Value> {
        let host = self.context.host();
        let element = around.element(host, &json!({ "frame": frame.key }), OBJECT_GROUP);
        let Some(object) = element.wait(deadline)?.get_mut("objectId").map(Value::take) else {
            return Err(Error::new(Code::StaleRef, "the frame is gone", "take a new snapshot"));
        };
        let node = host.devtools(&around.tab, "DOM.describeNode", json!({ "objectId": object }));
        host.devtools(&around.tab, "Runtime.releaseObject", json!({ "objectId": object }));
        node.wait(deadline)?["node"].get_mut("frameId").map(Value::take).ok_or_else(gone)
    }

    /// Scrolls the documents around this frame until a point of it shows. The answer is null, or
    /// the error that says what is in the way.
    pub(super) fn reveal(&self, mut point: Point) -> Result<Value> {
        let mut inner = self.frame.clone();
        while let Some(frame) = inner {
            let args = json!({ "key": frame.key, "point": point, "reveal": true });
            let once = self.context.deadline(Duration::ZERO);
            point = match self.at(frame.parent.clone()).call_until("passPoint", &args, &once) {
                Err(error) if matches!(error.code, Code::Covered | Code::NotVisible) => {
                    return Ok(json!(error));
                }
                passed => passed?,
            };
            inner = frame.parent.clone();
        }
        Ok(Value::Null)
    }

    /// Where a point of `document` is in the viewport of its process, which is where input goes.
    pub(super) fn input_point(&self, document: &Document, point: Point) -> Result<Point> {
        let Some(frame) = &self.frame else { return Ok(point) };
        let parent = self.at(frame.parent.clone());
        let around = parent.document(&self.context.call_deadline())?;
        if around.tab != document.tab {
            return Ok(point);
        }
        let passed = parent.call("passPoint", &json!({ "key": frame.key, "point": point }))?;
        parent.input_point(&around, passed)
    }
}

/// What was done with a frame, or `None` if it went away meanwhile.
pub fn unless_gone<T>(done: Result<T>) -> Result<Option<T>> {
    match done {
        Err(error)
            if matches!(error.code, Code::StaleRef | Code::DocumentGone | Code::Navigated) =>
        {
            Ok(None)
        }
        done => done.map(Some),
    }
}
