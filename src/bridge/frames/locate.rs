//! Which of a tab's documents holds a target. Each ranks its own matches, and the best one wins.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{MOST_FRAMES, unless_gone};
use crate::bridge::Page;
use crate::command::{Code, Error, Line, Result, Target};

const RETRY_PAUSE: Duration = Duration::from_millis(25);

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Wanted<'a> {
    pub targets: Vec<&'a Target>,
    /// A field ranks above other matches, such as its label's text.
    pub wants_field: bool,
    pub describes: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Survey {
    frames: Vec<String>,
    focused_frame: Option<String>,
    /// One for each target.
    finds: Vec<Option<Find>>,
}

#[derive(Deserialize)]
struct Find {
    /// Lower is better.
    rank: u32,
    shown: bool,
    /// The first few of those that are shown, if they were asked for.
    #[serde(default)]
    lines: Vec<Line>,
}

impl<'a> Page<'a> {
    /// This document, then those of the frames that show in it, however deep.
    pub fn with_frames(&self) -> Result<Vec<Page<'a>>> {
        if !self.may_have_frames() {
            return Ok(vec![self.top()]);
        }
        Ok(self.survey(&Wanted::default())?.into_iter().map(|(page, _)| page).collect())
    }

    /// The document that holds a target, if there is one to look for.
    pub fn holding(self, target: Option<&Target>) -> Result<Self> {
        self.holding_all(&Wanted { targets: target.into_iter().collect(), ..Wanted::default() })
    }

    /// The document that holds the targets. Where none does in time, the top one, to say so itself.
    pub fn holding_all(&self, wanted: &Wanted) -> Result<Self> {
        if wanted.targets.is_empty() || !self.may_have_frames() {
            return Ok(self.top());
        }
        let ready = self.context.deadline(self.context.options.ready_time());
        // A ref that no document has given out will not turn up.
        let may_appear = wanted.targets.iter().any(|target| !matches!(target, Target::Ref { .. }));
        loop {
            let mut surveys = self.survey(wanted)?;
            let holder = self.common_holder(&surveys, wanted)?;
            if holder.is_some() || !may_appear || ready.has_passed() {
                let (mut page, _) = surveys.swap_remove(holder.unwrap_or(0));
                page.ready = Some(ready);
                return Ok(page);
            }
            ready.pause(RETRY_PAUSE)?;
        }
    }

    /// Later targets may appear only as the first ones are acted on, so it is enough to find one.
    fn common_holder(&self, surveys: &[(Self, Survey)], wanted: &Wanted) -> Result<Option<usize>> {
        let mut common = None;
        for target in 0..wanted.targets.len() {
            match holders(surveys, target)[..] {
                [] => {}
                [(holder, _)] if *common.get_or_insert(holder) == holder => {}
                [_] => {
                    let message = "the targets are in frames of different origins";
                    return Err(Error::new(Code::Unsupported, message, "act on one at a time"));
                }
                _ => return Err(self.ambiguous(wanted, target)?),
            }
        }
        Ok(common)
    }

    fn ambiguous(&self, wanted: &Wanted, target: usize) -> Result<Error> {
        let targets = vec![wanted.targets[target]];
        let surveys = self.survey(&Wanted { targets, describes: true, ..*wanted })?;
        let mut message = "the target matches visible elements in several frames:".to_owned();
        let lines = holders(&surveys, 0).into_iter().flat_map(|(_, find)| &find.lines);
        message.extend(lines.map(|line| format!("\n  {line}")));
        Ok(Error::new(Code::Ambiguous, message, "use one of these refs, or a narrower target"))
    }

    /// The document that keys go to.
    pub fn holding_focus(&self) -> Result<Self> {
        let mut page = self.top();
        while self.may_have_frames()
            && let Some(key) = page.call::<Survey>("locate", &Wanted::default())?.focused_frame
            && let Some(child) = page.child(&key)
        {
            page = child;
        }
        Ok(page)
    }

    fn survey(&self, wanted: &Wanted) -> Result<Vec<(Self, Survey)>> {
        let top = self.top();
        let survey: Survey = top.call("locate", wanted)?;
        let mut surveys = vec![(top, survey)];
        let (mut next, mut left) = (0, MOST_FRAMES);
        while let Some((page, survey)) = surveys.get(next) {
            let keys = &survey.frames[..survey.frames.len().min(left)];
            left -= keys.len();
            for child in keys.iter().filter_map(|key| page.child(key)).collect::<Vec<_>>() {
                surveys.extend(unless_gone(child.call("locate", wanted))?.map(|it| (child, it)));
            }
            next += 1;
        }
        Ok(surveys)
    }
}

/// The documents with the best matches for a target. Of those whose matches are hidden, the first.
fn holders<P>(surveys: &[(P, Survey)], target: usize) -> Vec<(usize, &Find)> {
    let finds = surveys.iter().map(|(_, survey)| survey.finds.get(target)?.as_ref());
    let mut finds: Vec<_> = finds.enumerate().filter_map(|(at, find)| Some((at, find?))).collect();
    finds.sort_by_key(|(_, find)| find.rank);
    let best = finds.first().map(|(at, find)| (*at, find.rank));
    finds.retain(|(at, find)| {
        best.is_some_and(|(first, rank)| *at == first || (find.shown && find.rank == rank))
    });
    finds
}
