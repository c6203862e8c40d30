//! Cutting long text to the output budget.

use crate::command::{Budget, Error, Result};

/// Room for the line that says what was cut.
const FOOTER: usize = 100;

/// The page of `text` that the budget asks for, cut between lines where that is possible.
pub fn page(text: &str, budget: Budget) -> Result<String> {
    page_with_advice("add", text, budget)
}

/// [`page`], for text that other commands print as well, and that only `command` can page through.
pub fn page_of(command: &str, text: &str, budget: Budget) -> Result<String> {
    page_with_advice(&format!("run `{command}` with"), text, budget)
}

/// How much text a page of a budget of `bytes` holds.
pub fn room(bytes: usize) -> usize {
    bytes.saturating_sub(FOOTER).max(FOOTER)
}

fn page_with_advice(advice: &str, text: &str, budget: Budget) -> Result<String> {
    let pages = match budget.bytes {
        Some(bytes) if text.len() > bytes => split(text, room(bytes)),
        _ => vec![text],
    };
    let (number, count) = (budget.page, pages.len());
    let Some(shown) = pages.get(number - 1) else {
        let message = format!("there is no page {number}");
        return Err(Error::usage(message, format!("the last one is --page {count}")));
    };
    let left: usize = pages[number..].iter().map(|page| page.len()).sum();
    let shown = shown.trim_end_matches('\n');
    Ok(match left {
        0 => shown.to_owned(),
        _ => format!(
            "{shown}\n[page {number} of {count}, {left} bytes left: {advice} --page {} or --max-chars 0]",
            number + 1
        ),
    })
}

/// The first page of a reply that cannot be asked for again.
pub fn cut(text: &str, budget: Budget) -> String {
    match budget.bytes {
        Some(bytes) if text.len() > bytes => {
            let shown = split(text, bytes.saturating_sub(FOOTER).max(FOOTER))[0];
            format!("{}\n[{} bytes left out]", shown.trim_end(), text.len() - shown.len())
        }
        _ => text.to_owned(),
    }
}

/// Some lines, and then a text that is made to fit what they leave of the budget.
pub fn followed_by(
    lines: &[String],
    budget: Budget,
    rest: impl FnOnce(Budget) -> Result<String>,
) -> Result<String> {
    if lines.is_empty() {
        return rest(budget);
    }
    let head =
        cut(&lines.join("\n"), Budget { bytes: budget.bytes.map(|bytes| bytes / 2), ..budget });
    let left = budget.bytes.map(|bytes| bytes.saturating_sub(head.len() + 1));
    Ok(format!("{head}\n{}", rest(Budget { bytes: left, ..budget })?))
}

fn split(mut text: &str, size: usize) -> Vec<&str> {
    let mut pages = Vec::new();
    while text.len() > size {
        let boundary = (0..=size).rev().find(|at| text.is_char_boundary(*at)).unwrap_or(size);
        let line_end = text[..boundary].rfind('\n').filter(|at| *at >= size / 2);
        let (page, rest) = text.split_at(line_end.map_or(boundary, |at| at + 1));
        pages.push(page);
        text = rest;
    }
    pages.push(text);
    pages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_keep_to_the_budget_and_lose_nothing() {
        let text = format!("{}\n{}", "line\n".repeat(300), "é".repeat(900));
        assert_eq!(split(&text, 401).concat(), text);
        let first = page(&text, Budget { bytes: Some(500), page: 1 }).unwrap();
        assert!(first.len() <= 500 && first.ends_with("add --page 2 or --max-chars 0]"), "{first}");
        assert!(page(&text, Budget { bytes: Some(500), page: 99 }).is_err());
        assert_eq!(page(&text, Budget { bytes: None, page: 1 }).unwrap(), text);
    }
}
