//! Tags in a source file: Vue keeps no line for them, and React not always a name.

use serde::Deserialize;

/// What the page knows of one use of a tag.
#[derive(Deserialize)]
pub struct TagHints {
    /// Its text and the values of its props.
    values: Vec<String>,
    /// Its place among the `of` uses of that tag that its template drew.
    index: i64,
    of: usize,
}

/// The line of the tag, unless several could be the one.
pub fn line_of_tag(source: &str, name: &str, hints: &TagHints) -> Option<u32> {
    let uses = uses_of(source, name);
    let score = |(_, text): &(usize, &str)| {
        let is_written = |value: &&String| {
            text.contains(&format!("\"{value}\""))
                || text.split(['>', '<']).any(|run| run.trim() == *value)
        };
        hints.values.iter().filter(is_written).count()
    };
    let most = uses.iter().map(score).max()?;
    let best: Vec<_> = uses.iter().filter(|used| score(used) == most).collect();
    // Order proves nothing where a tag may be drawn twice and another not at all.
    let is_in_order = uses.len() == hints.of && !source.contains("v-for");
    let (at, _) = match best[..] {
        [only] => only,
        _ => uses.get(usize::try_from(hints.index).ok()?).filter(|_| is_in_order)?,
    };
    u32::try_from(source[..*at].matches('\n').count() + 1).ok()
}

/// The component's tag that is at that column, or else the line's only one. Both count from 1.
pub fn component_at(source: &str, line: u32, column: u32) -> Option<&str> {
    let line = source.lines().nth(line.checked_sub(1)? as usize)?;
    let tags = line.match_indices('<').filter_map(|(at, _)| {
        let name =
            line[at + 1..].split(|c: char| !c.is_alphanumeric() && !"_$.".contains(c)).next()?;
        let start = line[..at].encode_utf16().count() + 1;
        let is_component = name.starts_with(char::is_uppercase) || name.contains('.');
        is_component.then_some((start, name))
    });
    match &tags.collect::<Vec<_>>()[..] {
        [(_, only)] => Some(only),
        tags => tags.iter().find(|(start, _)| *start == column as usize).map(|(_, name)| *name),
    }
}

/// Where each use starts, and its text up to the next closing tag.
fn uses_of<'a>(source: &'a str, name: &str) -> Vec<(usize, &'a str)> {
    let mut uses = Vec::new();
    let mut skip_to = source.find("<template").unwrap_or(0);
    for (at, _) in source.match_indices('<') {
        let rest = &source[at + 1..];
        if at < skip_to {
            continue;
        }
        let skipped = [("!--", "-->"), ("script", "</script"), ("style", "</style")];
        if let Some((_, end)) = skipped.iter().find(|(start, _)| rest.starts_with(start)) {
            skip_to = rest.find(end).map_or(source.len(), |length| at + length);
            continue;
        }
        let written =
            rest.split(|c: char| !c.is_alphanumeric() && c != '-').next().unwrap_or_default();
        // `<app-button>` is `<AppButton>`, but `<button>` is not `<Button>`.
        let is_kebab = written.contains('-') && written.replace('-', "").eq_ignore_ascii_case(name);
        if written == name || is_kebab {
            let end = rest.as_bytes().windows(2).position(|pair| pair == b"</" || pair == b"/>");
            uses.push((at, &rest[..end.unwrap_or(rest.len())]));
        }
    }
    uses
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_component_is_named_by_its_tag() {
        let source = "return <p><Btn>é</Btn><ui.Card /></p>;\n  <Only\n<p>";
        for (line, column, name) in [
            (1, 11, Some("Btn")),
            (1, 23, Some("ui.Card")),
            (1, 0, None),
            (2, 0, Some("Only")),
            (3, 1, None),
            (9, 1, None),
        ] {
            assert_eq!(component_at(source, line, column), name, "{line}:{column}");
        }
    }

    #[test]
    fn a_tag_is_told_by_its_text_then_by_its_order() {
        let source = "<script setup>\r\nconst a = '<AppButton>';\r\n</script>\r\n<template>\r\n\
            <!-- <AppButton>Save</AppButton> -->\r\n\
            <AppButton>Save draft</AppButton>\r\n\
            <app-button kind=\"main\">\r\n  Save\r\n</app-button>\r\n\
            <AppButton :label=\"text\" />\r\n<AppButtons />\r\n</template>";
        for (values, index, of, line) in [
            (vec!["Save"], 0, 1, Some(7)),
            (vec!["main"], 0, 1, Some(7)),
            (vec!["Save draft"], 0, 1, Some(6)),
            (vec!["Computed"], 2, 3, Some(10)),
            (vec!["Computed"], 1, 2, None),
            (vec![], -1, 3, None),
        ] {
            let hints =
                TagHints { values: values.iter().map(|v| v.to_string()).collect(), index, of };
            assert_eq!(line_of_tag(source, "AppButton", &hints), line, "{values:?}");
        }
    }
}
