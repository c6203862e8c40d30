//! The extension that this program carries: as a VSIX, and as Cursor has it installed.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::command::{Error, Result};
use crate::files;

pub const ID: &str = "local.cursor-browser-cli";

const MANIFEST: &str = include_str!("../../extension/package.json");
const SCRIPTS: &[(&str, &str)] = &[
    ("bridge.js", include_str!("../../extension/bridge.js")),
    ("extension.js", include_str!("../../extension/extension.js")),
    ("relay.js", include_str!("../../extension/relay.js")),
    ("supervisor.js", include_str!("../../extension/supervisor.js")),
    ("triggers.js", include_str!("../../extension/triggers.js")),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Installed {
    No,
    /// Another version, the older Node tool, or a copy with files missing.
    Differs,
    Current,
}

/// The manifest, stamped with a hash (FNV-1a) of the extension. A window reports the stamp that it
/// loaded, which shows whether it needs a reload even where nobody raised the version number.
fn manifest() -> Value {
    let sources = SCRIPTS.iter().map(|(_, source)| *source).chain([MANIFEST]);
    let mix = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let mut manifest: Value = serde_json::from_str(MANIFEST).expect("the manifest is JSON");
    manifest["fingerprint"] =
        format!("{:08x}", sources.flat_map(str::bytes).fold(0x811c_9dc5, mix)).into();
    manifest
}

/// As a running extension reports it.
pub fn version() -> String {
    let manifest = manifest();
    ["version", "fingerprint"].map(|field| manifest[field].as_str().unwrap_or_default()).join("+")
}

/// Writes the VSIX into the state folder, where a person can also install it from by hand.
pub fn write_vsix() -> Result<PathBuf> {
    let manifest = manifest().to_string();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, source) in [("package.json", manifest.as_str())].iter().chain(SCRIPTS) {
        zip.start_file(format!("extension/{name}"), options).map_err(Error::internal)?;
        zip.write_all(source.as_bytes()).map_err(Error::internal)?;
    }
    let path = files::state_path("bin")?.join("cursor-browser-cli.vsix");
    files::write_private(&path, &zip.finish().map_err(Error::internal)?.into_inner())?;
    Ok(path)
}

/// What Cursor's list of the default profile's extensions in `folder` says.
pub fn installed_in(folder: &Path) -> Installed {
    let listed = read_json(&folder.join("extensions.json"));
    let ours =
        listed.as_array().into_iter().flatten().find(|entry| entry["identifier"]["id"] == ID);
    let Some(entry) = ours else { return Installed::No };
    let copy = match entry["relativeLocation"].as_str() {
        Some(name) => folder.join(name),
        None => entry["location"]["path"].as_str().unwrap_or_default().into(),
    };
    let is_intact = |(name, source): &(&str, &str)| {
        std::fs::read(copy.join(name)).is_ok_and(|own| own == source.as_bytes())
    };
    // The editor adds to the manifest when it installs it, so only the stamp can be compared.
    let stamp = &read_json(&copy.join("package.json"))["fingerprint"];
    if *stamp == manifest()["fingerprint"] && SCRIPTS.iter().all(is_intact) {
        Installed::Current
    } else {
        Installed::Differs
    }
}

/// Null for a file that is missing or damaged. Installing again cures both.
fn read_json(path: &Path) -> Value {
    let contents = std::fs::read(path).unwrap_or_default();
    serde_json::from_slice(&contents).unwrap_or_default()
}
