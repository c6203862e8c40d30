//! Going somewhere, and knowing for sure that the tab got there.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::{look, tabs};
use crate::bridge::sources::Sources;
use crate::bridge::{Context, Page};
use crate::command::activity::Activity;
use crate::command::navigate::{Arrival, Command, Reply};
use crate::command::{Code, Error, Result, quote};
use crate::deadline::Deadline;
use crate::host::Navigation;

/// A frozen or crashed page must not keep us from leaving it.
const DEPARTURE_TIME: Duration = Duration::from_secs(2);
const THAW_TIME: Duration = Duration::from_millis(500);
/// Cursor answers only at `load`, or never, so after this long the page itself is asked.
const ANSWER_CHECK: Duration = Duration::from_millis(40);
const ARRIVAL_CHECK: Duration = Duration::from_millis(5);
/// How long a new document may lag behind the host's word that the navigation is over.
const COMMIT_TIME: Duration = Duration::from_secs(1);
const SERVER_CHECK: Duration = Duration::from_millis(200);
/// How long a loaded page may keep fetching and drawing before it is shown as it is.
const SETTLE_TIME: Duration = Duration::from_secs(2);
const FOLLOW_SLICE_MS: u64 = 250;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub document: String,
    pub url: String,
    /// Names the history entry, which also changes within one document.
    entry: Option<String>,
    error_code: Option<String>,
}

#[derive(Deserialize)]
pub struct Load {
    progress: Progress,
    status: Option<u16>,
    #[serde(default)]
    activity: Box<Activity>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Progress {
    Loading,
    Busy,
    Settled,
}

pub fn run(context: &Context, command: Command) -> Result<Reply> {
    Ok(match command {
        Command::Open { url, new_tab, wait_server } => {
            let (page, load) = open(context, &url, Opening { new_tab, wait_server })?;
            Reply::Arrival(arrival(&page, load)?)
        }
        Command::Back => revisit(context, Navigation::Back)?,
        Command::Forward => revisit(context, Navigation::Forward)?,
        Command::Reload { hard } => revisit(context, Navigation::Reload { ignore_cache: hard })?,
        Command::Tabs => Reply::Tabs(tabs::list(context)?),
        Command::Select { id } => Reply::Selected(tabs::select(context, &id)?),
        Command::Close(closing) => Reply::Closed(tabs::close(context, closing)?),
        Command::Lock(locked) => {
            context.host().set_locked(&context.page()?.id, locked, &context.call_deadline())?;
            Reply::Locked(locked)
        }
        Command::Url => Reply::Value(context.page()?.facts()?.url),
        Command::Title => Reply::Value(context.page()?.facts()?.title),
    })
}

#[derive(Default)]
pub struct Opening {
    pub new_tab: bool,
    pub wait_server: bool,
}

/// Loads a page and lets it settle.
pub fn open<'a>(context: &'a Context, url: &str, how: Opening) -> Result<(Page<'a>, Load)> {
    let url = context.host().admit_destination(url, &context.call_deadline())?;
    let page = if how.new_tab { context.new_page()? } else { context.page_to_load_in()? };
    let turn = page.take_turn()?;
    let deadline = context.wait_deadline();
    let load = loop {
        match travel(&page, Navigation::To(&url), &deadline) {
            Err(error) if how.wait_server && error.code == Code::NavigationFailed => {
                deadline.pause(SERVER_CHECK)?;
                if deadline.remaining() < SERVER_CHECK {
                    return Err(error.with_next("start the server, or raise --timeout"));
                }
            }
            load => break load?,
        }
    };
    drop(turn);
    Ok((page, load))
}

/// The page for a command that takes an optional address to open first.
pub fn page_at<'a>(context: &'a Context, url: Option<&str>) -> Result<Page<'a>> {
    let Some(url) = url else { return context.updated_page() };
    let (page, load) = open(context, url, Opening::default())?;
    if let Some(status @ 400..) = load.status {
        context.note(format!("HTTP {status}"));
    }
    Ok(page)
}

pub fn arrival(page: &Page, load: Load) -> Result<Arrival> {
    let Load { status, mut activity, .. } = load;
    let snapshot = match page.context.batch {
        Some(_) if !page.context.options.snap => page.call("state", &())?,
        _ => look::default_snapshot(page)?,
    };
    Sources::new(page).map_stacks(&mut activity.faults.errors);
    Ok(Arrival { tab: page.id.clone(), status, activity, snapshot })
}

fn revisit(context: &Context, navigation: Navigation) -> Result<Reply> {
    let page = context.page()?;
    let _turn = page.take_turn()?;
    let load = travel(&page, navigation, &context.wait_deadline())?;
    arrival(&page, load).map(Reply::Arrival)
}

fn travel(page: &Page, navigation: Navigation, deadline: &Deadline) -> Result<Load> {
    depart(page, navigation, deadline)
        .and_then(|state| {
            check_loaded(&state, navigation)?;
            await_load(page, deadline)
        })
        .map_err(|error| if error.code == Code::Timeout { give_up(page) } else { error })
}

