//! A page's blocks as Markdown, the main content first.

use super::lines::{header, partial_note};
use crate::command::look::{Block, Reading, Span};
use crate::command::without_refs;

const DEEPEST_NESTING: usize = 10;

pub fn document(reading: &Reading) -> String {
    let (aside, main): (Vec<&Block>, Vec<&Block>) =
        reading.blocks.iter().partition(|block| block.aside);
    let mut parts = vec![header(&reading.title, &reading.url) + partial_note(reading.partial)];
    let sections = [main, aside].into_iter().filter(|blocks| !blocks.is_empty());
    let sections: Vec<String> = sections.map(|blocks| section(&blocks, &reading.url)).collect();
    parts.push(sections.join("\n\n---\n[around the main content]\n\n"));
    parts.join("\n\n")
}

fn section(blocks: &[&Block], page: &str) -> String {
    let mut text = String::new();
    let mut previous: Option<&Block> = None;
    for block in blocks {
        let body = body(block, page);
        if body.is_empty() {
            continue;
        }
        let continues_table = !block.cells.is_empty() && !block.first_row;
        text.push_str(match previous {
            None => "",
            Some(previous) if continues_table && !previous.cells.is_empty() => "\n",
            Some(previous) if block.marker.is_some() && previous.lists > 0 => "\n",
            Some(_) => "\n\n",
        });
        text.push_str(&placed(block, &without_refs(&body)));
        previous = Some(block);
    }
    text
}

/// Adds the marks of the quotes and list items that the block is inside.
fn placed(block: &Block, body: &str) -> String {
    let quotes = "> ".repeat(block.quotes.min(DEEPEST_NESTING));
    let outer = quotes + &"   ".repeat(block.lists.min(DEEPEST_NESTING).saturating_sub(1));
    let inner = if block.lists > 0 { "   " } else { "" };
    let marker = match block.marker {
        Some(0) if !block.zero => "- ".to_owned(),
        Some(number) => format!("{number}. "),
        None => inner.to_owned(),
    };
    format!("{outer}{marker}{}", body.replace('\n', &format!("\n{outer}{inner}")))
}

fn body(block: &Block, page: &str) -> String {
    if let Some(code) = &block.code {
        let fence = "`".repeat(longest_backticks(code).max(2) + 1);
        return format!(
            "{fence}{}\n{code}\n{fence}",
            block.language.as_deref().unwrap_or_default()
        );
    }
    if !block.cells.is_empty() {
        let cells = block.cells.iter().map(|spans| inline(spans, page).replace('|', "\\|"));
        let row = format!("| {} |", cells.collect::<Vec<_>>().join(" | "));
        let rule = format!("\n|{}", "---|".repeat(block.cells.len()));
        return if block.first_row { row + &rule } else { row };
    }
    match inline(&block.spans, page) {
        _ if block.rule => "---".to_owned(),
        text if text.is_empty() => text,
        text if block.heading > 0 => format!("{} {text}", "#".repeat(block.heading.min(6))),
        // Prose must not pass for structure.
        text if ["# ", "## ", "- ", "> ", "| ", "```"]
            .iter()
            .any(|mark| text.starts_with(mark)) =>
        {
            format!("\\{text}")
        }
        text => text,
    }
}

fn inline(spans: &[Span], page: &str) -> String {
    let mut text = String::new();
    for run in spans.chunk_by(|a, b| a.url == b.url) {
        let styled: String = run.iter().map(styled).collect();
        // A permalink beside a heading has only a sign for text, and leads nowhere else.
        let url = run[0].url.as_deref().map(|url| shortened(url, page));
        text.push_str(&match url {
            Some(url) if url.starts_with('#') && !styled.contains(char::is_alphanumeric) => {
                " ".to_owned()
            }
            Some(url) if !url.starts_with("javascript:") => wrapped(
                &styled,
                "[",
                &format!("]({})", url.replace('(', "%28").replace(')', "%29")),
            ),
            _ => styled,
        });
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn styled(span: &Span) -> String {
    if span.image {
        return format!(" ![{}] ", span.text.trim());
    }
    let ticks = "`".repeat(longest_backticks(&span.text) + 1);
    let marks =
        [(span.code, &*ticks), (span.emphasis, "*"), (span.strong, "**"), (span.struck, "~~")];
    let marks = marks.into_iter().filter(|(applies, _)| *applies);
    marks.fold(span.text.clone(), |text, (_, mark)| wrapped(&text, mark, mark))
}

/// Marks hug their text, so spaces at its ends stay outside them.
fn wrapped(text: &str, open: &str, close: &str) -> String {
    let space = |is_there: bool| if is_there { " " } else { "" };
    let (before, after) =
        (text.starts_with(char::is_whitespace), text.ends_with(char::is_whitespace));
    match text.trim() {
        "" => space(before).to_owned(),
        inner => format!("{}{open}{inner}{close}{}", space(before), space(after)),
    }
}

/// Only a link within the page is shortened: any other can be given to `open` as it is.
fn shortened<'a>(url: &'a str, page: &str) -> &'a str {
    let page = page.split('#').next().unwrap_or(page);
    url.strip_prefix(page).filter(|rest| rest.starts_with('#')).unwrap_or(url)
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or_default()
}
