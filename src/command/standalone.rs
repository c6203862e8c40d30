//! Standalone browsers.

use serde::{Deserialize, Serialize};

use super::Spec;

pub const SPECS: &[Spec] = &[];

pub enum Task {}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {}
