//! Reading V8's stack traces.

use crate::command::activity::{Frame, Origin};

const LIBRARY_MARKS: &[&str] =
    &["node_modules", "/@vite/", "/@react-refresh", "[turbopack]", "[next]", "_next_dist_"];

/// The frames that name a script, as it was served. Ours have no address, and so drop out.
pub fn parse(stack: &str) -> Vec<Frame> {
    stack.lines().filter_map(parse_line).collect()
}

/// The frame that wrote an element, in the stack that React took inside its JSX function.
pub fn jsx_frame(stack: &str) -> Option<Frame> {
    stack.lines().filter_map(parse_line).nth(1)
}

fn parse_line(line: &str) -> Option<Frame> {
    let line = line.trim().strip_prefix("at ")?;
    let line = line.strip_prefix("async ").unwrap_or(line);
    let (function, place) = match line.strip_suffix(')').and_then(|line| line.split_once(" (")) {
        Some((function, place)) => (Some(function), place),
        None => (None, line),
    };
    let (rest, column) = place.rsplit_once(':')?;
    let (url, line) = rest.rsplit_once(':')?;
    (url.contains("://") && !url.starts_with("eval at")).then_some(())?;
    Some(served(function, url, line.parse().ok()?, column.parse().ok()?))
}

/// `line` and `column` count from 1.
pub fn served(function: Option<&str>, url: &str, line: u32, column: u32) -> Frame {
    Frame {
        function: function.filter(|name| !name.is_empty()).map(str::to_owned),
        file: url.to_owned(),
        line,
        column,
        origin: if is_library(url) { Origin::Library } else { Origin::Served },
    }
}

pub fn is_library(name: &str) -> bool {
    LIBRARY_MARKS.iter().any(|mark| name.contains(mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_with_an_address_are_kept() {
        let frames = parse(
            "    at Object.apply (<anonymous>:12:5)
             at async save (http://localhost:3000/app/(shop)/page.js?t=1:20:7)
             at http://localhost:3000/node_modules/.vite/deps/react.js:1:2
             at eval (eval at run (http://localhost:3000/a.js:1:1), <anonymous>:1:1)
             at Array.map (<anonymous>)",
        );
        let own = served(Some("save"), "http://localhost:3000/app/(shop)/page.js?t=1", 20, 7);
        assert_eq!(frames[0], own);
        assert_eq!(
            frames.iter().map(|frame| frame.origin).collect::<Vec<_>>(),
            [Origin::Served, Origin::Library]
        );
    }
}
