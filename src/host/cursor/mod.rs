//! Cursor's Browser Tab, reached through the extension. `docs/cursor.md` has what this relies on.
//!
//! Every call names its tab and none names an owner, so only the tabs that everyone shares are
//! reached.

mod console;
mod forwarding;
mod link;
mod protocol;
mod refusals;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use self::forwarding::Forwarding;
pub use self::link::Closing;
use self::link::Link;
pub use self::protocol::Hello;
use self::protocol::{Question, ToExtension, commands};
use super::{Host, Messages, Navigation, Pending, TabFacts, World, devtools_error};
use crate::command::{Capabilities, Code, Error, HostKind, Result};
use crate::deadline::Deadline;
use crate::sync::lock;

const NEW_TAB_CHECK: Duration = Duration::from_millis(10);
/// A script sent to a tab that is still being attached may never be answered.
const NEW_TAB_ANSWER: Duration = Duration::from_secs(1);
/// DevTools without these cannot run the engine, and is then as good as absent.
const ESSENTIAL_METHODS: &[&str] = &[
    "Runtime.evaluate",
    "Runtime.callFunctionOn",
    "Page.getFrameTree",
    "Page.createIsolatedWorld",
];

pub struct CursorHost {
    link: Link,
    extension_version: String,
    commands: Mutex<Vec<String>>,
    /// DevTools methods that this build has refused, beyond the known list.
    refused: Arc<Mutex<HashSet<String>>>,
    forwarding: Option<Forwarding>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listing {
    tabs: Vec<String>,
    active_tab: Option<String>,
    last_interacted_tab: Option<String>,
    #[serde(default)]
    headless_tabs: Vec<String>,
}

impl CursorHost {
    /// Takes over stdio and reads the extension's first line.
    pub fn connect() -> Result<(Arc<Self>, Hello)> {
        let (link, hello) = Link::open()?;
        let host = Self {
            link,
            extension_version: hello.extension_version.clone(),
            commands: hello.commands.clone().into(),
            refused: Arc::default(),
            forwarding: hello.remote.then(Forwarding::default),
        };
        Ok((Arc::new(host), hello))
    }

    /// Tells the extension what to show in the status bar.
    pub fn announce(&self, port: u16, project: &str) {
        self.link.tell(&ToExtension::Serving { port, project });
    }

    pub fn wait_until_closed(&self) -> Closing {
        self.link.wait_until_closed()
    }

    fn has(&self, command: &str) -> bool {
        lock(&self.commands).iter().any(|own| own == command)
    }

    fn execute(&self, tab: &str, command: &str, args: Value) -> Pending {
        self.link.ask(tab, Question::Execute { command, args })
    }

    /// For the commands that report failure in their result.
    fn execute_checked(&self, tab: &str, command: &str, args: Value) -> Pending {
        self.execute(tab, command, args).map(|answer| refusals::unless_failed(answer?))
    }

    fn is_ready(&self, tab: &str, deadline: &Deadline) -> Result<bool> {
        let listed = self.tabs(&deadline.renewed(deadline.remaining() + NEW_TAB_ANSWER))?;
        let answers =
            || self.run_script(tab, World::Main, "1").wait(&deadline.within(NEW_TAB_ANSWER));
        Ok(listed.iter().any(|own| own == tab) && answers().is_ok_and(|value| value == 1))
    }

    /// Fails closed: whatever the policy's command throws is a refusal. It is called even if it was
    /// not listed at the start, and only a build that lacks it has no policy.
    fn admit(&self, command: &str, subject: Value, deadline: &Deadline) -> Result<()> {
        match self.execute("", command, json!([subject])).wait(deadline) {
            Err(error) if error.code == Code::HostError => Err(refusals::blocked(&error.message)),
            Err(error) if error.code != Code::Unsupported => Err(error),
            _ => Ok(()),
        }
    }
}

impl Host for CursorHost {
    fn capabilities(&self) -> Capabilities {
        let is_refused = |method: &&str| lock(&self.refused).contains(*method);
        let devtools = self.has(commands::DEVTOOLS) && !ESSENTIAL_METHODS.iter().any(is_refused);
        Capabilities { host: HostKind::Cursor, devtools, real_input: false }
    }

    fn extension_version(&self) -> Option<String> {
        Some(self.extension_version.clone())
    }

    fn tabs(&self, deadline: &Deadline) -> Result<Vec<String>> {
        // The commands may have been registered after the extension started.
        if !self.has(commands::LIST_TABS) {
            let listed = self.link.ask("", Question::Commands).wait(deadline)?;
            *lock(&self.commands) = serde_json::from_value(listed).map_err(Error::internal)?;
        }
        let listed = self.execute("", commands::LIST_TABS, json!([])).wait(deadline)?;
        let Listing { mut tabs, active_tab, last_interacted_tab, headless_tabs } =
            serde_json::from_value(listed).map_err(|cause| {
                refusals::thrown(format!("Cursor lists its tabs in an unknown way: {cause}"))
            })?;
        // The person cannot watch a headless tab, and closing one raises a modal prompt.
        tabs.retain(|tab| !headless_tabs.contains(tab));
        tabs.sort_by_key(|tab| {
            [&active_tab, &last_interacted_tab].map(|it| it.as_ref() != Some(tab))
        });
        Ok(tabs)
    }

    fn tab_facts(&self, tab: &str, deadline: &Deadline) -> Result<TabFacts> {
        let [url, title] = [commands::GET_URL, commands::GET_TITLE]
            .map(|command| self.execute(tab, command, json!([tab])));
        let text = |value: Value| value.as_str().unwrap_or_default().to_owned();
        let url = Some(text(url.wait(deadline)?)).filter(|url| !url.is_empty());
        Ok(TabFacts {
            url: url.unwrap_or("about:blank".into()),
            title: text(title.wait(deadline)?),
        })
    }

