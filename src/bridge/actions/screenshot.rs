//! Pictures of the page, also of a tab that is hidden.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::bridge::Page;
use crate::command::view::{Area, Capture, Format, Screenshot};
use crate::command::{Artifact, Code, Error, Result};
use crate::host::Pending;

/// A second request wakes a tab that has stopped painting.
const NUDGE_AFTER: Duration = Duration::from_secs(1);
/// Cursor's own tool gives up after as long.
const CAPTURE_TIME: Duration = Duration::from_secs(5);
/// Beyond this many device pixels, Chromium repeats or drops parts of the picture.
const LARGEST_SIDE: f64 = 16_000.0;
/// What agent clients take, in device pixels and in base64 bytes.
const PREVIEW_SIDE: f64 = 2000.0;
const PREVIEW_BYTES: usize = 1_300_000;

/// The area to capture, in CSS pixels from the document's corner.
#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "camelCase")]
struct Framing {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    dpr: f64,
    beyond_viewport: bool,
    /// The target's width and height, where a box around it cuts some off.
    uncut: Option<[f64; 2]>,
}

#[derive(Deserialize)]
struct Recoded {
    data: String,
    /// Whether Cursor's picture held all of the area.
    whole: bool,
}

pub fn take(page: &Page, capture: Capture) -> Result<Screenshot> {
    let target = match &capture.area {
        Area::Element(target) => Some(target),
        _ => None,
    };
    if page.top().holding(target)?.frame.is_some() {
        let message = "the target is in a frame from another origin, which is captured only whole";
        return Err(Error::new(Code::Unsupported, message, "name the frame: `--target iframe`"));
    }
    // Scrolling to a target or drawing labels must not happen in the middle of an action.
    let _turn = (capture.annotate || target.is_some()).then(|| page.take_turn()).transpose()?;
    let full_page = matches!(capture.area, Area::FullPage);
    let framing: Framing =
        page.call("frameCapture", &json!({ "target": target, "fullPage": full_page }))?;
    if let Some([width, height]) = framing.uncut {
        page.context.note(format!(
            "the picture shows {}x{} of the target's {}x{} pixels; a box around it cuts off the rest",
            framing.width.round(),
            framing.height.round(),
            width.round(),
            height.round()
        ));
    }
    if capture.annotate {
        page.call::<Value>("annotatedRefs", &json!({ "fullPage": full_page }))?;
        page.call::<()>("drawLabels", &())?;
    }
    let pictures = pictures(page, &capture, framing);
    if capture.annotate {
        page.call::<()>("removeLabels", &())?;
    }
    let (base64, preview) = pictures?;
    let extension = capture.format.name().to_owned();
    Ok(Screenshot { file: Artifact { path: capture.path, extension, base64 }, preview })
}

fn pictures(
    page: &Page,
    capture: &Capture,
    mut framing: Framing,
) -> Result<(String, Option<String>)> {
    if !page.context.host().capabilities().devtools {
        return by_host(page, capture, framing);
    }
    if framing.height * framing.dpr > LARGEST_SIDE {
        let shown = (LARGEST_SIDE / framing.dpr).floor();
        let note = format!("the picture shows the first {shown} of {} pixels", framing.height);
        page.context.note(note);
        framing.height = shown;
    }
    let is_viewport = matches!(capture.area, Area::Viewport);
    let picture = by_devtools(page, capture.format, 80, (!is_viewport).then_some((framing, 1.0)))?;

    let mut scale = (PREVIEW_SIDE / (framing.width.max(framing.height) * framing.dpr)).min(1.0);
    if !capture.preview || (scale == 1.0 && picture.len() <= PREVIEW_BYTES) {
        return Ok((picture, None));
    }
    loop {
        let preview = by_devtools(page, Format::Jpeg, 70, Some((framing, scale)))?;
        if preview.len() <= PREVIEW_BYTES {
            return Ok((picture, Some(preview)));
        }
        scale *= 0.7;
    }
}

fn by_devtools(
    page: &Page,
    format: Format,
    quality: u8,
    clip: Option<(Framing, f64)>,
) -> Result<String> {
    let mut params = json!({ "format": format.name(), "optimizeForSpeed": true });
    if format != Format::Png {
        params["quality"] = quality.into();
    }
    if let Some((Framing { x, y, width, height, beyond_viewport, .. }, scale)) = clip {
        params["clip"] =
            json!({ "x": x, "y": y, "width": width, "height": height, "scale": scale });
        params["captureBeyondViewport"] = beyond_viewport.into();
    }
    let request =
        || page.context.host().devtools(&page.id, "Page.captureScreenshot", params.clone());
    match insist(page, request, clip.is_none())?["data"].take() {
        Value::String(data) if !data.is_empty() => Ok(data),
        _ => Err(not_painted()),
    }
}

/// Cursor's own command knows neither WebP nor our targets, so the page recodes what it gives.
fn by_host(page: &Page, capture: &Capture, framing: Framing) -> Result<(String, Option<String>)> {
    let full_page = matches!(capture.area, Area::FullPage);
    let request =
        || page.context.host().capture(&page.id, capture.format == Format::Jpeg, full_page);
    let url = insist(page, request, false)?;
    let data = url.as_str().and_then(|url| url.split_once(";base64,")).map(|(_, data)| data);
    let data = data.filter(|data| !data.is_empty()).ok_or_else(not_painted)?;

    let Framing { x, y, width, height, .. } = framing;
    let recode = |format: Format, longest_side: Option<f64>| {
        let area = json!({ "x": x, "y": y, "width": width, "height": height });
        let args =
            json!({ "data": data, "area": area, "format": format, "longestSide": longest_side });
        page.call::<Recoded>("recodeCapture", &args)
    };
    let as_given = matches!(capture.area, Area::Viewport) && capture.format != Format::Webp;
    let Recoded { data: picture, whole } = if as_given {
        Recoded { data: data.to_owned(), whole: true }
    } else {
        recode(capture.format, None)?
    };
    if !whole {
        page.require_devtools("a picture of more than the viewport")?;
    }
    let too_large = picture.len() > PREVIEW_BYTES || width.max(height) * framing.dpr > PREVIEW_SIDE;
    let preview = (capture.preview && too_large).then(|| recode(Format::Jpeg, Some(PREVIEW_SIDE)));
    Ok((picture, preview.transpose()?.map(|recoded| recoded.data)))
}

/// Asks for a picture; failing that, shows the tab and asks once more. A clipped capture resizes
/// the view while it runs, so only plain ones `may_overlap`.
fn insist(page: &Page, request: impl Fn() -> Pending, may_overlap: bool) -> Result<Value> {
    let context = page.context;
    let first = request();
    let _nudge = match first.poll(&context.deadline(NUDGE_AFTER))? {
        Some(picture) => return Ok(picture),
        None => may_overlap.then(&request),
    };
    if let Some(picture) = first.poll(&context.deadline(CAPTURE_TIME - NUDGE_AFTER))? {
        return Ok(picture);
    }
    context.host().show_tab(&page.id, &context.call_deadline())?;
    request().poll(&context.call_deadline())?.ok_or_else(not_painted)
}

fn not_painted() -> Error {
    Error::new(
        Code::Timeout,
        "the tab does not paint, so there is no picture",
        "make its window visible, or use `snapshot`",
    )
}
