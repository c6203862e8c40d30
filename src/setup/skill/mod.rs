//! Putting the skill where each agent looks for it, in the form that it reads.

mod block;
mod file;

use std::path::{Path, PathBuf};

use crate::command::agents::{Agent, Reply, Scope, Skill, SkillFile};
use crate::command::{Error, Result};
use crate::files;

const SKILL: &str = include_str!("../../../skill/SKILL.md");

/// The folders under the home folder that `setup` fills, each with those that show that an agent
/// which reads it is installed.
const USER_ROOTS: &[(&str, &[&str])] = &[
    (".claude", &[".claude"]),
    (".agents", &[".agents", ".gemini", ".config/opencode", ".codeium/windsurf", ".config/devin"]),
    (".codex", &[".codex"]),
    (".grok", &[".grok"]),
    (".cursor", &[".cursor"]),
];

#[derive(Clone, Copy)]
enum Form {
    /// A skill folder under this root.
    Skill(&'static str),
    CursorRule,
    WindsurfRule,
    /// A marked block in this file, which the user writes in too.
    Block(&'static str),
}

impl Form {
    /// For a user it is always a skill: a rule would be loaded in projects that have no web page.
    fn native(agent: Option<Agent>, scope: Scope) -> Vec<Self> {
        let Some(agent) = agent else {
            return vec![Self::Skill(".agents"), Self::Skill(".claude")];
        };
        vec![match (agent, scope) {
            (Agent::Claude, _) => Self::Skill(".claude"),
            (Agent::Grok, _) => Self::Skill(".grok"),
            (Agent::Codex | Agent::OpenCode, Scope::Project) => Self::Block("AGENTS.md"),
            (Agent::Gemini, Scope::Project) => Self::Block("GEMINI.md"),
            (Agent::Cursor, Scope::Project) => Self::CursorRule,
            (Agent::Windsurf, Scope::Project) => Self::WindsurfRule,
            (Agent::Codex, Scope::User) => Self::Skill(".agents"),
            (Agent::OpenCode, Scope::User) => Self::Skill(".config/opencode"),
            (Agent::Gemini, Scope::User) => Self::Skill(".gemini"),
            (Agent::Cursor, Scope::User) => Self::Skill(".cursor"),
            (Agent::Windsurf, Scope::User) => Self::Skill(".codeium/windsurf"),
        }]
    }

    fn path(self, base: &Path) -> PathBuf {
        let relative = match self {
            Self::Skill(root) => &format!("{root}/skills/cursor-browser/SKILL.md"),
            Self::CursorRule => ".cursor/rules/cursor-browser.mdc",
            Self::WindsurfRule => ".windsurf/rules/cursor-browser.md",
            Self::Block(file) => file,
        };
        base.iter().chain(Path::new(relative)).collect()
    }

    fn text(self) -> String {
        // Git may have checked the file out with CRLF.
        let skill = SKILL.replace("\r\n", "\n");
        let (head, body) = skill.split_once("\n---\n\n").unwrap_or_default();
        let description = head.lines().find(|line| line.starts_with("description:"));
        let description = description.unwrap_or_default();
        match self {
            Self::Skill(_) => skill,
            Self::CursorRule => format!("---\n{description}\nalwaysApply: false\n---\n\n{body}"),
            Self::WindsurfRule => {
                format!("---\ntrigger: model_decision\n{description}\n---\n\n{body}")
            }
            Self::Block(_) => block::marked(body),
        }
    }

    fn write(self, base: &Path, scope: Scope) -> Result<SkillFile> {
        let path = self.path(base);
        // A cloned project may hold a link to anywhere. A user's own links lead to their dot files.
        if scope == Scope::Project && !files::is_inside(&files::resolve(&path)?, base) {
            return Err(Error::file("write", &path, "a link leads out of this folder")
                .with_next("remove the link, or add the output of --print yourself"));
        }
        match self {
            Self::Block(_) => file::write_block(path, &self.text()),
            _ => file::write_whole(path, &self.text()),
        }
    }
}

pub fn run(Skill { agent, scope, print }: Skill) -> Result<Reply> {
    let forms = Form::native(agent, scope);
    if print {
        return Ok(Reply::Text(forms[0].text()));
    }
    let base = match scope {
        Scope::User => files::home()?,
        Scope::Project => {
            std::env::current_dir().map_err(|cause| Error::file("find", ".".as_ref(), cause))?
        }
    };
    forms.iter().map(|form| form.write(&base, scope)).collect::<Result<_>>().map(Reply::Files)
}

/// Installs the skill for every agent that this user has. One failure does not stop the others.
pub fn install() -> Result<Vec<Result<SkillFile>>> {
    let home = files::home()?;
    Ok(present(&home).map(|form| form.write(&home, Scope::User)).collect())
}

pub fn uninstall() -> Result<Vec<Result<SkillFile>>> {
    let home = files::home()?;
    let remove = |form: Form| file::remove(form.path(&home), &form.text()).transpose();
    Ok(present(&home).filter_map(remove).collect())
}

/// The files that [`install`] would write.
pub fn outdated() -> Result<Vec<PathBuf>> {
    let home = files::home()?;
    let stale = present(&home).filter(|form| !file::holds(&form.path(&home), &form.text()));
    Ok(stale.map(|form| form.path(&home)).collect())
}

fn present(home: &Path) -> impl Iterator<Item = Form> {
    let is_present = |signs: &[&str]| signs.iter().any(|sign| home.join(sign).is_dir());
    USER_ROOTS.iter().filter(move |(_, signs)| is_present(signs)).map(|(root, _)| Form::Skill(root))
}
