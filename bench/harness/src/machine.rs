//! What a race needs from the machine that it runs on.

use pqinv_cpu::{Backend, Engine};
use std::process::{Command, Stdio};
use std::{env, fs, sync::LazyLock};

/// One single-threaded engine for each accelerated back end of this CPU, or the portable one.
pub fn engines() -> Vec<Engine> {
    let mut backends = Backend::available();
    if backends.len() > 1 {
        backends.retain(|&backend| backend != Backend::Portable);
    }
    let engine = Engine::new().with_threads(1);
    backends.into_iter().filter_map(|backend| engine.with_backend(backend).ok()).collect()
}

/// Runs the `pqinv` command that was built beside this program, with its output thrown away.
pub fn command(engine: Engine, arguments: impl FnOnce(&mut Command) -> &mut Command) {
    let program = env::current_exe().expect("a path to this program").with_file_name("pqinv");
    let mut command = Command::new(program);
    command.args(["--backend", engine.backend().name()]);
    command.args(["--threads", &engine.threads().to_string()]).stdout(Stdio::null());
    let output = arguments(&mut command).output().expect("`bench/run` has built the command");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

/// `RACE_CPU`, or else the CPU's own name. A virtual machine may hide the part number, so the
/// family and model follow it.
pub(crate) fn cpu() -> String {
    static NAME: LazyLock<Option<String>> = LazyLock::new(|| {
        let get = |key| entry("/proc/cpuinfo", key);
        let (name, family, model) = (get("model name")?, get("cpu family")?, get("model")?);
        Some(format!("{name} (family {family}, model {model})"))
    });
    env::var("RACE_CPU").ok().or_else(|| NAME.clone()).unwrap_or(env::consts::ARCH.into())
}

pub(crate) fn peak_mebibytes<A>(job: impl FnOnce() -> A) -> Option<f64> {
    const RESET_PEAK: &str = "5";
    fs::write("/proc/self/clear_refs", RESET_PEAK).ok()?;
    drop(job());
    let kibibytes: f64 = entry("/proc/self/status", "VmHWM")?.strip_suffix(" kB")?.parse().ok()?;
    Some(kibibytes / 1024.0)
}

fn entry(file: &str, key: &str) -> Option<String> {
    let text = fs::read_to_string(file).ok()?;
    let mut entries = text.lines().filter_map(|line| line.split_once(':'));
    entries.find(|entry| entry.0.trim() == key).map(|entry| entry.1.trim().into())
}
