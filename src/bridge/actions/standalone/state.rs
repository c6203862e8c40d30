//! Takes cookies and local storage out of a browser, and puts them in.

use std::time::Duration;

use serde_json::{Value, json};
use url::Url;

use super::{cookies, field, require_our_browser, url_of};
use crate::bridge::Context;
use crate::command::standalone::{OriginStorage, Reply, SiteState};
use crate::command::{Code, Error, HostKind, Result, quote};
use crate::host::Navigation;
use crate::host::native::Native;

const READ: &str = "DOMStorage.getDOMStorageItems";
const BUSY_TIME: Duration = Duration::from_millis(500);

/// All of a browser of ours. Of a person's, only the site in the current tab.
pub fn export(context: &Context, native: &dyn Native) -> Result<SiteState> {
    let is_tabless = context.open_tabs()?.is_empty();
    let mut visitor = is_tabless.then(|| Visitor::new(context, native)).transpose()?;
    let (cookies, origins) = if context.host().capabilities().host == HostKind::Launched {
        (cookies::of_every_site(context, native)?, native.visited_origins())
    } else {
        let page = context.page()?;
        let url = url_of(&page)?;
        (cookies::sent_to(&page, &url)?, web_origin(&url).into_iter().collect())
    };
    let read = |origin: String| {
        let items = match (read_in_current_tab(context, &origin), &mut visitor) {
            (Some(items), _) => items,
            (None, Some(visitor)) => visitor.read(&origin)?,
            (None, none) => none.insert(Visitor::new(context, native)?).read(&origin)?,
        };
        Ok(OriginStorage { origin, local_storage: field(items, "entries")? })
    };
    let mut origins: Vec<_> = origins.into_iter().map(read).collect::<Result<_>>()?;
    origins.retain(|origin| !origin.local_storage.is_empty());
    Ok(SiteState { cookies, origins })
}

/// Saves opening a tab, where the current one shows that origin and is not busy.
fn read_in_current_tab(context: &Context, origin: &str) -> Option<Value> {
    let (host, deadline) = (context.host(), context.deadline(BUSY_TIME));
    let tab = context.current_tab().ok()??;
    web_origin(&host.tab_facts(&tab, &deadline).ok()?.url).filter(|shown| shown == origin)?;
    host.devtools(&tab, READ, with_storage(json!({}), origin)).wait(&deadline).ok()
}

fn with_storage(mut params: Value, origin: &str) -> Value {
    params["storageId"] = json!({ "securityOrigin": origin, "isLocalStorage": true });
    params
}

/// Adds to what the browser has.
pub fn import(context: &Context, native: &dyn Native, state: &SiteState) -> Result<Reply> {
    require_our_browser(context, "replace the person's cookies")?;
    let damaged = |what: String| {
        Error::new(Code::File, format!("the saved state holds {what}"), "save it again")
    };
    let is_web = |it: &&OriginStorage| web_origin(&it.origin).as_ref() == Some(&it.origin);
    if let Some(odd) = state.origins.iter().find(|origin| !is_web(origin)) {
        return Err(damaged(format!("{}, which is no web origin", quote(&odd.origin))));
    }
    let visitor = Visitor::new(context, native)?;
    let params = json!({ "cookies": state.cookies });
    native.browser_call("Storage.setCookies", params, &context.call_deadline()).map_err(
        |error| {
            if error.code == Code::HostError {
                damaged("an invalid cookie".to_owned())
            } else {
                error
            }
        },
    )?;
    for OriginStorage { origin, local_storage } in &state.origins {
        let item = |(key, value): &(String, String)| json!({ "key": key, "value": value });
        let items: Vec<_> = local_storage.iter().map(item).collect();
        visitor.storage_call(origin, "DOMStorage.setDOMStorageItem", &items)?;
    }
    Ok(Reply::Done("loaded".to_owned()))
}

pub fn clear(context: &Context, native: &dyn Native) -> Result<Reply> {
    require_our_browser(context, "sign the person out")?;
    let visitor = Visitor::new(context, native)?;
    // What is not an origin matches all of them.
    let everything = json!({ "origin": "*", "storageTypes": "all" });
    let clearing = context.host().devtools(&visitor.tab, "Storage.clearDataForOrigin", everything);
    clearing.wait(&context.wait_deadline())?;
    native.browser_call("Storage.clearCookies", json!({}), &context.call_deadline())?;
    Ok(Reply::Done("cleared".to_owned()))
}

fn web_origin(url: &str) -> Option<String> {
    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    Some(url.origin().ascii_serialization())
}

/// Local storage can be reached only through a page of its origin. This tab shows an empty one, so
/// no site is contacted and none of its scripts run. It comes before any work on cookies, since a
/// browser without a tab lacks some of them.
struct Visitor<'a> {
    context: &'a Context<'a>,
    tab: String,
}

impl<'a> Visitor<'a> {
    fn new(context: &'a Context, native: &dyn Native) -> Result<Self> {
        let visitor = Self { context, tab: context.host().open_tab(&context.wait_deadline())? };
        native.keep_offline(&visitor.tab, &context.call_deadline())?;
        Ok(visitor)
    }

    fn read(&self, origin: &str) -> Result<Value> {
        self.storage_call(origin, READ, &[json!({})])
    }

    /// Calls `method` on an origin's local storage with each of `calls`. Returns the last answer.
    fn storage_call(&self, origin: &str, method: &str, calls: &[Value]) -> Result<Value> {
        let (host, deadline) = (self.context.host(), self.context.wait_deadline());
        host.navigate(&self.tab, Navigation::To(origin), &deadline)?.wait(&deadline)?;
        // The browser answers for the navigation before the page has taken it up.
        host.devtools(&self.tab, "Page.getFrameTree", json!({})).wait(&deadline)?;
        let send =
            |params: &Value| host.devtools(&self.tab, method, with_storage(params.clone(), origin));
        let sent: Vec<_> = calls.iter().map(send).collect();
        sent.into_iter().try_fold(Value::Null, |_, call| call.wait(&deadline))
    }
}

impl Drop for Visitor<'_> {
    fn drop(&mut self) {
        let _ = self.context.host().close_tab(&self.tab, &self.context.call_deadline());
    }
}
