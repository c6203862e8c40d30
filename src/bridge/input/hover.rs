//! Forcing CSS `:hover`, which DOM events do not bring about.

use serde_json::{Value, json};

use crate::bridge::Page;
use crate::bridge::document::Document;
use crate::command::Result;
use crate::deadline::Deadline;
use crate::host::Pending;

const GROUP: &str = "hover";

pub fn force(page: &Page, document: &Document, states: &[bool], deadline: &Deadline) -> Result<()> {
    let send = |method, params| page.context.host().devtools(&page.id, method, params);
    let all = |calls: Vec<Pending>| -> Result<Vec<Value>> {
        calls.into_iter().map(|call| call.wait(deadline)).collect()
    };
    if !states.contains(&true) {
        // This drops every forced state, and stops DevTools from following the style sheets.
        return send("CSS.disable", json!({})).wait(deadline).map(drop);
    }

    send("DOM.enable", json!({}));
    let styles_ready = send("CSS.enable", json!({}));
    let fetch = |at| document.element(page.context.host(), &json!({ "hovered": at }), GROUP);
    let elements = all((0..states.len()).map(fetch).collect())?;
    let find_nodes = || {
        let request =
            |element: &Value| send("DOM.requestNode", json!({ "objectId": element["objectId"] }));
        all(elements.iter().map(request).collect())
    };
    // Nodes have no ids until the document is asked for. Asking again would drop what is forced,
    // and a menu would close for a moment.
    let mut nodes = find_nodes()?;
    if nodes.iter().all(|node| node["nodeId"] == 0) {
        send("DOM.getDocument", json!({ "depth": 0 }));
        nodes = find_nodes()?;
    }

    // Unlike other calls, this one is still at work when the next is taken up.
    styles_ready.wait(deadline)?;
    let mut calls = Vec::new();
    for (node, hovered) in nodes.iter().zip(states).filter(|(node, _)| node["nodeId"] != 0) {
        let classes = if *hovered { &["hover"][..] } else { &[] };
        let params = json!({ "nodeId": node["nodeId"], "forcedPseudoClasses": classes });
        calls.push(send("CSS.forcePseudoState", params));
    }
    calls.push(send("Runtime.releaseObjectGroup", json!({ "objectGroup": GROUP })));
    all(calls).map(drop)
}
