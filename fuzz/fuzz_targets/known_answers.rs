//! Known-answer files, of sike-p434: the input as it is, and then as edits of a genuine file.
#![no_main]

use pqinv::Engine;
use pqinv::kat::{Error, KnownAnswers, Record};
use pqinv::keys::{Prime, Scheme};
use pqinv::text::Lines;
use pqinv_fuzz::{Choices, text};
use std::sync::LazyLock;

static RECORDS: LazyLock<Vec<Record>> =
    LazyLock::new(|| answers().records().take(2).map(Result::unwrap).collect());

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    check(data);
    let mut choices = Choices(data);
    let (width, lower) = (16 + choices.below(100), choices.yes());
    let wrap = |line: &str| {
        let line = if lower { line.to_lowercase() } else { line.into() };
        let parts = line.as_bytes().chunks(width).map(|part| str::from_utf8(part).unwrap());
        parts.map(|part| format!("{part}\n")).collect::<String>()
    };
    // A replay is slow, and with two records one of them is usually intact.
    let genuine = &RECORDS[..1 + choices.below(16) / 15];
    let file: String = genuine.iter().map(|record| format!("{record}\n")).collect();
    let file: String = format!("A title\n{file}").lines().map(wrap).collect();
    let file = text::resave(&file, &mut choices);
    let edited = choices.edit(&file);
    let records = check(&edited);
    if edited == file {
        assert_eq!(records.as_deref(), Some(genuine));
    }
});

fn answers() -> KnownAnswers {
    KnownAnswers::new(Scheme::Sike(Prime::P434), Engine::new()).unwrap()
}

/// The records of a file, if all agree.
fn check(file: &[u8]) -> Option<Vec<Record>> {
    let verdicts: Vec<_> = answers().check(Lines::from_bytes(file)).collect();
    assert!(!verdicts.is_empty(), "a file never passes unchecked");
    for record in verdicts.iter().flatten() {
        // Only the count is free: the fuzzer cannot find the answers to another seed.
        let (mut record, upper) = (record.clone(), file.to_ascii_uppercase());
        record.count = RECORDS.iter().find(|known| known.seed == record.seed).unwrap().count;
        assert!(RECORDS.contains(&record));
        for line in record.to_string().to_uppercase().lines().skip(1) {
            assert!(text::is_within(line.bytes().filter(|&byte| byte != b' '), &upper));
        }
    }
    verdicts.into_iter().collect::<Result<_, Error>>().ok()
}
