//! The console, the network list, mocks, the verdict and component chains.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{navigate, profile, view};
use crate::bridge::permissions::Use;
use crate::bridge::sources::{Sources, TagHints};
use crate::bridge::{Context, Page, updates};
use crate::command::activity::{ConsoleEntry, Origin, RequestEntry};
use crate::command::debug::{
    Command, ComponentChain, ComponentUse, Exchange, Log, MockChange, MockRule, Mocks, Reply,
    Verdict, Verification,
};
use crate::command::navigate::Command::Reload;
use crate::command::view::Emulation;
use crate::command::{Code, Error, Line, Result, Target};
use crate::page;
use crate::sync::lock;

const MOST_MOCKS: usize = 100;

pub fn run(context: &Context, command: Command) -> Result<Reply> {
    Ok(match command {
        Command::Console { level, filter, clear } => {
            let page = context.updated_page()?;
            let mut log: Log<ConsoleEntry> =
                page.call("readConsole", &json!({ "clear": clear }))?;
            let wanted = holding(filter);
            log.entries.retain(|entry| entry.level >= level && wanted(&entry.text));
            Sources::new(&page).map_stacks(&mut log.entries);
            Reply::Console(log)
        }
        Command::Network { all, failed, filter, clear } => {
            let page = context.updated_page()?;
            let mut log: Log<RequestEntry> =
                page.call("readNetwork", &json!({ "clear": clear }))?;
            let wanted = holding(filter);
            log.entries.retain(|entry| wanted(&entry.url) && (!failed || entry.has_failed()));
            let is_noise =
                |entry: &mut RequestEntry| !all && entry.is_static_file() && !entry.has_failed();
            log.hidden = log.entries.extract_if(.., is_noise).count();
            Reply::Network(log)
        }
        Command::Request { id } => Reply::Request(request(&context.page()?, id)?),
        Command::Mock(change) => Reply::Mocks(mock(context, change)?),
        Command::Verify(wanted) => Reply::Verdict(Box::new(verify(context, &wanted)?)),
        Command::Source { target } => Reply::Source(source(&context.updated_page()?, &target)?),
        Command::StartProfile => {
            profile::start(&context.page()?).map(|()| Reply::Profiling(true))?
        }
        Command::StopProfile { path } => Reply::Profile(profile::stop(&context.page()?, path)?),
    })
}

fn holding(filter: Option<String>) -> impl Fn(&str) -> bool {
    let filter = filter.map(|filter| filter.to_lowercase());
    move |text| filter.as_ref().is_none_or(|filter| text.to_lowercase().contains(filter))
}

fn request(page: &Page, id: u64) -> Result<Exchange> {
    page.call_guarded::<Option<Exchange>>(Use::Secrets, "readRequest", &json!({ "id": id }))?
        .ok_or_else(|| {
            let message = format!("this page has no request {id}, or no longer");
            Error::new(Code::NotFound, message, "run `cursor-browser network`")
        })
}

/// A tab's mock rules, and the script that hands them to each new document.
#[derive(Default)]
pub struct Mocking {
    rules: Vec<MockRule>,
    script: Option<Value>,
    /// The document that was last given the rules. Without a script, they end with it.
    document: String,
}

fn mock(context: &Context, change: MockChange) -> Result<Mocks> {
    let is_adding = matches!(change, MockChange::Add(_));
    let page = if is_adding { context.page_to_load_in()? } else { context.page()? };
    let _turn = page.take_turn()?;
    let document = page.call::<navigate::State>("state", &())?.document;
    let mut mocking = lock(&page.tab.mocking);
    if mocking.script.is_none() && mocking.document != document {
        mocking.rules.clear();
    }
    let mut rules = mocking.rules.clone();
    match change {
        MockChange::List => return Ok(Mocks { rules, outlive_loads: mocking.script.is_some() }),
        MockChange::Clear => rules.clear(),
        MockChange::Add(rule) => {
            rules.retain(|earlier| earlier.pattern != rule.pattern);
            rules.push(rule);
        }
    }
    if rules.len() > MOST_MOCKS {
        return Err(Error::usage(format!("a tab takes {MOST_MOCKS} mocks"), "run `mock clear`"));
    }
    let args = json!({ "rules": rules });
    if is_adding {
        page.call_guarded::<()>(Use::Script, "setMocks", &args)?;
    } else {
        page.call::<()>("setMocks", &args)?;
    }
    if let Some(identifier) = mocking.script.take() {
        let params = json!({ "identifier": identifier });
        page.devtools("Page.removeScriptToEvaluateOnNewDocument", params)?;
    }
    let script = if rules.is_empty() { None } else { mock_new_documents(&page, &rules)? };
    *mocking = Mocking { rules: rules.clone(), script, document };
    Ok(Mocks { rules, outlive_loads: mocking.script.is_some() })
}

