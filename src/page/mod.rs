//! The JavaScript that runs in pages, as `link.rs` linked it.

use std::sync::LazyLock;

use serde::Serialize;

/// An expression whose value is the exports of a folder's `index.js` or of a file in `main/`.
macro_rules! linked {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $name, ".js"))
    };
}

/// Runs in the page's own world, in every frame.
pub const RECORDER: &str = linked!("recorder");
pub const MOCK: &str = linked!("mock");
pub const EVALUATE: &str = linked!("evaluate");
/// A function that hands a message to the engine of the world it runs in.
pub const ENTER: &str = include_str!("enter.js");

/// An expression that installs the engine, unless this build of it is there, and yields it.
pub static INSTALL: LazyLock<String> = LazyLock::new(|| {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    let packed = include_bytes!(concat!(env!("OUT_DIR"), "/engine.deflate"));
    let build = BuildHasherDefault::<DefaultHasher>::default().hash_one(packed);
    let engine = miniz_oxide::inflate::decompress_to_vec(packed).expect("`link.rs` packed it");
    let engine = String::from_utf8(engine).expect("it was text");
    format!("{}.install('{build:x}', () => {engine})", linked!("install"))
});

/// An expression that calls `function` with one string, the JSON of `argument`.
pub fn apply(function: &str, argument: &impl Serialize) -> String {
    let json = serde_json::to_string(argument).expect("arguments have string keys");
    format!("({function})({})", serde_json::Value::String(json))
}
