//! Lets the `inversion` race call Microsoft's inversion chain, which liboqs keeps private.

use std::{env, path::PathBuf, process::Command};

const CHAIN: &str = "fpinv751_chain_mont";

fn main() {
    let out = PathBuf::from(env::var("OUT_DIR").unwrap());
    let library = PathBuf::from(env::var("DEP_OQS_ROOT").unwrap()).join("build/lib/liboqs.a");
    let run = |program: &str, args: &[&str]| {
        let status = Command::new(program).args(args).current_dir(&out).status();
        assert!(status.is_ok_and(|status| status.success()), "{program} failed: it is in binutils");
    };
    run("ar", &["x", library.to_str().unwrap(), "P751.c.o"]);
    run("objcopy", &["--globalize-symbol", CHAIN, "P751.c.o"]);
    // The copy's other symbols would clash with the library's own.
    run("objcopy", &["--keep-global-symbol", CHAIN, "P751.c.o"]);
    println!("cargo::rustc-link-arg-bin=inversion={}", out.join("P751.c.o").display());
    println!("cargo::rerun-if-changed=build.rs");
}
