//! The family's rows of the table, and the step from their arguments to a request.

use super::{Command, Conditions, Fact, Query, Selection, View, Wait};
use crate::command::{
    self, Args, Effect, Error, Kind, Param, Result, Spec, Target, Task, navigate, web_url,
};

const OPEN_FIRST: Param = Param::optional("url", Kind::Text, "A page to open first");
const SCOPE: Param = Param::flag("scope", Kind::Text, "Only this part: a ref, selector or text")
    .short('s')
    .aliases(&["selector"]);
const FACTS: &[&str] = &["text", "html", "value", "attr", "box", "styles", "count", "title", "url"];

pub const SPECS: &[Spec] = &[
    Spec {
        name: "snapshot",
        aliases: &["snap", "refs"],
        summary: "Print the page as a tree with refs",
        params: &[
            Param::optional("target", Kind::Text, "A URL to open first, or the part to show")
                .aliases(&["url"]),
            SCOPE,
            Param::switch("interactive", "Controls only").short('i'),
            Param::switch("full", "All text, unclipped"),
            Param::flag("depth", Kind::Count, "At most this many levels").short('d'),
            Param::flag("max", Kind::Count, "At most this many lines"),
            Param::flag("filter", Kind::Text, "Only lines with this text, in their context"),
            Param::switch("urls", "Add each link's address").short('u'),
            Param::switch("diff", "Only what changed since the last snapshot").aliases(&["delta"]),
            Param::switch("compact", "Does nothing: snapshots are always compact")
                .short('c')
                .cli_only(),
        ],
        example: "snapshot -i",
        effect: Effect::Reads,
        build: snapshot,
    },
    Spec {
        name: "find",
        aliases: &[],
        summary: "List the elements that show some text, with refs",
        params: &[
            Param::optional("text", Kind::Text, "Part of a name, a value or visible text"),
            Param::flag("role", Kind::Text, "Only this role, such as button"),
        ],
        example: "find \"Sign in\" --role button",
        effect: Effect::Reads,
        build: find,
    },
    Spec {
        name: "read",
        aliases: &["markdown"],
        summary: "Print the page as Markdown, main content first",
        params: &[OPEN_FIRST, SCOPE],
        example: "read localhost:3000/docs",
        effect: Effect::Reads,
        build: |args| task(Command::Read { url: args.url("url")?, scope: args.target("scope")? }),
    },
    Spec {
        name: "links",
        aliases: &[],
        summary: "List the page's links with refs and addresses",
        params: &[
            OPEN_FIRST,
            Param::flag("filter", Kind::Text, "Only links with this in their name or address"),
        ],
        example: "links --filter docs",
        effect: Effect::Reads,
        build: |args| task(Command::Links { url: args.url("url")?, filter: args.text("filter") }),
    },
    Spec {
        name: "get",
        aliases: &[],
        summary: "Print one fact about an element",
        params: &[
            Param::required("what", Kind::Choice(FACTS), "The fact"),
            Param::optional("target", Kind::Text, "A ref, selector, text or label"),
            Param::optional("name", Kind::List, "The attribute, or the CSS properties"),
        ],
        example: "get attr e5 href",
        effect: Effect::Reads,
        build: get,
    },
    Spec {
        name: "is",
        aliases: &[],
        summary: "Print true or false for an element's state",
        params: &[
            Param::required("what", Kind::Choice(&["visible", "enabled", "checked"]), "The state"),
            Param::required("target", Kind::Text, "A ref, selector, text or label"),
        ],
        example: "is enabled e5",
        effect: Effect::Reads,
        build: get,
    },
    Spec {
        name: "inspect",
        aliases: &["dom"],
        summary: "Summarise the page: meta, counts, headings, links, inputs, text",
        params: &[],
        example: "inspect",
        effect: Effect::Reads,
        build: |_| task(Command::Inspect),
    },
    Spec {
        name: "wait",
        aliases: &["wait-for"],
        summary: "Wait until all the given conditions hold",
        params: &[
            Param::optional("selector", Kind::Text, "An element to be visible, or milliseconds"),
            Param::flag("text", Kind::List, "Text to be visible"),
            Param::flag("url", Kind::Text, "A substring, glob or /regex/ of the URL"),
            Param::flag("ref", Kind::Text, "A ref to be visible"),
            Param::switch("gone", "Wait for the text or element to go instead"),
            Param::flag("no-text", Kind::List, "Text to be absent")
                .aliases(&["not-text", "text-gone"]),
            Param::flag(
                "state",
                Kind::Choice(&["visible", "hidden", "detached"]),
                "hidden is --gone",
            )
            .cli_only(),
            Param::flag("fn", Kind::Text, "A script that gives something true"),
            Param::switch("load", "The page has loaded"),
            Param::switch("idle", "It has loaded and the network is quiet"),
            Param::switch("hmr", "A hot update has finished since the last command"),
        ],
        example: "wait --text \"Welcome back\"",
        effect: Effect::Reads,
        build: wait,
    },
];

fn task(command: Command) -> Result<Task> {
    Ok(Task::Bridge(command::Command::Look(command)))
}

