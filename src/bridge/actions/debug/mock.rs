//! Keeping a tab's mock rules, and handing them to each of its documents.

use serde_json::{Value, json};

use crate::bridge::actions::navigate;
use crate::bridge::permissions::Use;
use crate::bridge::{Context, Page};
use crate::command::debug::{MockChange, MockRule, Mocks};
use crate::command::{Code, Error, Result};
use crate::page;
use crate::sync::lock;

const MOST_MOCKS: usize = 100;

/// A tab's mock rules, and the script that hands them to each new document.
#[derive(Default)]
pub struct Mocking {
    rules: Vec<MockRule>,
    script: Option<Value>,
    /// The document that was last given the rules. Without a script, they end with it.
    document: String,
}

pub fn run(context: &Context, change: MockChange) -> Result<Mocks> {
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
