//! The loop of one call: look, ask, look again, act.

use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use super::Session;
use super::survey::{Candidate, Survey};
use crate::bridge::permissions::Use;
use crate::bridge::{Context, Page, actions};
use crate::command::delegate::{Limits, Record, Status};
use crate::command::{Code, Error, Result};
use crate::deadline::Deadline;
use crate::jev::{Jev, Patience};

const LONGEST_STATE: usize = 24_000;
const MOST_WAITS: usize = 3;
/// Of the history, the model gets this many of the latest records.
const RECALLED: usize = 30;
const STANDING_OPTIONS: [(&str, &str); 3] = [
    ("DONE", "The page shows that the goal is reached"),
    ("BLOCKED", "No offered action leads on, or text would have to be typed"),
    ("WAIT", "The page is still loading"),
];

pub struct Chunk<'a> {
    pub context: &'a Context<'a>,
    pub page: &'a Page<'a>,
    pub jev: &'a Jev,
    pub limits: Limits,
    pub session: &'a mut Session,
    pub deadline: Deadline,
}

pub struct Stop {
    pub status: Status,
    pub error: Option<Error>,
}

impl From<Status> for Stop {
    fn from(status: Status) -> Self {
        Self { status, error: None }
    }
}

impl Chunk<'_> {
    /// Returns why it stopped, and the page as it then was.
    pub fn run(&mut self) -> Result<(Stop, Survey)> {
        let earlier = self.session.history.len();
        let mut survey = self.look()?;
        for _ in 0..self.limits.max_steps {
            if let Some(stop) = self.step(&mut survey, earlier)? {
                return Ok((stop, survey));
            }
        }
        Ok((Status::StepLimit.into(), survey))
    }

    fn look(&mut self) -> Result<Survey> {
        let survey = Survey::take(self.page, &self.session.mission)?;
        let origins = &self.session.mission.origins;
        let site = super::site_among(&survey.address, origins)?;
        // Consent comes before the page's text leaves the machine, not only before the first click.
        self.context.permit(&site, Use::Act)?;
        survey.secrets.iter().for_each(|secret| self.session.secrets.add("••••", secret));
        Ok(survey)
    }

    fn step(&mut self, survey: &mut Survey, earlier: usize) -> Result<Option<Stop>> {
        if self.deadline.has_passed() {
            return Ok(Some(Status::Budget.into()));
        }
        let candidates = survey.candidates(&self.session.mission);
        let (state, options) = self.question(survey, &candidates)?;
        let mut record = match self.decide(state, &options) {
            Ok(record) => record,
            Err(error) if error.code == Code::Cancelled => return Err(error),
            Err(_) if self.deadline.has_passed() => return Ok(Some(Status::Budget.into())),
            Err(error) => {
                return Ok(Some(Stop { status: Status::DecisionError, error: Some(error) }));
            }
        };
        let chosen = options.keys().position(|key| *key == record.choice);
        let chosen = chosen.and_then(|index| candidates.get(index));
        let outcome = self.follow(&mut record, chosen, survey, earlier);
        self.session.history.push(record);
        outcome
    }

    /// The options begin with the candidates, in their order.
    fn question(
        &self,
        survey: &Survey,
        candidates: &[Candidate],
    ) -> Result<(Value, Map<String, Value>)> {
        let Session { mission, history, secrets, .. } = &*self.session;
        let text = secrets.mask(&survey.text());
        if text.chars().count() > LONGEST_STATE {
            let message = format!("the page's snapshot is over {LONGEST_STATE} characters");
            return Err(Error::new(Code::Unsupported, message, "use `find` and `click` here"));
        }
        let recalled = history[history.len().saturating_sub(RECALLED)..]
            .iter()
            .map(|record| Record { action: secrets.mask(&record.action), ..record.clone() });
        let state = json!({
            "goal": secrets.mask(&mission.goal),
            "browser": text,
            "history": recalled.collect::<Vec<_>>(),
        });
        let offered = candidates.iter().enumerate().map(|(index, candidate)| {
            (format!("a{index}"), secrets.mask(&candidate.description).into())
        });
        let standing = STANDING_OPTIONS.map(|(key, meaning)| (key.to_owned(), meaning.into()));
        Ok((state, offered.chain(standing).collect()))
    }

    fn decide(&mut self, state: Value, options: &Map<String, Value>) -> Result<Record> {
        let timeout = Duration::from_millis(self.limits.decision_timeout_ms);
        let patience = Patience { timeout, retries: self.limits.decision_retries };
        let asked = Instant::now();
        let decision = self.jev.choose(state, options, patience, &self.deadline)?;
        let api_ms = asked.elapsed().as_millis() as u64;

        let metrics = &mut self.session.metrics;
        metrics.decisions += 1;
        metrics.api_ms += api_ms;
        metrics.input_tokens = metrics.input_tokens.saturating_add(decision.usage.input_tokens);
        metrics.output_tokens = metrics.output_tokens.saturating_add(decision.usage.output_tokens);
        let is_standing = STANDING_OPTIONS.iter().any(|(key, _)| *key == decision.choice);
        let described = options[&decision.choice].as_str().filter(|_| !is_standing);
        Ok(Record {
            provider: self.jev.config.provider.name.to_owned(),
            action: described.unwrap_or(&decision.choice).to_owned(),
            model: decision.model,
            choice: decision.choice,
            confidence: decision.confidence,
            api_ms,
            ..Record::default()
        })
    }

    /// Does what was decided, unless something speaks against it, and leaves `survey` current.
    fn follow(
        &mut self,
        record: &mut Record,
        chosen: Option<&Candidate>,
        survey: &mut Survey,
        earlier: usize,
    ) -> Result<Option<Stop>> {
        let decided_on = std::mem::replace(survey, self.look()?);
        if survey.outdates(&decided_on) {
            record.reason = Some("stale_state".to_owned());
            return Ok(None);
        }
        let history = &self.session.history[earlier..];
        let is_wait = |record: &&Record| record.choice == "WAIT" && record.reason.is_none();
        let waits = history.iter().rev().take_while(is_wait).count();
        let mut fruitless = history.iter().rev().take_while(|record| record.no_effect);
        let status = match (&*record.choice, chosen) {
            _ if record.confidence < self.limits.min_confidence => Status::LowConfidence,
            ("DONE", _) => Status::NeedsVerification,
            ("WAIT", _) if waits + 1 >= MOST_WAITS => Status::LoadingTimeout,
            ("WAIT", _) => {
                self.deadline.pause(Duration::from_millis(self.limits.wait_poll_ms))?;
                *survey = self.look()?;
                return Ok(None);
            }
            (_, None) => Status::Blocked,
            _ if fruitless.any(|tried| tried.action == record.action) => Status::NoProgress,
            _ if self.deadline.has_passed() => Status::Budget,
            (_, Some(candidate)) => return self.act(record, candidate, survey),
        };
        if !matches!(status, Status::NeedsVerification | Status::Blocked) {
            record.reason = Some(status.name());
        }
        Ok(Some(status.into()))
    }

    fn act(
        &mut self,
        record: &mut Record,
        candidate: &Candidate,
        survey: &mut Survey,
    ) -> Result<Option<Stop>> {
        let error = actions::run(self.context, candidate.command.clone()).err();
        record.executed = error.is_none();
        record.reason = error.as_ref().map(|_| Status::ActionError.name());
        let before = std::mem::replace(survey, self.look()?);
        if record.executed && !survey.differs_from(&before) {
            record.effect_needs_visual_verification = candidate.only_moves_the_view();
            record.no_effect = !candidate.only_moves_the_view();
        }
        Ok(error.map(|error| Stop { status: Status::ActionError, error: Some(error) }))
    }
}
