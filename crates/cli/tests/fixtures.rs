//! The committed sample of each stored format: still read, and still written byte for byte.

mod common;
use common::{FIXTURES, Folder, command, finish, fixture};

#[track_caller]
fn output(line: &str) -> Vec<u8> {
    let run = finish(command().current_dir(FIXTURES).args(line.split(' ')), b"");
    assert_eq!(run.code, 0, "{line}: {run:?}");
    run.out.into()
}

#[test]
fn old_files_are_still_read() {
    for (key, signature) in [
        ("isosig", "isosig"),
        ("isosig", "isosig-armored"),
        ("yoo", "yoo-unruh"),
        ("yoo", "yoo-fiat-shamir-compressed"),
        ("yoo-compressed", "yoo-unruh-compressed"),
        ("yoo-compressed", "yoo-fiat-shamir"),
    ] {
        output(&format!("verify -p {key}.pub message --signature {signature}.sig"));
    }
    let opened = output("pubkey -k protected.key --passphrase-file passphrase");
    assert_eq!(opened, fixture("isosig.pub"));
    assert_eq!(output("agree -k sidh-b.key -p sidh-a.pub"), fixture("sidh.secret"));
    for scheme in ["sike-p434", "sike-p434-compressed", "bike-l1"] {
        let secret = output(&format!("decap -k {scheme}.key {scheme}.ct"));
        assert_eq!(secret, fixture(&format!("{scheme}.secret")));
    }
}

#[test]
#[cfg(unix)]
fn the_same_seed_still_writes_the_same_files() {
    let folder = Folder::new();
    folder.write(".script", fixture("make.sh"));
    let run = folder.shell(r#"sh .script "$0" && rm .script"#);
    assert_eq!(run.code, 0, "{run:?}");
    for name in folder.names() {
        assert!(folder.read(&name) == fixture(&name), "{name} differs");
    }
}
