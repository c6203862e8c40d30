//! The components behind an element.

use serde::{Deserialize, Serialize};

use crate::command::Line;

#[derive(Debug, Serialize, Deserialize)]
pub struct ComponentChain {
    pub element: Line,
    pub framework: String,
    /// From the element outwards.
    pub uses: Vec<ComponentUse>,
}

/// A tag, and where it is written.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct ComponentUse {
    pub name: String,
    pub file: String,
    pub line: Option<u32>,
}
