//! Running steps in order. Each is checked and settled as it would be alone; what is skipped is
//! its own outline of the page, since one account of the changes covers them all.

use serde_json::json;

use super::{act_in_frame, look};
use crate::bridge::painting::Rests;
use crate::bridge::{Context, Page};
use crate::command::batch::{Command, PageReport, Reply, Report, Step, StepResult};
use crate::command::look::{Changes, Mark};
use crate::command::{self, Code, Error, Request, Result, act, navigate};

/// What the steps have done to one tab.
#[derive(Default)]
struct Trail {
    tab: String,
    /// The engine may be watching the page for this batch.
    watched: bool,
    /// An action was done in the document that the last step left there.
    acted: bool,
    /// The URL changed within the document.
    rerouted: bool,
    seen: Seen,
}

/// What the caller knows of the tab's page.
#[derive(Default, PartialEq)]
enum Seen {
    #[default]
    Earlier,
    Nothing,
    /// A step has printed its snapshot since the last action.
    All,
}

struct Run<'a> {
    context: &'a Context<'a>,
    id: u32,
    /// The tab that the steps mean by "the current one".
    own_tab: Option<String>,
    trails: Vec<Trail>,
}

pub fn run(context: &Context, batch: Command) -> Result<Reply> {
    let id = getrandom::u32().map_err(Error::internal)?;
    let mut run = Run { context, id, own_tab: context.current_tab()?, trails: Vec::new() };
    let mut rests = Rests::new(context.bridge);
    let mut report = Report { total: batch.steps.len(), ..Report::default() };
    for (index, step) in batch.steps.iter().enumerate() {
        // For a lone action, stopping the screencast costs as much as it saves.
        let acts_at = |index: usize| batch.steps.get(index).is_some_and(acts);
        let is_in_series = acts(step) && (acts_at(index.wrapping_sub(1)) || acts_at(index + 1));
        let tab = run.tab_of(step).filter(|_| is_in_series);
        let failure = match rests.during(tab.as_deref(), || run.step(step)) {
            Ok(result) => {
                let failure = result.failure();
                report.steps.push(StepResult { command: step.name.clone(), result });
                failure
            }
            Err(error) => Some(error),
        };
        if let Some(error) = failure {
            report.failed_step = Some(index + 1);
            report.failure = Some(batch.stopped_at(index, error));
            break;
        }
    }
    let is_wanted = batch.ends_with_page || report.failure.is_some() || context.options.snap;
    report.pages = rests.prolong(|| run.finish(is_wanted));
    Ok(Reply::Ran(Box::new(report)))
}

fn acts(step: &Step) -> bool {
    matches!(step.request.command, command::Command::Act(_))
}

