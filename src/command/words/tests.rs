use std::collections::HashSet;
use std::path::PathBuf;

use serde_json::json;

use super::*;
use crate::command::{Code, Task, specs};

/// Offers the same small content for every file, variable and input.
pub struct Canned;

impl Surroundings for Canned {
    fn stdin(&self) -> Result<String> {
        Ok("title\n".into())
    }

    fn variable(&self, _: &str) -> Result<String> {
        Ok("value".into())
    }

    fn path(&self, path: &str) -> Result<PathBuf> {
        Ok(path.into())
    }

    fn read(&self, path: &str, _: u64) -> Result<Vec<u8>> {
        if path.ends_with(".agent.json") {
            return Ok(include_bytes!("../../../docs/examples/tracker.agent.json").into());
        }
        Ok(b"title\n".into())
    }
}

fn invocation(line: &str) -> Result<Invocation> {
    match parse(&shlex::split(line).unwrap(), &Canned)? {
        Parsed::Run(invocation) => Ok(*invocation),
        _ => panic!("{line} is not a command to run"),
    }
}

fn request(line: &str) -> serde_json::Value {
    let Invocation { task: Task::Bridge(command), options, destination, .. } =
        invocation(line).unwrap()
    else {
        panic!("{line} is not for a bridge")
    };
    json!([command, options, destination.workspace])
}

#[test]
fn names_and_flags_are_unique() {
    let mut names = HashSet::new();
    for spec in specs() {
        for name in spec.aliases.iter().chain([&spec.name]) {
            assert!(names.insert(name), "two commands are called {name}");
        }
        let mut flags = HashSet::new();
        for param in params(Some(spec)) {
            let long = param.aliases.iter().chain([&param.name]).map(|name| format!("--{name}"));
            for flag in long.chain(param.short.map(|letter| format!("-{letter}"))) {
                assert!(flags.insert(flag.clone()), "`{}` has {flag} twice", spec.name);
            }
        }
    }
}

#[test]
fn every_example_is_a_valid_use_of_its_command() {
    for spec in specs() {
        let parsed = invocation(spec.example).unwrap_or_else(|e| panic!("{}: {e}", spec.example));
        assert_eq!(parsed.spec.name, spec.name);
    }
}

#[test]
fn flags_may_stand_anywhere() {
    for lines in [
        ["open a.test --new-tab -w open", "-w open --new-tab open a.test"],
        ["screenshot --target url -wx", "--target url --project=x screenshot"],
        ["eval -- -x", "eval --script=-x"],
        ["eval -12.5", "-- eval -12.5"],
        ["eval title", "eval --stdin"],
    ] {
        assert_eq!(request(lines[0]), request(lines[1]), "{lines:?}");
    }
}

#[test]
fn mistakes_name_the_cause_and_a_way_out() {
    for (line, expected) in [
        ("opne a.test", "did you mean `open`?"),
        ("--json opne", "unknown command \"opne\""),
        ("localhost:3000", "did you mean `open <url>`?"),
        ("open a.test --new-tba", "did you mean --new-tab?"),
        ("open", "url is missing"),
        ("open a.test b.test", "1 more than its arguments"),
        ("title --timeout soon", "timeout takes a whole number"),
        ("title --timeout", "missing argument"),
        ("title --json=yes", "unexpected argument"),
        ("title -p 70000", "not a port"),
        ("title -w a -w b", "given twice"),
        ("reload --page 2", "would run `reload` again"),
        ("emulate nokia", "one of iphone-14"),
        ("resize 0 10", "out of range"),
        ("screenshot notes.txt", "does not name an image format"),
    ] {
        let error = invocation(line).err().unwrap_or_else(|| panic!("{line} was accepted"));
        assert_eq!(error.code, Code::Usage, "{line}");
        assert!(error.to_string().contains(expected), "{line}: {error}");
    }
}
