//! What became of the skill's files, as text.

use crate::command::agents::{Change, Reply, SkillFile};

pub fn text(reply: &Reply) -> String {
    match reply {
        Reply::Text(text) => text.trim_end().to_owned(),
        Reply::Files(files) => files.iter().map(file_line).collect::<Vec<_>>().join("\n"),
    }
}

pub fn file_line(file: &SkillFile) -> String {
    let path = file.path.display();
    match (file.change, &file.backup) {
        (_, Some(backup)) => format!("updated {path}; the earlier file is {}", backup.display()),
        (Change::Created, _) => format!("wrote {path}"),
        (Change::Updated, _) => format!("updated {path}"),
        (Change::Unchanged, _) => format!("{path} is up to date"),
        (Change::Removed, _) => format!("removed {path}"),
        (Change::Kept, _) => format!("kept {path}, which differs from this version's"),
    }
}
