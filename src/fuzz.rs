//! The parsers that we wrote, each as a function of arbitrary bytes that must not panic.
//! `tests/fuzz/run` searches for such bytes, and the test here replays its seeds and findings.

use std::path::PathBuf;

use crate::command::{Error, Result, Surroundings, Task, words};
use crate::{bridge, mcp};

/// Every file and the standard input hold the bytes under test.
struct Supplied<'a>(&'a [u8]);

impl Surroundings for Supplied<'_> {
    fn stdin(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(self.0).into())
    }

    fn variable(&self, _: &str) -> Result<String> {
        Ok("from the environment".into())
    }

    fn path(&self, path: &str) -> Result<PathBuf> {
        Ok(path.into())
    }

    fn read(&self, _: &str, _: u64) -> Result<Vec<u8>> {
        Ok(self.0.into())
    }
}

/// Returns whether the parser of that name accepted the bytes.
pub fn parse(parser: &str, bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let line = |words: &[&str]| command_line(words, bytes).is_ok();
    match parser {
        "request-head" => {
            let guard = bridge::Guard { port: 7, token: "token".into() };
            let admitted = matches!(guard.inspect(bytes), Ok(Some(_)));
            assert!(!admitted || text.contains("Bearer token"), "admitted without the token");
            admitted
        }
        "mcp-line" => mcp::understands(bytes, &Supplied(b"title")),
        "target" => line(&["click", "--", &text]),
        "chord" => line(&["press", "--", &text]),
        "command-line" => line(&text.split(' ').collect::<Vec<_>>()),
        "batch" => line(&["batch", "--file", "steps"]),
        "manifest" => line(&["--site", "app.json", "go", "value"]),
        _ => panic!("there is no parser named {parser}"),
    }
}

/// Whatever a client accepts, the bridge must be able to read.
fn command_line(words: &[&str], supplied: &[u8]) -> Result<()> {
    let words: Vec<String> = words.iter().map(|word| (*word).to_owned()).collect();
    if let words::Parsed::Run(invocation) = words::parse(&words, &Supplied(supplied))?
        && let Task::Bridge(command) = invocation.task
    {
        let wire = serde_json::to_string(&command).map_err(Error::internal)?;
        serde_json::from_str::<crate::command::Command>(&wire).expect(&wire);
    }
    Ok(())
}

#[test]
fn seeds_are_accepted_and_no_prefix_of_them_panics() {
    let list = |folder: PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    for folder in list(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fuzz/seeds").into()) {
        let parser = folder.file_name().unwrap().to_string_lossy();
        for seed in list(folder.clone()) {
            let bytes = std::fs::read(&seed).unwrap();
            let is_bad = seed.file_name().unwrap().to_string_lossy().starts_with("refused-");
            assert_eq!(parse(parser.as_ref(), &bytes), !is_bad, "{}", seed.display());
            (0..bytes.len().min(1000)).for_each(|length| _ = parse(&parser, &bytes[..length]));
        }
    }
}
