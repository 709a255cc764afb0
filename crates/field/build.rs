//! Generates the x86-64 kernels of `fixed` from each prime's exponents; see `docs/kernels.md`.

mod generator;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    generator::write(folder.as_ref())
}
