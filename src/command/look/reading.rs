//! A page's text with its structure, from which Markdown is written.

use serde::{Deserialize, Serialize};

use super::Limit;
use crate::command::line::is_default;

#[derive(Debug, Serialize, Deserialize)]
pub struct Reading {
    pub title: String,
    pub url: String,
    pub blocks: Vec<Block>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partial: Option<Limit>,
}

/// A paragraph (`spans`), preformatted `code`, a table row (`cells`) or a `rule`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Block {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub spans: Vec<Span>,
    #[serde(skip_serializing_if = "is_default")]
    pub code: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub language: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<Vec<Span>>,
    #[serde(skip_serializing_if = "is_default")]
    pub first_row: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub rule: bool,
    /// Its level, if it is one.
    #[serde(skip_serializing_if = "is_default")]
    pub heading: usize,
    /// How many list items it is inside.
    #[serde(skip_serializing_if = "is_default")]
    pub lists: usize,
    /// On the first block of a list item: its number, or 0 for a bullet.
    #[serde(skip_serializing_if = "is_default")]
    pub marker: Option<i64>,
    /// The item's number is 0.
    #[serde(skip_serializing_if = "is_default")]
    pub zero: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub quotes: usize,
    /// It is outside the main content.
    #[serde(skip_serializing_if = "is_default")]
    pub aside: bool,
}

/// Text in one style, spaced as in the page's source.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Span {
    pub text: String,
    #[serde(skip_serializing_if = "is_default")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub code: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub strong: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub emphasis: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub struck: bool,
    /// The text is an image's description.
    #[serde(skip_serializing_if = "is_default")]
    pub image: bool,
}
