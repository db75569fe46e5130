//! The `shellscope` program.

fn main() -> std::process::ExitCode {
    shellscope::cli::main()
}
