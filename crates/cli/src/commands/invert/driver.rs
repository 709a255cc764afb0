//! What both kinds of inversion share: lines in, batches, answers out, and lines with no inverse.

use crate::error::{Context, Error, Result};
use crate::{files, output, progress::Progress};
use pqinv::text::Lines;
use std::path::PathBuf;

/// Holds a batch of parsed lines, and then their inverses.
pub trait Inverter {
    /// The most lines in a batch. It bounds the memory, and the wait between answers.
    fn capacity(&self) -> usize;
    /// Parses one more line. After an error the batch is as it was.
    fn push(&mut self, text: &str) -> Result<()>;
    /// Inverts the batch. Items with no inverse become 0, and their indices are returned in order.
    fn invert(&mut self) -> Result<Vec<usize>>;
    /// Appends one answer, without a line ending.
    fn write(&self, index: usize, out: &mut String);
    /// Empties the batch.
    fn clear(&mut self);
}

#[derive(clap::Args)]
pub struct Input {
    /// One value a line [default: standard input]
    #[arg(default_value = "-", hide_default_value = true)]
    file: PathBuf,
    /// Invert VALUE instead of the lines of a file; may be repeated
    #[arg(short = 'e', long, allow_hyphen_values = true, conflicts_with = "file")]
    value: Vec<String>,
    /// What to do at a line that has no inverse
    #[arg(long, value_name = "ACTION", default_value = "stop", ignore_case = true)]
    on_error: OnError,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum OnError {
    /// Name the line and exit with 1
    Stop,
    /// Answer 0 and go on
    Zero,
}

/// Answers are printed in pieces of about this size, so that long ones do not pile up.
const PIECE: usize = 64 << 10;

impl Input {
    /// Answers every line, in order. The lines before a bad one are still answered.
    pub fn drive(&self, inverter: &mut dyn Inverter) -> Result<()> {
        let capacity = inverter.capacity();
        if !self.value.is_empty() {
            let text = self.value.join("\n");
            let lines = Lines::from_bytes(text.as_bytes());
            return self.answer_all(lines, inverter, capacity, &Progress::hidden());
        }
        let mut source = files::open(&self.file)?;
        let capacity = if source.interactive { 1 } else { capacity };
        let progress = source.progress();
        let lines = Lines::from_reader(source.tracked(&progress));
        self.answer_all(lines, inverter, capacity, &progress)
    }

    fn answer_all(
        &self,
        mut lines: Lines,
        inverter: &mut dyn Inverter,
        capacity: usize,
        progress: &Progress,
    ) -> Result<()> {
        let mut numbers = Vec::new();
        loop {
            let more = gather(&mut lines, inverter, capacity, &mut numbers);
            if !numbers.is_empty() {
                self.answer(inverter, &numbers, progress)?;
            }
            if !more? {
                return Ok(());
            }
            inverter.clear();
            numbers.clear();
        }
    }

    fn answer(&self, batch: &mut dyn Inverter, numbers: &[u64], bar: &Progress) -> Result<()> {
        let stop = batch.invert()?.first().copied().filter(|_| self.on_error == OnError::Stop);
        let count = stop.unwrap_or(numbers.len());
        let mut text = String::new();
        for index in 0..count {
            batch.write(index, &mut text);
            text.push('\n');
            if text.len() >= PIECE || index + 1 == count {
                bar.suspend(|| output::stream(text.as_bytes()))?;
                text.clear();
            }
        }
        let advice = "has no inverse (--on-error zero answers 0 and goes on)";
        stop.map_or(Ok(()), |index| Err(Error::no(format!("line {} {advice}", numbers[index]))))
    }
}

/// Fills a batch and notes its line numbers. Returns whether more lines may follow.
fn gather(
    lines: &mut Lines,
    inverter: &mut dyn Inverter,
    capacity: usize,
    numbers: &mut Vec<u64>,
) -> Result<bool> {
    while let Some(line) = lines.next_line()? {
        let pushed = inverter.push(line.text).map_err(|error| quote(error, line.text));
        pushed.context(format_args!("line {}", line.number))?;
        numbers.push(line.number);
        if numbers.len() >= capacity {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Shows the line that is at fault.
fn quote(error: Error, line: &str) -> Error {
    let Error::Cannot(cause) = error else { return error };
    let line = output::shortened(line);
    let mut words = line.split(|c: char| !c.is_alphanumeric());
    let is_word = |word: &str| word.chars().count() > 3 && word.chars().all(char::is_alphabetic);
    let advice = if words.any(is_word) { " (if it is a title, put # before it)" } else { "" };
    Error::Cannot(format!("{cause}; the line is \"{line}\"{advice}"))
}
