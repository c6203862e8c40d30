//! Set-up and recovery.

use serde::{Deserialize, Serialize};

use super::Spec;

pub const SPECS: &[Spec] = &[];

pub enum Task {}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {}
