//! The table itself: every family's rows, and the way from a word to its row.

use super::{
    Error, Result, Spec, act, agents, batch, debug, delegate, look, navigate, permissions, route,
    script, setup, site, standalone, terminal, view,
};

/// In the order of the help text.
pub const SECTIONS: &[(&str, &[&[Spec]])] = &[
    ("Tabs and navigation", &[navigate::SPECS]),
    ("Looking", &[look::SPECS, script::SPECS, view::SPECS]),
    ("Acting", &[act::SPECS]),
    ("Checking your own app", &[debug::SPECS]),
    ("Standalone browsers", &[standalone::SPECS]),
    ("Flows and permissions", &[batch::SPECS, site::SPECS, delegate::SPECS, permissions::SPECS]),
    ("Windows", &[route::SPECS]),
    ("Set-up and recovery", &[setup::SPECS, agents::SPECS, terminal::SPECS]),
];

/// What other tools call things that are spelled differently here.
const HABITS: &[(&str, &str)] = &[
    ("dialog", "click <target> --dialog accept"),
    ("dialog-accept", "click <target> --dialog accept"),
    ("dialog-dismiss", "click <target> --dialog dismiss"),
    ("diff", "snapshot --diff"),
    ("set", "resize <width> <height>"),
    ("tab-new", "open <url> --new-tab"),
    ("sleep", "wait <milliseconds>"),
];

pub fn specs() -> impl Iterator<Item = &'static Spec> {
    SECTIONS.iter().flat_map(|(_, families)| families.iter().copied().flatten())
}

pub fn find_spec(word: &str) -> Result<&'static Spec> {
    if let Some(spec) = specs().find(|spec| spec.name == word || spec.aliases.contains(&word)) {
        return Ok(spec);
    }
    let names = specs().flat_map(|spec| spec.aliases.iter().copied().chain([spec.name]));
    let habit = HABITS.iter().find(|(habit, _)| *habit == word).map(|(_, ours)| *ours);
    let address = word.contains(['.', ':']).then_some("open <url>");
    let next = match habit.or(address).or_else(|| closest(word, names)) {
        Some(guess) => format!("did you mean `{guess}`?"),
        None => "run `cursor-browser help` for the list".to_owned(),
    };
    Err(Error::usage(format!("unknown command {word:?}"), next))
}

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(100).collect();
    let distance = |candidate: &str| strsim::damerau_levenshtein(&word, &candidate.to_lowercase());
    let scored = candidates.map(|candidate| (distance(candidate), candidate));
    let (distance, best) = scored.min_by_key(|(distance, _)| *distance)?;
    (distance <= 1 + word.len() / 4).then_some(best)
}
