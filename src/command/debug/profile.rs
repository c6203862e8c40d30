//! The summary of a CPU profile.

use serde::{Deserialize, Serialize};

use crate::command::Artifact;
use crate::command::activity::Frame;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    #[serde(flatten)]
    pub file: Artifact,
    pub duration_ms: f64,
    pub busy_ms: f64,
    pub top_functions: Vec<HotFunction>,
    #[serde(flatten)]
    pub vitals: Vitals,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HotFunction {
    pub self_ms: f64,
    pub frame: Frame,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Vitals {
    pub long_tasks_ms: Vec<f64>,
    pub lcp_ms: Option<f64>,
    pub cls: f64,
}
