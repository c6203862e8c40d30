//! Our marked block in a file that the user writes in too. Every byte outside the block stays.

use std::ops::Range;

const BEGIN: &str = "<!-- cursor-browser:begin";
const END: &str = "<!-- cursor-browser:end";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Why a file cannot be edited safely.
#[derive(Debug, PartialEq)]
pub struct Fault {
    pub cause: String,
    pub cure: &'static str,
}

pub fn marked(body: &str) -> String {
    format!("{BEGIN} v1 (`cursor-browser skill` rewrites this block) -->\n\n{body}\n{END} -->\n")
}

/// The file with `marked` in place of its block, or at its end. It need not be valid UTF-8.
pub fn splice(file: &[u8], marked: &str) -> Result<Vec<u8>, Fault> {
    if file.contains(&0) {
        return Err(Fault { cause: "it is UTF-16, or not text".into(), cure: "save it as UTF-8" });
    }
    if file.contains(&b'\r') && !file.contains(&b'\n') {
        let cause = "its lines end in a carriage return alone".into();
        return Err(Fault { cause, cure: "save it with LF or CRLF line endings" });
    }
    let (mark, text) = file.split_at(usize::from(file.starts_with(BYTE_ORDER_MARK)) * 3);
    let first_line = lines(text).next().unwrap_or_default();
    let newline = if first_line.ends_with(b"\r\n") { "\r\n" } else { "\n" };
    let block = marked.trim_end().replace('\n', newline);
    let (block, newline) = (block.as_bytes(), newline.as_bytes());

    if let Some(old) = find(text)? {
        return Ok([mark, &text[..old.start], block, &text[old.end..]].concat());
    }
    let breaks = match lines(text).next_back() {
        Some(last) if !last.ends_with(b"\n") => 2,
        Some(last) if !last.trim_ascii().is_empty() => 1,
        _ => 0,
    };
    Ok([mark, text, &newline.repeat(breaks), block, newline].concat())
}

fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split_inclusive(|byte| *byte == b'\n')
}

/// From the first marker to the last. Markers in a code fence are the user's own example.
fn find(text: &[u8]) -> Result<Option<Range<usize>>, Fault> {
    let (mut found, mut begun, mut fence, mut at) = (None, None, None, 0);
    for (line, number) in lines(text).zip(1..) {
        let (start, words) = (at, line.trim_ascii());
        at += line.len();
        match (fence, begun) {
            (Some((opening, _)), _) => fence = fence.filter(|_| !closes(words, opening)),
            (_, None) if is_marker(words, BEGIN) && found.is_some() => {
                return Err(damaged(number, "a second block begins"));
            }
            (_, None) if is_marker(words, BEGIN) => begun = Some((start, number)),
            (_, None) if is_marker(words, END) => {
                return Err(damaged(number, "a block ends that never began"));
            }
            (_, None) => fence = opening_fence(words).map(|opening| (opening, number)),
            (_, Some(_)) if is_marker(words, BEGIN) => break,
            (_, Some((first, _))) if is_marker(words, END) => {
                (found, begun) = (Some(first..start + line.trim_ascii_end().len()), None);
            }
            (_, Some(_)) => {}
        }
    }
    match (begun, fence) {
        (Some((_, number)), _) => Err(damaged(number, "a block begins that never ends")),
        (_, Some((_, number))) if found.is_none() => Err(Fault {
            cause: format!("the code fence on line {number} is never closed"),
            cure: "close it",
        }),
        _ => Ok(found),
    }
}

/// A marker that shares its line with other text is no marker: that text would be lost.
fn is_marker(line: &[u8], marker: &str) -> bool {
    let inside = line.strip_prefix(marker.as_bytes()).and_then(|rest| rest.strip_suffix(b"-->"));
    inside.is_some_and(|inside| !inside.contains(&b'>'))
}

fn opening_fence(line: &[u8]) -> Option<&[u8]> {
    let mark = line.first().filter(|mark| matches!(mark, b'`' | b'~'))?;
    let (fence, rest) = line.split_at(line.iter().take_while(|byte| *byte == mark).count());
    (fence.len() >= 3 && !rest.contains(&b'`')).then_some(fence)
}

fn closes(line: &[u8], opening: &[u8]) -> bool {
    line.starts_with(opening) && line.iter().all(|byte| *byte == opening[0])
}

fn damaged(line: usize, what: &str) -> Fault {
    Fault {
        cause: format!("the cursor-browser markers are damaged: on line {line} {what}"),
        cure: "delete the markers and the old block's text, and run this again",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `[` and `]` stand for the two markers.
    fn spelled(text: &str) -> String {
        text.replace('[', &format!("{BEGIN} -->")).replace(']', &format!("{END} -->"))
    }

    fn spliced(file: &str) -> Result<String, Fault> {
        let new = splice(spelled(file).as_bytes(), &spelled("[\n```\nnew\n```\n]\n"))?;
        Ok(String::from_utf8(new).unwrap())
    }

    #[test]
    fn only_the_block_changes() {
        let block = "[\n```\nnew\n```\n]";
        for (file, expected) in [
            ("", "@\n"),
            ("mine", "mine\n\n@\n"),
            ("mine\n", "mine\n\n@\n"),
            ("mine\n\n", "mine\n\n@\n"),
            ("a\n[\nold\n]\nb", "a\n@\nb"),
            ("[\n```\n]", "@"),
            ("\u{feff}[\nold\n]  \n", "\u{feff}@  \n"),
            ("\u{feff}a\r\n", "\u{feff}a\r\n\r\n@\r\n"),
            ("a\r\n[\nold\n]\r\nb\n", "a\r\n@\r\nb\n"),
            ("We use [ and ].\n", "We use [ and ].\n\n@\n"),
            ("````\n```\n[\nx\n]\n````\n", "````\n```\n[\nx\n]\n````\n\n@\n"),
            ("```code``` inline\n", "```code``` inline\n\n@\n"),
        ] {
            let newline = if file.contains('\r') { "\r\n" } else { "\n" };
            let expected = expected.replace('@', &block.replace('\n', newline));
            assert_eq!(spliced(file).unwrap(), spelled(&expected), "{file:?}");
            assert_eq!(spliced(&expected).unwrap(), spelled(&expected), "again: {file:?}");
        }
    }

    #[test]
    fn doubt_is_a_refusal() {
        for (file, cause) in [
            ("a\n[\nmine\n", "line 2 a block begins that never ends"),
            ("[\nmine\n[\nold\n]\n", "line 1 a block begins that never ends"),
            ("[\nold\n] mine <!-- too -->\n", "line 1 a block begins that never ends"),
            ("mine\n]\n[\n", "line 2 a block ends that never began"),
            ("[\n]\nmine\n[\n]\n", "line 4 a second block begins"),
            ("a\n~~~\ncode\n", "fence on line 2 is never closed"),
            ("a\r[\rold\r]\r", "a carriage return alone"),
            ("a\0\n\0", "UTF-16, or not text"),
        ] {
            let fault = spliced(file).unwrap_err();
            assert!(fault.cause.ends_with(cause), "{file:?}: {}", fault.cause);
        }
    }
}
