//! Changing the viewport and the device that the page sees.

use serde_json::json;

use super::screenshot;
use crate::bridge::{Context, Page};
use crate::command::Result;
use crate::command::view::{Command, Emulation, Reply, Viewport};
use crate::sync::lock;

pub fn run(context: &Context, command: Command) -> Result<Reply> {
    let page = context.updated_page()?;
    match command {
        Command::Screenshot(capture) => screenshot::take(&page, capture).map(Reply::Screenshot),
        Command::Emulate(emulation) => {
            let _turn = page.take_turn()?;
            emulate(&page, emulation).map(Reply::Viewport)
        }
    }
}

/// Applies `wanted` on top of the tab's emulation. Cursor's own `resize` only restyles the page.
pub fn emulate(page: &Page, wanted: Emulation) -> Result<Viewport> {
    page.require_devtools("changing the viewport")?;
    page.call::<Viewport>("viewport", &())?;
    let emulation = wanted.over(lock(&page.tab.emulation).clone());
    let Emulation { size, dpr, mobile, touch, user_agent, color_scheme, .. } = &emulation;

    let (width, height) = size.unwrap_or_default();
    let metrics = match (size, dpr) {
        (None, None) => ("Emulation.clearDeviceMetricsOverride", json!({})),
        // Zero leaves a measure as the window has it.
        _ => (
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": width, "height": height, "deviceScaleFactor": dpr.unwrap_or(0.0), "mobile": mobile }),
        ),
    };
    let scheme =
        json!({ "name": "prefers-color-scheme", "value": color_scheme.as_deref().unwrap_or("") });
    let sent = [
        metrics,
        ("Emulation.setTouchEmulationEnabled", json!({ "enabled": touch, "maxTouchPoints": 5 })),
        (
            "Emulation.setUserAgentOverride",
            json!({ "userAgent": user_agent.as_deref().unwrap_or("") }),
        ),
        ("Emulation.setEmulatedMedia", json!({ "features": [scheme] })),
    ]
    .map(|(method, params)| page.context.host().devtools(&page.id, method, params));
    let deadline = page.context.call_deadline();
    sent.into_iter().try_for_each(|call| call.wait(&deadline).map(drop))?;
    *lock(&page.tab.emulation) = emulation;
    page.call("viewport", &json!({ "afterFrame": true }))
}
