//! The JSON files of sessions. Each is private, carries its format's version, and is replaced whole.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::command::{Code, Error, Result};
use crate::files;

const FORMAT: u32 = 1;
pub const LARGEST_FILE: u64 = 8 << 20;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    contents: T,
}

pub fn encode(contents: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec_pretty(&Versioned { format: FORMAT, contents }).map_err(Error::internal)
}

pub fn write(path: &Path, contents: &impl Serialize) -> Result<()> {
    files::write_durable(path, &encode(contents)?)
}

pub fn read_if_present<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    files::read_if_present(path)?.map(|bytes| decode(path, &bytes)).transpose()
}

/// The error says where the damage is and never what stands there, which may be a secret.
pub fn decode<T: DeserializeOwned>(path: &Path, bytes: &[u8]) -> Result<T> {
    let refuse = |why: String| {
        let next = "it was left as it is: restore it from a copy, or delete it";
        Error::new(Code::File, format!("{} {why}", path.display()), next)
    };
    let damaged = |cause: serde_json::Error| {
        refuse(format!("is damaged or not one of our state files (line {})", cause.line()))
    };
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    match serde_json::from_slice::<Versioned<()>>(bytes).map_err(damaged)?.format {
        FORMAT => serde_json::from_slice(bytes).map_err(damaged),
        other => Err(refuse(format!("has format {other}, and this version reads {FORMAT}"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::command::standalone::SiteState;

    fn read(text: &str) -> Result<SiteState> {
        decode(Path::new("state.json"), text.as_bytes())
    }

    #[test]
    fn reads_a_file_as_an_editor_saves_it() {
        let text = "\u{feff}{\r\n\"format\": 1,\r\n\"cookies\": [],\r\n\"origins\": []}\r\n\r\n";
        assert!(read(text).unwrap().cookies.is_empty());
    }

    #[test]
    fn refuses_other_files_without_quoting_them() {
        let cases = [
            ("", "damaged"),
            (r#"{"format":1,"cookies":["#, "damaged"),
            (r#"{"format":1,"cookies":"secret","origins":[]}"#, "damaged"),
            (r#"{"cookies":[],"origins":[]}"#, "damaged"),
            (r#"{"format":2,"jar":"secret"}"#, "has format 2"),
        ];
        for (text, expected) in cases {
            let message = &read(text).unwrap_err().message;
            assert!(message.contains(expected) && !message.contains("secret"), "{message}");
        }
    }
}