/// `None` on a host that cannot run a script at the start of a document.
fn mock_new_documents(page: &Page, rules: &[MockRule]) -> Result<Option<Value>> {
    // The rules outlive this page, and must not follow the tab to a site without consent.
    let message = json!({ "rules": rules, "sites": page.context.sites_allowing(Use::Script) });
    let source = page::apply(&format!("{}.install", page::MOCK), &message);
    let added = page.require_devtools("a lasting mock").and_then(|()| {
        page.devtools("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source }))
    });
    match added {
        Err(error) if error.code == Code::Unsupported => Ok(None),
        added => Ok(Some(added?["identifier"].take())),
    }
}

fn verify(context: &Context, wanted: &Verification) -> Result<Verdict> {
    let page = if wanted.url.is_some() { context.page_to_load_in()? } else { context.page()? };
    let check = || {
        if let Some(url) = &wanted.url {
            navigate::open(context, url, navigate::Opening::default())?;
        }
        updates::finish(&page)?;
        navigate::await_load(&page, &context.wait_deadline())?;
        let verdict: Verdict = page.call("checkHealth", wanted)?;
        if !verdict.reloads_first {
            return Ok(verdict);
        }
        context.note("reloaded: the last hot update could not be applied".to_owned());
        navigate::run(context, Reload { hard: false })?;
        updates::finish(&page)?;
        page.call("checkHealth", wanted)
    };
    let mut verdict = match &wanted.device {
        None => check()?,
        Some(device) => {
            let earlier = Emulation { reset: true, ..lock(&page.tab.emulation).clone() };
            let color_scheme = earlier.color_scheme.clone();
            view::emulate(&page, Emulation { color_scheme, ..Emulation::device(device) })?;
            let checked = check();
            let restored = view::emulate(&page, earlier);
            Verdict { device: Some(device.clone()), ..checked.and_then(|v| restored.map(|_| v))? }
        }
    };
    let mut sources = Sources::new(&page);
    sources.map_stacks(&mut verdict.faults.errors);
    verdict.build_error = verdict.build_error.map(|error| sources.summarise(&error));
    if verdict.build_error.is_some() {
        // The dev server's client logs the same error in more words.
        let is_own =
            |entry: &ConsoleEntry| entry.frames.iter().any(|at| at.origin != Origin::Library);
        verdict.faults.errors.retain(is_own);
    }
    Ok(verdict)
}

#[derive(Deserialize)]
struct Components {
    element: Line,
    framework: Option<String>,
    #[serde(default)]
    chain: Vec<FrameworkUse>,
}

/// Where a component is used, in its framework's terms.
#[derive(Deserialize)]
struct FrameworkUse {
    name: String,
    stack: Option<String>,
    file: Option<String>,
    line: Option<u32>,
    tag: Option<TagHints>,
}

fn source(page: &Page, target: &Target) -> Result<ComponentChain> {
    let Components { element, framework, chain } =
        page.call("findComponents", &json!({ "target": target }))?;
    let unsupported = |cause: String, next| Error::new(Code::Unsupported, cause, next);
    let framework = framework.ok_or_else(|| {
        let cause = format!("{element} was not drawn by React, Vue or Svelte");
        unsupported(cause, "search the source for its text, or for what `get html` shows")
    })?;
    let mut sources = Sources::new(page);
    let mut uses: Vec<_> =
        chain.into_iter().filter_map(|used| own_use(used, &mut sources)).collect();
    uses.dedup();
    if uses.is_empty() {
        return Err(unsupported(
            format!("{element} has no source: this is a production build, or has no source maps"),
            "open the page from its dev server",
        ));
    }
    Ok(ComponentChain { element, framework, uses })
}

/// `None` for a use inside a library.
fn own_use(used: FrameworkUse, sources: &mut Sources) -> Option<ComponentUse> {
    let FrameworkUse { name, stack, file, line, tag } = used;
    let Some(file) = file else {
        let frame = sources.jsx_frame(&stack?).filter(|frame| frame.origin == Origin::Source)?;
        return Some(ComponentUse { name, file: frame.file, line: Some(frame.line) });
    };
    let line = line.or_else(|| sources.line_of_tag(&file, &name, &tag?));
    Some(ComponentUse { name, file: sources.own_file(&file)?, line })
}
