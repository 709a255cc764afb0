//! The `pqinv` command.

fn main() -> std::process::ExitCode {
    pqinv_cli::run(std::env::args_os()).into()
}
