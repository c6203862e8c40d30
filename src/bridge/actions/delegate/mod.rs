//! `run`: who may start one and where, and keeping it so that it can be resumed.

mod chunk;
mod survey;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use self::chunk::{Chunk, Stop};
use super::{navigate, screenshot};
use crate::bridge::{Context, Page};
use crate::command::delegate::{Command, Ending, Metrics, Mission, Record, Reply, Start};
use crate::command::permissions::Site;
use crate::command::view::{Area, Capture, Format, Screenshot};
use crate::command::{Code, Error, Options, Result, Secrets};
use crate::jev::{Config, Jev};
use crate::sync::lock;

const MOST_KEPT: usize = 16;

/// The runs that can be resumed, the oldest first. One that is under way is not among them.
#[derive(Default)]
pub struct Sessions(Mutex<VecDeque<Session>>);

struct Session {
    id: String,
    tab: String,
    mission: Mission,
    history: Vec<Record>,
    metrics: Metrics,
    /// What secret fields have held on the way.
    secrets: Secrets,
}

pub fn run(context: &Context, command: Command) -> Result<Reply> {
    let config = Config::read()?;
    check_actor(&config, command.actor.as_deref())?;
    let jev = Jev::new(config)?;
    let sessions = &context.bridge.runs;
    let mut session = match &command.start {
        Start::New(mission) => begin(context, (**mission).clone(), &jev.config)?,
        Start::Resume(id) => sessions.take(id)?,
    };
    let ending = carry_on(context, command, &jev, &mut session).map_err(|e| session.account(e));
    sessions.keep(session);
    ending.map(|ending| Reply::Ended(Box::new(ending)))
}

fn check_actor(config: &Config, actor: Option<&str>) -> Result<()> {
    match &config.restrictions.allowed_actors {
        Some(allowed) if !allowed.iter().any(|allowed| Some(allowed.as_str()) == actor) => {
            Err(Error::new(
                Code::PermissionDenied,
                "JEV_BROWSER_ACTOR is not set to one of the configuration's allowedActors",
                "use `batch`, or ask the user",
            ))
        }
        _ => Ok(()),
    }
}

fn check_origins(config: &Config, origins: &[Site]) -> Result<()> {
    let allowed = config.restrictions.allowed_origins.as_deref().unwrap_or(origins);
    origins.iter().find(|site| !allowed.contains(site)).map_or(Ok(()), |site| {
        let message = format!("{site} is not among the configuration's allowedOrigins");
        Err(Error::new(Code::Blocked, message, "use `batch`, or ask the user"))
    })
}

fn site_among(address: &str, origins: &[Site]) -> Result<Site> {
    let site = Site::of_url(address);
    site.clone().filter(|site| origins.contains(site)).ok_or_else(|| {
        let place = site.map_or("a page without an origin".to_owned(), |site| site.to_string());
        let next = "open a page of an allowed origin, or name another with --origin";
        Error::new(Code::Blocked, format!("{place} is outside the origins of this run"), next)
    })
}

fn begin(context: &Context, mut mission: Mission, config: &Config) -> Result<Session> {
    let address = match &mission.url {
        Some(url) => url.clone(),
        None => context.page()?.call::<navigate::State>("state", &())?.url,
    };
    if mission.origins.is_empty() {
        let configured = config.restrictions.allowed_origins.clone();
        mission.origins = configured.unwrap_or_else(|| Vec::from_iter(Site::of_url(&address)));
    }
    check_origins(config, &mission.origins)?;
    site_among(&address, &mission.origins)?;
    let tab = navigate::page_at(context, mission.url.as_deref())?.id;
    let id = format!("{:08x}", getrandom::u32().map_err(Error::internal)?);
    let (history, metrics, secrets) = Default::default();
    Ok(Session { id, tab, mission, history, metrics, secrets })
}

fn carry_on(
    context: &Context,
    command: Command,
    jev: &Jev,
    session: &mut Session,
) -> Result<Ending> {
    let Command { limits, screenshot: path, actor, .. } = command;
    // The configuration may have been narrowed since the run began.
    check_origins(&jev.config, &session.mission.origins)?;
    session.metrics.calls += 1;
    let options = Options { tab: Some(session.tab.clone()), ..context.options.clone() };
    let context = &context.for_step(options, None);
    let page = &context.page()?;
    let started = Instant::now();
    let deadline = context.deadline(Duration::from_millis(limits.max_ms));
    let (Stop { status, error }, survey) =
        Chunk { context, page, jev, limits, session, deadline }.run()?;

    let mut state = survey.snapshot;
    state.lines.iter_mut().for_each(|line| line.url = None);
    // The page may be the provider's own console.
    let texts = state.lines.iter_mut().flat_map(|line| line.name.iter_mut().chain(&mut line.value));
    texts.chain([&mut state.title, &mut state.url]).for_each(|text| *text = jev.without_key(text));
    Ok(Ending {
        status,
        handoff: status.handoff(),
        resume: status.resume().map(str::to_owned),
        id: session.id.clone(),
        actor,
        url: state.url.clone(),
        history: session.history.clone(),
        state,
        elapsed_ms: started.elapsed().as_millis() as u64,
        error,
        session_metrics: session.metrics,
        screenshot: picture(page, path),
    })
}

/// What the run did is worth telling even where no picture can be taken.
fn picture(page: &Page, path: Option<PathBuf>) -> Option<Screenshot> {
    let capture =
        Capture { path, format: Format::Png, area: Area::Viewport, annotate: false, preview: true };
    screenshot::take(page, capture)
        .inspect_err(|error| page.context.note(format!("no screenshot: {}", error.message)))
        .ok()
}

impl Session {
    /// An error ends the call without a history, so it says itself what has been done.
    fn account(&self, error: Error) -> Error {
        let done = self.history.iter().filter(|record| record.executed);
        let done: Vec<_> = done.map(|record| record.action.as_str()).collect();
        if done.is_empty() {
            return error;
        }
        let account = format!("run {} has done: {}", self.id, done.join("; "));
        error.with_message(|message| format!("{message}\n{account}")).not_retryable()
    }
}

impl Sessions {
    fn take(&self, id: &str) -> Result<Session> {
        let mut kept = lock(&self.0);
        let index = kept.iter().position(|session| session.id == id);
        index.and_then(|index| kept.remove(index)).ok_or_else(|| {
            let message = format!("no run {id:?} is waiting: it is under way, or was forgotten");
            Error::usage(message, "start a new run; it begins on the page as it is")
        })
    }

    fn keep(&self, session: Session) {
        let mut kept = lock(&self.0);
        if kept.len() == MOST_KEPT {
            kept.pop_front();
        }
        kept.push_back(session);
    }
}
