//! A batch as a numbered line for each step, and then what they did to the page.

use serde_json::Value;

use super::{act, look, navigate, paging, untagged};
use crate::command::batch::{PageReport, Reply, Report, StepResult};
use crate::command::site::FlowSummary;
use crate::command::{self, Budget, Result, plain};

pub fn text(reply: &Reply, budget: Budget) -> Result<String> {
    match reply {
        Reply::Ran(report) => report_text(report, budget),
        Reply::Flows(flows) if flows.is_empty() => Ok("the manifest has no flows".to_owned()),
        Reply::Flows(flows) => {
            Ok(paging::cut(&flows.iter().map(flow).collect::<Vec<_>>().join("\n"), budget))
        }
    }
}

/// Gives each step the `result` that it has alone, and masks the secrets.
pub fn finish_json(report: &Report, json: &mut Value) {
    for step in json["steps"].as_array_mut().into_iter().flatten() {
        step["result"] = untagged(step["result"].take());
    }
    // It is the envelope's `error`.
    json.as_object_mut().and_then(|json| json.shift_remove("failure"));
    report.secrets.mask_json(json);
}

fn flow(FlowSummary { usage, description, args, .. }: &FlowSummary) -> String {
    let said = |text: &Option<String>| text.as_deref().map(|text| format!("  {}", plain(text)));
    let mut lines = vec![format!("{usage}{}", said(description).unwrap_or_default())];
    for argument in args.iter().filter(|arg| arg.description.is_some() || arg.default.is_some()) {
        let default = argument.default.as_ref().map(|default| format!("  (default {default:?})"));
        let details: String = said(&argument.description).into_iter().chain(default).collect();
        lines.push(format!("  {}:{details}", argument.name));
    }
    lines.join("\n")
}

enum Part<'a> {
    Step(usize, &'a StepResult),
    Page(&'a PageReport),
}

fn report_text(report: &Report, budget: Budget) -> Result<String> {
    let steps = report.steps.iter().zip(1..).map(|(step, number)| Part::Step(number, step));
    let parts: Vec<_> = steps.chain(report.pages.iter().map(Part::Page)).collect();
    let mut texts: Vec<_> =
        parts.iter().map(|part| part.text(report, budget)).collect::<Result<_>>()?;
    if let Some(share) = budget.bytes.and_then(|bytes| fair_share(&texts, bytes)) {
        for (part, text) in parts.iter().zip(&mut texts).filter(|(_, text)| text.len() > share) {
            *text = part.text(report, Budget { bytes: Some(share), ..budget })?;
        }
    }
    let unanswered = report.failed_step.filter(|number| *number > report.steps.len());
    texts.splice(
        report.steps.len()..report.steps.len(),
        unanswered.map(|number| format!("{number}. failed")),
    );
    Ok(texts.join("\n"))
}

/// When the texts are over `bytes`: how long each may be, with the short ones left whole.
fn fair_share(texts: &[String], mut bytes: usize) -> Option<usize> {
    let mut lengths: Vec<_> = texts.iter().map(|text| text.len() + 1).collect();
    lengths.sort_unstable();
    lengths.iter().enumerate().find_map(|(index, length)| {
        let share = bytes / (lengths.len() - index);
        bytes = bytes.saturating_sub(*length);
        (*length > share).then_some(share)
    })
}

impl Part<'_> {
    fn text(&self, report: &Report, budget: Budget) -> Result<String> {
        Ok(match self {
            Self::Step(number, step) => {
                // Indented, what a page has written cannot pass for the line of a step.
                let text = report.secrets.mask(&step_text(step, budget)?).replace('\n', "\n  ");
                format!("{number}. {text}")
            }
            Self::Page(page) => report.secrets.mask(&page_text(page, report, budget)?),
        })
    }
}

fn step_text(StepResult { command, result }: &StepResult, budget: Budget) -> Result<String> {
    let lines = match result {
        command::Reply::Act(command::act::Reply::Acted(outcome)) => {
            let mut lines = act::step_lines(outcome);
            let arrived = outcome.arrival.as_ref().map(|arrival| &arrival.snapshot);
            match arrived.or(outcome.snapshot.as_ref()).filter(|page| !page.lines.is_empty()) {
                Some(page) => {
                    return paging::followed_by(&lines, budget, |left| look::snapshot(page, left));
                }
                None => lines.extend(outcome.arrival.iter().flat_map(navigate::step_lines)),
            }
            lines
        }
        command::Reply::Navigate(command::navigate::Reply::Arrival(arrival)) => {
            navigate::step_lines(arrival)
        }
        other => {
            let text = super::text(other, budget)?;
            let separator = if text.contains('\n') { '\n' } else { ' ' };
            return Ok(format!("{command}:{separator}{text}"));
        }
    };
    Ok(paging::cut(&lines.join("\n"), budget))
}

fn page_text(page: &PageReport, report: &Report, budget: Budget) -> Result<String> {
    let tab = (report.pages.len() > 1).then(|| format!("tab {}:", page.tab));
    let lines: Vec<_> = tab.into_iter().chain(page.changes.iter().map(look::changes)).collect();
    match &page.snapshot {
        Some(snapshot) => {
            paging::followed_by(&lines, budget, |left| look::snapshot(snapshot, left))
        }
        None => Ok(paging::cut(&lines.join("\n"), budget)),
    }
}
