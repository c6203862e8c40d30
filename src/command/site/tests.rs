use serde_json::{Value, json};

use super::*;
use crate::command::words::tests::Canned;

/// The typed command of a one-step flow, given `value` as its argument `x`.
fn filled(step: &str, value: &str) -> Result<Value> {
    let manifest = json!({
        "format": 1,
        "pages": { "item": "{pages.home}/items/{x}", "home": "localhost:3000", "a": "{pages.a}" },
        "selectors": { "row": "css=[data-id='{x}'] a", "box": "#q" },
        "commands": { "go": { "args": ["x"], "steps": [step] } },
    });
    let manifest = Manifest::parse(manifest.to_string().as_bytes())?;
    match task(&manifest, manifest.flow("go")?, vec![value.to_owned()], "", &Canned)? {
        Task::Steps(batch, _) => Ok(json!(batch.steps[0].request.command)),
        _ => panic!("a flow gives steps"),
    }
}

#[test]
fn values_stay_data() {
    let (text, url) = ("/act/fill/entries/0/text", "/navigate/open/url");
    let (target, script) = ("/act/click/target", "/script/eval/script");
    for (step, value, pointer, expected) in [
        ("fill {selectors.box} {x}", "--submit", text, json!("--submit")),
        (
            "fill Name {x}",
            "a 'b' {x} ${HOME} {pages.a}",
            text,
            json!("a 'b' {x} ${HOME} {pages.a}"),
        ),
        ("fill Name '{{x}} ${{A}} {\"a\":{}} ${A}'", "", text, json!("{x} ${A} {\"a\":{}} value")),
        (
            "open {pages.item}",
            "a/b?c#d é",
            url,
            json!("http://localhost:3000/items/a%2Fb%3Fc%23d%20%C3%A9"),
        ),
        ("open {x}/in", "localhost:1/", url, json!("http://localhost:1/in")),
        ("open {x}", "example.com/a/", url, json!("https://example.com/a/")),
        ("click {x}", "e5", target, json!({"by": "text", "text": "e5"})),
        ("click {x}", "css=\"a\"", target, json!({"by": "text", "text": "css=\"a\""})),
        (
            "click {selectors.row}",
            "'], b",
            target,
            json!({"by": "css", "text": r"[data-id='\27 \5d \2c \20 b'] a"}),
        ),
        (
            "click role=link[name={x}]",
            "\"]",
            target,
            json!({"by": "role", "role": "link", "name": "\"]"}),
        ),
        ("eval go({x})", "\"+a", script, json!(r#"go("\u0022\u002ba")"#)),
        ("resize {x} 500", "375", "/view/emulate/size", json!([375, 500])),
    ] {
        assert_eq!(filled(step, value).unwrap().pointer(pointer), Some(&expected), "{step}");
    }
}

#[test]
fn what_could_be_misread_is_refused() {
    for (step, value, expected) in [
        ("{x} Save", "click", "unknown command"),
        ("click #row-{x}", "1", "could be text or a selector"),
        ("fill -f text={x}", "a=b", "-f takes no arguments"),
        ("open {pages.item}", "..", "only dots"),
        ("open {x}.example.com", "other.example/#", "not a web address"),
        ("open {pages.a}", "", "built from itself"),
        ("open {pages.hom}", "", "flow `go`: step 1: {pages.hom} is not declared"),
        ("fill a {y}", "", "{y} is not declared"),
        ("resize ${WIDTH} 5", "", "not \"${WIDTH}\""),
        ("--site other.json go", "", "`site` cannot be a step"),
    ] {
        let message = &filled(step, value).unwrap_err().message;
        assert!(message.contains(expected), "{step}: {message}");
    }
}

#[test]
fn manifests_are_checked() {
    let flow = |flow: &str| format!(r#"{{"format": 1, "commands": {{"a": {flow}}}}}"#);
    for (text, expected) in [
        (r#"{"commands": {}}"#.to_owned(), "\"format\": 1 is missing"),
        (r#"{"format": 2, "flows": []}"#.to_owned(), "cannot read format 2"),
        (r#"{"format": 1, "command": {}}"#.to_owned(), "unknown field `command`"),
        (flow(r#"{"steps": ["url"]}, "a": {"steps": ["url"]}"#), "\"a\" is repeated"),
        (flow(r#"{"steps": []}"#), "flow `a`: there are no steps"),
        (flow(r#"{"steps": ["url", "clik a"]}"#), "flow `a`: step 2: unknown command"),
        (flow(r#"{"args": ["b", "b"], "steps": ["url"]}"#), "\"b\" is repeated"),
        (flow(r#"{"args": [{"name": "b", "default": ""}, "c"], "steps": []}"#), "follows one"),
    ] {
        let message = &Manifest::parse(text.as_bytes()).err().unwrap().message;
        assert!(message.contains(expected), "{message}");
    }
}
