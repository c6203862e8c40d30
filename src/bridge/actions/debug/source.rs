//! From an element to the lines that use its components.

use serde::Deserialize;
use serde_json::json;

use crate::bridge::Page;
use crate::bridge::sources::{Sources, TagHints, jsx_frame};
use crate::command::activity::Origin;
use crate::command::debug::{ComponentChain, ComponentUse};
use crate::command::{Code, Error, Line, Result, Target};

#[derive(Deserialize)]
struct Components {
    element: Line,
    framework: Option<String>,
    #[serde(default)]
    chain: Vec<FrameworkUse>,
}

/// Where a component is used, in its framework's terms.
#[derive(Deserialize)]
struct FrameworkUse {
    /// Empty for a component whose function has none.
    name: String,
    stack: Option<String>,
    file: Option<String>,
    line: Option<u32>,
    #[serde(default)]
    column: u32,
    tag: Option<TagHints>,
}

pub fn run(page: &Page, target: &Target) -> Result<ComponentChain> {
    let Components { element, framework, chain } =
        page.call("findComponents", &json!({ "target": target }))?;
    let unsupported = |cause: String, next| Error::new(Code::Unsupported, cause, next);
    let framework = framework.ok_or_else(|| {
        let cause = format!("{element} was not drawn by React, Vue or Svelte");
        unsupported(cause, "search the source for its text, or for what `get html` shows")
    })?;
    let mut sources = Sources::new(page);
    sources.survey(chain.iter().filter_map(|used| jsx_frame(used.stack.as_ref()?)));
    let mut uses: Vec<_> =
        chain.into_iter().filter_map(|used| own_use(used, &mut sources)).collect();
    uses.dedup();
    if uses.is_empty() {
        return Err(unsupported(
            format!("{element} has no source: this is a production build, or has no source maps"),
            "open the page from its dev server",
        ));
    }
    Ok(ComponentChain { element, framework, uses })
}

/// `None` for a use inside a library.
fn own_use(used: FrameworkUse, sources: &mut Sources) -> Option<ComponentUse> {
    let FrameworkUse { mut name, stack, file, line, column, tag } = used;
    let (file, line, column) = if let Some(file) = file {
        let line = line.or_else(|| sources.line_of_tag(&file, &name, &tag?));
        (sources.own_file(&file)?, line, column)
    } else {
        let frame = sources.map(jsx_frame(&stack?)?);
        (frame.origin == Origin::Source).then_some((frame.file, Some(frame.line), frame.column))?
    };
    if name.is_empty() {
        let written = line.and_then(|line| sources.component_at(&file, line, column));
        name = written.unwrap_or_else(|| "Anonymous".to_owned());
    }
    Some(ComponentUse { name, file, line })
}
