//! `pqinv kat`.

mod common;

use common::{Run, pqinv};
use sha2::{Digest, Sha256};

fn check(file: &str, options: &[&str]) -> Run {
    pqinv(&[&["kat", "-s", "bike-l1", "--check", "-"], options].concat(), file.as_bytes())
}

fn three_records() -> String {
    pqinv(&["kat", "-s", "bike-l1", "--count", "3"], b"").out
}

#[test]
fn writes_the_published_file() {
    let run = pqinv(&["kat", "-s", "bike-l1"], b"");
    assert_eq!((run.code, &run.err[..]), (0, ""));
    assert_eq!(
        hex::encode(Sha256::digest(run.out)),
        "b87120db2b3d9a5e03633d92e2a3e59a7a9ea51ff71342a85d4be02a5e057f93"
    );
}

#[test]
fn a_matching_file_is_counted() {
    let file = three_records().replace('\n', "\r\n");
    let run = check(&file, &[]);
    assert_eq!((run.code, &run.out[..]), (0, "bike-l1: 3 records match\n"));
    assert_eq!(check(&file, &["--count", "1"]).out, "bike-l1: 1 record matches\n");
    let report: serde_json::Value = check(&file, &["--json"]).out.parse().unwrap();
    assert_eq!(report, serde_json::json!({ "scheme": "bike-l1", "match": true, "records": 3 }));
}

#[test]
fn a_difference_is_exit_1() {
    let file = three_records().replace("pk = CBA2", "pk = CBA3");
    let run = check(&file, &[]);
    assert_eq!((run.code, &run.out[..]), (1, ""));
    assert!(run.err.contains("record 1: pk differs, first at byte 1"), "{run:?}");
    let run = check(&file, &["--json"]);
    let report: serde_json::Value = run.out.parse().unwrap();
    assert_eq!((run.code, &report["match"]), (1, &false.into()));
}

#[test]
fn a_check_that_cannot_be_made_is_exit_2() {
    for (run, cause) in [
        (check("", &[]), "no known answers found"),
        (check("count = 0\nseed = xyz\n", &[]), "line 2: seed"),
        (check(&three_records(), &["--count", "4"]), "the file ends after 3"),
        (check(&three_records(), &["--count", "0"]), "--count"),
        (pqinv(&["kat", "-s", "bike-l1", "--check", "no-such-file"], b""), "no-such-file"),
        (pqinv(&["kat", "-s", "yoo-p434"], b""), "has no known-answer file"),
    ] {
        assert!(run.code == 2 && run.out.is_empty() && run.err.contains(cause), "{cause}: {run:?}");
    }
}
