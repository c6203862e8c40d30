//! Judging the page as the latest code draws it.

use serde_json::json;

use crate::bridge::actions::{navigate, view};
use crate::bridge::sources::Sources;
use crate::bridge::{Context, updates};
use crate::command::Result;
use crate::command::activity::{ConsoleEntry, Origin};
use crate::command::debug::{Verdict, Verification};
use crate::command::navigate::Command::Reload;
use crate::command::view::Emulation;
use crate::sync::lock;

pub fn run(context: &Context, wanted: &Verification) -> Result<Verdict> {
    let page = if wanted.url.is_some() { context.page_to_load_in()? } else { context.page()? };
    let args = json!({
        "texts": wanted.texts,
        "absentTexts": wanted.absent_texts,
        "waitMs": context.options.wait_time().as_millis() as u64,
    });
    let check = || {
        if let Some(url) = &wanted.url {
            navigate::open(context, url, navigate::Opening::default())?;
        }
        let has_ignored_edit = updates::finish(&page)?;
        navigate::await_load(&page, &context.wait_deadline())?;
        let verdict: Verdict = page.call("checkHealth", &args)?;
        // An edit that brings back the last good code is no news to some servers.
        if !(verdict.reloads_first || has_ignored_edit && verdict.build_error.is_some()) {
            return Ok(verdict);
        }
        context.note("reloaded: the last edit could not reach the page".to_owned());
        navigate::run(context, Reload { hard: false })?;
        updates::finish(&page)?;
        page.call("checkHealth", &args)
    };
    let mut verdict = match &wanted.device {
        None => check()?,
        Some(device) => {
            let earlier = Emulation { reset: true, ..lock(&page.tab.emulation).clone() };
            let color_scheme = earlier.color_scheme.clone();
            view::emulate(&page, Emulation { color_scheme, ..Emulation::device(device) })?;
            let checked = check();
            let restored = view::emulate(&page, earlier);
            Verdict { device: Some(device.clone()), ..checked.and_then(|v| restored.map(|_| v))? }
        }
    };
    if verdict.had_faults && verdict.findings() == 0 {
        let note = "faults from before the edits are not counted; `verify URL` loads the page anew";
        context.note(note.to_owned());
    }
    let mut sources = Sources::new(&page);
    sources.map_stacks(&mut verdict.faults.errors);
    verdict.build_error = verdict.build_error.map(|error| sources.summarise(&error));
    if verdict.build_error.is_some() {
        // The dev server's client logs the same error in more words.
        let is_own =
            |entry: &ConsoleEntry| entry.frames.iter().any(|at| at.origin != Origin::Library);
        verdict.faults.errors.retain(is_own);
    }
    Ok(verdict)
}
