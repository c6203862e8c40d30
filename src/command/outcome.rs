//! What an action did to the page.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Line;
use super::look::Snapshot;
use super::navigate::Arrival;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Acted(Box<Outcome>),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub target: Option<Line>,
    pub notes: Vec<String>,
    pub changes: Option<Value>,
    pub activity: Option<Value>,
    /// The page that the action led to.
    pub arrival: Option<Arrival>,
    /// With `--snap`.
    pub snapshot: Option<Snapshot>,
}
