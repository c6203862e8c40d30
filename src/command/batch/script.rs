//! The text of a batch: one command a line, or a JSON array. Pure, and it expands nothing.

use serde::Deserialize;
use serde_json::Value;

use crate::command::{Error, Result, words};

pub const LARGEST_SCRIPT: usize = 1 << 20;
const MOST_STEPS: usize = 500;
/// Each further line of a step has the step split anew.
const MOST_LINES_A_STEP: usize = 100;

/// A step's words, and where it stands.
#[derive(Debug, Clone, PartialEq)]
pub struct Written {
    pub place: String,
    pub words: Vec<String>,
}

/// A step in JSON: a command line, or its words.
#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "a step must be a command line, or an array of words")]
pub enum WrittenStep {
    Line(String),
    Words(Vec<Value>),
}

impl Written {
    /// Without the program's name, which lines that were pasted from a shell still have.
    pub fn command_line(&self) -> &[String] {
        self.words.strip_prefix(&["cursor-browser".to_owned()]).unwrap_or(&self.words)
    }

    pub fn from_json(steps: &[WrittenStep]) -> Result<Vec<Self>> {
        check_count(steps.len())?;
        let word = |value: &Value| match value {
            Value::String(word) => Ok(word.clone()),
            Value::Number(number) => Ok(number.to_string()),
            _ => Err(Error::usage("a word is neither text nor a number", "put it in quotes")),
        };
        let written = |(index, step): (usize, &WrittenStep)| {
            let place = format!("step {}", index + 1);
            let words = match step {
                WrittenStep::Line(line) => words::split(line),
                WrittenStep::Words(words) => words.iter().map(word).collect(),
            };
            Ok(Self { words: words.map_err(|error| error.within(&place))?, place })
        };
        steps.iter().enumerate().map(written).collect()
    }
}

pub fn parse(text: &str) -> Result<Vec<Written>> {
    check_size(text.len())?;
    let text = text.trim_start_matches('\u{feff}');
    if !text.trim_start().starts_with('[') {
        return parse_lines(text);
    }
    let steps: Vec<WrittenStep> = serde_json::from_str(text).map_err(|cause| {
        let next = r#"write ["click Save", ["fill", "Name", "Ada"]], or one command a line"#;
        Error::usage(format!("the steps are not valid JSON: {cause}"), next)
    })?;
    Written::from_json(&steps)
}

/// Arguments: a lone one may be a whole script, and several are a step each.
pub fn parse_each(arguments: &[String]) -> Result<Vec<Written>> {
    if let [script] = arguments {
        return parse(script);
    }
    check_size(arguments.iter().map(String::len).sum())?;
    Written::from_json(&arguments.iter().cloned().map(WrittenStep::Line).collect::<Vec<_>>())
}

fn parse_lines(text: &str) -> Result<Vec<Written>> {
    let text = text.replace("\r\n", "\n");
    let mut lines = text.split(['\n', '\r']).zip(1..);
    let mut steps = Vec::new();
    while let Some((first, line)) = lines.next() {
        let mut step = first.trim_start().to_owned();
        if step.is_empty() || step.starts_with('#') {
            continue;
        }
        let number = steps.len() + 1;
        check_count(number)?;
        let place = format!("step {number}")
            + &if number == line { String::new() } else { format!(" (line {line})") };
        // A quote that is still open, or a backslash at the end, carries on in the next line.
        let mut more = lines.by_ref().take(MOST_LINES_A_STEP - 1);
        let words = loop {
            match words::split(&step) {
                Ok(words) => break words,
                Err(error) => {
                    match step.strip_suffix('\\').map(words::split) {
                        Some(Ok(_)) => _ = step.pop(),
                        _ => step.push('\n'),
                    }
                    step.push_str(more.next().ok_or_else(|| error.within(&place))?.0);
                }
            }
        };
        steps.push(Written { place, words });
    }
    check_count(steps.len()).map(|()| steps)
}

fn check_size(bytes: usize) -> Result<()> {
    if bytes > LARGEST_SCRIPT {
        return Err(Error::usage("the steps are over 1 MiB", "split them into several batches"));
    }
    Ok(())
}

fn check_count(steps: usize) -> Result<()> {
    match steps {
        0 => Err(Error::usage("there are no steps", "give one command a line")),
        1..=MOST_STEPS => Ok(()),
        _ => Err(Error::usage(format!("there are over {MOST_STEPS} steps"), "split them up")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> String {
        let steps: Vec<_> = parse(text).unwrap().iter().map(|step| step.words.join("|")).collect();
        steps.join(" ; ")
    }

    #[test]
    fn scripts_as_people_write_them() {
        for (text, expected) in [
            ("\u{feff}title\r\n\r\n  url  \r\n", "title ; url"),
            ("title\rurl", "title ; url"),
            ("#sign in\nclick #save # it's blue\npress #", "click|#save ; press|#"),
            ("fill 'First name' \"$HOME # `x`\"", "fill|First name|$HOME # `x`"),
            ("fill Note 'a\r\n\r\n# b'\nurl", "fill|Note|a\n\n# b ; url"),
            ("fill Name \\\n  Ada\nurl", "fill|Name|Ada ; url"),
            (r#" ["click 'Sign in'", ["resize", 375, "6 7"]]"#, "click|Sign in ; resize|375|6 7"),
        ] {
            assert_eq!(words(text), expected);
        }
    }

    #[test]
    fn errors_say_where() {
        for (text, expected) in [
            ("\n# nothing\n".to_owned(), "there are no steps"),
            ("[]".to_owned(), "there are no steps"),
            ("url\n\nfill a 'b\nurl".to_owned(), "step 2 (line 3): a quote is not closed"),
            (r#"["url", ["fill", null]]"#.to_owned(), "step 2: a word is neither"),
            (r#"[{"click": "a"}]"#.to_owned(), "a step must be a command line"),
            ("url\n".repeat(MOST_STEPS + 1), "over 500 steps"),
            ("x".repeat(LARGEST_SCRIPT + 1), "over 1 MiB"),
        ] {
            let message = &parse(&text).unwrap_err().message;
            assert!(message.contains(expected), "{message}");
        }
    }
}
