//! The input that the engine cannot give by itself.

use serde::Deserialize;
use serde_json::Value;

use super::Page;
use super::document::Document;
use crate::command::Result;
use crate::deadline::Deadline;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Question {}

pub fn answer(_: &Page, _: &Document, question: Question, _: &Deadline) -> Result<Value> {
    match question {}
}
