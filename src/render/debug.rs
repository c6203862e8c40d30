//! Logs, requests, mocks, verdicts, component chains and profiles as text.

use super::activity::{self, LONGEST_URL};
use super::paging;
use crate::command::activity::{ConsoleEntry, Level, Origin, RequestEntry, inline};
use crate::command::debug::{
    Body, ComponentChain, Exchange, Log, MockRule, Mocks, NEEDS_RELOAD, Profile, Reply, Verdict,
};
use crate::command::{Budget, Result, plain, quote};

const MOST_FRAMES: usize = 8;
const LATE: &str = "incomplete: recording began after the page had started";

pub fn text(reply: &Reply, budget: Budget) -> Result<String> {
    let lines = match reply {
        Reply::Console(log) => list(log, "no console messages", console_entry),
        Reply::Network(log) => list(log, "no requests", request_row),
        Reply::Request(exchange) => request(exchange),
        Reply::Mocks(mocks) => mock_list(mocks),
        Reply::Verdict(found) => verdict(found),
        Reply::Source(chain) => components(chain),
        Reply::Profiling(_) => vec!["profiling; use the page, then run `profile stop`".to_owned()],
        Reply::Profile(recorded) => profile(recorded),
    };
    paging::page(&lines.join("\n"), budget)
}

/// What is missing comes first, so that it is on the first page.
fn list<Entry>(log: &Log<Entry>, none: &str, row: fn(&Entry) -> String) -> Vec<String> {
    let mut lines = Vec::new();
    lines.extend(log.late.then(|| format!("[{LATE}]")));
    lines
        .extend((log.dropped > 0).then(|| format!("[{} older entries were dropped]", log.dropped)));
    lines.extend(log.entries.iter().map(row));
    lines.extend(log.entries.is_empty().then(|| none.to_owned()));
    lines.extend((log.hidden > 0).then(|| format!("[{} static files: add --all]", log.hidden)));
    lines
}

fn console_entry(entry: &ConsoleEntry) -> String {
    let level = match entry.level {
        Level::Debug => "debug",
        Level::Log => "log",
        Level::Info => "info",
        Level::Warning => "warning",
        Level::Error => "error",
    };
    let mut lines =
        vec![format!("{level}: {}{}", block(&entry.text), activity::times(entry.count))];
    let is_library = |origin| origin == Origin::Library;
    let runs = entry.frames.chunk_by(|a, b| is_library(a.origin) && is_library(b.origin));
    lines.extend(runs.take(MOST_FRAMES).map(|run| match run[0].origin {
        Origin::Source => format!("  at {}", activity::frame(&run[0])),
        Origin::Served => format!("  at {} [no source map]", activity::frame(&run[0])),
        Origin::Library => format!("  … {} in libraries", run.len()),
    }));
    lines.join("\n")
}

/// Page text of several lines, each after the first marked so that it cannot pass for one of ours.
fn block(text: &str) -> String {
    text.trim_end().lines().map(plain).collect::<Vec<_>>().join("\n  | ")
}

fn request_row(entry: &RequestEntry) -> String {
    let time = entry.ms.map(|ms| format!(" {ms:.0}ms")).unwrap_or_default();
    format!("{} {} {}{time}", entry.id, activity::request(entry), inline(&entry.kind, 20))
}

fn request(Exchange { request, detail }: &Exchange) -> Vec<String> {
    let mut lines = vec![request_row(request)];
    if request.url.len() > LONGEST_URL {
        lines.push(format!("url: {}", inline(&request.url, usize::MAX)));
    }
    let Some(detail) = detail else {
        lines.push(
            "[headers and bodies are kept for the last 100 recorded fetch and XHR calls]".into(),
        );
        return lines;
    };
    let mut side = |name: &str, headers: &[(String, String)], body: &Option<Body>| {
        lines.extend((!headers.is_empty()).then(|| format!("{name} headers:")));
        let header = |(name, value): &(String, String)| inline(&format!("{name}: {value}"), 500);
        lines.extend(headers.iter().map(|pair| format!("  {}", header(pair))));
        if let Some(Body { text, cut }) = body {
            let cut =
                cut.as_ref().map(|cut| format!(" [{}]", inline(cut, 100))).unwrap_or_default();
            let text = if text.is_empty() { String::new() } else { format!(" {}", block(text)) };
            lines.push(format!("{name} body{cut}:{text}"));
        }
    };
    side("request", &detail.request_headers, &detail.request_body);
    side("response", &detail.response_headers, &detail.response_body);
    lines
}