/// Returns once the tab shows something other than it did.
fn depart(page: &Page, navigation: Navigation, deadline: &Deadline) -> Result<State> {
    let before = match page.peek::<State>(&deadline.within(DEPARTURE_TIME)) {
        Err(error) if matches!(error.code, Code::TabClosed | Code::Cancelled) => return Err(error),
        Err(error) if error.code == Code::Timeout => thaw(page, deadline),
        before => before.ok(),
    };
    let sent = page.context.host().navigate(&page.id, navigation, deadline)?;
    let mut answered: Option<Deadline> = None;
    while !deadline.has_passed() {
        if answered.is_some() {
            deadline.pause(ARRIVAL_CHECK)?;
        } else if let Some(moved) = sent.poll(&deadline.within(ANSWER_CHECK))? {
            if moved == false {
                let message = "the history has no page in that direction";
                return Err(Error::new(Code::NavigationFailed, message, "use `open <url>`"));
            }
            answered = Some(deadline.within(COMMIT_TIME));
        } else if before.is_none() {
            continue;
        }
        let overdue = answered.as_ref().is_some_and(Deadline::has_passed);
        let now: State = match page.peek(deadline) {
            // The crashed page is still there, or a script was cut off by the navigation.
            Err(error) if matches!(error.code, Code::TabCrashed | Code::HostError) && !overdue => {
                continue;
            }
            now => now?,
        };
        if before.as_ref().is_none_or(|before| has_moved(before, &now, navigation)) {
            if is_error_page(&now) {
                // The host's own account of the failure names its cause.
                sent.poll(&deadline.within(ANSWER_CHECK))?;
            }
            return Ok(now);
        }
        if overdue && matches!(navigation, Navigation::To(_)) {
            return Err(Error::new(
                Code::NavigationFailed,
                "no page was loaded: the address gave a download or no content",
                "check the address; the tab still shows the earlier page",
            ));
        }
    }
    Err(crate::host::no_answer())
}

/// A script that never ends holds up the next page of its site too, so it is ended first.
fn thaw(page: &Page, deadline: &Deadline) -> Option<State> {
    let host = page.context.host();
    if !host.capabilities().devtools {
        return None;
    }
    for method in ["Page.stopLoading", "Runtime.terminateExecution"] {
        host.devtools(&page.id, method, json!({}));
    }
    // If no script is running, the next one is ended instead: this look, not the new page's.
    page.peek(&deadline.within(THAW_TIME)).ok()
}

fn has_moved(before: &State, now: &State, navigation: Navigation) -> bool {
    let without_fragment = |url: &str| url.split('#').next().map(str::to_owned);
    now.document != before.document
        || match navigation {
            Navigation::To(url) => {
                url.contains('#') && without_fragment(url) == without_fragment(&before.url) && {
                    now.url == url || now.url != before.url
                }
            }
            Navigation::Back | Navigation::Forward => {
                now.entry != before.entry || now.url != before.url
            }
            Navigation::Reload { .. } => false,
        }
}

fn is_error_page(state: &State) -> bool {
    state.url.starts_with("chrome-error:")
}

fn check_loaded(state: &State, navigation: Navigation) -> Result<()> {
    match navigation {
        Navigation::To(url) if is_error_page(state) => Err(load_failure(url, state)),
        _ if is_error_page(state) => Err(load_failure("the page", state)),
        _ => Ok(()),
    }
}

fn load_failure(what: &str, state: &State) -> Error {
    let cause = state.error_code.as_deref().map_or_else(
        || "no server answered, the name is unknown or the certificate was refused".to_owned(),
        quote,
    );
    Error::new(
        Code::NavigationFailed,
        format!("could not load {what}: {cause}"),
        "check the address and that its server runs; `open --wait-server` waits for one",
    )
}

/// Waits for the tab's document to be parsed, then briefly for it to settle.
pub fn await_load(page: &Page, deadline: &Deadline) -> Result<Load> {
    let mut settling: Option<Deadline> = None;
    loop {
        let load = page.call_until("followLoad", &json!({ "waitMs": FOLLOW_SLICE_MS }), deadline);
        // A redirect or a click can end on the error page, which no allowlist admits.
        let document = page.document(deadline);
        if document.is_ok_and(|document| document.url().starts_with("chrome-error:"))
            || load.is_err()
        {
            let state = page.peek(&deadline.within(DEPARTURE_TIME));
            state.ok().map_or(Ok(()), |state| check_loaded(&state, Navigation::Back))?;
        }
        let load: Load = load?;
        let done = match load.progress {
            Progress::Settled => true,
            Progress::Busy => {
                settling.get_or_insert_with(|| deadline.within(SETTLE_TIME)).has_passed()
            }
            Progress::Loading if deadline.has_passed() => return Err(crate::host::no_answer()),
            Progress::Loading => false,
        };
        if done {
            return Ok(load);
        }
    }
}

/// While a navigation waits for its response, every other call to the tab waits with it.
pub fn give_up(page: &Page) -> Error {
    if page.context.host().capabilities().devtools {
        page.context.host().devtools(&page.id, "Page.stopLoading", json!({}));
    }
    let waited = page.context.options.wait_time().as_millis();
    Error::new(
        Code::Timeout,
        format!(
            "the page did not load within {waited} ms; it may be frozen, or a prompt may be waiting"
        ),
        "check its server and the window, raise --timeout, or leave the tab with `open <url> --new-tab`",
    )
}
