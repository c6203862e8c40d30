//! Keeping in step with a development server, so that a command never sees the code from before an edit.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;

use super::actions::await_load;
use super::sources::{self, Sources};
use super::{Context, Page};
use crate::command::debug::{BuildError, NEEDS_RELOAD};
use crate::command::{Code, Error, Result};
use crate::deadline::Deadline;
use crate::sync::lock;

/// Unless the caller has set a timeout.
const UPDATE_TIME: Duration = Duration::from_secs(10);
/// How long a server gets to notice an edit. An edit that is none of its business costs this once.
const NOTICE_TIME: Duration = Duration::from_millis(1500);
const NOTICE_CHECK: Duration = Duration::from_millis(10);
const FOLLOW_SLICE_MS: u64 = 250;
/// A new file matters only once an older one has been edited to use it.
const LISTING_AGE: Duration = Duration::from_secs(10);

/// What the bridge remembers of a tab's dev server between commands.
#[derive(Default)]
pub struct Memory {
    /// A document that is known to have none.
    plain_document: Option<String>,
    /// The bad news that the caller was last given.
    told: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sighting {
    server: Option<Server>,
    /// The page has loaded, so a server that has not shown itself will not.
    is_final: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Server {
    name: String,
    connected: bool,
    updating: bool,
    /// An update has finished since the last time that anybody asked.
    updated: bool,
    /// It has taken in the edits that are older than this, as it has those before the load.
    noticed_ms_ago: f64,
    builds_silently: bool,
    /// The names of the files that the page has loaded, where the server serves them one by one.
    modules: Option<Vec<String>>,
    error: Option<BuildError>,
    /// The framework could not apply the last update.
    stuck: bool,
    #[serde(skip)]
    has_ignored_edit: bool,
}

impl Server {
    fn unfinished(&self) -> String {
        format!("{} has not finished a hot update", self.name)
    }
}

impl Context<'_> {
    /// [`Context::page`] for a look or an action: a pending hot update finishes first, and the dev
    /// server's bad news becomes a note.
    pub fn updated_page(&self) -> Result<Page<'_>> {
        let page = self.page()?;
        catch_up(&page)?.into_iter().for_each(|news| self.note(news));
        Ok(page)
    }
}

/// Lets a pending update finish. Returns what has gone wrong since the last command.
fn catch_up(page: &Page) -> Result<Option<String>> {
    Ok(follow_briefly(page)?.and_then(|server| match server.updating {
        true => Some(server.unfinished()),
        false => untold_news(page, &server),
    }))
}

/// The same for a verdict, which has the bad news itself and must not be about the old code.
/// Returns whether the server has ignored the last edit.
pub fn finish(page: &Page) -> Result<bool> {
    let Some(server) = follow_briefly(page)? else { return Ok(false) };
    if server.updating {
        return Err(Error::new(
            Code::Timeout,
            server.unfinished(),
            "try again, or raise --timeout",
        ));
    }
    untold_news(page, &server);
    Ok(server.has_ignored_edit)
}

fn follow_briefly(page: &Page) -> Result<Option<Server>> {
    let known = known_document(page);
    if known.is_some() && known == lock(&page.tab.updates).plain_document {
        return Ok(None);
    }
    let options = &page.context.options;
    let time = options.timeout_ms.map_or(UPDATE_TIME, |_| options.wait_time());
    follow(page, &page.context.deadline(time))
}

fn untold_news(page: &Page, server: &Server) -> Option<String> {
    let news = bad_news(page, server);
    let told = std::mem::replace(&mut lock(&page.tab.updates).told, news.clone());
    news.filter(|news| told.as_ref() != Some(news))
}

/// Waits for a hot update that no command has seen yet, whether it is still to come or over.
pub fn await_update(page: &Page, deadline: &Deadline) -> Result<()> {
    loop {
        let Some(server) = follow(page, deadline)? else {
            return Err(Error::new(
                Code::Unsupported,
                "the page is not connected to a Vite, Next.js or webpack dev server",
                "use `reload`, or wait for --text",
            ));
        };
        if server.updated && !server.updating {
            let news = bad_news(page, &server);
            lock(&page.tab.updates).told.clone_from(&news);
            return news
                .map_or(Ok(()), |news| Err(Error::new(Code::CheckFailed, news, "fix that")));
        }
        if deadline.has_passed() {
            let news = bad_news(page, &server).map(|news| format!("; {news}")).unwrap_or_default();
            let message = format!("no hot update has finished since the last command{news}");
            return Err(Error::new(
                Code::Timeout,
                message,
                "check that this page uses the edited file",
            ));
        }
        deadline.pause(NOTICE_CHECK)?;
    }
}

fn known_document(page: &Page) -> Option<String> {
    lock(&page.tab.document).as_ref().map(|document| document.id.clone())
}

/// The server's state once it has dealt with every edit, or at the deadline.
fn follow(page: &Page, deadline: &Deadline) -> Result<Option<Server>> {
    let (mut document, mut updated) = (known_document(page), false);
    let mut edited: Option<Option<Instant>> = None;
    let mut probes = false;
    loop {
        let asked = Instant::now();
        let Sighting { server, is_final } =
            page.call("followUpdate", &json!({ "waitMs": FOLLOW_SLICE_MS, "probes": probes }))?;
        let before = std::mem::replace(&mut document, known_document(page));
        // An update that cannot be applied in place reloads the page.
        if before.is_some() && before != document && (server.is_some() || edited.is_some()) {
            updated = true;
            match await_load(page, deadline) {
                Err(error) if error.code != Code::Timeout => return Err(error),
                _ => continue,
            }
        }
        let Some(server) = server else {
            lock(&page.tab.updates).plain_document = document.filter(|_| is_final);
            return Ok(None);
        };
        updated |= server.updated;
        let edited = *edited.get_or_insert_with(|| last_edit(page, &server));
        // Spans of time are compared, since the page may be on another machine's clock.
        let is_unheard = |age: &Duration| age.as_secs_f64() * 1e3 < server.noticed_ms_ago;
        let unheard_for = edited.map(|at| asked - at).filter(is_unheard);
        let unheard_for = unheard_for.filter(|_| server.connected);
        let is_overdue = unheard_for.is_some_and(|age| age >= NOTICE_TIME);
        // The silence of such a server proves nothing, so it is asked.
        probes = is_overdue && server.builds_silently && !server.updating;
        let awaits_notice = unheard_for.is_some() && (!is_overdue || probes);
        if !(server.updating || awaits_notice) || deadline.has_passed() {
            return Ok(Some(Server { updated, has_ignored_edit: is_overdue, ..server }));
        }
        deadline.pause(NOTICE_CHECK)?;
    }
}

fn last_edit(page: &Page, server: &Server) -> Option<Instant> {
    let age = sources::workspace(page.context, LISTING_AGE).last_edit(server.modules.as_deref())?;
    Instant::now().checked_sub(age)
}

fn bad_news(page: &Page, server: &Server) -> Option<String> {
    if !server.connected {
        return Some(format!(
            "the {} dev server has gone away; the page is out of date",
            server.name
        ));
    }
    let error = server.error.as_ref().map(|error| Sources::new(page).summarise(error).to_string());
    error.or_else(|| server.stuck.then(|| NEEDS_RELOAD.to_owned()))
}
