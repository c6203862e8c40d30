//! Puts what frames show into what their tab's top document shows.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{MOST_FRAMES, unless_gone};
use crate::bridge::Page;
use crate::command::look::{Snapshot, View};
use crate::command::{Line, Result};

impl Page<'_> {
    /// This document's snapshot, with each frame's lines below the line of that frame.
    pub fn snapshot_with_frames(&self, view: &View) -> Result<Snapshot> {
        let mut snapshot: Snapshot = self.call("snapshot", view)?;
        if snapshot.changes.is_some() {
            for frame in self.with_frames()?.iter().skip(1) {
                let inner = unless_gone(frame.call::<Snapshot>("snapshot", view))?;
                let lines = inner.and_then(|inner| inner.changes).map(|changes| changes.lines);
                snapshot.changes.iter_mut().zip(lines).for_each(|(all, new)| all.lines.extend(new));
            }
        }
        let whole = View { scope: None, diff: false, ..*view };
        snapshot.lines = self.splice(snapshot.lines, &whole, &mut { MOST_FRAMES })?;
        Ok(snapshot)
    }

    /// A line of this document, followed by those of its frame if it stands for one.
    pub fn expand_frame(&self, line: Line) -> Result<Vec<Line>> {
        self.splice(vec![line], &View::default(), &mut { MOST_FRAMES })
    }

    fn splice(&self, lines: Vec<Line>, view: &View, left: &mut usize) -> Result<Vec<Line>> {
        if !self.may_have_frames() {
            return Ok(lines);
        }
        let mut joined = Vec::with_capacity(lines.len());
        for mut line in lines {
            let key = line.frame.take().filter(|_| *left > 0);
            *left -= usize::from(key.is_some());
            let Some(inner) = key.map_or(Ok(None), |key| self.frame_lines(&key, view, left))?
            else {
                joined.push(line);
                continue;
            };
            let (depth, in_view) = (line.depth + 1, line.in_view);
            // A short snapshot does not say which of its lines are in view.
            let tells = inner.iter().any(|line| line.in_view);
            joined.push(Line { states: Vec::new(), ..line });
            joined.extend(inner.into_iter().map(|line| Line {
                depth: line.depth + depth,
                in_view: in_view && (line.in_view || !tells),
                ..line
            }));
        }
        Ok(joined)
    }

    fn frame_lines(&self, key: &str, view: &View, left: &mut usize) -> Result<Option<Vec<Line>>> {
        let Some(frame) = self.child(key) else { return Ok(None) };
        let inner = unless_gone(frame.call::<Snapshot>("snapshot", view))?;
        // The browser's page for a frame that failed to load is no part of the site.
        let inner = inner.filter(|inner| !inner.url.starts_with("chrome-error:"));
        inner.map(|inner| frame.splice(inner.lines, view, left)).transpose()
    }

    /// Calls a method that changes nothing in the top document, and merges in each frame's answer.
    pub fn gather<T: DeserializeOwned>(
        &self,
        method: &str,
        args: &impl Serialize,
        merge: impl Fn(&mut T, T),
    ) -> Result<T> {
        let mut all = self.call(method, args)?;
        for frame in self.with_frames()?.iter().skip(1) {
            unless_gone(frame.call(method, args))?.into_iter().for_each(|one| merge(&mut all, one));
        }
        Ok(all)
    }
}
