//! The findings of set-up and recovery as text.

use crate::command::setup::{Finding, Reply, Status};

pub fn text(reply: &Reply) -> String {
    let Reply::Report(report) = reply;
    let mut lines: Vec<_> = report.findings.iter().map(finding).collect();
    if !report.mcp_registration.is_empty() {
        lines.push("\nTo use it over MCP as well, register it with your agent:".to_owned());
        lines.extend(report.mcp_registration.iter().map(|line| format!("  {line}")));
    }
    lines.join("\n")
}

fn finding(finding: &Finding) -> String {
    let status = match finding.status {
        Status::Ok => "ok",
        Status::Done => "done",
        Status::Note => "note",
        Status::Problem => "PROBLEM",
    };
    let line = format!("{status:8}{}", finding.message);
    match &finding.fix {
        Some(fix) => format!("{line}\n{:8}fix: {fix}", ""),
        None => line,
    }
}
