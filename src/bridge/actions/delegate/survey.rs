//! One look at the page: the text that the model gets, and the actions that it may choose from.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::json;

use crate::bridge::Page;
use crate::command::delegate::{
    Control, Direction, Key, Mission, Scrolling, dangerous_word, is_same_name,
};
use crate::command::look::Snapshot;
use crate::command::permissions::Site;
use crate::command::{Command, Line, Ref, Result, Target, act, navigate, plain};

/// The service takes 255 options, of which three are always there.
const MOST_CANDIDATES: usize = 252;
const CLICKABLE: [&str; 9] = [
    "button",
    "link",
    "checkbox",
    "radio",
    "switch",
    "tab",
    "menuitem",
    "menuitemcheckbox",
    "menuitemradio",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Survey {
    pub snapshot: Snapshot,
    pub address: String,
    focused: Option<Ref>,
    /// Keys would go to a frame of another origin.
    focus_is_away: bool,
    /// For each of the mission's scroll points, in order.
    at_points: Vec<Option<Ref>>,
    pub secrets: Vec<String>,
}

pub struct Candidate {
    pub description: String,
    pub command: Command,
}

impl Candidate {
    /// The snapshot covers the whole page, so it cannot show whether the view has moved.
    pub fn only_moves_the_view(&self) -> bool {
        use act::Command::{Press, Scroll};
        match &self.command {
            Command::Act(Press { chords }) => chords
                .iter()
                .all(|chord| matches!(&*chord.key, "PageUp" | "PageDown" | "Home" | "End")),
            command => matches!(command, Command::Act(Scroll(_))),
        }
    }
}

fn controls(mission: &Mission) -> impl Iterator<Item = Control> {
    mission.controls.iter().cloned().chain(mission.policy.fixed_controls())
}

fn points(mission: &Mission) -> Vec<[f64; 2]> {
    let point = |control| if let Control::Scroll(scroll) = control { scroll.point } else { None };
    controls(mission).filter_map(point).collect()
}

impl Survey {
    pub fn take(page: &Page, mission: &Mission) -> Result<Self> {
        page.call("survey", &json!({ "points": points(mission) }))
    }

    /// Without refs, which would mean nothing to the model, and without queries, fragments and the
    /// addresses of links, which may hold tokens.
    pub fn text(&self) -> String {
        let address = self.address.split(['?', '#']).next().unwrap_or_default();
        let mut text = format!("title: {}\nurl: {address}", plain(&self.snapshot.title));
        for line in &self.snapshot.lines {
            let head = Line { reference: None, ..line.clone() };
            let is_focused = line.reference.is_some() && line.reference == self.focused;
            let focus = if is_focused { " [focused]" } else { "" };
            text.push_str(&format!("\n{}- {head}{focus}", "  ".repeat(line.depth)));
            let value = line.value.as_deref().filter(|_| line.role != "iframe");
            text.extend(value.map(|value| format!(": {}", plain(value))));
        }
        text
    }

    pub fn differs_from(&self, earlier: &Self) -> bool {
        self.address != earlier.address || self.text() != earlier.text()
    }

    /// Whether a decision made on `earlier` no longer holds. A clock or a counter in the page's
    /// text does not count, or no decision would ever be in time.
    pub fn outdates(&self, earlier: &Self) -> bool {
        let essence = |line: &Line| {
            let is_kept = |c: &char| line.reference.is_some() || !c.is_ascii_digit();
            let text = format!("{line} {:?} {:?}", line.value, line.url);
            text.chars().filter(is_kept).collect::<String>()
        };
        let (now, then) = (self.snapshot.lines.iter(), earlier.snapshot.lines.iter());
        (&self.address, self.focused) != (&earlier.address, earlier.focused)
            || !now.map(essence).eq(then.map(essence))
    }

    /// The mission's own controls first, then what its policy finds, nearest to the view first.
    pub fn candidates(&self, mission: &Mission) -> Vec<Candidate> {
        let clickable = self.clickable(&mission.origins);
        let mut found: Vec<_> = clickable.clone();
        found.retain(|line| mission.policy.discovers(name_of(line)));
        found.sort_by_key(|line| !line.in_view);
        let own = controls(mission).filter_map(|control| self.offer(control, &clickable, mission));
        let mut candidates: Vec<Candidate> = Vec::new();
        for candidate in own.chain(found.into_iter().filter_map(click)) {
            if candidates.len() < MOST_CANDIDATES
                && candidates.iter().all(|known| known.description != candidate.description)
            {
                candidates.push(candidate);
            }
        }
        candidates
    }

    /// Every control that is safe to offer, and that its name alone tells from the others.
    fn clickable(&self, origins: &[Site]) -> Vec<&Line> {
        let lines = self.snapshot.lines.iter().filter(|line| CLICKABLE.contains(&&*line.role));
        let mut counts = HashMap::new();
        lines.clone().for_each(|line| *counts.entry(name_of(line)).or_insert(0) += 1);
        let stays = |url: &str| {
            url.starts_with("javascript:")
                || Site::of_url(url).is_some_and(|site| origins.contains(&site))
        };
        lines
            .filter(|line| !name_of(line).is_empty() && counts[name_of(line)] == 1)
            .filter(|line| dangerous_word(name_of(line)).is_none())
            .filter(|line| !line.states.iter().any(|state| state == "disabled"))
            .filter(|line| line.url.as_deref().is_none_or(stays))
            .collect()
    }

    fn offer(&self, control: Control, clickable: &[&Line], mission: &Mission) -> Option<Candidate> {
        match control {
            Control::Click { name, aliases } => {
                click(only_named(clickable.iter().copied(), &name, &aliases)?)
            }
            Control::Scroll(scrolling) => self.scroll(scrolling, mission),
            Control::Press { .. } if self.focus_is_away => None,
            Control::Press { key } => {
                // Anywhere else Enter would submit a form, break a line or work a refused control.
                let may_be_clicked = |line: &&Line| {
                    matches!(&*line.role, "link" | "button" | "tab" | "menuitem")
                        && line.reference == self.focused
                        && !mission.policy.refuses(name_of(line))
                };
                let press = act::Command::Press { chords: vec![key.name().parse().ok()?] };
                (key != Key::Enter || clickable.iter().any(may_be_clicked)).then(|| Candidate {
                    description: format!("Press {}", key.name()),
                    command: Command::Act(press),
                })
            }
            Control::Reload {} => Some(Candidate {
                description: "Reload the page".to_owned(),
                command: Command::Navigate(navigate::Command::Reload { hard: false }),
            }),
        }
    }

    fn scroll(&self, scrolling: Scrolling, mission: &Mission) -> Option<Candidate> {
        let Scrolling { direction, amount, target_name, target_aliases, point } = scrolling;
        let (target, place) = match (target_name, point) {
            (Some(name), _) => {
                let line = only_named(self.snapshot.lines.iter(), &name, &target_aliases)?;
                let by_role = || Target::Role { role: line.role.clone(), name: line.name.clone() };
                (Some(line.reference.map_or_else(by_role, by_ref)), format!(" in {name}"))
            }
            (None, Some(point @ [x, y])) => {
                let index = points(mission).iter().position(|known| *known == point)?;
                (Some(by_ref((*self.at_points.get(index)?)?)), format!(" at {x}, {y}"))
            }
            (None, None) => (None, String::new()),
        };
        let (word, sign) = if direction == Direction::Up { ("up", -1.0) } else { ("down", 1.0) };
        let amount = amount.unwrap_or(1);
        let far = if amount > 1 { format!(" {amount} screens") } else { String::new() };
        let scroll = act::Scroll { target, pages: sign * f64::from(amount), ..Default::default() };
        let command = Command::Act(act::Command::Scroll(scroll));
        Some(Candidate { description: format!("Scroll {word}{far}{place}"), command })
    }
}

fn name_of(line: &Line) -> &str {
    line.name.as_deref().unwrap_or_default()
}

fn only_named<'a>(
    lines: impl Iterator<Item = &'a Line>,
    name: &str,
    aliases: &[String],
) -> Option<&'a Line> {
    let names = || aliases.iter().map(String::as_str).chain([name]);
    let mut named = lines.filter(|line| names().any(|name| is_same_name(name, name_of(line))));
    named.next().filter(|_| named.next().is_none())
}

fn by_ref(Ref(number): Ref) -> Target {
    Target::Ref { number }
}

fn click(line: &Line) -> Option<Candidate> {
    let command = Command::Act(act::Command::Click { target: by_ref(line.reference?) });
    Some(Candidate { description: format!("Click {}", plain(name_of(line))), command })
}
