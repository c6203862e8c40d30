//! The bridge process of a session: it owns the browser, keeps its cookies and ends when idle.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use super::folder::Session;
use super::jar::Jar;
use super::lifetime::START_TIME;
use super::plan::{Plan, Record};
use crate::bridge::{Farewell, Identity, Server};
use crate::command::standalone::Display;
use crate::command::{Error, Result};
use crate::deadline::Deadline;
use crate::host::chromium::{ChromiumHost, Endpoint, Launch, Source};
use crate::{files, page, windows};

const IDLE_VARIABLE: &str = "CURSOR_BROWSER_IDLE_SECONDS";
const DEFAULT_IDLE_SECONDS: u64 = 30 * 60;
/// A command that asks whether the session runs holds the bridge's lock for a moment.
const LOCK_TIME: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_secs(1);
/// So that the next command after a sign-in finds its window's browser gone.
const SIGN_IN_TICK: Duration = Duration::from_millis(100);

/// Runs `serve-session NAME`. The plan comes on standard input; how the start went goes out.
pub fn serve(words: &[String]) -> Result<()> {
    let session = Session::named(words.first().map_or("", String::as_str))?;
    let serve = || {
        let bridge = Bridge::start(session.clone());
        report(bridge.as_ref().map(drop));
        bridge?.run()
    };
    files::lock_within(&session.bridge_lock(), LOCK_TIME, serve)
        .inspect_err(|error| report(Err(error)))?
}

fn report(outcome: std::result::Result<(), &Error>) {
    let _ = writeln!(std::io::stdout(), "{}", serde_json::json!(outcome));
}

/// `None` for never.
fn idle_limit() -> Result<Option<Duration>> {
    let text = std::env::var(IDLE_VARIABLE).ok().filter(|text| !text.is_empty());
    let seconds =
        text.map_or(Ok(DEFAULT_IDLE_SECONDS), |text| text.trim().parse()).map_err(|_| {
            Error::usage(format!("{IDLE_VARIABLE} is not a number"), "give seconds, or 0 for never")
        })?;
    Ok((seconds > 0).then(|| Duration::from_secs(seconds)))
}

struct Bridge {
    session: Session,
    host: Arc<ChromiumHost>,
    server: Server,
    /// These two are `None` for a browser that we attached to.
    jar: Option<Jar>,
    display: Option<Display>,
    idle_limit: Option<Duration>,
}

impl Bridge {
    fn start(session: Session) -> Result<Self> {
        let plan = std::io::read_to_string(std::io::stdin()).map_err(Error::internal)?;
        let plan: Plan = serde_json::from_str(&plan).map_err(Error::internal)?;
        let idle_limit = idle_limit()?;
        let (source, display) = match plan.clone() {
            Plan::Connect { address } => (Source::Attach(Endpoint::parse(&address)?), None),
            Plan::Launch { program, flags, display } => {
                (launch_source(&session, program, flags, display)?, Some(display))
            }
        };
        let jar = display.map(|_| Jar::open(session.cookie_file())).transpose()?;
        let keepsakes = jar.as_ref().map(|jar| jar.kept.clone()).unwrap_or_default();
        let earlier = Record::read(&session)?;
        let record = Record { running: Some(plan), chosen: earlier.chosen.clone() };
        // A person's browser still has the tab in which an earlier bridge worked.
        let has_tab = display.is_none() && earlier.running == record.running;
        let deadline = Deadline::after(START_TIME);
        // The record is written while the browser starts, since the disk may take as long.
        let (host, recorded) = std::thread::scope(|scope| {
            let writer = scope.spawn(|| record.write(&session));
            (ChromiumHost::start(source, &page::RECORDER, keepsakes, &deadline), writer.join())
        });
        let recorded = recorded.expect("writing a file does not panic");
        let serve = |host: &Arc<ChromiumHost>| {
            recorded?;
            if !has_tab {
                host.ensure_tab(&deadline)?;
            }
            Server::start(host.clone(), identity(&session))
        };
        let started = host
            .map(Arc::new)
            .and_then(|host| Ok((serve(&host).inspect_err(|_| host.close())?, host)));
        let (server, host) = started.inspect_err(|_| drop(earlier.write(&session)))?;
        Ok(Self { session, host, server, jar, display, idle_limit })
    }

    fn run(mut self) -> Result<()> {
        let signing_in = self.display == Some(Display::SignIn);
        let resumes = loop {
            let asked_to_stop = self.host.await_stop(if signing_in { SIGN_IN_TICK } else { TICK });
            let window_closed = signing_in && !self.host.has_tabs();
            if asked_to_stop || window_closed {
                break false;
            }
            if self.is_idle() {
                // A person's browser keeps its pages, so the next command can go on in it.
                break self.display.is_none();
            }
            self.jar.iter_mut().for_each(|jar| jar.keep_if_stirred(&self.host));
        };
        let marked = if resumes { Ok(()) } else { Record::mark_stopped(&self.session) };
        let left = self.server.stop(Farewell::Closed);
        self.jar.iter_mut().for_each(|jar| jar.keep(&self.host));
        self.host.close();
        marked.and(left)
    }

    /// A browser with a window may be in a person's hands, which we cannot see.
    fn is_idle(&self) -> bool {
        let in_view =
            self.display.is_some_and(|it| it != Display::Headless) && self.host.has_tabs();
        !in_view && self.idle_limit.is_some_and(|limit| self.server.idle_time() >= limit)
    }
}

fn launch_source(
    session: &Session,
    program: std::path::PathBuf,
    extra_flags: Vec<String>,
    display: Display,
) -> Result<Source> {
    files::create_private_folder(&session.downloads())?;
    let headed = display != Display::Headless;
    let (profile, log) = (session.profile(), session.browser_log());
    let launch = Launch { program, extra_flags, headed, profile, log };
    Ok(Source::Launch { launch, download_folder: session.downloads() })
}

fn identity(session: &Session) -> Identity {
    Identity {
        id: windows::session_id(&session.name),
        project: windows::Project::default(),
        port: None,
    }
}