fn snapshot(args: &mut Args) -> Result<Task> {
    let (url, scope) = match (args.text("target"), args.target("scope")?) {
        (Some(word), scope) if scope.is_some() || is_address(&word) => {
            (Some(web_url(&word)?), scope)
        }
        (Some(word), _) => (None, Some(Target::parse(&word)?)),
        (None, scope) => (None, scope),
    };
    let view = View {
        scope,
        full: args.switch("full"),
        urls: args.switch("urls"),
        diff: args.switch("diff"),
        uncut: false,
    };
    if view.diff && view.scope.is_some() {
        return Err(Error::usage("--diff compares whole pages", "leave out the scope or --diff"));
    }
    let selection = Selection {
        interactive: args.switch("interactive"),
        filter: args.text("filter"),
        depth: args.count("depth"),
        max: args.count("max"),
    };
    task(Command::Snapshot { url, view, selection })
}

/// Tells `example.com` from `div.card`. A selector that starts with any other tag takes `-s`.
fn is_address(word: &str) -> bool {
    const TAGS: &str = "a article aside body button details dialog div fieldset footer form h1 h2 h3 \
        header iframe input label li main nav ol p section select span table tbody td tr ul";
    let is_host_character = |c: char| c.is_alphanumeric() || matches!(c, '.' | '-');
    let (host, rest) = word.split_at(word.find(|c| !is_host_character(c)).unwrap_or(word.len()));
    let has_port = rest.strip_prefix(':').is_some_and(|port| port.starts_with(char::is_numeric));
    let is_domain = host.split_once('.').is_some_and(|(first, last)| {
        !first.is_empty() && !last.is_empty() && !TAGS.split(' ').any(|tag| tag == first)
    });
    let has_scheme = rest.starts_with("://")
        || matches!(host, "about" | "data" | "file") && rest.starts_with(':');
    has_scheme || has_port || host == "localhost" || is_domain && !rest.contains([' ', '[', '>'])
}

fn find(args: &mut Args) -> Result<Task> {
    let (text, role) = (args.text("text").unwrap_or_default(), args.text("role"));
    if text.trim().is_empty() && role.is_none() {
        return Err(Error::usage("there is nothing to find", "give some text, or --role"));
    }
    task(Command::Find { text, role })
}

fn get(args: &mut Args) -> Result<Task> {
    let fact = match args.required("what")?.as_str() {
        "title" => return Ok(Task::Bridge(command::Command::Navigate(navigate::Command::Title))),
        "url" => return Ok(Task::Bridge(command::Command::Navigate(navigate::Command::Url))),
        fact => serde_json::from_value(fact.into()).map_err(Error::internal)?,
    };
    let target = match fact {
        Fact::Text | Fact::Html if !args.has("target") => {
            Target::Css { text: "html > body".to_owned() }
        }
        _ => args.required_target("target")?,
    };
    let names = args.list("name");
    match (fact, names.len()) {
        (Fact::Attr, 1) | (Fact::Styles, _) => {}
        (Fact::Attr, _) => {
            return Err(Error::usage("name one attribute", "as in `get attr e5 href`"));
        }
        (_, 0) => {}
        _ => {
            return Err(Error::usage(
                "there is more than one target",
                "quote text that holds spaces",
            ));
        }
    }
    task(Command::Get(Query { fact, target, names }))
}

fn wait(args: &mut Args) -> Result<Task> {
    let mut conditions = Conditions {
        url: args.text("url"),
        texts: args.list("text"),
        targets: args.target("ref")?.into_iter().collect(),
        gone: args.switch("gone") || args.text("state").is_some_and(|state| state != "visible"),
        absent_texts: args.list("no-text"),
        load: args.switch("load"),
        idle: args.switch("idle"),
    };
    let mut ms = None;
    match args.text("selector").as_deref() {
        Some("networkidle") if conditions.load => conditions.idle = true,
        Some("load" | "domcontentloaded") if conditions.load => {}
        Some(word) if word.parse::<u64>().is_ok() => ms = word.parse().ok(),
        Some(word) => conditions.targets.push(Target::parse(word)?),
        None => {}
    }
    let mut texts = conditions.texts.iter().chain(&conditions.absent_texts).chain(&conditions.url);
    if texts.any(|text| text.trim().is_empty()) {
        return Err(Error::usage("a condition is empty", "give it some text"));
    }
    if conditions.gone && conditions.texts.is_empty() && conditions.targets.is_empty() {
        return Err(Error::usage(
            "--gone needs something to go",
            "add --text, --ref or a selector",
        ));
    }
    let wait = Wait { ms, hmr: args.switch("hmr"), script: args.text("fn"), conditions };
    if wait == Wait::default() {
        return Err(Error::usage(
            "there is nothing to wait for",
            "add a condition, such as --text",
        ));
    }
    task(Command::Wait(wait))
}

#[cfg(test)]
mod tests {
    use super::is_address;

    #[test]
    fn addresses_are_told_from_targets() {
        for word in
            ["localhost:3000", "example.com", "https://a.b/c?d=[1]", "127.0.0.1/x", "about:blank"]
        {
            assert!(is_address(word), "{word}");
        }
        for word in
            ["e5", "main", "#app", ".card", "div.card", "li:first-child", "Saved.", "text=a.b"]
        {
            assert!(!is_address(word), "{word}");
        }
    }
}
