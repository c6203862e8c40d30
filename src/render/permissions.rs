//! Permissions as text.

use crate::command::permissions::{Grants, Mode, Reply, Waiting};

pub fn text(reply: &Reply) -> String {
    match reply {
        Reply::Grants(grants) => grant_list(grants),
        Reply::Mode(Mode::Granular) => "granular".to_owned(),
        Reply::Mode(Mode::Bypass) => "bypass".to_owned(),
        Reply::Pending(all) if all.is_empty() => "no request is waiting".to_owned(),
        Reply::Pending(all) => all.iter().map(waiting).collect::<Vec<_>>().join("\n"),
    }
}

fn grant_list(Grants { mode, sites }: &Grants) -> String {
    let mode = match mode {
        Mode::Granular => "granular (loopback, *.localhost and *.test are always allowed)",
        Mode::Bypass => "bypass (every site is allowed; `permissions set-mode granular` ends that)",
    };
    sites.iter().fold(format!("mode: {mode}"), |text, site| format!("{text}\nallowed: {site}"))
}

fn waiting(Waiting { request, seconds, in_editor }: &Waiting) -> String {
    let place = if *in_editor { "in the editor" } else { "with `permissions allow-site`" };
    format!("{request} (asked {seconds} s ago; answer {place})")
}
