//! Real mouse and keyboard input, for a host that allows `Input.*`.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::bridge::Page;
use crate::bridge::document::Document;
use crate::bridge::frames::Point;
use crate::command::Result;
use crate::command::act::Modifier;
use crate::host::Pending;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Event {
    Mouse(Mouse),
    Key(Stroke),
    /// Entered in one piece, as an input method would.
    Text(String),
}

/// In the viewport of the document whose engine asked.
#[derive(Deserialize)]
pub struct Mouse {
    phase: Phase,
    #[serde(flatten)]
    at: Point,
    /// For a move, the one that is held.
    button: Option<Button>,
    #[serde(default)]
    count: u8,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Phase {
    Move,
    Down,
    Up,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Button {
    Left,
    Right,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stroke {
    down: bool,
    key: String,
    code: String,
    key_code: u32,
    location: u8,
    modifiers: Vec<Modifier>,
    text: Option<String>,
    /// The editing command that macOS would have made of the key.
    command: Option<String>,
}

/// All are sent before the first answer is awaited. That saves the round trips, and a press also
/// flushes the move before it, which Chromium would otherwise hold until the next frame.
pub fn send(page: &Page, document: &Document, events: &[Event]) -> Result<Vec<Pending>> {
    let dispatch = |event: &Event| {
        let (method, params) = match event {
            Event::Mouse(mouse) => {
                ("Input.dispatchMouseEvent", mouse.params(page.input_point(document, mouse.at)?))
            }
            Event::Key(stroke) => ("Input.dispatchKeyEvent", stroke.params()),
            Event::Text(text) => ("Input.insertText", json!({ "text": text })),
        };
        Ok(page.context.host().devtools(&document.tab, method, params))
    };
    events.iter().map(dispatch).collect()
}

impl Mouse {
    fn params(&self, Point { x, y }: Point) -> Value {
        let (button, mask) = match self.button {
            None => ("none", 0),
            Some(Button::Left) => ("left", 1),
            Some(Button::Right) => ("right", 2),
        };
        let held = if self.phase == Phase::Up { 0 } else { mask };
        json!({
            "type": match self.phase {
                Phase::Move => "mouseMoved",
                Phase::Down => "mousePressed",
                Phase::Up => "mouseReleased",
            },
            "x": x,
            "y": y,
            "button": button,
            "buttons": held,
            "clickCount": self.count,
            "force": if held == 0 { 0.0 } else { 0.5 },
        })
    }
}

impl Stroke {
    fn params(&self) -> Value {
        let bit = |modifier: &Modifier| match modifier {
            Modifier::Alt => 1,
            Modifier::Control | Modifier::ControlOrMeta => 2,
            Modifier::Meta => 4,
            Modifier::Shift => 8,
        };
        json!({
            "type": match (self.down, &self.text) {
                (true, Some(_)) => "keyDown",
                (true, None) => "rawKeyDown",
                (false, _) => "keyUp",
            },
            "key": self.key,
            "code": self.code,
            "windowsVirtualKeyCode": self.key_code,
            "location": self.location,
            "modifiers": self.modifiers.iter().map(bit).fold(0, |all, one| all | one),
            "text": self.text.as_deref().unwrap_or_default(),
            "commands": self.command.as_slice(),
        })
    }
}
