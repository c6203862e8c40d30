//! Files that people write by hand.

/// The text of such a file, without the byte-order mark that some editors put first.
pub fn saved_text(contents: &[u8]) -> Result<&str, String> {
    // UTF-16 without a mark is valid UTF-8, with a NUL between its letters.
    let text = str::from_utf8(contents).ok().filter(|text| !text.contains('\0'));
    let text = text.ok_or("it is not UTF-8 text; save it as UTF-8")?;
    Ok(text.trim_start_matches('\u{feff}'))
}
