//! Reading the service's replies. An answer that breaks any rule of the contract is not acted on.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::config::Provider;

pub struct Decision {
    pub model: String,
    pub choice: String,
    pub confidence: f64,
    pub usage: Usage,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
}

#[derive(Deserialize)]
struct Answer {
    #[serde(rename = "type")]
    kind: String,
    choice: String,
    confidence: f64,
    probabilities: HashMap<String, f64>,
}

/// The error says which rule was broken.
pub fn decision(
    body: &[u8],
    offered: &Map<String, Value>,
    provider: &Provider,
) -> Result<Decision, &'static str> {
    let body: Value = serde_json::from_slice(body).map_err(|_| "it is not JSON")?;
    let Answer { kind, choice, confidence, probabilities } =
        Answer::deserialize(&body["answers"]["next"]).map_err(|_| "it lacks a field")?;
    let model = body["model"].as_str().unwrap_or_default().to_owned();
    let chosen = probabilities.get(&choice).copied().unwrap_or_default();
    let all = || probabilities.values();
    let rules = [
        (kind == "choice", "it is not a choice"),
        (offered.contains_key(&choice), "its choice was not offered"),
        (all().chain([&confidence]).all(|p| (0.0..=1.0).contains(p)), "a number is outside 0 to 1"),
        (
            probabilities.len() == offered.len()
                && offered.keys().all(|key| probabilities.contains_key(key)),
            "its probabilities are not for the offered options",
        ),
        ((all().sum::<f64>() - 1.0).abs() <= 0.02 + 1e-9, "its probabilities do not sum to 1"),
        (all().all(|p| *p <= chosen + 1e-6), "its choice is not the most probable"),
        (provider.has_model(&model), "it is from another model"),
    ];
    if let Some((_, broken)) = rules.into_iter().find(|(holds, _)| !holds) {
        return Err(broken);
    }
    let usage = Usage::deserialize(&body["usage"]).unwrap_or_default();
    Ok(Decision { model, choice, confidence, usage })
}

/// The message in an error's body. Services nest it in objects and lists.
pub fn complaint(body: &Value) -> Option<&str> {
    match body {
        Value::String(text) => Some(text),
        Value::Array(items) => items.iter().find_map(complaint),
        Value::Object(object) => ["error", "message", "detail", "msg"]
            .iter()
            .find_map(|key| complaint(object.get(*key)?)),
        _ => None,
    }
}
