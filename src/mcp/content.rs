//! A tool's result: the command line's text, and pictures as image blocks.
//!
//! There is no `structuredContent`, since some clients then drop the text and the images.

use serde_json::{Value, json};

use crate::command::view::Screenshot;
use crate::command::{Answer, Budget, Error, Result};
use crate::render;

/// Bare values have no budget, and clients hang up on a message of 10 MiB.
const LONGEST_TEXT: usize = 1 << 20;
/// A batch may take any number of screenshots, each of up to 1.3 MB.
const MOST_IMAGES: usize = 4;

pub fn answer(Answer { mut reply, notes }: Answer, budget: Budget) -> Result<Value> {
    let failure = reply.failure();
    let mut blocks = vec![text_block(render::text(&reply, budget)?)];
    blocks.extend(failure.iter().map(render::error).map(text_block));
    if !notes.is_empty() {
        blocks.push(text_block(render::harmless(&notes.join("\n")).into_owned()));
    }
    let shots = reply.screenshots();
    let left_out = shots.len().saturating_sub(MOST_IMAGES);
    if left_out > 0 {
        blocks.push(text_block(format!("only the last {MOST_IMAGES} screenshots are attached")));
    }
    blocks.extend(shots.into_iter().skip(left_out).map(image_block));
    Ok(result(blocks, failure.is_some()))
}

pub fn text(text: String) -> Value {
    result(vec![text_block(text)], false)
}

pub fn error(error: &Error) -> Value {
    result(vec![text_block(render::error(error))], true)
}

fn result(blocks: Vec<Value>, is_error: bool) -> Value {
    let mut result = json!({ "content": null, "isError": is_error });
    result["content"] = blocks.into();
    result
}

fn text_block(mut text: String) -> Value {
    if text.len() > LONGEST_TEXT {
        let end = (0..=LONGEST_TEXT).rev().find(|at| text.is_char_boundary(*at)).unwrap_or(0);
        let left = text.len() - end;
        text.replace_range(end.., &format!("\n[cut, {left} bytes left: ask for a part of it]"));
    }
    // Model APIs refuse an empty block.
    json!({ "type": "text", "text": if text.is_empty() { "(empty)" } else { &text } })
}

fn image_block(Screenshot { file, preview }: &mut Screenshot) -> Value {
    let (data, format) = match preview.take() {
        Some(data) => (data, "jpeg"),
        None => (std::mem::take(&mut file.base64), &*file.extension),
    };
    json!({ "type": "image", "data": data, "mimeType": format!("image/{format}") })
}
