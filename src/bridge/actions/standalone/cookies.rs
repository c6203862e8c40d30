//! `cookies`. A value is shown only when that one cookie is asked for.

use std::time::SystemTime;

use serde_json::{Value, json};

use super::{field, require_our_browser, url_of};
use crate::bridge::permissions::Use;
use crate::bridge::{Context, Page};
use crate::command::permissions::Site;
use crate::command::standalone::{Cookie, CookieSummary, CookieTask, Reply};
use crate::command::{Code, Error, Result, quote};
use crate::host::native::Native;

pub fn run(context: &Context, native: &dyn Native, task: CookieTask) -> Result<Reply> {
    if let CookieTask::List { every_site: true } = task {
        require_our_browser(context, "list the cookies of every site")?;
        return Ok(listed(&of_every_site(context, native)?));
    }
    let page = context.page()?;
    let url = url_of(&page)?;
    let mut cookies = sent_to(&page, &url)?;
    match task {
        CookieTask::List { .. } => Ok(listed(&cookies)),
        CookieTask::Get(name) => {
            keep_named(&mut cookies, &name)?;
            Ok(Reply::CookieValue(cookies.swap_remove(0).value))
        }
        CookieTask::Set { name, value, http_only } => {
            let cookie = json!({
                "name": name, "value": value, "url": url, "path": "/", "httpOnly": http_only,
            });
            set(&page, cookie)?;
            Ok(Reply::Done(format!("set the cookie {}", quote(&name))))
        }
        CookieTask::Clear(name) => {
            name.map(|name| keep_named(&mut cookies, &name)).transpose()?;
            cookies.iter().try_for_each(|cookie| delete(&page, cookie))?;
            let plural = if cookies.len() == 1 { "" } else { "s" };
            Ok(Reply::Done(format!("cleared {} cookie{plural}", cookies.len())))
        }
    }
}

pub fn of_every_site(context: &Context, native: &dyn Native) -> Result<Vec<Cookie>> {
    field(
        native.browser_call("Storage.getCookies", json!({}), &context.call_deadline())?,
        "cookies",
    )
}

/// In the order that a request has them: the longest path first.
pub fn sent_to(page: &Page, url: &str) -> Result<Vec<Cookie>> {
    if let Some(site) = Site::of_url(url) {
        page.context.permit(&site, Use::Secrets)?;
    }
    let mut cookies: Vec<Cookie> =
        field(page.devtools("Network.getCookies", json!({ "urls": [url] }))?, "cookies")?;
    cookies.sort_by_key(|cookie| std::cmp::Reverse(cookie.path.len()));
    Ok(cookies)
}

fn keep_named(cookies: &mut Vec<Cookie>, name: &str) -> Result<()> {
    cookies.retain(|cookie| cookie.name == name);
    if cookies.is_empty() {
        let message = format!("this page has no cookie {}", quote(name));
        return Err(Error::new(Code::NotFound, message, "run `cursor-browser cookies`"));
    }
    Ok(())
}

fn set(page: &Page, cookie: Value) -> Result<()> {
    match page.devtools("Network.setCookie", cookie) {
        Ok(answer) if answer["success"] != false => Ok(()),
        Err(error) if error.code != Code::HostError => Err(error),
        _ => Err(Error::new(
            Code::Rejected,
            "the browser refused the cookie",
            "open an http(s) page first, and keep `;` and control characters out of name and value",
        )),
    }
}

fn delete(page: &Page, cookie: &Cookie) -> Result<()> {
    let mut params = json!({ "name": cookie.name, "domain": cookie.domain, "path": cookie.path });
    if let Some(partition) = cookie.attributes.get("partitionKey") {
        params["partitionKey"] = partition.clone();
    }
    page.devtools("Network.deleteCookies", params).map(drop)
}

fn listed(cookies: &[Cookie]) -> Reply {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    let summary = |cookie: &Cookie| {
        let attribute = |name| cookie.attributes.get(name).unwrap_or(&Value::Null);
        let expires = attribute("expires").as_f64().filter(|at| *at > 0.0);
        CookieSummary {
            name: cookie.name.clone(),
            domain: cookie.domain.clone(),
            path: cookie.path.clone(),
            http_only: attribute("httpOnly") == true,
            secure: attribute("secure") == true,
            same_site: attribute("sameSite").as_str().map(str::to_owned),
            seconds_left: expires.map(|at| (at - now) as u64),
        }
    };
    Reply::Cookies(cookies.iter().map(summary).collect())
}
