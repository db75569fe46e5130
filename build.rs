//! Links the release build of the program statically, at a fixed address, on Linux with glibc.
//!
//! A hook starts before every tool call, and loading libraries and relocating tables would take longer
//! than the check. `-C target-feature=+crt-static` does the same, but a package cannot ask for it. The
//! library, and whatever depends on it, is linked as usual.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// rustc asks the linker for these shared libraries. A linker script of the same name, found first, hands
/// it archives instead.
const STAND_INS: [(&str, &str); 3] = [
    ("libc.so", "GROUP(-l:libc.a -l:libgcc_eh.a -l:libgcc.a)"),
    ("libgcc_s.so", "INPUT(-l:libgcc_eh.a)"),
    ("libm.so", "INPUT(-l:libm.a)"),
];

/// Needs threads, unwinding and `libm`, as the program does.
const TRIAL: &str = "fn main() {
    let base = std::hint::black_box(2_f64);
    assert!(std::thread::spawn(move || assert!(base.powf(base) < 0.0)).join().is_err());
}";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=SHELLSCOPE_DYNAMIC");
    if !wants_static() {
        return Ok(());
    }
    let directory = PathBuf::from(variable("OUT_DIR"));
    for (name, script) in STAND_INS {
        fs::write(directory.join(name), script)?;
    }
    let arguments = [&format!("-L{}", directory.display()), "-static", "-no-pie"];
    // Some systems have no static C library.
    if works(&arguments, &directory).unwrap_or(false) {
        arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    }
    Ok(())
}

fn wants_static() -> bool {
    variable("TARGET").ends_with("-linux-gnu")
        && variable("TARGET") == variable("HOST")
        && variable("PROFILE") == "release"
        && !variable("CARGO_FEATURE_CLI").is_empty()
        && !variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static")
        && variable("SHELLSCOPE_DYNAMIC").is_empty()
}

/// Whether a small program links with these arguments, and runs.
fn works(arguments: &[&str], directory: &Path) -> io::Result<bool> {
    fs::write(directory.join("trial.rs"), TRIAL)?;
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(directory.join("trial.rs")).arg("--out-dir").arg(directory);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    Ok(rustc.output()?.status.success() && Command::new(directory.join("trial")).output()?.status.success())
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
