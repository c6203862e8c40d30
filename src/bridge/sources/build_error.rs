//! Boiling a bundler's error, written for a terminal, down to a message and a place.

use super::workspace::source_path;
use crate::command::debug::BuildError;

/// Fills in the place from the message where the server gave none.
pub fn summarise(error: &BuildError) -> BuildError {
    let text = without_colours(&error.message);
    // The bundler's own stack names only the bundler's files.
    let text = text.split("\n    at ").next().unwrap_or_default();
    let mentioned = text.lines().map(str::trim).find_map(place_in);
    let (file, line) = match (&error.file, error.line, mentioned) {
        (Some(file), Some(line), _) => (Some(file.as_str()), Some(line)),
        (Some(file), _, Some((short, line))) if is_short_for(short, file) => {
            (Some(file.as_str()), Some(line))
        }
        (.., Some((file, line))) => (Some(file), Some(line)),
        (file, line, None) => (
            file.as_deref().or_else(|| text.lines().map(str::trim).find(|line| is_path(line))),
            line.or_else(|| bracketed_line(text)),
        ),
    };
    let is_appendix = |line: &str| line.starts_with("Import trace") || line == "Caused by:";
    let lines = text.lines().map(str::trim).take_while(|line| !is_appendix(line));
    let lines = lines.map(|line| line.trim_start_matches("Error:   x "));
    let prose = lines.map(without_place).filter(|line| {
        !(line.is_empty()
            || is_code_frame(line)
            || is_path(line)
            || line.starts_with("http")
            || line.starts_with("Module build failed"))
    });
    let mut sentences: Vec<_> = prose.take(3).collect();
    sentences.dedup();
    BuildError { message: sentences.join(" "), file: file.map(str::to_owned), line }
}

fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |all, piece| all + piece.split_once('m').map_or(piece, |(_, rest)| rest))
}

/// A path may hold spaces, so a place that is set off is read before single words are.
fn place_in(line: &str) -> Option<(&str, u32)> {
    let framed = line.split_once("─[").or_else(|| line.split_once(",-["));
    let framed = framed.and_then(|(_, rest)| place(rest.rsplit_once(']')?.0.trim()));
    framed
        .or_else(|| place(leading_place(line)?))
        .or_else(|| line.split(|c: char| c.is_whitespace() || c == '─').find_map(place))
}

fn leading_place(line: &str) -> Option<&str> {
    let ends = line.match_indices(' ').map(|(at, _)| at).chain([line.len()]);
    let mut starts = ends.map(|end| &line[..end]).take(if is_path(line) { usize::MAX } else { 1 });
    starts.find(|start| !start.contains(": ") && place(start).is_some())
}

/// Whether a message's path, which starts at the server's root or at a space, is that of `file`.
fn is_short_for(short: &str, file: &str) -> bool {
    let (short, file) = (source_path(short), source_path(file));
    let before = file.strip_suffix(short.trim_start_matches("../"));
    before.is_some_and(|before| before.ends_with(['/', ' ']))
}

/// Reads `src/App.jsx:5:10`.
fn place(word: &str) -> Option<(&str, u32)> {
    let word = word.trim_start_matches(['[', '(', ',', '-']).trim_end_matches([']', ')', ':']);
    let (rest, column) = word.rsplit_once(':')?;
    let (file, line) = rest.rsplit_once(':')?;
    (file.contains('.') && column.parse::<u32>().is_ok()).then_some((file, line.parse().ok()?))
}

/// Reads the `(5:10)` that Babel puts at the end of its message.
fn bracketed_line(text: &str) -> Option<u32> {
    text.lines().take_while(|line| !is_code_frame(line)).find_map(|line| {
        line.strip_suffix(')')?.rsplit_once('(')?.1.split_once(':')?.0.parse().ok()
    })
}

fn without_place(line: &str) -> &str {
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    if let Some(place) = leading_place(line) {
        return line[place.len()..].trim_start();
    }
    // Babel's form is `SyntaxError: /app/src/App.jsx: Unexpected token`.
    match (if first.ends_with("Error:") { rest } else { line }).split_once(": ") {
        Some((path, message)) if is_path(path) => message,
        _ => line,
    }
}

fn is_path(line: &str) -> bool {
    line.starts_with('/')
        || line.starts_with("./")
        || line.get(1..3).is_some_and(|s| matches!(s, ":/" | ":\\"))
}

fn is_code_frame(line: &str) -> bool {
    let after_number =
        line.trim_start_matches(|c: char| c.is_ascii_digit() || c == '>' || c == ' ');
    after_number.starts_with(|c| matches!(c, '|' | '^' | ':' | ',' | '`' | '\u{2500}'..='\u{257f}'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_message_and_the_place_are_found() {
        for (message, file, summary, place) in [
            (
                "Transform failed with 1 error:\n\n\u{1b}[31m[PARSE_ERROR]\u{1b}[0m Unexpected token\n   ╭─[ src/App.jsx:5:10 ]\n   │\n 5 │ let = ;\n───╯",
                Some("/app/src/App.jsx"),
                "Transform failed with 1 error: [PARSE_ERROR] Unexpected token",
                ("/app/src/App.jsx", 5),
            ),
            (
                "./app/page.jsx:4:3\nExpected '</'\n  3 | a\n> 4 | b\n    | ^\n\nImport trace:\n ./app/x.js",
                None,
                "Expected '</'",
                ("./app/page.jsx", 4),
            ),
            (
                "Unexpected token (7:2)\n\n> 7 | }",
                Some("/a/B.vue"),
                "Unexpected token (7:2)",
                ("/a/B.vue", 7),
            ),
            (
                "Unexpected token (6:1)\n\n/a/B.vue\n6 | }",
                None,
                "Unexpected token (6:1)",
                ("/a/B.vue", 6),
            ),
            (
                "./src/App.jsx\nModule build failed (from ./node_modules/babel-loader/lib/index.js):\nSyntaxError: /a/src/App.jsx: Unexpected token (6:23)\n\n> 6 | a +* 2\n    at raise (/a/node_modules/@babel/parser/lib/index.js:369:19)",
                None,
                "Unexpected token (6:23)",
                ("./src/App.jsx", 6),
            ),
            ("Bad\n ╭─[ src/Über uns.tsx:4:7 ]", None, "Bad", ("src/Über uns.tsx", 4)),
            ("Bad\n ╭─[ ../ui/a b.ts:4:7 ]", Some("/m/ui/a b.ts"), "Bad", ("/m/ui/a b.ts", 4)),
            ("Bad\n ╭─[ b/index.ts:4:7 ]", Some("/m/ab/index.ts"), "Bad", ("b/index.ts", 4)),
            ("Bad\n ,-[/my app/[id]/a.js:4:1]", None, "Bad", ("/my app/[id]/a.js", 4)),
            ("./app/my page.jsx:4:3\nBad", None, "Bad", ("./app/my page.jsx", 4)),
            ("/my app/C.svelte:5:28 Bad", None, "Bad", ("/my app/C.svelte", 5)),
            (
                "At src/a b.css:2:1",
                Some("/m/src/a b.css"),
                "At src/a b.css:2:1",
                ("/m/src/a b.css", 2),
            ),
            ("/a/C.svelte:5:28 Unexpected token", None, "Unexpected token", ("/a/C.svelte", 5)),
        ] {
            let error =
                BuildError { message: message.into(), file: file.map(Into::into), line: None };
            let expected = BuildError {
                message: summary.into(),
                file: Some(place.0.into()),
                line: Some(place.1),
            };
            assert_eq!(summarise(&error), expected);
        }
    }
}
