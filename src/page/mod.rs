//! The JavaScript that runs in pages, as `link.rs` linked it.

use std::sync::LazyLock;

use serde::Serialize;

/// An expression whose value is the exports of a folder's `index.js` or of a file in `main/`.
macro_rules! linked {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $name, ".js"))
    };
}

/// The same for a large one, which the binary holds at under a third of its size.
macro_rules! inflated {
    ($name:literal) => {
        inflate(include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".deflate")))
    };
}

fn inflate(deflated: &[u8]) -> String {
    let code = miniz_oxide::inflate::decompress_to_vec(deflated).expect("link.rs compressed it");
    String::from_utf8(code).expect("page sources are UTF-8")
}

/// Runs in the page's own world, in every frame.
pub static RECORDER: LazyLock<String> = LazyLock::new(|| inflated!("recorder"));
pub const MOCK: &str = linked!("mock");
pub const EVALUATE: &str = linked!("evaluate");
/// A function that hands a message to the engine of the world it runs in.
pub const ENTER: &str = include_str!("enter.js");

/// An expression that installs the engine, unless this build of it is there, and yields it.
pub static INSTALL: LazyLock<String> = LazyLock::new(|| {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    let engine = inflated!("engine");
    let build = BuildHasherDefault::<DefaultHasher>::default().hash_one(&engine);
    format!("{}.install('{build:x}', () => {engine})", linked!("install"))
});

/// An expression that calls `function` with one string, the JSON of `argument`.
pub fn apply(function: &str, argument: &impl Serialize) -> String {
    let json = serde_json::to_string(argument).expect("arguments have string keys");
    format!("({function})({})", serde_json::Value::String(json))
}
