//! Questions to the person at the editor. Each outlives the command that raised it, so an answer
//! that comes late still counts, and a repeated command joins it instead of asking again.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::Use;
use crate::command::permissions::{CONSENT_TIME, Site, Waiting, Widening, denied};
use crate::command::{Code, Error, Result};
use crate::deadline::Deadline;
use crate::host::{Host, Pending};
use crate::permissions::file;
use crate::sync::lock;

const ONCE: &str = "Allow once";
const ALWAYS: &str = "Always for this site";
const EVERYWHERE: &str = "Allow on every site";
const DENY: &str = "Deny";

const ANSWER_CHECK: Duration = Duration::from_millis(25);
const LONGEST_OPEN: Duration = Duration::from_secs(24 * 3600);
/// How long a late "Allow once" or "Deny" waits for the command to be repeated.
const LATE_ANSWER_TIME: Duration = Duration::from_secs(600);
const MOST_OPEN: usize = 16;

#[derive(Clone, PartialEq)]
pub enum Wish {
    Use(Site, Use),
    Widen(Widening),
}

#[derive(Default)]
pub struct Prompts(Mutex<Vec<Arc<Prompt>>>);

struct Prompt {
    wish: Wish,
    since: Instant,
    /// Otherwise it is only a record, for `permissions pending`.
    in_editor: bool,
    verdict: OnceLock<(Verdict, Instant)>,
}

enum Verdict {
    Once,
    /// From here on the file decides, so that revoking leaves no permission over.
    Saved,
    Refused(Error),
}

impl Prompts {
    /// Returns once a person has agreed.
    pub fn ask(&self, host: &dyn Host, wish: &Wish, client: &Deadline) -> Result<()> {
        if wish.is_granted()? {
            return Ok(());
        }
        let deadline = client.renewed(CONSENT_TIME);
        let mut prompt = self.find_or_raise(host, wish)?;
        // It can also be granted in another window, or at a terminal.
        while !wish.is_granted()? {
            match prompt.verdict.get() {
                Some((Verdict::Once, _)) if self.withdraw(&prompt) => return Ok(()),
                Some((Verdict::Refused(error), _)) => {
                    self.withdraw(&prompt);
                    return Err(error.clone());
                }
                Some((Verdict::Saved, _)) if wish.is_granted()? => break,
                // Another command took the "Allow once", or the grant has been revoked already.
                Some(_) => prompt = self.find_or_raise(host, wish)?,
                None if !prompt.in_editor => return Err(wish.without_editor()),
                None if deadline.has_passed() => return Err(wish.unanswered()),
                None => deadline.pause(ANSWER_CHECK)?,
            }
        }
        Ok(())
    }

    pub fn waiting(&self) -> Vec<Waiting> {
        let prompts = lock(&self.0);
        let open = prompts.iter().filter(|prompt| {
            prompt.verdict.get().is_none() && !prompt.wish.is_granted().unwrap_or(false)
        });
        open.map(|prompt| Waiting {
            request: prompt.wish.to_string(),
            seconds: prompt.since.elapsed().as_secs(),
            in_editor: prompt.in_editor,
        })
        .collect()
    }

    fn find_or_raise(&self, host: &dyn Host, wish: &Wish) -> Result<Arc<Prompt>> {
        let mut prompts = lock(&self.0);
        prompts.retain(|prompt| prompt.is_live());
        if let Some(prompt) = prompts.iter().find(|prompt| prompt.wish == *wish) {
            return Ok(prompt.clone());
        }
        let is_open = |prompt: &&Arc<Prompt>| prompt.in_editor && prompt.verdict.get().is_none();
        if prompts.iter().filter(is_open).count() >= MOST_OPEN {
            let message = format!("{MOST_OPEN} prompts are waiting in the editor already");
            return Err(Error::new(
                Code::PermissionTimeout,
                message,
                "ask the user to answer them",
            ));
        }
        // No text from the page or the agent: the editor would draw its links, and run them.
        let shown = host.prompt(&format!("A terminal agent asks to {wish}."), wish.choices());
        let prompt = Arc::new(Prompt {
            wish: wish.clone(),
            since: Instant::now(),
            in_editor: shown.is_some(),
            verdict: OnceLock::new(),
        });
        if let Some(shown) = shown {
            let prompt = prompt.clone();
            std::thread::spawn(move || prompt.await_verdict(shown));
        }
        if prompt.in_editor || matches!(wish, Wish::Use(..)) {
            prompts.push(prompt.clone());
        }
        Ok(prompt)
    }

    /// Whether it was still there to take.
    fn withdraw(&self, prompt: &Arc<Prompt>) -> bool {
        lock(&self.0).extract_if(.., |other| Arc::ptr_eq(other, prompt)).count() > 0
    }
}

impl Prompt {
    fn await_verdict(&self, shown: Pending) {
        let verdict = shown.wait(&Deadline::after(LONGEST_OPEN)).and_then(|choice| {
            match choice.as_str() {
                Some(ONCE) => Ok(Verdict::Once),
                Some(ALWAYS | EVERYWHERE) => {
                    file::change(|grants| grants.widen(&self.wish.for_good()))?;
                    Ok(Verdict::Saved)
                }
                // Closing the prompt is a refusal too.
                _ => Err(denied(&self.wish)),
            }
        });
        let _ = self.verdict.set((verdict.unwrap_or_else(Verdict::Refused), Instant::now()));
    }

    fn is_live(&self) -> bool {
        match self.verdict.get() {
            None => self.in_editor || self.since.elapsed() < LATE_ANSWER_TIME,
            Some((Verdict::Saved, _)) => false,
            Some((_, given)) => given.elapsed() < LATE_ANSWER_TIME,
        }
    }
}

impl Wish {
    fn choices(&self) -> &'static [&'static str] {
        match self {
            Self::Use(site, _) if site.is_web() => &[ONCE, ALWAYS, DENY],
            Self::Use(..) => &[ONCE, DENY],
            Self::Widen(Widening::AllowSite(_)) => &[ALWAYS, DENY],
            Self::Widen(Widening::Bypass) => &[EVERYWHERE, DENY],
        }
    }

    fn for_good(&self) -> Widening {
        match self {
            Self::Use(site, _) => Widening::AllowSite(site.clone()),
            Self::Widen(widening) => widening.clone(),
        }
    }

    fn is_granted(&self) -> Result<bool> {
        let grants = file::read()?;
        Ok(match self {
            Self::Use(site, _) => grants.cover(site),
            Self::Widen(widening) => grants.include(widening),
        })
    }

    fn without_editor(&self) -> Error {
        let Self::Use(site, _) = self else {
            return Error::new(Code::Unsupported, "this browser has no editor", "use a terminal");
        };
        Error::new(
            Code::PermissionDenied,
            format!("it takes the user's permission to {self}"),
            format!("ask them to run `cursor-browser permissions allow-site {site}` in a terminal"),
        )
    }

    fn unanswered(&self) -> Error {
        Error::new(
            Code::PermissionTimeout,
            format!("the user has not yet answered the request to {self}"),
            "ask them to answer it in Cursor (it may be under the bell), then repeat the command",
        )
    }
}

/// Completes "an agent asks to …".
impl fmt::Display for Wish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Use(site, Use::Act) => write!(f, "click and type on {site}"),
            Self::Use(site, Use::Script) => write!(f, "run scripts on {site}"),
            Self::Use(site, Use::Secrets) => {
                write!(f, "access the cookies, storage and requests of {site}")
            }
            Self::Widen(widening) => write!(f, "{widening}"),
        }
    }
}
