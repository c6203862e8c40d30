//! Sessions, cookies and traces as text.

use super::paging;
use crate::command::standalone::{
    CookieSummary, Listing, Reply, SessionSummary, StateSummary, Stopped, Trace,
};
use crate::command::{Artifact, Budget, Error, Result, quote};

pub fn text(reply: &Reply, budget: Budget) -> Result<String> {
    Ok(match reply {
        Reply::Started(session) => {
            format!("{}; reach it with `--session {}`", session_row(session), session.name)
        }
        Reply::SigningIn(SessionSummary { name, .. }) => format!(
            "a window is open for a person to sign in. Once they close it, or after \
             `cursor-browser --session {name} stop`, `--session {name}` is headless and signed in"
        ),
        Reply::Stopped(all) => lines(all.iter().map(stopped), "no session is running"),
        Reply::Listing(all) => paging::cut(&listing(all), budget),
        Reply::State(_) => return Err(Error::internal("a session's state is not for printing")),
        Reply::Saved(state) => format!("saved {} to {}", contents(state), state.path.display()),
        Reply::Loaded(state) => format!("loaded {} from {}", contents(state), state.path.display()),
        Reply::Deleted(path) => format!("deleted {}", path.display()),
        Reply::Cleared(name) => format!("cleared the cookies and storage of session {name}"),
        Reply::Cookies(all) => {
            paging::cut(&lines(all.iter().map(cookie_row), "no cookies"), budget)
        }
        Reply::CookieValue(text) | Reply::Done(text) => text.clone(),
        Reply::Pdf(file) => path_of(file),
        Reply::Trace(recorded) => trace(recorded),
    })
}

fn lines(rows: impl Iterator<Item = String>, if_none: &str) -> String {
    let text = rows.collect::<Vec<_>>().join("\n");
    if text.is_empty() { if_none.to_owned() } else { text }
}

fn path_of(file: &Artifact) -> String {
    file.path.as_ref().map(|path| path.display().to_string()).unwrap_or_default()
}

fn session_row(SessionSummary { name, browser }: &SessionSummary) -> String {
    match browser {
        Some(browser) => format!("session {name}: running ({browser})"),
        None => format!("session {name}: stopped"),
    }
}

fn stopped(Stopped { name, was_running, detached }: &Stopped) -> String {
    match (was_running, detached) {
        (false, _) => format!("session {name} was not running"),
        (true, false) => format!("stopped session {name}"),
        (true, true) => format!("detached session {name}; its browser keeps running"),
    }
}

fn listing(Listing { sessions, saved }: &Listing) -> String {
    let saved = saved.iter().map(|name| format!("saved state {name}"));
    lines(sessions.iter().map(session_row).chain(saved), "no sessions")
}

fn contents(state: &StateSummary) -> String {
    let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let (cookies, origins) = (counted(state.cookies, "cookie"), counted(state.origins, "origin"));
    format!("{cookies} and the local storage of {origins}")
}

fn cookie_row(cookie: &CookieSummary) -> String {
    let life = match cookie.seconds_left {
        None => "no expiry".to_owned(),
        Some(seconds @ ..7200) => format!("{} min left", seconds / 60),
        Some(seconds @ ..172_800) => format!("{} h left", seconds / 3600),
        Some(seconds) => format!("{} days left", seconds / 86_400),
    };
    let attributes = [
        cookie.http_only.then(|| "HttpOnly".to_owned()),
        cookie.secure.then(|| "Secure".to_owned()),
        cookie.same_site.as_ref().map(|policy| format!("SameSite={policy}")),
        Some(life),
    ];
    let attributes: Vec<_> = attributes.into_iter().flatten().collect();
    format!("{}  {}{}  {}", quote(&cookie.name), cookie.domain, cookie.path, attributes.join(", "))
}

fn trace(trace: &Trace) -> String {
    let cut = if trace.truncated { " (the buffer filled up, so the end is missing)" } else { "" };
    let mut text = format!("{}\n{} events{cut}; the longest:", path_of(&trace.file), trace.events);
    for event in &trace.longest {
        let detail = if event.detail.is_empty() { String::new() } else { quote(&event.detail) };
        text.push_str(format!("\n{:8.1} ms  {} {detail}", event.ms, event.name).trim_end());
    }
    text
}
