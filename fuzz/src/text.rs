//! Text as people save it.

use crate::Choices;
use pqinv::text::{Lines, TextError};
use std::io::Read;

/// The lines of a file. They must not depend on the pieces in which it arrives.
pub fn lines(file: &[u8]) -> Vec<String> {
    let whole = collect(Lines::from_bytes(file));
    assert_eq!(whole, collect(Lines::from_reader(Dribble(file))));
    whole.unwrap_or_default().into_iter().map(|(_, text)| text).collect()
}

fn collect(mut lines: Lines<'_>) -> Result<Vec<(u64, String)>, TextError> {
    let mut all = Vec::new();
    while let Some(line) = lines.next_line()? {
        assert!(!line.text.is_empty() && line.text == line.text.trim() && !line.text.contains('#'));
        all.push((line.number, line.text.into()));
    }
    Ok(all)
}

/// Gives one to seven bytes at a time.
struct Dribble<'a>(&'a [u8]);

impl Read for Dribble<'_> {
    fn read(&mut self, into: &mut [u8]) -> std::io::Result<usize> {
        let len = into.len().min(1 + self.0.len() % 7);
        self.0.read(&mut into[..len])
    }
}

/// The same lines, as some editor might save them. The text begins with ASCII.
pub fn resave(text: &str, choices: &mut Choices<'_>) -> Vec<u8> {
    let ending = choices.pick(&["\n", "\r\n", "\r", " \t\n", "\n\n", "\u{a0}\r\n", " # note\n"]);
    let text = if choices.yes() { text.trim_end() } else { text }.replace('\n', ending);
    let text = format!("{}{text}", choices.pick(&["", "\u{feff}"]));
    match choices.below(3) {
        0 => text.into(),
        1 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    }
}

/// Whether the bytes of `part` all come in `whole`, in order. A reader may skip, but never invent.
pub fn is_within(part: impl IntoIterator<Item = u8>, whole: &[u8]) -> bool {
    let mut whole = whole.iter();
    part.into_iter().all(|wanted| whole.any(|&byte| byte == wanted))
}

/// The column that an error names must lie in the text, or just past it.
pub fn check_column(text: &str, column: usize) {
    assert!((1..=text.chars().count() + 1).contains(&column), "column {column} of {text:?}");
}
