//! `pqinv invert field` and `pqinv bench field`, from the outside.

mod common;

use common::{Run, pqinv};

fn invert(options: &str, input: &str) -> Run {
    let args: Vec<_> = ["invert", "field"].into_iter().chain(options.split(' ')).collect();
    pqinv(&args, input.as_bytes())
}

#[track_caller]
fn answers(options: &str, input: &str, expected: &str) {
    let run = invert(options, input);
    assert_eq!((run.code, &*run.out, &*run.err), (0, expected, ""), "{options}");
}

#[test]
fn every_algorithm_gives_the_same_answers() {
    for algorithm in ["auto", "Fermat", "divsteps", "binary-gcd", "VARTIME", "batched"] {
        answers(&format!("-m 431 -a {algorithm}"), "2\n-1\n433\n0x3", "216\n430\n216\n0x90\n");
    }
    for algorithm in
        ["fermat", "divsteps", "binary-gcd", "vartime", "partial", "batched", "partial-batched"]
    {
        let options = format!("-m 431 --quadratic -a {algorithm}");
        answers(&options, "3 + 5*i\n5*i + 3\n3, 5\n", &"317 + 190*i\n".repeat(3));
    }
}

#[test]
fn moduli_and_forms() {
    let half = "28948022309329048855892746252171976963317496166410141009864396001978282409975\n";
    answers("-m 2^255-19 -e 2", "", half);
    answers("-m 15", "2", "8\n");
    answers("-m p751", "", "");
    answers("-m 431", "\u{feff}# two\r\n\r\n Mod(2, 431) \r\n", "Mod(216, 431)\n");
    answers("-m 431 --from hex --to decimal", "d8\n0x10", "2\n27\n");
    answers("-m 431 --quadratic --to pair", "3 + 5*i", "317, 190\n");
}

#[test]
fn a_line_with_no_inverse_is_named_and_harms_no_neighbour() {
    for (modulus, input, zeroed) in
        [("431", "2\n\n862\n2", "216\n0\n216\n"), ("15", "2\n\n3\n7", "8\n0\n13\n")]
    {
        let run = invert(&format!("-m {modulus}"), input);
        run.refused(1, "line 3 has no inverse");
        assert_eq!(run.out.lines().collect::<Vec<_>>(), zeroed.lines().take(1).collect::<Vec<_>>());
        answers(&format!("-m {modulus} --on-error zero"), input, zeroed);
    }
    answers("-m 431 --quadratic --on-error zero", "0, 431\n3, 5", "0\n317 + 190*i\n");
}

#[test]
fn what_cannot_be_done_is_refused_by_name() {
    for (options, input, cause) in [
        ("-m 60", "17", "-m 60: the modulus is even"),
        ("-m 0", "1", "the modulus is 0"),
        ("-m 1", "1", "the modulus is 1"),
        ("-m -7", "1", "the modulus is negative"),
        ("-m 2^4096+1", "1", "4096 bits"),
        ("-m 13 --quadratic", "2 + 3*i", "-m 13: the modulus is 1 mod 4"),
        ("-m 15 --quadratic", "2 + 3*i", "the modulus is composite"),
        ("-m 15 -a fermat", "2", "fermat needs a prime"),
        ("-m 431 -a partial", "2", "--quadratic"),
        ("-m 431", "3 + 5*i", "--quadratic"),
        ("-m 431", "2\n2.5", "line 2"),
    ] {
        invert(options, input).refused(2, cause);
    }
}

#[test]
fn lines_stream_through_many_batches() {
    const P: u64 = 1_000_003;
    let run =
        invert(&format!("-m {P}"), &(1..150_000).map(|n| format!("{n}\n")).collect::<String>());
    let products = run.out.lines().zip(1..).map(|(line, n)| line.parse::<u64>().unwrap() * n % P);
    assert!(products.eq(std::iter::repeat_n(1, 149_999)));
}

#[test]
fn the_bench_suite_fills_both_tables() {
    let rows = pqinv(&["bench", "field", "--quick", "--json", "--only", "64-bit"], b"").json();
    let rows = rows.as_array().unwrap();
    let cases: Vec<_> = rows.iter().map(|row| &row["case"].as_str().unwrap()[7..]).collect();
    let fp = ["product", "fermat", "divsteps", "binary-gcd", "vartime"];
    assert_eq!(cases, [&fp[..], &["fp2 unbatched", "fp2 batched", "fp2 partial-batched"]].concat());
    assert!(rows.iter().all(|row| row["ns"].as_f64().unwrap() > 0.0));
}
