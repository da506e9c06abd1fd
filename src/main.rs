//! The `pfalab` command.

fn main() -> std::process::ExitCode {
    pfalab::run_command()
}
