//! One line of a page as text, clipped to what an agent needs for acting.

use std::borrow::Cow;
use std::fmt::Write as _;

use crate::command::look::Limit;
use crate::command::{Line, plain};

const LONGEST_NAME: usize = 160;
const LONGEST_PROSE: usize = 200;
/// Messages, rows and what was typed are read for their details.
const LONGEST_DATA: usize = 500;
const LONGEST_URL: usize = 500;

#[derive(Clone, Copy, Default)]
pub struct Style<'a> {
    pub full: bool,
    /// Text that clipping must leave in.
    pub focus: Option<&'a str>,
}

pub fn header(title: &str, url: &str) -> String {
    let (title, url) = (excerpt(title, LONGEST_PROSE, 0), excerpt(url, LONGEST_URL, 0));
    format!("title: {}\nurl: {}", plain(&title), plain(&url))
}

/// Empty, or a line after a line break.
pub fn partial_note(limit: Option<Limit>) -> &'static str {
    match limit {
        None => "",
        Some(Limit::Elements) => {
            "\n[partial: only the first 250,000 elements were read; scope it with -s]"
        }
        Some(Limit::Nesting) => "\n[partial: what is nested over 600 elements deep was not read]",
    }
}

/// Everything but the bullet.
pub fn write_line(out: &mut String, line: &Line, style: Style) {
    let _ =
        line.write_head(out, &style.fit(line.name.as_deref().unwrap_or_default(), LONGEST_NAME));
    if let Some(url) = &line.url {
        let _ = write!(out, " [url={}]", plain(&excerpt(url, LONGEST_URL, 0)));
    }
    if let Some(value) = &line.value {
        let is_prose = matches!(&*line.role, "text" | "link" | "listitem" | "article");
        let length = if is_prose { LONGEST_PROSE } else { LONGEST_DATA };
        let _ = write!(out, ": {}", plain(&style.fit(value, length)));
    }
}

impl Style<'_> {
    fn fit(self, text: &str, length: usize) -> Cow<'_, str> {
        if self.full || text.len() <= length {
            return text.into();
        }
        let position = self.focus.and_then(|focus| {
            let lowercase = text.to_lowercase();
            Some(lowercase[..lowercase.find(&focus.to_lowercase())?].chars().count())
        });
        excerpt(text, length, position.unwrap_or_default())
    }
}

/// About `length` characters of `text`, among them the one at `position`.
pub fn excerpt(text: &str, length: usize, position: usize) -> Cow<'_, str> {
    let offset = |characters: usize| text.char_indices().nth(characters).map(|(at, _)| at);
    // Clipping a few characters saves nothing.
    if offset(length + length / 10).is_none() {
        return text.into();
    }
    let first = if position > length / 2 { position - length / 4 } else { 0 };
    let (start, end) = (offset(first).unwrap_or_default(), offset(first + length));
    let part = &text[start..end.unwrap_or(text.len())];
    let last_space = part.rfind(' ').filter(|at| end.is_some() && part.len() - at < 20);
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    let part = &part[..last_space.unwrap_or(part.len())];
    format!("{}{part}{}", dots(start > 0), dots(end.is_some())).into()
}

#[cfg(test)]
mod tests {
    use super::excerpt;

    #[test]
    fn excerpts_keep_whole_characters_and_their_focus() {
        assert_eq!(excerpt("short", 5, 0), "short");
        assert_eq!(excerpt("one two three four", 10, 0), "one two…");
        assert_eq!(excerpt("ééééééééééXééééééé", 4, 10), "…éXéé…");
        assert_eq!(excerpt("aaaaaaaaaaX", 4, 10), "…aX");
    }
}