impl Run<'_> {
    fn tab_of(&self, step: &Step) -> Option<String> {
        let named = [&step.request.options.tab, &self.context.options.tab, &self.own_tab];
        named.into_iter().find_map(Option::clone)
    }

    fn step(&mut self, step: &Step) -> Result<command::Reply> {
        use command::Reply::Navigate;
        let Request { command, options } = step.request.clone();
        self.context.wait_deadline().check_client()?;
        let mut options = options.or(&self.context.options);
        let closes = matches!(command, command::Command::Navigate(navigate::Command::Close(_)));
        // Another caller may switch tabs between two steps. These stay where they were.
        if options.tab.is_none() && !closes && self.own_tab != self.current_tab() {
            options.tab.clone_from(&self.own_tab);
        }
        let (named_tab, snap) = (options.tab.clone(), options.snap);
        let may_switch = closes || (command.opens_url() && named_tab.is_none());
        if !acts(step) {
            self.context.forget_open_tabs();
        }
        let reply = super::run(&self.context.for_step(options, Some(self.id)), command);

        let reached = match &reply {
            Ok(Navigate(navigate::Reply::Selected(tab))) => Some(tab.id.clone()),
            Ok(Navigate(navigate::Reply::Arrival(arrival))) => Some(arrival.tab.clone()),
            _ => None,
        };
        if reached.is_some() && reached != named_tab {
            self.own_tab.clone_from(&reached);
        } else if may_switch || self.own_tab.is_none() {
            self.own_tab = self.current_tab();
        }
        let tab = reached.or(named_tab).or_else(|| self.own_tab.clone());
        let is_unlisted = reply.as_ref().is_err_and(|error| error.code == Code::NoTab);
        if let Some(tab) = tab.filter(|_| !is_unlisted) {
            let trail = self.trail(tab);
            // An action that failed may have changed something all the same.
            trail.watched |= acts(step);
            reply.iter().for_each(|reply| trail.follow(reply, snap));
        }
        reply
    }

    fn current_tab(&self) -> Option<String> {
        self.context.bridge.store.saved().current_tab
    }

    fn trail(&mut self, tab: String) -> &mut Trail {
        let known = self.trails.iter().position(|trail| trail.tab == tab);
        let index = known.unwrap_or_else(|| {
            self.trails.push(Trail { tab, ..Trail::default() });
            self.trails.len() - 1
        });
        &mut self.trails[index]
    }

    /// The steps have run whatever happens here, so a page that cannot be read only adds a note.
    fn finish(mut self, is_wanted: bool) -> Vec<PageReport> {
        let last_tab = self.context.options.tab.clone().or(self.own_tab.take());
        let last_tab = last_tab.filter(|_| self.context.options.snap);
        if let Some(tab) = last_tab.and_then(|id| self.context.listed_tab(&id).ok()) {
            self.trail(tab).seen = Seen::Nothing;
        }
        let report = |trail: &Trail| match trail.report(self.context, self.id, is_wanted) {
            Ok(report) => report,
            Err(error) if error.code == Code::TabClosed => None,
            Err(error) => {
                self.context.note(format!("the page could not be read: {}", error.message));
                None
            }
        };
        self.trails.iter().filter_map(report).collect()
    }
}

impl Trail {
    fn follow(&mut self, reply: &command::Reply, snap: bool) {
        match reply {
            command::Reply::Navigate(navigate::Reply::Arrival(_)) => {
                (self.acted, self.seen) = (false, Seen::Nothing);
            }
            command::Reply::Act(act::Reply::Acted(outcome)) => {
                self.acted = outcome.arrival.is_none();
                self.rerouted |= outcome.new_url.is_some();
                self.seen = match self.seen {
                    _ if snap => Seen::All,
                    _ if outcome.arrival.is_some() => Seen::Nothing,
                    Seen::Nothing => Seen::Nothing,
                    Seen::Earlier | Seen::All => Seen::Earlier,
                };
            }
            command::Reply::Look(command::look::Reply::Snapshot(_)) => self.seen = Seen::All,
            _ => {}
        }
    }

    fn report(&self, context: &Context, id: u32, is_wanted: bool) -> Result<Option<PageReport>> {
        let page = Page::new(context, self.tab.clone());
        // This also ends the engine's watch, so it is called even when its answer is not wanted.
        let mut changes: Option<Changes> = match self.watched {
            true => page.call("combinedChanges", &json!({ "batch": id }))?,
            false => None,
        };
        if !is_wanted {
            return Ok(None);
        }
        changes.iter_mut().try_for_each(|all| act_in_frame::open_new_frames(&page, all))?;
        // With no account of the changes, the document has been replaced since the last action.
        let tells_little =
            changes.as_ref().is_none_or(|all| self.rerouted && !all.unlisted.is_empty());
        let needs_snapshot = match self.seen {
            Seen::Nothing => true,
            Seen::Earlier => self.acted && tells_little,
            Seen::All => false,
        };
        if needs_snapshot || self.seen == Seen::All {
            changes = changes.map(what_passed).filter(|changes| !changes.is_empty());
        }
        let snapshot = needs_snapshot.then(|| look::default_snapshot(&page)).transpose()?;
        let says_something = changes.is_some() || snapshot.is_some();
        Ok(says_something.then(|| PageReport { tab: self.tab.clone(), changes, snapshot }))
    }
}

/// The part of the changes that a snapshot cannot show.
fn what_passed(mut changes: Changes) -> Changes {
    changes.lines.retain(|change| change.mark == Mark::Passed);
    Changes { lines: changes.lines, ..Changes::default() }
}
