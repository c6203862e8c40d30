//! `demo`: the whole loop on a built-in page, so that users can check their own Cursor in seconds.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use super::shell::Shell;
use crate::command::words::{self, Parsed};
use crate::command::{Code, Destination, Error, Reply, Result, navigate};
use crate::deadline::Deadline;
use crate::dispatch::{self, Caller};
use crate::render;

const PAGE: &str = include_str!("demo.html");
/// Right after `setup`, a window needs a few seconds to activate the extension.
const ACTIVATION_TIME: Duration = Duration::from_secs(12);
const ACTIVATION_CHECK: Duration = Duration::from_millis(250);

/// Each command, and a part of what it must print. `{Name}` is that control's ref.
const STEPS: &[(&[&str], &str)] = &[
    (&["fill", "{Email}", "ada@example.com"], "ada@example.com"),
    (&["check", "{Remember me}"], "[checked]"),
    (&["click", "{Continue}"], "Enter your password"),
    (&["type", "{Password}", "sample-password"], "Password"),
    (&["press", "Enter"], "Welcome, ada@example.com"),
    (&["wait", "--text", "Welcome"], "done"),
    (&["screenshot"], ".png"),
];

struct Demo<'a> {
    destination: &'a Destination,
    caller: &'a Caller,
    show: &'a mut dyn FnMut(&str),
}

pub fn run(destination: &Destination, caller: &Caller, show: &mut dyn FnMut(&str)) -> Result<()> {
    let url = serve_page().map_err(|cause| {
        Error::internal(format!("cannot serve the demo page on loopback: {cause}"))
    })?;
    let mut demo = Demo { destination, caller, show };
    let earlier_tabs = demo.tabs_before()?;
    let opened = demo.step(&["open", &url, "--new-tab"], "Sign in");
    let outcome = opened.and_then(|(reply, snapshot)| match reply {
        Reply::Navigate(navigate::Reply::Arrival(arrival)) => demo.sign_in(&arrival.tab, &snapshot),
        _ => Err(Error::internal("`open` did not report a page")),
    });
    let tidied = demo.tidy(earlier_tabs);
    outcome.and(tidied)?;
    (demo.show)("Every step did what it should.");
    Ok(())
}

impl Demo<'_> {
    /// `None` for a standalone browser that is not running yet.
    fn tabs_before(&self) -> Result<Option<Vec<navigate::TabSummary>>> {
        let deadline = Deadline::after(ACTIVATION_TIME);
        loop {
            match self.tabs() {
                Err(error) if error.code == Code::NoWindow && !deadline.has_passed() => {
                    deadline.pause(ACTIVATION_CHECK)?;
                }
                Err(error) if error.code == Code::NoBrowser => return Ok(None),
                tabs => return tabs.map(Some),
            }
        }
    }

    fn tabs(&self) -> Result<Vec<navigate::TabSummary>> {
        match self.execute(&["tabs"])?.0 {
            Reply::Navigate(navigate::Reply::Tabs(tabs)) => Ok(tabs),
            _ => Err(Error::internal("`tabs` did not list tabs")),
        }
    }

    fn sign_in(&mut self, tab: &str, snapshot: &str) -> Result<()> {
        for (words, expected) in STEPS {
            let with_ref = |word: &&str| match word.strip_prefix('{') {
                Some(name) => ref_of(name.trim_end_matches('}'), snapshot),
                None => Ok((*word).to_owned()),
            };
            let words = words.iter().map(with_ref).collect::<Result<Vec<_>>>()?;
            (self.show)(&format!("$ cursor-browser {}", words.join(" ")));
            let in_our_tab = words.iter().map(String::as_str).chain(["--tab", tab]);
            self.check(&in_our_tab.collect::<Vec<_>>(), expected)?;
        }
        Ok(())
    }

    fn step(&mut self, words: &[&str], expected: &str) -> Result<(Reply, String)> {
        (self.show)(&format!("$ cursor-browser {}", words.join(" ")));
        self.check(words, expected)
    }

    fn check(&mut self, words: &[&str], expected: &str) -> Result<(Reply, String)> {
        let (reply, text) = self.execute(words)?;
        (self.show)(&format!("{text}\n"));
        if !text.contains(expected) {
            return Err(failed(format!("`{}` did not show {expected:?}", words[0])));
        }
        Ok((reply, text))
    }

    /// Leaves the browser as it was found.
    fn tidy(&self, earlier: Option<Vec<navigate::TabSummary>>) -> Result<()> {
        let Some(earlier) = earlier else { return self.execute(&["stop"]).map(drop) };
        let is_ours = |tab: &navigate::TabSummary| earlier.iter().all(|old| old.id != tab.id);
        if let Some(ours) = self.tabs()?.into_iter().find(|tab| tab.current && is_ours(tab)) {
            self.execute(&["close", &ours.id])?;
        }
        let current = earlier.iter().find(|tab| tab.current);
        current.map_or(Ok(()), |tab| self.execute(&["select", &tab.id]).map(drop))
    }

    fn execute(&self, words: &[&str]) -> Result<(Reply, String)> {
        let words: Vec<String> = words.iter().map(|word| (*word).to_owned()).collect();
        let Parsed::Run(mut invocation) = words::parse(&words, &Shell)? else {
            return Err(Error::internal("a step of the demo is not a command"));
        };
        invocation.destination = self.destination.clone();
        let budget = invocation.budget;
        let reply = dispatch::run(*invocation, self.caller)?.reply;
        let text = render::text(&reply, budget)?;
        Ok((reply, text))
    }
}

fn ref_of(name: &str, snapshot: &str) -> Result<String> {
    let named = snapshot.lines().filter(|line| line.contains(&format!("\"{name}\"")));
    let mut refs = named.filter_map(|line| line.split_once("[ref=")?.1.split(']').next());
    refs.next().map(str::to_owned).ok_or_else(|| failed(format!("the snapshot lacks {name:?}")))
}

fn failed(cause: String) -> Error {
    Error::new(Code::CheckFailed, cause, "report it with the output of `cursor-browser probe`")
}

/// Answers every request with the page, until the process ends.
fn serve_page() -> std::io::Result<String> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let url = format!("http://{}/", listener.local_addr()?);
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            // Browsers open spare connections and send nothing on them.
            std::thread::spawn(move || {
                let head = BufReader::new(&stream).lines().map_while(std::result::Result::ok);
                head.take_while(|line| !line.is_empty()).for_each(drop);
                write!(stream, "HTTP/1.0 200 OK\r\ncontent-type: text/html\r\n\r\n{PAGE}")
            });
        }
    });
    Ok(url)
}