    fn open_tab(&self, deadline: &Deadline) -> Result<String> {
        // `newTab` would give the tab to whichever of Cursor's agents is active.
        let tab = format!("{:06x}", getrandom::u32().map_err(Error::internal)? >> 8);
        let options = json!({ "browserId": tab, "preserveFocus": true });
        self.execute("", commands::OPEN_TAB, json!([options])).wait(deadline)?;
        while !self.is_ready(&tab, deadline)? {
            if deadline.has_passed() {
                let next = "open a Browser Tab in Cursor by hand, and run the command again";
                return Err(Error::new(Code::NoTab, "Cursor did not open a tab in time", next));
            }
            deadline.pause(NEW_TAB_CHECK)?;
        }
        Ok(tab)
    }

    fn close_tab(&self, tab: &str, deadline: &Deadline) -> Result<()> {
        self.execute_checked("", commands::CLOSE_TAB, json!([tab])).wait(deadline)?;
        self.link.calls.fail_scope(tab, &refusals::tab_closed());
        Ok(())
    }

    fn show_tab(&self, tab: &str, deadline: &Deadline) -> Result<()> {
        let args = json!([tab, { "preserveFocus": true }]);
        self.execute_checked(tab, commands::SELECT_TAB, args).wait(deadline).map(drop)
    }

    fn set_locked(&self, tab: &str, locked: bool, deadline: &Deadline) -> Result<()> {
        self.execute_checked(tab, commands::SET_LOCKED, json!([tab, locked]))
            .wait(deadline)
            .map(drop)
    }

    fn navigate(&self, tab: &str, navigation: Navigation, _: &Deadline) -> Result<Pending> {
        let (command, args) = match navigation {
            Navigation::To(url) => {
                (commands::NAVIGATE, json!([url, tab, { "preserveFocus": true }]))
            }
            Navigation::Back => (commands::GO_BACK, json!([tab])),
            Navigation::Forward => (commands::GO_FORWARD, json!([tab])),
            // Cursor's reload always ignores the cache.
            Navigation::Reload { .. } => (commands::RELOAD, json!([tab])),
        };
        Ok(self.execute(tab, command, args).map(|answer| match answer {
            // Electron says this of a load that a redirecting script has replaced, too.
            Err(error) if error.message.contains("ERR_ABORTED") => Ok(Value::Null),
            Err(error) if error.code == Code::HostError => Err(Error::new(
                Code::NavigationFailed,
                &error.message,
                "check the address, and that its server is running",
            )),
            answer => answer,
        }))
    }

    fn devtools(&self, tab: &str, method: &str, params: Value) -> Pending {
        if refusals::is_denied(method) || lock(&self.refused).contains(method) {
            return Pending::ready(Err(refusals::denied(method)));
        }
        let params = if params.is_null() { json!({}) } else { params };
        let args = Value::Array(vec![method.into(), params, tab.into()]);
        let (method, refused) = (method.to_owned(), Arc::clone(&self.refused));
        self.execute(tab, commands::DEVTOOLS, args).map(move |answer| match answer {
            Err(error) if error.message.contains("is not allowed") => {
                lock(&refused).insert(method.clone());
                Err(refusals::denied(&method))
            }
            Err(error) if error.message.contains("target closed") => Err(refusals::tab_closed()),
            Err(error) if error.code == Code::HostError => Err(devtools_error(&error.message)),
            answer => answer,
        })
    }

    fn run_script(&self, tab: &str, world: World, script: &str) -> Pending {
        let isolated = world == World::Isolated && self.has(commands::RUN_ISOLATED);
        let command = if isolated { commands::RUN_ISOLATED } else { commands::RUN_SCRIPT };
        self.execute(tab, command, json!([script, tab]))
    }

    fn capture(&self, tab: &str, jpeg: bool, full_page: bool) -> Pending {
        let format = if jpeg { "jpeg" } else { "png" };
        let args = json!([{ "viewId": tab, "type": format, "fullPage": full_page }]);
        self.execute_checked(tab, commands::SCREENSHOT, args)
            .map(|answer| Ok(answer?["dataUrl"].take()))
    }

    fn console(&self, tab: &str, during: Range<f64>, deadline: &Deadline) -> Result<Messages> {
        if !self.has(commands::CONSOLE_LOGS) {
            return Ok(Messages::default());
        }
        let list = self.execute(tab, commands::CONSOLE_LOGS, json!([tab])).wait(deadline)?;
        Ok(console::read(&list, during))
    }

    fn admit_destination(&self, url: &str, deadline: &Deadline) -> Result<String> {
        let admit =
            |url: &str| self.admit(commands::ADMIT_DESTINATION, json!({ "url": url }), deadline);
        admit(url)?;
        let (Some(forwarding), Ok(parsed)) = (&self.forwarding, Url::parse(url)) else {
            return Ok(url.to_owned());
        };
        let mapped = String::from(forwarding.map(&self.link, parsed, deadline)?);
        if mapped != url {
            admit(&mapped)?;
        }
        Ok(mapped)
    }

    fn admit_page(&self, url: &str, deadline: &Deadline) -> Result<()> {
        let page = json!({ "toolName": "cursor-browser", "url": url });
        self.admit(commands::ADMIT_PAGE, page, deadline)
    }

    fn prompt(&self, message: &str, choices: &[&str]) -> Option<Pending> {
        // A notification would turn `[text](command:…)` into a link that runs the command.
        let message = &message.replace("](", "] (");
        Some(self.link.ask("", Question::Prompt { message, choices }))
    }
}