fn mock_list(Mocks { rules, outlive_loads }: &Mocks) -> Vec<String> {
    if rules.is_empty() {
        return vec!["no mocks".to_owned()];
    }
    let lifetime = if *outlive_loads { "`mock clear`" } else { "the next load or `mock clear`" };
    rules.iter().map(mock).chain([format!("in this tab, until {lifetime}")]).collect()
}

fn mock(rule: &MockRule) -> String {
    let answer = match (rule.abort, rule.status, &rule.body) {
        (true, ..) => "a network error".to_owned(),
        (false, None, None) => "the real reply".to_owned(),
        (false, status, None) => status.unwrap_or(200).to_string(),
        (false, status, Some(body)) => format!("{} {}", status.unwrap_or(200), inline(body, 60)),
    };
    let delay = (rule.delay_ms > 0).then(|| format!(" after {} ms", rule.delay_ms));
    format!("{} gets {answer}{}", quote(&rule.pattern), delay.unwrap_or_default())
}

fn verdict(verdict: &Verdict) -> Vec<String> {
    let outcome = if verdict.findings() == 0 { "ok" } else { "FAILED" };
    let device = verdict.device.as_ref().map(|name| format!(" as {name}")).unwrap_or_default();
    let (title, url) = (quote(&verdict.title), inline(&verdict.url, LONGEST_URL));
    let mut lines = vec![format!("{outcome}: {title} {url}{device}")];
    lines.extend(verdict.build_error.iter().map(ToString::to_string));
    lines.extend(verdict.lost_server.then(|| "the dev server has gone away".to_owned()));
    lines.extend(verdict.needs_reload.then(|| NEEDS_RELOAD.to_owned()));
    lines.extend(verdict.blank.then(|| "the page is blank".to_owned()));
    lines.extend(activity::faults(&verdict.faults));
    let image = |url: &String| format!("broken image: {}", inline(url, LONGEST_URL));
    lines.extend(verdict.broken_images.iter().map(image));
    lines.extend(verdict.overflow.iter().map(|overflow| {
        format!(
            "sideways overflow: {} ({}) makes the page {} px wide in a viewport of {}",
            inline(&overflow.selector, 120),
            overflow.element,
            overflow.page_width,
            overflow.viewport_width
        )
    }));
    lines.extend(verdict.missing_texts.iter().map(|text| format!("text missing: {}", quote(text))));
    lines.extend(verdict.unwanted_texts.iter().map(|text| format!("text shown: {}", quote(text))));
    let pending = |entry| format!("not judged: {}", activity::request(entry));
    lines.extend(verdict.pending_requests.iter().map(pending));
    lines.extend(verdict.late.then(|| format!("[{LATE}]")));
    lines
}

fn components(chain: &ComponentChain) -> Vec<String> {
    let uses = chain.uses.iter().map(|used| {
        let line = used.line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("<{}> {}{line}", inline(&used.name, 80), inline(&used.file, 300))
    });
    let head = format!("{} in {}, innermost first:", chain.element, inline(&chain.framework, 20));
    std::iter::once(head).chain(uses).collect()
}

fn profile(profile: &Profile) -> Vec<String> {
    let path = profile.file.path.as_ref().map(|path| path.display().to_string());
    let mut lines = vec![
        path.unwrap_or_default(),
        format!("{:.0} ms recorded, {:.0} ms in scripts", profile.duration_ms, profile.busy_ms),
    ];
    let functions = profile.top_functions.iter();
    lines.extend(
        functions.map(|hot| format!("  {:.0} ms {}", hot.self_ms, activity::frame(&hot.frame))),
    );
    let tasks = &profile.vitals.long_tasks_ms;
    lines.push(match tasks.iter().copied().reduce(f64::max) {
        Some(longest) => format!("long tasks: {}, the longest {longest:.0} ms", tasks.len()),
        None => "long tasks: none".to_owned(),
    });
    let lcp = profile.vitals.lcp_ms.map_or("not measured".to_owned(), |ms| format!("{ms:.0} ms"));
    lines.push(format!("LCP {lcp}, CLS {:.3}", profile.vitals.cls));
    lines
}
