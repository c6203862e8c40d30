//! Screenshots and viewports as text.

use crate::command::view::{Reply, Viewport};

pub fn text(reply: &Reply) -> String {
    match reply {
        Reply::Screenshot(shot) => {
            shot.file.path.as_ref().map(|path| path.display().to_string()).unwrap_or_default()
        }
        Reply::Viewport(Viewport { width, height, dpr, touch, dark }) => format!(
            "viewport {width}x{height}, dpr {dpr}{}{}",
            if *touch { ", touch" } else { "" },
            if *dark { ", dark" } else { "" }
        ),
    }
}
