//! A person's consent to what an agent does where they may be logged in. `docs/permissions.md`
//! has the rules.

mod prompts;

use std::time::Instant;

use serde_json::{Value, json};

pub use self::prompts::Prompts;
use self::prompts::Wish;
use super::document::Document;
use super::{Context, Page};
use crate::command::permissions::{Command, Mode, Reply, Site};
use crate::command::{HostKind, Result};
use crate::permissions::file;

/// What needs consent. Opening and reading do not.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Act,
    Script,
    /// Cookies, storage, and the headers and bodies of requests.
    Secrets,
}

pub fn run(context: &Context, command: Command) -> Result<Reply> {
    Ok(match command {
        Command::Pending => Reply::Pending(context.bridge.prompts.waiting()),
        Command::Widen(widening) => {
            context.ask(&Wish::Widen(widening))?;
            Reply::Grants(file::read()?)
        }
    })
}

impl Context<'_> {
    /// Returns once `site` may be used in this way, which may take a person's answer.
    pub fn permit(&self, site: &Site, wanted: Use) -> Result<()> {
        if !self.allows(site, wanted) {
            self.ask(&Wish::Use(site.clone(), wanted))?;
            if !self.allows(site, wanted) {
                self.request.allowed_once.borrow_mut().push((site.clone(), wanted));
            }
        }
        Ok(())
    }

    /// Whether that needs no further answer. For local sites this does no I/O.
    fn allows(&self, site: &Site, wanted: Use) -> bool {
        let is_this = |(allowed, used): &(Site, Use)| allowed == site && *used == wanted;
        self.is_our_browser()
            || site.is_local()
            || self.request.allowed_once.borrow().iter().any(is_this)
            || file::read().is_ok_and(|grants| grants.cover(site))
    }

    /// The sites beside local ones that allow that without a further answer. `None` when all do.
    pub fn sites_allowing(&self, wanted: Use) -> Option<Vec<Site>> {
        if self.is_our_browser() {
            return None;
        }
        let grants = file::read().unwrap_or_default();
        let once = self.request.allowed_once.borrow();
        let once = once.iter().filter(|(_, used)| *used == wanted).map(|(site, _)| site.clone());
        (grants.mode != Mode::Bypass).then(|| grants.sites.into_iter().chain(once).collect())
    }

    fn is_our_browser(&self) -> bool {
        self.host().capabilities().host == HostKind::Launched
    }

    fn ask(&self, wish: &Wish) -> Result<()> {
        let (client, asked) = (self.wait_deadline(), Instant::now());
        let verdict = self.bridge.prompts.ask(self.host(), wish, &client);
        client.extend_all(asked.elapsed());
        verdict
    }
}

impl Page<'_> {
    /// Every message names its document, and a document's site is fixed. So nothing that is sent
    /// after this check can run anywhere else.
    pub(super) fn permit(&self, document: &Document, wanted: Use) -> Result<()> {
        let Some(site) = self.lacking(document, wanted) else { return Ok(()) };
        // Nobody is asked about a page that the tab has left since we last saw it.
        document.check_present(self.context.host(), &self.context.call_deadline())?;
        self.context.permit(site, wanted)
    }

    /// What the engine has to withhold by itself. The twin of `Permits` in `permits.js`.
    pub(super) fn permits(&self, document: &Document) -> Value {
        let sends_real_input = self.context.host().capabilities().real_input;
        json!({
            "bodies": self.lacking(document, Use::Secrets).is_none(),
            "otherSites": sends_real_input && self.context.sites_allowing(Use::Act).is_none(),
        })
    }

    fn lacking<'d>(&self, document: &'d Document, wanted: Use) -> Option<&'d Site> {
        document.site.as_ref().filter(|site| !self.context.allows(site, wanted))
    }
}
